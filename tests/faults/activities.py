"""What a GM is doing when a fault strikes, and what must be true of it afterwards.

Every passage carries a word of its own, by which it is counted in the database and looked for in
search. A write counts as acknowledged once the API has answered it with success.
"""

import re
from collections import Counter

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
PROSE = (
    "The ferryman keeps a ledger of everyone who crosses after dark, and he will trade a page of "
    "it for news from the coast. Travellers who lie to him find the river wider than it was, and "
    "their lanterns burning low long before the far bank comes into sight."
)


class Campaign:
    """A campaign under test: its API, its rows, and the words that search must never find."""

    def __init__(self, api, instance, chance):
        self.api, self.instance, self.chance = api, instance, chance
        self.id = int(api.url.rpartition("/")[2])
        self.unapproved = set()

    def new_word(self):
        return "".join(self.chance.choices(SYLLABLES, k=6)) + "x"

    def book(self, sections):
        words = [self.new_word() for _ in range(sections)]
        self.unapproved.update(words)
        text = "".join(
            f"# Crossing {n}\n\nThe password is {w}. {PROSE}\n\n" for n, w in enumerate(words)
        )
        return words, text.encode()

    def rows(self, sql, *parameters):
        with self.instance.connect() as database:
            return database.execute(sql, parameters).fetchall()

    def shards_with(self, words):
        """The word, id and status of every shard that holds one of the words."""
        return self.rows(
            "SELECT word, id, status FROM shards_shard JOIN shards_shardtext ON shard_id = id,"
            " regexp_split_to_table(text, '\\W+') AS word"
            " WHERE shards_shard.campaign_id = %s AND word = ANY(%s) ORDER BY id",
            self.id,
            words,
        )

    def finds(self, word):
        return any(word in shard["text"] for shard in self.api.search(word))

    def check_nothing_leaks(self, words):
        leaked = [word for word in words if word in self.unapproved and self.finds(word)]
        assert not leaked, f"search found unapproved text: {leaked}"


class Activity:
    acknowledged = False
    seconds = 0.8  # about how long it and its jobs take; the fault strikes within that time

    def __init__(self, campaign):
        """Prepares, undisturbed."""
        self.campaign, self.api = campaign, campaign.api
        self.words = [campaign.new_word()]

    def is_prepared(self):
        return True

    def check_once(self, status):
        """Each passage is there once; unacknowledged, all of them may be missing instead."""
        found = Counter((word, state) for word, _, state in self.campaign.shards_with(self.words))
        if found or self.acknowledged:
            assert found == Counter((word, status) for word in self.words)
        if found:
            assert self.campaign.finds(self.words[0]) == (status == "approved")


class Import(Activity):
    def __init__(self, campaign):
        super().__init__(campaign)
        self.words, self.file = campaign.book(sections=120)

    def act(self):
        self.resource = self.api.upload(f"{self.words[0]}.md", self.file)

    def check(self):
        if self.acknowledged:
            resource = self.api.call("GET", f"/resources/{self.resource['id']}")
            assert resource["status"] == "ready", resource
        self.check_once("staging")


class Approval(Activity):
    """Approves half of a book, a few shards at a request, as a GM at the keyboard does."""

    seconds = 0.25

    def __init__(self, campaign):
        super().__init__(campaign)
        self.words, file = campaign.book(sections=60)
        self.resource = self.api.upload(f"{self.words[0]}.md", file)
        self.asked, self.approved = [], []

    def is_prepared(self):
        resource = self.api.call("GET", f"/resources/{self.resource['id']}")
        assert resource["status"] != "failed", resource
        self.shards = self.campaign.shards_with(self.words) if resource["status"] == "ready" else []
        return self.shards

    def act(self):
        for at in range(0, 30, 3):
            batch = self.shards[at : at + 3]
            self.asked.append([shard_id for _, shard_id, _ in batch])
            self.campaign.unapproved -= {word for word, _, _ in batch}
            self.api.call("POST", "/autorag/approve", {"shardIds": [*map(str, self.asked[-1])]})
            self.approved += self.asked[-1]

    def check(self):
        shards = self.campaign.shards_with(self.words)
        assert len(shards) == len(self.words)
        approved = [shard_id for _, shard_id, status in shards if status == "approved"]
        # The request that got no answer took effect whole or not at all.
        assert approved in (self.approved, [shard_id for ids in self.asked for shard_id in ids])
        decisions = "SELECT shard_id FROM shards_decision WHERE shard_id = ANY(%s) ORDER BY 1"
        decided = self.campaign.rows(decisions, [shard_id for _, shard_id, _ in shards])
        assert [shard_id for (shard_id,) in decided] == approved
        assert self.campaign.finds(self.words[0]) == bool(approved)


class Enrichment(Activity):
    """Writes a note that names three people, and asks for it to be enriched."""

    def __init__(self, campaign):
        super().__init__(campaign)
        self.words = [campaign.new_word().title() for _ in range(3)]

    def act(self):
        text = " ".join(f"At the ford we met {name}, who sells eels." for name in self.words)
        note = self.api.call("POST", "/sources", {"kind": "note", "title": "Ford", "text": text})
        self.api.call("POST", f"/sources/{note['id']}/enrich", {})

    def check(self):
        self.check_once("approved")
        groups = {group["kind"]: group for group in self.api.call("GET", "/triage")["groups"]}
        suggested = [suggestion["name"] for suggestion in groups["entity"]["suggestions"]]
        if suggested or self.acknowledged:
            assert sorted(suggested) == sorted(self.words)
        assert not self.campaign.rows(
            "SELECT 1 FROM knowledge_entity WHERE campaign_id = %s", self.campaign.id
        ), "a suggestion became canon by itself"


def notice_names(request):
    """The model's part in that: it reports the people, and nothing else."""
    reply = {field: [] for field in request.fields}
    if "entities" in reply:
        met = re.finditer(r"we met (\w+), who sells eels", request.prompt)
        reply["entities"] = [{"name": m[1], "kind": "character", "quote": m[0]} for m in met]
    return reply


class Commit(Activity):
    """Plays four scenes. Each start commits the scene before it, and the last stays open."""

    seconds = 0.4

    def __init__(self, campaign):
        super().__init__(campaign)
        self.words = [campaign.new_word() for _ in range(4)]
        campaign.unapproved.update(self.words)
        self.started = 0

    def act(self):
        for word in self.words:
            self.campaign.unapproved -= set(self.words[: self.started])
            scene = {"narrative": f"The password is {word}. {PROSE}", "session": 1}
            self.api.call("POST", "/scenes", scene)
            self.started += 1

    def check(self):
        scenes = sorted(self.api.call("GET", "/scenes")["scenes"], key=lambda it: it["number"])
        assert len(scenes) in (self.started, self.started + 1)
        assert [scene["status"] for scene in scenes[:-1]] == ["committed"] * (len(scenes) - 1)
        assert [scene["status"] for scene in scenes[-1:]] in ([], ["open"])
        canon = [(word, status) for word, _, status in self.campaign.shards_with(self.words)]
        assert canon == [(word, "approved") for word in self.words[: len(scenes[:-1])]]


ACTIVITIES = {"import": Import, "approval": Approval, "enrichment": Enrichment, "commit": Commit}
