"""A first guess at what a passage is about, from its headings and its vocabulary."""

import re
from collections import Counter
from functools import lru_cache

HEADING_WORDS = {
    "character": "npc character villain ally allies cast people person personae patron captain lord "
    "lady king queen mayor sister brother pnj personnage personaje nsc персонаж персонажи",
    "location": "location place room area map town city cities village tavern inn temple tower "
    "castle keep cave cavern dungeon forest hall chamber crypt tomb ruin shrine district ward "
    "street gate bridge harbour harbor island mill mine cellar library region swamp lieu lieux "
    "ort orte lugar lugares места локации",
    "item": "item treasure loot artifact artefact relic equipment gear sword amulet ring potion "
    "wand staff objet équipement gegenstände objeto предметы",
    "faction": "faction guild cult order clan organization organisation gang tribe society "
    "fraktionen facciones фракции",
    "creature": "monster creature bestiary beast monstre créature monstruo kreaturen бестиарий "
    "монстры モンスター",
    "clue": "clue rumor rumour hook secret lead evidence rumeur gerüchte pista слухи улики",
    "event": "event timeline encounter scene session festival battle siege aftermath chronology "
    "événement ereignisse evento события",
    "document": "handout letter diary journal inscription prophecy lettre carta письмо",
    "rule": "rule combat spell spellcasting class classes feat condition mechanic abilities "
    "initiative règle regeln regla правила ルール",
    "lore": "history lore legend myth background cosmology pantheon religion histoire geschichte "
    "historia история",
}
TEXT_WORDS = {
    "character": "he she his her him wants wears personality motivation innkeeper",
    "location": "room door doors corridor stairs walls floor ceiling north south east west chamber "
    "entrance village building passage",
    "item": "attunement wondrous wielder rare uncommon artifact hilt",
    "faction": "members guild cult faction agents headquarters ranks",
    "creature": "creatures monster lair claws bite multiattack prey",
    "clue": "clue clues rumor rumour rumors rumours",
    "rule": "roll rolls check saving modifier bonus level damage spell dice advantage disadvantage "
    "proficiency action turn round dc player players xp jet niveau dégâts joueur würfel бросок",
}
KIND_OF_HEADING_WORD = {w: kind for kind, words in HEADING_WORDS.items() for w in words.split()}
KIND_OF_TEXT_WORD = {w: kind for kind, words in TEXT_WORDS.items() for w in words.split()}
STAT_BLOCK = re.compile(
    r"\b(?:Armou?r Class|AC)\W{1,5}\d.{0,80}\b(?:Hit Points|HP|hp|HD)\W{1,5}\d"
    r"|\bHD\W{1,5}\d.{0,40}\bAC\W{1,5}\d|```statblock",
    re.DOTALL,
)
KEYED_ROOM = re.compile(r"(?:[A-Z]\d{1,3}[a-z]?[.:)]?|\d{1,3}[a-z]?[.:)]) ")
WORD = re.compile(r"[^\W\d_]+")
LEAST_EVIDENCE = 2.0


def entity_type_of(text: str, headings: tuple[str, ...]) -> str:
    if STAT_BLOCK.search(text[:400]):
        return "creature"
    scores = Counter(_heading_evidence(headings))
    for word in KIND_OF_TEXT_WORD.keys() & text.lower().replace(".", " ").replace(",", " ").split():
        scores[KIND_OF_TEXT_WORD[word]] += 1
    kind = max(sorted(scores), key=scores.__getitem__, default="lore")
    return kind if scores[kind] >= LEAST_EVIDENCE else "lore"


@lru_cache(maxsize=64)
def _heading_evidence(headings: tuple[str, ...]) -> dict[str, int]:
    """A heading that names a category, such as "Monsters", speaks for everything below it."""
    scores: Counter[str] = Counter()
    for distance, heading in enumerate(reversed(headings)):
        words = WORD.findall(heading.casefold())
        for word in words:
            plural = KIND_OF_HEADING_WORD.get(word.removesuffix("s")) if word[-1] == "s" else None
            if plural and len(words) <= 3:
                scores[plural] += 5 if distance else 4
            elif kind := KIND_OF_HEADING_WORD.get(word):
                scores[kind] += 1 if distance else 3
    if headings and KEYED_ROOM.match(headings[-1]):
        scores["location"] += 1
    return scores
