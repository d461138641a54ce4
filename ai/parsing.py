"""Parses of sentences, by a spaCy pipeline that runs in a child process while it is in use."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from filelock import FileLock

from ai import conda
from ai.errors import ModelUnavailable
from ai.local import encodable, first_line

SPACY_VERSION = "3.8"
IDLE_SECONDS = 120
MAX_CHARACTERS = 5000
TEXTS_A_CALL = 200
PARSES_KEPT = 3000


class ParserUnavailable(ModelUnavailable):
    """Nothing can be parsed for now; the message says why, in words for a GM."""


@dataclass(frozen=True, slots=True)
class Token:
    """`head` is the index of the token that this one depends on; a root's is its own."""

    text: str
    start: int
    lemma: str
    pos: str
    tag: str
    morph: str
    dep: str
    head: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Span:
    """A name, by its offsets in the text, and the pipeline's label for it."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Parse:
    tokens: tuple[Token, ...]
    entities: tuple[Span, ...]


class Parser:
    """Named by its pipeline, such as `en_core_web_md`, or by the folder that holds one."""

    def __init__(self, pipeline: str, cache_dir: Path) -> None:
        self.name = pipeline
        self.fetched = (0, 0)
        self._is_folder = "/" in pipeline
        cached = cache_dir / f"spacy-{SPACY_VERSION}--{pipeline}"
        self._folder = Path(pipeline).expanduser() if self._is_folder else cached
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._parent = 0
        self._recent: dict[bytes, Parse] = {}

    def is_ready(self) -> bool:
        return (self._folder / "config.cfg").is_file()

    def download(self) -> None:
        if self.is_ready():
            return
        if self._is_folder:
            raise ParserUnavailable(f"{self._folder} holds no spaCy pipeline.")
        try:
            self._folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder.parent / "pipelines.lock"):
                if not self.is_ready():
                    self._fetch()
        except Exception as error:
            raise ParserUnavailable(
                f"The language model {self.name} could not be downloaded: {first_line(error)}"
            ) from error

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """One parse for each text, which should be about a sentence. Never downloads anything."""
        if not self.is_ready():
            raise ParserUnavailable(f"The language model {self.name} has not been downloaded yet.")
        texts = [encodable(text[:MAX_CHARACTERS]) for text in texts]
        parses: list[Parse] = []
        for start in range(0, len(texts), TEXTS_A_CALL):
            with self._lock:
                parses += self._parse(texts[start : start + TEXTS_A_CALL])
        return parses

    def _fetch(self) -> None:
        with tempfile.TemporaryDirectory(dir=self._folder.parent, prefix="download-") as scratch:
            package = f"spacy-model-{self.name} {SPACY_VERSION}.*"
            files = conda.unpack(package, Path(scratch), self._note_progress)
            (config,) = files.glob(f"site-packages/{self.name}/*/config.cfg")
            config.parent.rename(self._folder)

    def _note_progress(self, done: int, total: int) -> None:
        self.fetched = (done, total)

    def _parse(self, texts: list[str]) -> list[Parse]:
        keys = [blake2b(text.encode(), digest_size=16).digest() for text in texts]
        found = {key: self._recent.pop(key) for key in set(keys) & self._recent.keys()}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            for key, (tokens, spans) in zip(new, self._ask(list(new.values())), strict=True):
                found[key] = Parse(
                    tuple(Token(*it) for it in tokens), tuple(Span(*it) for it in spans)
                )
        self._recent.update(found)
        while len(self._recent) > PARSES_KEPT:
            del self._recent[next(iter(self._recent))]
        return [found[key] for key in keys]

    def _ask(self, texts: list[str]) -> list[Any]:
        """Twice, as the child may have ended for want of work."""
        for _ in range(2):
            if self._child is None or self._parent != os.getpid():
                self._child, self._parent = self._start(), os.getpid()
            child = self._child
            assert child.stdin and child.stdout
            try:
                pickle.dump(texts, child.stdin)
                child.stdin.flush()
                return pickle.load(child.stdout)
            except BaseException as error:  # Or its answer would be taken for the next one's.
                self._child = None
                child.kill()
                with contextlib.suppress(OSError):
                    child.stdin.close()
                child.stdout.close()
                if not isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                    raise
        raise ParserUnavailable(
            f"The language model in {self._folder} does not run. It may be short of memory, or "
            "damaged: delete that folder to have it downloaded again."
        )

    def _start(self) -> "subprocess.Popen[bytes]":
        program = Path(__file__).with_name("parsing_child.py")
        child = subprocess.Popen(
            [sys.executable, "-P", program, self._folder, str(IDLE_SECONDS)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        )
        threading.Thread(target=child.wait, daemon=True).start()  # So that it leaves no zombie.
        return child
