import re

import pytest

from campaigns.markdown import render_markdown
from prose.plain import plain_line, plain_text, with_plain_rows
from prose.sentences import sentences


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("## The **Bell** ##", "The Bell"),
        (
            "Ask [[Wren|the *diver*]] or [Orla](St Orla (saint).md).",
            "Ask the diver or Orla.",
        ),
        ("**Hale is dead.", "Hale is dead."),
        ("2*3 \\*stars\\* &amp; snake_case", "2*3 *stars* & snake_case"),
        ("<b>Ask</b> <the Serpent>", "Ask  <the Serpent>"),
        ("> [!tip] Ferry\n> Pay him.", "Ferry\nPay him."),
        ("```yaml\nname: **Eel**\n```", "name: Eel"),
        ("[Hale]: dead", "[Hale]: dead"),
        ("        - cut from a list", "cut from a list"),
        ("7. Crypt\n8. Well\n9.", "7. Crypt\n\n8. Well\n\n9."),
        ("| Who |\n| --- |\n| Wren | extra |", "| Who |\n| Wren | extra |"),
        ("Bell\n====\n\n* * *\n\nIt rings.", "Bell\n\nIt rings."),
    ],
)
def test_marks_go_and_words_stay(markdown, plain):
    assert plain_text(markdown) == plain


def test_a_lists_items_do_not_run_together():
    plain = plain_text("Cargo\n- salted\n  eels\n- a crown\n  - cursed")
    assert sentences(plain) == ["Cargo", "salted\neels", "a crown", "cursed"]


def test_in_a_line_nothing_starts_a_block():
    assert plain_line("- 3 *to*\nhit ![a die](d.png)") == "- 3 to hit a die"
    assert plain_line("# 1 ![a die](d.png) ![[Die]]", pictures=False) == "# 1"


@pytest.mark.parametrize("depth", [10, 16, 17, 33, 150])
@pytest.mark.parametrize(
    "line",
    [
        lambda n: "  " * n + "- ",
        lambda n: "   " * n + "1. ",
        lambda n: "> " * (n + 1),
        lambda n: "> " + "  " * n + "- ",
        lambda n: "\n" + "> - " * n,
    ],
)
def test_no_depth_of_lists_or_quotes_loses_text(line, depth):
    markdown = "".join(f"{line(n)}step{n}\n" for n in range(depth)) + "- step900\n\nstep901"
    steps = re.findall(r"step\d+", markdown)
    for shown in (plain_text(markdown), render_markdown(markdown)):
        assert re.findall(r"\bstep\d+(?![\w-])", shown) == steps


def test_a_list_ten_deep_is_shown_as_ten_lists():
    markdown = "".join(f"{'  ' * n}- step\n" for n in range(10))
    assert render_markdown(markdown).count("<ul>") == 10


@pytest.mark.parametrize("unit", ["[", "[[a|", "[a](", "![", "*a", "> ", "- ", "<a ", "> # a\nb\n"])
def test_the_words_after_a_flood_of_marks_are_kept(unit):
    assert plain_text(f"{unit * 3000} the end").endswith("the end")


def test_a_long_quote_with_only_its_first_line_marked_stays_one_quote():
    html = render_markdown("> Read this\n" + "and this\n" * 40 + "\nAfter")
    inside, after = html.split("</blockquote>")
    assert inside.count("and this") == 40 and after.strip() == "<p>After</p>"


def test_rows_lose_their_pipes_and_their_rule_and_nothing_else_changes():
    table = "**Folk**\n\n| Who | Age |\n|:--|--:|\n| Odo | 40 |\n\nSee [[Odo|him]]."
    assert with_plain_rows(table) == "**Folk**\n\nWho · Age\nOdo · 40\n\nSee [[Odo|him]]."
