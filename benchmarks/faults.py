"""Every fault during every activity, in a seeded order: `python -m benchmarks.faults`."""

import argparse
import itertools
import random
import shutil
import tempfile
import time
from pathlib import Path

from tests.faults.activities import ACTIVITIES
from tests.faults.faults import FAULTS
from tests.faults.harness import harness

CHECK_EVERY = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=120)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    pairs = itertools.cycle(itertools.product(FAULTS, ACTIVITIES))
    plan = list(itertools.islice(pairs, options.faults))
    random.Random(options.seed).shuffle(plan)
    home, began = Path(tempfile.mkdtemp(prefix="canonkeep-faults-")), time.monotonic()
    print(f"If a promise is broken, the instance and its logs stay in {home}")
    with harness(home, options.seed) as table:
        for number, (fault, activity) in enumerate(plan, 1):
            print(f"{number:>4} {time.monotonic() - began:5.0f} s  {fault}: {activity}", flush=True)
            table.strike(fault, activity)
            if number % CHECK_EVERY == 0 or number == len(plan):
                table.check()
    shutil.rmtree(home)
    print("Every promise held.")
    for what, count in table.tally.most_common():
        print(f"{count:>4} {what}")


if __name__ == "__main__":
    main()
