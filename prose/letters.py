"""Scripts, letter case and accents. The stored index depends on these."""

import re
import unicodedata

# Scripts written without spaces: Thai, radicals, kana, Han, and Hangul with its attached particles.
UNSPACED = (
    "\u0e01-\u0e4e\u2e80-\u2fdf\u3005\u3041-\u309f\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9f"
)
_ACCENTS = re.compile("(?<![\u0400-\u04ff])[\u0300-\u036f]+|\u0301")
_LOOKALIKES = str.maketrans({"ё": "е", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})


def fold(word: str) -> str:
    """Lower case, without accents."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKC", word).casefold().translate(_LOOKALIKES)
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", letters)))
