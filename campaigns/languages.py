"""The languages that a campaign can be searched in."""

import re

from campaigns.errors import BadInput

# PostgreSQL has a stemmer of the same name for each of these.
STEMMED = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "es": "spanish", "eu": "basque", "fi": "finnish", "fr": "french",
    "ga": "irish", "hu": "hungarian", "id": "indonesian", "it": "italian", "lt": "lithuanian",
    "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian",
    "sr": "serbian", "sv": "swedish", "tr": "turkish",
}  # fmt: skip
_UNSTEMMED = {
    "cs": "czech", "ja": "japanese", "ko": "korean", "pl": "polish", "uk": "ukrainian",
    "zh": "chinese",
}  # fmt: skip
_NAMES = STEMMED | _UNSTEMMED

LANGUAGE_CHOICES = [
    *sorted(((code, name.title()) for code, name in _NAMES.items()), key=lambda pair: pair[1]),
    ("other", "Another language"),
]


def language_code(written: str) -> str:
    """Accepts "fr", "fr-CA" and "French" alike."""
    wanted = re.split("[-_]", written.strip().lower())[0]
    for code, name in (*_NAMES.items(), ("other", "simple")):
        if wanted in (code, name):
            return code
    raise BadInput(f"Unknown language. Use one of: {', '.join(sorted(_NAMES))}, other.")
