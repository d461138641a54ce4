"""How much a second worker shortens a backlog of work that waits on the chat model."""

import tempfile
from pathlib import Path

from config.services.process import wait_until
from tests.config.cluster import answers, cluster
from tests.config.instance import PATIENCE, Api
from tests.faults.activities import notice_names
from tests.faults.harness import model_settings
from tests.scripted_model import ScriptedModel

NOTES = 16
MODEL_SECONDS = 5
TEXT = "At the ford we met Orla Venn, who sells eels. Orla Venn gave Tam Reed a key on day {}."


def drain_backlog(gm: Api, model: ScriptedModel, label: str) -> float:
    """From the first call's start to the last one's end."""
    api = gm.new_campaign(label)
    api.call("PATCH", "/enrichment/settings", {"enabled": False})
    notes = [
        api.call("POST", "/sources", {"kind": "note", "title": f"Day {n}", "text": TEXT.format(n)})
        for n in range(NOTES)
    ]
    wait_until(api.is_idle, PATIENCE, every=0.5)
    model.requests.clear()
    for note in notes:
        api.call("POST", f"/sources/{note['id']}/enrich", {})
    wait_until(api.is_idle, 10 * PATIENCE, every=1)
    took = max(call.ended or 0 for call in model.requests) - model.requests[0].started
    print(f"{label}: {len(model.requests)} calls of {MODEL_SECONDS} s in {took:.1f} s")
    return took


def main() -> None:
    with ScriptedModel() as model, tempfile.TemporaryDirectory() as folder:
        model.respond, model.delay = notice_names, MODEL_SECONDS
        settings = model_settings(model) | {"CANONKEEP_CHAT_TIMEOUT": "60"}
        del settings["CANONKEEP_EMBEDDING_MODEL"], settings["CANONKEEP_EMBEDDING_BASE_URL"]
        with cluster(Path(folder), **settings) as club:
            url = club.start_web()
            club.start_worker()
            wait_until(lambda: answers(f"{url}/healthz"), PATIENCE)
            gm = Api(url, club.instance.output("create_token", "gm"))
            one = drain_backlog(gm, model, "One worker")
            club.start_worker()
            two = drain_backlog(gm, model, "Two workers")
    print(f"Two take {two / one:.2f} of the time of one.")


if __name__ == "__main__":
    main()
