"""Strikes a real `serve` with faults in the middle of a GM's work, then checks the promises."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPException

from config.services.process import wait_until
from tests.config.instance import PATIENCE, Api, ApiError, Instance
from tests.faults.activities import ACTIVITIES, Campaign, notice_names
from tests.faults.faults import FAULTS, point_storage_at
from tests.keeper import copy_migrated_database
from tests.scripted_model import ScriptedModel


@contextmanager
def harness(home, seed, **settings):
    with ScriptedModel() as model, Instance(home, **model_settings(model), **settings) as instance:
        model.respond = notice_names
        (home / "disk").mkdir(parents=True)
        copy_migrated_database(instance.postgres.data)
        point_storage_at(instance, home / "disk")
        yield Harness(instance.serve(), model, random.Random(seed))


def model_settings(model):
    return {
        "CANONKEEP_CHAT_MODEL": model.name,
        "CANONKEEP_CHAT_TIMEOUT": "3",
        "OPENAI_BASE_URL": model.base_url,
        "CANONKEEP_EMBEDDING_MODEL": "hashed-words",
        "CANONKEEP_EMBEDDING_BASE_URL": model.base_url,
    }


class Harness:
    def __init__(self, instance, model, chance):
        self.instance, self.model, self.chance = instance, model, chance
        self.api = Api(instance.url, instance.output("create_token", "gm"))
        self.struck = []
        self.tally = Counter()

    def strike(self, fault, activity_name):
        """Each strike has its own campaign, while the jobs of earlier ones may still be going."""
        api = self.api.new_campaign(f"{fault} during {activity_name} {self.tally['faults']}")
        campaign = Campaign(api, self.instance, self.chance)
        activity = ACTIVITIES[activity_name](campaign)
        assert wait_until(activity.is_prepared, PATIENCE, every=0.1)
        with ThreadPoolExecutor(1) as pool:
            acting = pool.submit(self._act, activity)
            time.sleep(self.chance.uniform(0, activity.seconds))
            self.tally["struck mid-work"] += not acting.done() or not api.is_idle()
            FAULTS[fault](self.instance, self.model, self.chance)
            acting.result()
        assert wait_until(self.instance.is_healthy, PATIENCE, every=0.2), f"down after: {fault}"
        campaign.check_nothing_leaks(self.chance.choices(activity.words, k=3))
        self.struck.append((f"{fault} during {activity_name}", activity))
        self.tally["faults"] += 1

    def _act(self, activity):
        try:
            activity.act()
        except ApiError as error:
            assert error.status == 503, f"the GM was not told what is wrong: {error}"
        except (OSError, HTTPException):
            pass  # the web server died with the request
        else:
            activity.acknowledged = True
        self.tally["acknowledged"] += activity.acknowledged

    def check(self):
        """Once the jobs are over, and those that failed visibly are retried, nothing is amiss."""
        for description, activity in self.struck:
            try:
                self._settle(activity.api)
                activity.check()
                activity.campaign.check_nothing_leaks(activity.words[-3:])
            except AssertionError as error:
                error.add_note(f"After: {description}")
                raise
        self.struck.clear()
        assert wait_until(self._all_have_vectors, PATIENCE, every=1), "vectors never caught up"
        self.instance.output("doctor")

    def _all_have_vectors(self):
        without = "SELECT id FROM shards_shard EXCEPT SELECT shard_id FROM shards_sketch"
        with self.instance.connect() as database:
            return not database.execute(without).fetchone()

    def _settle(self, api):
        assert wait_until(api.is_idle, PATIENCE, every=0.2), api.call("GET", "/jobs")
        for job in api.call("GET", "/jobs")["jobs"]:
            if job["status"] == "failed":
                assert job["error"], "a job failed without a reason"
                self.tally[f"retried after: {job['error']}"] += 1
                api.call("POST", f"/jobs/{job['id']}/retry")
        assert wait_until(api.is_idle, PATIENCE, every=0.2)
        assert {job["status"] for job in api.call("GET", "/jobs")["jobs"]} <= {"done"}
