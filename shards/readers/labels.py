"""The labels by which authors mark something as the GM's secret."""

import re
import unicodedata


def _fold(label: str) -> str:
    """Lower-case words, without accents, numbering, emoji or markup."""
    label = re.sub(r"['’]s\b|\.", "", unicodedata.normalize("NFKD", label.casefold()))
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"[\u0300-\u036f]", "", label)))


GM = (
    "gms?|dms?|game ?masters?|dungeon ?masters?|referees?|keeper|storyteller|"
    "mj|md|sl|dj|mg|spielleiter|spielleitung|meister|maitre d[ue] jeu|master|mestre|"
    "гм|дм|мастера|ведущего"
)
NOTES = (
    "only|eyes only|notes?|secrets?|info|information|section|background|knowledge|stuff|"
    "notiz|notizen|infos|informationen|wissen|notas?|notatki|заметки|seulement|uniquement"
)
FOR = (
    "(?:only |notes? |secrets? )?(?:for|to)(?: the)?|(?:notes?|secrets?) (?:du|de|pour le)|pour le|"
    "reserve au|nur fur(?: den| die)?|(?:notas?|note|secretos?|segredos?) (?:del|do|para el)|"
    "solo(?: para(?: el)?| per il)?|tylko dla|notatki|заметки|(?:только )?для"
)
SECRET_WORDS = _fold(
    "secret secrets spoiler spoilers private confidential privé privée privat geheim geheimnis "
    "geheimnisse secreto secretos privado segreto segreti privato segredo segredos geheimen "
    "sekret sekrety tajemnice hemlighet hemligheter секрет секреты секретно тайна тайны спойлер "
    "спойлеры 秘密 ネタバレ 非公開 剧透 비밀 GM用 GMメモ GM情報 GM向け"
).replace(" ", "|")
SECRET_LABEL = re.compile(
    rf"(?:{SECRET_WORDS})(?: (?:{NOTES}))?|(?:(?:secret|private) )?(?:{GM}) ?(?:{NOTES})(?: only)?"
    rf"|(?:{FOR}) (?:{GM})(?: only| eyes only)?|hidden(?: notes?| info| information| from players)?"
    r"|secrets (?:and )?clues|top secret|not for players|behind the screen"
    r"|spoiler (?:alert|warning)"
)
GM_ALONE = re.compile("gm|dm|mj|sl|game ?master|dungeon ?master|spielleiter|гм|дм")
SECRET_TAG = re.compile(r"(?<!\S)#([^\W\d][\w-]*)")
LONGEST_LABEL = 60


def is_secret_label(label: str, *, speaker: bool = False) -> bool:
    """Whether the whole label means "secret": "GM notes" does, and "Secret Door" does not.

    Where the label could name a speaker, "GM" alone does not count.
    """
    if len(label) > LONGEST_LABEL:
        return False
    words = _fold(label)
    return bool(SECRET_LABEL.fullmatch(words) or (not speaker and GM_ALONE.fullmatch(words)))


def has_secret_tag(text: str) -> bool:
    return "#" in text and any(is_secret_label(tag) for tag in SECRET_TAG.findall(text))


def is_secret_title(title: str) -> bool:
    """Also true of "Secret: the heir lives", "The heir (GM only)" and "The heir #secret"."""
    lead = re.split(r"[:：]| [-–—] ", title, maxsplit=1)[0]
    asides = re.findall(r"[(\[（]([^()\[\]（）]{1,60})[)\]）](?![(\]])", title)
    return any(map(is_secret_label, (title, lead, *asides))) or has_secret_tag(title)
