"""Bytes to text, in whatever encoding a file was saved."""

import codecs
import re
import unicodedata

from shards.readers.document import UnreadableFile

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
NOT_TEXT = (
    "This file is not text, nor any other kind that Canonkeep reads. "
    "Save it as PDF, Word (.docx), Markdown, HTML or plain text, and upload that."
)
SAMPLE_BYTES = 32_768
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
OTHER_LINE_ENDS = re.compile(r"\r\r?\n|[\r\x0b\x0c\x85\u2028\u2029]")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode_text(data: bytes) -> str:
    """The file's text, with plain line ends and nothing that a database would refuse."""
    text = COLOUR_CODE.sub("", _decode(data))
    sample = text[:SAMPLE_BYTES].rstrip("\0")
    if len(BINARY.findall(sample)) > 2 + len(sample) // 50:
        raise UnreadableFile(NOT_TEXT)
    return unicodedata.normalize("NFC", clean_text(text))


def clean_text(text: str) -> str:
    return CONTROLS.sub("", OTHER_LINE_ENDS.sub("\n", text))


def _decode(data: bytes) -> str:
    for mark, encoding in BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data[len(mark) :].decode(encoding, "replace")
    if wide := _unmarked_wide_encoding(data[:SAMPLE_BYTES]):
        return data.decode(wide, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        text = data.decode("utf-8", "surrogateescape")
    stray = len(text) - len(text.encode("utf-8", "ignore").decode("utf-8"))
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    if sound >= 3 * stray:
        # UTF-8 with a few bytes pasted in from an older program.
        return re.sub(r"[\udc80-\udcff]", _as_windows_character, text)
    from shards.readers.legacy_encodings import guess_encoding

    return data.decode(guess_encoding(data), "replace")


def _as_windows_character(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")


def _unmarked_wide_encoding(sample: bytes) -> str | None:
    """UTF-16 or UTF-32 with no mark, which would pass for UTF-8 full of control characters."""
    if len(BINARY.findall(sample.rstrip(b"\0").decode("latin-1"))) * 100 <= len(sample):
        return None
    best, most = None, 0
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        text = sample.decode(encoding, "replace")
        odd = sum(unicodedata.category(c)[0] == "C" and c not in "\r\n\t" for c in text)
        familiar = len(re.findall(r"[\n -~\u0370-\u06ff\u3000-\u30ff\uff01-\uff1f]", text))
        sound = (odd + text.count("\ufffd")) * 50 <= len(text) and familiar * 20 > len(text)
        if sound and familiar > most:
            best, most = encoding, familiar
    return best
