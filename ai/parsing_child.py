"""The process that holds spaCy: lists of texts in, their parses out, until it is left idle."""

import pickle
import select
import sys
from io import BufferedReader
from typing import Any, cast


def serve(folder: str, idle_seconds: float) -> None:
    requests, answers = cast(BufferedReader, sys.stdin.buffer), sys.stdout.buffer
    sys.stdout = sys.stderr
    import spacy

    pipeline = spacy.load(folder)
    while select.select([requests], [], [], idle_seconds)[0] and requests.peek():
        documents = pipeline.pipe(pickle.load(requests), batch_size=64)
        pickle.dump([_plain(document) for document in documents], answers)
        answers.flush()


def _plain(document: Any) -> tuple[list[Any], list[Any]]:
    tokens = [
        (it.text, it.idx, it.lemma_, it.pos_, it.tag_, str(it.morph), it.dep_, it.head.i)
        for it in document
    ]
    return tokens, [(it.start_char, it.end_char, it.label_) for it in document.ents]


if __name__ == "__main__":
    serve(sys.argv[1], float(sys.argv[2]))
