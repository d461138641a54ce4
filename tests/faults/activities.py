"""What a GM is doing when a fault strikes, and what must be true of it afterwards.

Every passage carries a word of its own, by which it is counted in the database and looked for in
search. A write counts as acknowledged once the API has answered it with success.
"""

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


ACTIVITIES = {"import": Import, "approval": Approval}
