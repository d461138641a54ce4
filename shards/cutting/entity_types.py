"""A first guess at what a passage is about, from its headings and its vocabulary."""

import re
from collections import Counter
from functools import lru_cache

HEADING_WORDS = {
    "character": "npc character villain ally allies cast people person personae patron captain "
    "lord lady king queen mayor sister brother god goddess man woman priest priestess merchant "
    "innkeeper smith leader daughter son spy noble pnj personnage personaje nsc персонаж персонажи",
    "location": "location place room area map town city cities village tavern inn temple tower "
    "castle keep cave cavern dungeon forest hall chamber crypt tomb ruin shrine district ward "
    "street gate bridge harbour harbor island mill mine cellar library region swamp "
    "plane realm home lieu lieux "
    "ort orte lugar lugares места локации",
    "item": "item treasure loot artifact artefact relic equipment gear sword amulet ring potion "
    "wand staff ship weapon objet équipement gegenstände objeto предметы",
    "faction": "faction guild cult order clan organization organisation gang tribe society "
    "fraktionen facciones фракции",
    "creature": "monster creature bestiary beast monstre créature monstruo kreaturen бестиарий "
    "монстры モンスター",
    "clue": "clue rumor rumour hook lead evidence rumeur gerüchte pista слухи улики",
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
    "proficiency action turn round dc player players xp gm cast attack score "
    "ability hit checks rules jet jets test niveau dégâts joueur mj würfel бросок",
}
KIND_OF_HEADING_WORD = {w: kind for kind, words in HEADING_WORDS.items() for w in words.split()}
KIND_OF_TEXT_WORD = {w: kind for kind, words in TEXT_WORDS.items() for w in words.split()}
STAT_BLOCK = re.compile(
    r"\b(?:Armou?r Class|AC)\W{1,5}\d.{0,80}\b(?:Hit Points|HP|hp|HD)\W{1,5}\d"
    r"|\bHD\W{1,5}\d.{0,40}\bAC\W{1,5}-?\d|```statblock|Weapon Attack:",
    re.DOTALL,
)
# "Mira is the captain of…" and "This is a ruined tower…" say what they are about.
DEFINITION = re.compile(r"(?:\S+ ){1,4}?(?:is|are|was) (?:an?|the) ((?:[\w'’-]+[ ,.]{1,2}){1,4})")
RARITY_LINE = re.compile(
    r"[^\n.]{3,60}, (?:(?:un)?common|(?:very )?rare|legendary|rarity varies)\b"
)
SPELL_LINE = re.compile(r"Casting Time\W")
DICE = re.compile(r"d(?:4|6|8|10|12|20|100)(?!\d)")
# Japanese has no spaces to find words by.
UNSPACED_RULE_WORDS = re.compile("ダイス|判定|ダメージ|プレイヤー|レベル|能力値")
KEYED_ROOM = re.compile(r"(?:[A-Z]\d{1,3}[a-z]?[.:)]?|\d{1,3}[a-z]?[.:)]) ")
WORD = re.compile(r"[^\W\d_]+")
LEAST_EVIDENCE = 2


def entity_type_of(text: str, headings: tuple[str, ...]) -> str:
    opening = text[:300]
    scores = Counter(_heading_evidence(headings))
    words = text.lower().replace(".", " ").replace(",", " ").split()
    scores.update(KIND_OF_TEXT_WORD[word] for word in KIND_OF_TEXT_WORD.keys() & words)
    scores["rule"] += bool(DICE.search(text)) + len(set(UNSPACED_RULE_WORDS.findall(text)))
    if STAT_BLOCK.search(text):
        # Dice and saving throws in a stat block are not a rule. A named person may have one too.
        scores["rule"] = 0
        scores["creature"] += 6 if STAT_BLOCK.search(opening[:160]) else 3
    if SPELL_LINE.search(opening):
        return "rule"
    if RARITY_LINE.match(opening):
        return "item"
    if definition := DEFINITION.match(opening):
        nouns = re.split(r" (?:of|in|with|who|that) ", definition[1].lower())[0]
        for word in KIND_OF_HEADING_WORD.keys() & WORD.findall(nouns):
            scores[KIND_OF_HEADING_WORD[word]] += 5
    kind = max(sorted(scores), key=scores.__getitem__)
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
