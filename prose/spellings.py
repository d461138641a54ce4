"""The other ways in which a text may spell a name."""

import re
from itertools import islice, product

_ARTICLE = re.compile(r"the (?=\S)", re.I)
_RUSSIAN_WORD = re.compile("[а-яё]{3,}", re.I)
_FLEETING_VOWEL = re.compile("(?<=..)[еёо](?=[кцл]$)")
# Languages whose possessive is a bare s.
_BARE_GENITIVE = {"da", "de", "nl", "no", "sv"}
_MOST_FORMS_OF_A_CASE = 48

# A Russian word's ending, longest first, and what replaces it in the genitive, dative, accusative,
# instrumental and prepositional. Nouns, surnames and adjectives share a row.
_DECLENSIONS = {
    "ая": "ой/ей/аи ой/ей/ае ую/аю ой/ей/аей ой/ей/ае",
    "яя": "ей ей юю ей ей",
    "ия": "ии ии ию ией ии",
    "ый": "ого ому ого ым ом",
    "ой": "ого/оя ому/ою ого/оя ым/им/оем ом/ое",
    "ий": "ого/его/ия ому/ему/ию ого/его/ия им/ием ом/ем/ии",
    "ое": "ого ому ое ым/им ом",
    "ые": "ых ым ых ыми ых",
    "ие": "их/ия им/ию их ими/ием их/ии",
    "а": "ы/и/ой е/ой у ой/ей е/ой",
    "я": "и е ю ей е",
    "й": "я ю я ем е",
    "ь": "я/и ю/и я ем/ью е/и",
    "о": "а у о ом е",
    "е": "я/а ю/у е ем е",
    "ы": "ов ам ов ами ах",
    "и": "ов/ей ам/ям ов/ей ами/ями ах/ях",
    "": "а у а ом/ем/ым е/у",
}


def without_article(name: str) -> str:
    return name[4:] if _ARTICLE.match(name) else name


def spellings_of(name: str, language: str = "en") -> list[str]:
    """The name itself first, then without its "The", and in its grammatical cases."""
    forms = [name, without_article(name)]
    if _RUSSIAN_WORD.search(name):
        words = [_declined(word) for word in name.split()]
        for case in zip(*words, strict=True):
            forms += map(" ".join, islice(product(*case), _MOST_FORMS_OF_A_CASE))
    elif language in _BARE_GENITIVE and name[-1:].isalpha():
        forms.append(f"{name}s")
    return list(dict.fromkeys(forms))


def _declined(word: str) -> list[list[str]]:
    """For each case, the word's possible forms. A part of a name may also stay as it is."""
    if not _RUSSIAN_WORD.fullmatch(word.rpartition("-")[2]) or word[-1] in "ую":
        return [[word]] * 5
    ending = next(ending for ending in _DECLENSIONS if word.endswith(ending))
    stem = word.removesuffix(ending)
    stems = [stem] if ending else [stem, _FLEETING_VOWEL.sub("", stem)]
    return [
        list(dict.fromkeys([word, *(s + new for s in stems for new in case.split("/"))]))
        for case in _DECLENSIONS[ending].split()
    ]
