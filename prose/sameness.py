"""When two texts count as the same."""

import hashlib
import unicodedata


def squeezed(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def cut_hash(text: str) -> str:
    """The same for texts that differ only in white space, letter case or Unicode form."""
    return hashlib.blake2b(squeezed(text).casefold().encode(), digest_size=16).hexdigest()
