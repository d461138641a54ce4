"""The everyday ways of saying each relationship. `~` marks a wording that runs the other way."""

from typing import NamedTuple


class Wording(NamedTuple):
    type: str
    reverse: bool


def _wordings(table: dict[str, str]) -> dict[str, Wording]:
    return {
        words.strip(" ~"): Wording(name, words.strip().startswith("~"))
        for name, line in table.items()
        for words in line.split(",")
    }


# "A … B", with or without "is" in front.
VERBS = _wordings(
    {
        "owns": "owns, own, owned, runs, run, wields, carries, ~owned by, ~run by, ~belongs to",
        "works_for": "works for, work for, working for, worked for, serves, serve, spies for, "
        "spying for, employed by, hired by, in the pay of, ~employs, ~hired, ~hires",
        "reports_to": "reports to, answers to, takes orders from, ~commands",
        "located_at": "located in, located at, lives in, live in, lives at, lived in, lived at, "
        "resides in, dwells in, dwelt in, works at, lies in, stands in, hiding in, hiding at, "
        "operates in, operate in, kept in, hidden in, imprisoned in",
        "member_of": "joined, joins, part of",
        "created": "created, built, forged, founded, wrote, crafted, invented, ~created by, "
        "~built by, ~forged by, ~founded by, ~written by, ~made by",
        "rules": "rules, rules over, ruled, ruled over, governs, controls, leads, reigns over, "
        "~ruled by, ~governed by, ~led by, ~controlled by",
        "headquartered_at": "headquartered at, headquartered in, based in, based at, "
        "operates from, operates out of, operate from, operate out of, meets at",
        "knows": "knows, met, meets, introduced himself to, introduced herself to, "
        "introduces himself to, introduces herself to, acquainted with, chatted with",
        "friend_of": "friends with, befriended",
        "enemy_of": "hates, despises, at war with, in conflict with, feuding with, "
        "swore revenge on, swore vengeance on, hunting",
        "allied_with": "allied with, allied to, in league with, sided with, allies with",
        "married_to": "married to, married",
    }
)
# "A, the … of B", "A is B's …" and "B's … A".
ROLES = _wordings(
    {
        "owns": "owner, proprietor, landlord, landlady, keeper",
        "works_for": "servant, bodyguard, butler, steward, maid, agent, spy, assistant, "
        "representative, employee, apprentice, ~employer, ~boss",
        "reports_to": "lieutenant, deputy, second-in-command",
        "parent_of": "father, mother, parent, ~son, ~daughter, ~child",
        "member_of": "member, initiate, knight, priest, priestess, acolyte, officer",
        "created": "creator, founder, author, maker, builder, inventor",
        "rules": "ruler, king, queen, lord, mayor, duke, duchess, baron, baroness, governor, "
        "emperor, empress, leader, head, chief",
        "headquartered_at": "~headquarters, ~base, ~hideout, ~stronghold",
        "located_at": "~home, ~lair",
        "friend_of": "friend, companion",
        "enemy_of": "enemy, rival, nemesis, foe",
        "allied_with": "ally",
        "sibling_of": "brother, sister, twin, sibling",
        "married_to": "wife, husband, spouse",
    }
)
PREMISES = _wordings({"owns": "~shop, ~inn, ~tavern, ~store, ~ship, ~forge, ~estate"})
# "A and B are …".
MUTUAL = _wordings(
    {
        "friend_of": "friends",
        "enemy_of": "enemies, rivals, at war, in conflict, feuding",
        "allied_with": "allies, allied, in league",
        "sibling_of": "siblings, brothers, sisters, twins",
        "married_to": "married",
    }
)

_ACTORS = {"character", "faction", "creature"}
_PEOPLE = {"character", "creature"}
# The kinds that make sense at each end. An entity of kind `other` fits anywhere.
ENDS = {
    "owns": (_ACTORS, {"location", "item", "document", "creature"}),
    "works_for": (_ACTORS, _ACTORS | {"location"}),
    "reports_to": (_ACTORS, _ACTORS),
    "parent_of": (_PEOPLE, _PEOPLE),
    "located_at": (_ACTORS | {"location", "item", "document", "clue", "event"}, {"location"}),
    "member_of": (_PEOPLE, {"faction"}),
    "created": (_ACTORS, {"location", "item", "document", "faction", "creature"}),
    "rules": (_ACTORS, {"location", "faction"}),
    "headquartered_at": ({"faction"}, {"location"}),
    "knows": (_PEOPLE, _PEOPLE),
    "friend_of": (_ACTORS, _ACTORS),
    "enemy_of": (_ACTORS, _ACTORS),
    "allied_with": (_ACTORS, _ACTORS),
    "sibling_of": (_PEOPLE, _PEOPLE),
    "married_to": (_PEOPLE, _PEOPLE),
}
# What a wording means when its ends do not fit: "Tam runs the Guild", "Tam is based in Kest".
OTHERWISE = {"owns": "rules", "headquartered_at": "located_at"}
# For the types above that a campaign does not start with.
MEANINGS = {"sibling_of": "Shares a parent with.", "married_to": "Is the spouse of."}
