"""A real `serve` under a table's load: python -m benchmarks.crowd SAMPLES

Twenty people search the fairy tales, and again while five chat replies stream. Then one searches,
and commits a scene, while the longest PDF among the samples is imported into that canon.
"""

import argparse
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.pdf_import import longest_pdf
from benchmarks.scratch import p95, seconds
from benchmarks.search_quality import read_fairytales, tales_as_markdown
from config.services.process import wait_until
from tests.config.instance import PATIENCE, Api, Instance
from tests.scripted_model import Say, ScriptedModel

PEOPLE, SEARCHES_EACH, STREAMS = 20, 15, 5


def search_beside_streams(api: Api, model: ScriptedModel, queries: list[str]) -> None:
    """Any error ends the benchmark with its cause."""
    model.respond = Say("The mill stands by the ford. " * 20, pause=0.1)

    def one_person(number: int) -> list[float]:
        return [seconds(api.search, query) for query in queries[number::PEOPLE][:SEARCHES_EACH]]

    alone = p95(seconds(api.search, query) for query in queries[: PEOPLE * SEARCHES_EACH : 3])
    with ThreadPoolExecutor(PEOPLE + STREAMS) as pool:
        crowd = p95(took for person in pool.map(one_person, range(PEOPLE)) for took in person)
        print(f"{PEOPLE} people: p95 {crowd * 1000:.0f} ms, {crowd / alone:.1f} times one alone's")
        chats = [
            pool.submit(api.call, "POST", "/chat", {"message": f"Tell me of mill {number}?"})
            for number in range(STREAMS)
        ]
        wait_until(lambda: len(model.requests) >= STREAMS, 10)
        open_streams = len(model.requests) - sum(chat.done() for chat in chats)
        searching = pool.map(one_person, range(PEOPLE))
        times = [took for person in searching for took in person]
        replies = [chat.result()["reply"] for chat in chats]
    print(
        f"{len(times)} searches by {PEOPLE} people, begun with {open_streams} streams open:"
        f" no error, p95 {p95(times) * 1000:.0f} ms, {p95(times) / alone:.1f} times one alone's"
        f" {alone * 1000:.0f} ms; {sum(map(bool, replies))} replies arrived"
    )


def commit_a_scene(api: Api, session: int) -> None:
    api.call("POST", "/scenes", {"narrative": "The party crosses the ford.", "session": session})
    api.call("POST", f"/sessions/{session}/end", {})
    wait_until(lambda: api.call("GET", "/scenes")["scenes"][-1]["status"] != "open", PATIENCE)


def work_beside_import(api: Api, path: Path, queries: list[str]) -> None:
    def searches() -> list[float]:
        return [(seconds(api.search, query), time.sleep(0.1))[0] for query in queries[::4]]

    idle_search, idle_commit = p95(searches()), seconds(commit_a_scene, api, 1)
    wait_until(api.is_idle, PATIENCE, every=0.5)
    resource = f"/resources/{api.upload(path.name, path.read_bytes(), approve='true')['id']}"
    busy_commit = seconds(commit_a_scene, api, 2)
    state = api.call("GET", resource)["status"]
    print(f"A commit: {idle_commit:.2f} s, then {busy_commit:.2f} s with the PDF still {state}")
    busy_search = p95(searches())
    print(
        f"Search p95: {idle_search * 1000:.0f} ms idle, {busy_search / idle_search:.1f} times that"
        f" during the import, whose jobs {'ended' if api.is_idle() else 'were still at work'}"
    )


def main(samples: Path, *, with_import: bool) -> None:
    sections, questions = read_fairytales(samples)
    queries = [question["question"] for question in questions]
    with (
        ScriptedModel() as model,
        tempfile.TemporaryDirectory() as home,
        Instance(Path(home), **model.environment) as instance,
    ):
        instance.serve()
        api = Api(instance.url, instance.output("create_token", "gm")).new_campaign("Crowd")
        api.call("PATCH", "/enrichment/settings", {"enabled": False})
        api.upload("tales.md", tales_as_markdown(sections).encode(), approve="true")
        wait_until(api.is_idle, 10 * PATIENCE, every=0.5)
        api.search(queries[0])
        search_beside_streams(api, model, queries)
        if with_import:
            work_beside_import(api, longest_pdf(samples, Path(home)), queries)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--no-import", action="store_true", help="stop after the twenty people")
    arguments = parser.parse_args()
    main(arguments.samples, with_import=not arguments.no_import)
