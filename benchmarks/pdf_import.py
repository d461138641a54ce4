"""From uploading a long PDF to reviewing it: `python -m benchmarks.pdf_import [SAMPLES]`.

Takes a PDF, or a folder whose longest PDF is used; with neither, it makes one. The file goes
through a real `serve`, and is compared with bare text extraction just before it.
"""

import argparse
import contextlib
import random
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

import psutil
import pypdfium2 as pdfium

from config.services.process import wait_until
from tests.config.instance import PARTS, Api, Instance
from tests.files import make_pdf

MOST_TIMES_BARE = 6
MOST_MEGABYTES = 1000
PATIENCE = 1200
SECONDS_OF_SEARCHING = 20
NOTE = b"# The mill\n\nMira hides the key of the gate under the millstone."


def longest_pdf(samples: Path | None, scratch: Path) -> Path:
    if samples:
        files = [samples] if samples.is_file() else samples.rglob("*.pdf")
        return max(files, key=lambda path: len(pdfium.PdfDocument(path)))
    dice = random.Random(1)
    syllables = [consonant + vowel for consonant in "bdklmnrstv" for vowel in "aeiou"]
    words = ["".join(dice.choices(syllables, k=dice.randint(1, 3))) for _ in range(5000)]

    def section() -> str:
        title, text = (" ".join(dice.choices(words, k=k)).capitalize() for k in (2, 90))
        return f"## {title}\n\n{text}."

    path = scratch / "made-up.pdf"
    path.write_bytes(make_pdf(*("\n\n".join(section() for _ in range(3)) for _ in range(800))))
    return path


def bare_extraction(path: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time."""
    clock, cpu = time.perf_counter(), time.thread_time()
    with contextlib.closing(pdfium.PdfDocument(path)) as pdf:
        for page in pdf:
            page.get_textpage().get_text_range()
    return time.perf_counter() - clock, time.thread_time() - cpu


class Meter:
    """Watches the memory and CPU time of every process of an instance."""

    def __init__(self, instance: Instance) -> None:
        self.roots = [psutil.Process(instance.part(name).pid) for name in PARTS]
        self.megabytes = 0.0
        threading.Thread(target=self._watch_memory, daemon=True).start()

    def _processes(self) -> Iterator[psutil.Process]:
        for root in self.roots:
            with contextlib.suppress(psutil.Error):
                yield from (root, *root.children(recursive=True))

    def _watch_memory(self) -> None:
        while True:
            for process in self._processes():
                with contextlib.suppress(psutil.Error):
                    self.megabytes = max(self.megabytes, process.memory_info().rss / 1e6)
            time.sleep(0.5)

    def cpu_seconds(self) -> float:
        total = 0.0
        for process in self._processes():
            with contextlib.suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])  # With its children that have ended.
        return total


def timed_import(api: Api, path: Path, meter: Meter) -> tuple[float, float, int]:
    """Seconds on the clock and of CPU time until the first shards are listed, and their number."""
    content = path.read_bytes()
    cpu, clock = meter.cpu_seconds(), time.perf_counter()
    resource = f"/resources/{api.upload(path.name, content)['id']}"
    wait_until(lambda: api.call("GET", resource)["status"] != "processing", PATIENCE, every=0.25)
    shards = api.call("GET", "/autorag/staged")["total"]
    measured = time.perf_counter() - clock, meter.cpu_seconds() - cpu, shards
    if not shards:
        raise SystemExit(f"The import failed: {api.call('GET', resource)['error']}")
    return measured


def search_milliseconds(api: Api) -> float:
    began = time.perf_counter()
    if not api.search("where is the key?"):
        raise SystemExit("Search lost an approved passage.")
    return 1000 * (time.perf_counter() - began)


def search_times(api: Api, *, least: int, seconds: float = 0) -> str:
    """Search at least so often, and for up to so long while jobs are running."""
    times: list[float] = []
    deadline = time.monotonic() + seconds
    while len(times) < least or (time.monotonic() < deadline and not api.is_idle()):
        times.append(search_milliseconds(api))
        time.sleep(0.1)
    slow = quantiles(times, n=20, method="inclusive")[-1]
    return f"median {median(times):.0f} ms, 95th percentile {slow:.0f} ms"


def measure(instance: Instance, path: Path) -> bool:
    """Print the figures, and say whether they meet the targets."""
    api = Api(instance.url, instance.output("create_token", "gm")).new_campaign("Benchmark")
    meter = Meter(instance)
    api.upload("mill.md", NOTE, approve="true")
    wait_until(api.is_idle, PATIENCE, every=0.25)
    search_milliseconds(api)  # The first search loads the embedding model.
    print(f"Search when idle: {search_times(api, least=30)}")

    bare, bare_cpu = bare_extraction(path)
    ready, cpu, shards = timed_import(api, path, meter)
    print(
        f"{shards} shards in {ready:.1f} s against {bare:.1f} s for bare extraction: "
        f"{ready / bare:.1f} times, or {cpu / bare_cpu:.1f} in CPU time (target {MOST_TIMES_BARE})"
    )
    busy = search_times(api, least=2, seconds=SECONDS_OF_SEARCHING)
    print(f"Search while vectors and the mirror follow: {busy}")
    print(f"Largest process: {meter.megabytes:.0f} MB (target {MOST_MEGABYTES})", flush=True)
    return ready / bare <= MOST_TIMES_BARE and meter.megabytes <= MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, nargs="?")
    samples = parser.parse_args().samples
    with tempfile.TemporaryDirectory() as scratch, Instance(Path(scratch)) as instance:
        path = longest_pdf(samples, Path(scratch))
        print(f"{path.name}, {len(pdfium.PdfDocument(path))} pages")
        met = measure(instance.serve(), path)
    raise SystemExit(not met)


if __name__ == "__main__":
    main()
