"""Scores answers with no chat model on a vault: python -m benchmarks.vault_answers VAULT QUESTIONS

QUESTIONS is JSON Lines: `question`, and `answers`, the strings of which a right reply has one.
With no `answers`, the vault does not say. Case, spacing and punctuation are not compared.
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from benchmarks.scratch import scratch_canonkeep

if TYPE_CHECKING:
    from campaigns.models import Campaign

FIRST_LINE, FIRST_RESULTS = 300, 3


def import_vault(vault: Path, language: str) -> "Campaign":
    from campaigns.accounts import instance_owner
    from campaigns.jobs.worker import run_jobs
    from campaigns.lifecycle import create_campaign
    from transfer.intake import receive_folder

    campaign = create_campaign(instance_owner(), name=vault.name, language=language)
    receive_folder(campaign, vault, user=instance_owner(), approve=True)
    run_jobs(campaign)
    return campaign


def holds_answer(question: dict[str, Any], text: str) -> bool:
    def words(text: str) -> str:
        return " ".join(re.findall(r"\w+", text.casefold()))

    return any(f" {words(answer)}" in f" {words(text)}" for answer in question["answers"])


def score(campaign: "Campaign", questions: Sequence[dict[str, Any]], *, misses: bool) -> None:
    from assistant.answers.quoting import quoted_answer
    from assistant.answers.retrieval import retrieve
    from campaigns.viewpoints import gm_viewpoint
    from prose.plain import plain_text

    first, top, spoken, silent = [], [], [], []
    for question in questions:
        retrieved = retrieve(gm_viewpoint(campaign), question["question"])
        answer = quoted_answer(retrieved)
        if question["answers"]:
            is_right = answer.answered and holds_answer(question, answer.text[:FIRST_LINE])
            results = retrieved.passages[:FIRST_RESULTS]
            texts = (f"{it.page_name} {it.title} {plain_text(it.text)}" for it in results)
            first.append(is_right)
            top.append(any(holds_answer(question, text) for text in texts))
            spoken.append(answer.answered)
        else:
            silent.append(is_right := not answer.answered)
        if misses and not is_right:
            print(f"    {question['question']} {question['answers']}: {answer.text[:FIRST_LINE]!r}")
    shares = {
        f"The answer in the first {FIRST_LINE} characters": first,
        f"The answer in the first {FIRST_RESULTS} results": top,
        "Answerable, and answered": spoken,
        "Absent, and called absent": silent,
    }
    for label, outcomes in shares.items():
        if outcomes:
            print(f"  {label:42}{fmean(outcomes):.2f} of {len(outcomes)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--halves", action="store_true", help="score odd and even lines apart")
    parser.add_argument("--misses", action="store_true", help="print each wrong reply")
    options = parser.parse_args()
    lines = options.questions.read_text().splitlines()
    questions = [json.loads(line) for line in lines if line.strip()]
    halves = {"Odd lines": questions[::2], "Even lines": questions[1::2]}
    with scratch_canonkeep():
        campaign = import_vault(options.vault, options.language)
        for label, asked in (halves if options.halves else {"All": questions}).items():
            print(label)
            score(campaign, asked, misses=options.misses)


if __name__ == "__main__":
    main()
