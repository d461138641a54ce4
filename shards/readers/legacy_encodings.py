"""Which older encoding a file is in.

General detectors misjudge short notes ("Señor" becomes "Seńor"), so each candidate is rated by
how much of what it yields is the everyday lettering of one language.
"""

import re

SAMPLE_BYTES = 16_384
PUNCTUATION = "‘’“”„–—…•«»°×½¼¾©®™€£§·\xa0"
WESTERN = (
    "àâçéèêëîïôùûüœ",
    "äöüß",
    "áéíóúñü¿¡ºª",
    "áàâãçéêíóôõúº",
    "àèéìòù",
    "åäöæøé",
    "áéíóúýðþæö",
)
CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýžľô", "áéíóöőúüű", "čćđšž", "ăâîşţ")
# In order of preference, which settles ties.
LATIN_ALPHABETS = {
    "cp1252": WESTERN,
    "cp1250": CENTRAL,
    "cp1254": ("çğıİöşü",),
    "mac_roman": WESTERN,
    "iso8859_2": CENTRAL,
    "cp850": WESTERN,
}
RUSSIAN = "оеаинтсрвлкмдпуяыьгзбчі"
COMMON_LETTERS = {
    "cp1251": RUSSIAN,
    "koi8_r": RUSSIAN,
    "cp866": RUSSIAN,
    "cp1253": "αοιετσνηυρπκμλςάέίόήω",
}
KANA = r"[\u3001\u3002\u3041-\u30ff]"
COMMON_HANZI = r"[，。、的一是不了在人有我他这這个個中大来來上为為和到地以时時要就出会會可也你]"
COMMON_IDEOGRAPHS = {
    "cp932": KANA,
    "euc_jp": KANA,
    "cp949": r"[이다는의에을를가은하고한지로서기사도리자어니있]",
    "gb18030": COMMON_HANZI,
    "big5": COMMON_HANZI,
}


def guess_encoding(data: bytes) -> str:
    first = re.search(rb"[\x80-\xff]", data)
    start = max(0, first.start() - 20) if first else 0
    sample = data[start : start + SAMPLE_BYTES]
    ratings = {
        encoding: max(_rate_latin(sample.decode(encoding, "replace"), one) for one in alphabets)
        for encoding, alphabets in LATIN_ALPHABETS.items()
    }
    ratings["cp1252"] += 0.1
    for encoding, letters in COMMON_LETTERS.items():
        ratings[encoding] = _rate_alphabet(sample.decode(encoding, "replace"), letters)
    for encoding, common in COMMON_IDEOGRAPHS.items():
        ratings[encoding] = _rate_ideographs(sample.decode(encoding, "replace"), common)
    best = max(ratings, key=ratings.__getitem__)
    if ratings[best] >= 0.6:
        return best
    from charset_normalizer import from_bytes

    guess = from_bytes(sample).best() if len(sample) > 200 else None
    return guess.encoding if guess else best


def _share(count: float, text: str) -> float:
    return count / max(1, len(text) - len(text.encode("ascii", "ignore")))


def _rate_latin(text: str, accented: str) -> float:
    """Accented letters stand among plain ones, and are not capitals in the middle of a word."""
    capitals = re.sub("[A-Z]", "", accented.upper())
    fitting = len(re.findall(f"[{accented}{PUNCTUATION}]|(?<![a-z])[{capitals}]", text))
    crowded = sum(map(len, re.findall(r"[^\x00-\x7f]{4,}", text)))
    inside_words = len(re.findall(r"(?<=[A-Za-z])[‘“”„•«»°©®™€£§](?=[a-z])", text))
    return _share(fitting - crowded - inside_words, text)


def _rate_alphabet(text: str, common: str) -> float:
    words = re.findall(r"(?<![A-Za-z])[\u0370-\u04ff]{2,}+(?![A-Za-z])", text)
    letters = "".join(word[0].lower() + word[1:] for word in words)
    return 1.1 * _share(sum(map(letters.count, common)), text)


def _rate_ideographs(text: str, common: str) -> float:
    if text.count("\ufffd") > 1 + len(text) // 500:
        return 0
    return min(1.2, 5 * _share(len(re.findall(common, text)), text))
