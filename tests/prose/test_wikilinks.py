import pytest

from prose.wikilinks import fit_to_line, replace_wikilinks, wikilinks, write_wikilink


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("[[Wren]]", ("Wren", "", "", False, "Wren")),
        (
            "[[People/Wren#Past|a diver]]",
            ("People/Wren", "Past", "a diver", False, "a diver"),
        ),
        ("[[People/Wren#^oath]]", ("People/Wren", "^oath", "", False, "Wren")),
        ("| [[Wren\\|the diver]] |", ("Wren", "", "the diver", False, "the diver")),
        ("![[Chart]]", ("Chart", "", "", True, "Chart")),
        ("[[#Past]]", ("", "Past", "", False, "Past")),
        ("[[Wren|]]", ("Wren", "", "", False, "Wren")),
    ],
)
def test_a_link_is_read_into_its_parts(written, parts):
    (link,) = wikilinks(written)
    assert (link.target, link.section, link.label, link.embed, link.shown) == parts


@pytest.mark.parametrize("text", ["[[]]", "[[Wren", "[[Wren\nHale]]", "[Wren]"])
def test_other_brackets_are_no_link(text):
    assert replace_wikilinks(text, lambda link: "") == text


def test_a_written_link_has_its_pipe_escaped_once_and_only_in_a_table():
    link = write_wikilink("Wren", "the diver")
    assert fit_to_line(link, "Ask her.") == "[[Wren|the diver]]"
    row = fit_to_line(f"| {link} | 3 |", "> | Who |")
    assert row == fit_to_line(row, row) == "| [[Wren\\|the diver]] | 3 |"
