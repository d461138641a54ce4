import codecs
import random

import pytest

from shards.readers.document import UnreadableFile
from shards.readers.text import decode_text

RUSSIAN = "Мира живёт в старой башне у реки.\nОна прячет ключ от ворот."
PAGE = "Mira lives in the old tower by the river.\n" * 8
JAPANESE = "ミラは古い塔に住んでいる。\n門の鍵を隠している。"


@pytest.mark.parametrize("text", ["Zoë’s inn\nis shut.", RUSSIAN, JAPANESE])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_is_read_with_or_without_a_mark(text, mark, encoding):
    assert decode_text((mark + text).encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Señor", "cp1252"),
        ("“Mira’s” inn – 5 € a night…", "cp1252"),
        ("L'épée de Zoë est à côté du château.", "cp1252"),
        ("Die Brücke über den Fluß ist größer.", "cp1252"),
        ("L'épée de Zoé est à côté du château.", "mac_roman"),
        ("Książę mieszka w wieży nad rzeką, a żołnierze śpią.", "cp1250"),
        ("Příliš starý kůň běží přes řeku.", "cp1250"),
        (RUSSIAN, "cp1251"),
        ("Привет", "cp1251"),
        (RUSSIAN, "koi8_r"),
        (RUSSIAN, "cp866"),
        ("Η Μίρα μένει στον παλιό πύργο κοντά στο ποτάμι.", "cp1253"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "euc_jp"),
        ("米拉住在河边的一座古塔里，她有大门的钥匙。", "gb18030"),
        ("미라는 강가의 오래된 탑에 살고 있다.", "cp949"),
    ],
)
def test_older_encodings_are_recognised(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_a_stray_byte_does_not_spoil_a_utf8_file():
    assert decode_text(RUSSIAN.encode() + b" caf\xe9") == f"{RUSSIAN} caf\ufffd"


def test_line_ends_are_unified_and_controls_dropped():
    assert decode_text(PAGE.encode() + b"a\r\nb\rc\x00d\x1a") == f"{PAGE}a\nb\ncd"


def test_damaged_utf16_is_refused_rather_than_misread():
    with pytest.raises(UnreadableFile, match="Save it as"):
        decode_text(codecs.BOM_UTF16_LE + b"a\x00\x00\xd8b\x00")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_on_the_last_page_is_read(encoding):
    text = f"{PAGE * 1000}L'épée est à côté du château."
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [random.Random(1).randbytes(2000), bytes(range(256)) * 4])
def test_binary_data_is_refused(data):
    with pytest.raises(UnreadableFile, match="not text"):
        decode_text(data)
