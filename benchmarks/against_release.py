"""Search and the palette against a release's: python -m benchmarks.against_release RELEASE SAMPLES

RELEASE is a checkout with its `.venv`. Each of two real `serve`s gets the sample vault and the
fairy tales. They are asked in turn, so that whatever else slows the machine slows both.
"""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.scratch import p95, seconds
from benchmarks.search_quality import read_fairytales, tales_as_markdown
from config.services.process import wait_until
from tests.config.instance import MANAGE, PATIENCE, Api, Instance, fetch

SIGN_IN = """
from django.test import Client
from django.urls import reverse
from campaigns.accounts import instance_owner
from campaigns.models import Campaign
client, pk = Client(), Campaign.objects.get().pk
client.force_login(instance_owner())
print(pk, reverse("palette-results", args=[pk]), client.cookies.output([], "", ";").strip())
"""

Search = Callable[[str], object]


def ways_to_search(instance: Instance, files: list[Path]) -> dict[str, Search]:
    importing = instance.spawn("import_files", "Vault", *files, "--approve")
    if (printed := importing.communicate()) and importing.returncode:
        raise SystemExit("".join(printed))
    instance.serve()
    pk, address, cookie = instance.output("shell", "-v0", "-c", SIGN_IN).split(" ", 2)
    api = Api(f"{instance.url}/api/campaigns/{pk}", instance.output("create_token", "owner"))
    wait_until(api.is_idle, 10 * PATIENCE, every=1)

    def palette(query: str) -> None:
        url = f"{instance.url}{address}?{urlencode({'q': query})}"
        status, page = fetch(url, headers={"Cookie": cookie})
        if status != 200 or "<html" in page:
            raise SystemExit(f"The palette answered with {status}: {page[:300]}")

    return {"Search": api.search, "The palette": palette}


def compare(label: str, ours: Search, theirs: Search, queries: list[str]) -> None:
    times: dict[Search, list[float]] = {ours: [], theirs: []}
    for at, query in enumerate([queries[0], *queries]):
        for search in (ours, theirs) if at % 2 else (theirs, ours):
            times[search].append(seconds(search, query))
    for name, measure in {"median": statistics.median, "p95": p95}.items():
        now, then = (measure(times[search][1:]) for search in (ours, theirs))
        print(f"{label}, {name}: {now * 1000:.0f} ms, {now / then:.2f} times the release's")


def main(release: Path, samples: Path) -> None:
    sections, questions = read_fairytales(samples)
    lines = (samples / "questions" / "vault-heist.jsonl").read_text().splitlines()
    queries = [it["question"] for it in (*map(json.loads, lines), *questions[::8])]
    released = [str(release / ".venv" / "bin" / "python"), str(release / "manage.py")]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        tales = Path(folder, "tales.md")
        tales.write_text(tales_as_markdown(sections))
        ours, theirs = (
            ways_to_search(
                running.enter_context(Instance(Path(folder, name), command)),
                [samples / "vault-heist", tales],
            )
            for name, command in {"ours": MANAGE, "theirs": released}.items()
        )
        for label in ours:
            compare(label, ours[label], theirs[label], queries)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("samples", type=Path)
    arguments = parser.parse_args()
    main(arguments.release.resolve(), arguments.samples.resolve())
