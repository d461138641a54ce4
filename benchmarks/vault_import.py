"""Importing a vault of hundreds of notes: `python -m benchmarks.vault_import [VAULT]`.

Without a folder, it makes up vaults of two sizes. Times are this process's CPU time, which leaves
out PostgreSQL and the child that reads the files, and time on the clock, which has both.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

from benchmarks.scratch import new_campaign, scratch_canonkeep

SIZES = (125, 500)


def make_vault(folder: Path, size: int) -> Path:
    dice = random.Random(size)
    syllables = [consonant + vowel for consonant in "bdklmnrstv" for vowel in "aeiou"]
    words = ["".join(dice.choices(syllables, k=dice.randint(1, 3))) for _ in range(5000)]
    names = [f"{dice.choice(words).title()} {number}" for number in range(size)]

    def prose() -> str:
        return " ".join(dice.choices(words, k=70)).capitalize() + "."

    for number, name in enumerate(names):
        path = folder / ("NPCs", "Places", "Factions", "Lore")[number % 4] / f"{name}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f"---\naliases: [The {name}]\nage: {number}\n---\n{prose()}\n\n**Status:** alive\n"
            f"ally:: [[{dice.choice(names)}]]\n\n## Past\n{prose()}\n\n## Secrets\n{prose()}\n"
        )
    return folder


def measure(folder: Path) -> None:
    from campaigns.accounts import instance_owner
    from campaigns.jobs.lanes import Lane
    from campaigns.jobs.running import claim, execute
    from campaigns.models import Job
    from shards.staging import shards_for_review
    from transfer.intake import receive_folder

    campaign = new_campaign(folder.name)
    for label in ("first import", "again, unchanged"):
        clock, cpu = time.perf_counter(), time.process_time()
        upload = receive_folder(campaign, folder, user=instance_owner(), approve=True)
        while job := claim(Job.objects.filter(campaign=campaign, lane=Lane.FILES)):
            execute(job)
        clock, cpu = time.perf_counter() - clock, time.process_time() - cpu
        upload.refresh_from_db()
        print(
            f"{folder.name}, {label}: {upload.state}, {shards_for_review(campaign).count():,} "
            f"shards, {cpu:.1f} s of CPU, {clock:.1f} s on the clock",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", nargs="?", type=Path)
    vault = parser.parse_args().vault
    with tempfile.TemporaryDirectory() as scratch, scratch_canonkeep():
        made_up = (make_vault(Path(scratch, f"{size} notes"), size) for size in SIZES)
        for folder in [vault] if vault else made_up:
            measure(folder)


if __name__ == "__main__":
    main()
