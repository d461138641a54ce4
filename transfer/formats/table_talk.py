"""Flags for the stretches of a transcript that are not the game. English only."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shards.readers.document import Passage


def _cues(listed: str) -> re.Pattern[str]:
    return re.compile(r"\b(?:" + listed.replace(", ", "|") + r")\b", re.IGNORECASE)


ADVERT = _cues(
    r"sponsor\w*, promo code, discount code, coupon, use (?:the )?code, checkout, free trial,"
    r" patreon, kickstarter, subscri\w+, merch\w*, giveaways?, pre-?order\w*, brought to you by,"
    r" \w{1,40}\.(?:com|net|org|tv|gg), our (?:store|shop|website), on sale, t-shirts?, podcasts?"
)
TABLE_TALK = _cues(
    r"take a (?:quick |short )?break, (?:bathroom|bio|snack) break, be right back, brb, afk,"
    r" pizza, takeaway, takeout, microphone, mic, muted?, webcam, wi-?fi, internet, laptop, phone,"
    r" can you (?:all )?hear me, recording, episodes?, viewers, listeners, twitch, youtube,"
    r" twitter, instagram, discord, next (?:week|session), announcements?, welcome back,"
    r" (?:mon|tues|wednes|thurs|fri|satur|sun)day, weekend, traffic, babysitter, campaign"
)


def flag_table_talk(passages: Sequence[Passage]) -> list[Passage]:
    """Two different cues flag a passage; beside a flagged passage, one is enough."""
    adverts = [_count(ADVERT, passage) for passage in passages]
    cues = [count + _count(TABLE_TALK, p) for count, p in zip(adverts, passages, strict=True)]
    flagged = [count >= 2 for count in cues]
    for order in (range(len(cues)), reversed(range(len(cues)))):
        for index in order:
            if cues[index] and any(flagged[max(0, index - 1) : index + 2]):
                flagged[index] = True
    return [
        replace(passage, flags=(*passage.flags, "advert" if sells else "table_talk"))
        if is_flagged
        else passage
        for passage, sells, is_flagged in zip(passages, adverts, flagged, strict=True)
    ]


def _count(cues: re.Pattern[str], passage: Passage) -> int:
    return len({cue.lower() for cue in cues.findall(passage.text)})
