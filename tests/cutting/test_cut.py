import random
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shards.cutting import cut
from shards.readers.document import Block, Document
from shards.readers.markdown import read_markdown

WORDS = ["mill", "river", "lantern", "wolf", "bridge", "ember", "salt", "crow", "bell", "thorn"]


def passages(text):
    return cut(read_markdown(text))


def paragraph(dice):
    sentences = (" ".join(dice.choices(WORDS, k=9)) for _ in range(dice.randint(1, 10)))
    return " ".join(f"{sentence.capitalize()}." for sentence in sentences)


def test_passages_follow_headings_however_short():
    text = "Intro.\n\n# People\n\n## Mira\n\nShe spies.\n\n## Tam\n\nHe forges.\n\n# To do"

    assert [(p.headings, p.text) for p in passages(text)] == [
        ((), "Intro."),
        (("People", "Mira"), "She spies."),
        (("People", "Tam"), "He forges."),
        (("To do",), "To do"),
    ]


def test_neighbouring_scraps_are_joined_with_their_headings():
    [passage] = passages("# Prices\n\n## Ale\n\n2 cp\n\n## Bed\n\n5 sp")

    assert (passage.headings, passage.text) == (("Prices",), "**Ale**\n\n2 cp\n\n**Bed**\n\n5 sp")


def test_an_open_passage_never_carries_a_secret_heading():
    found = passages("# Mira\n\nKind.\n\n%%\n## The traitor\n\nShe lies.\n%%\n\nTall.")

    assert [(p.headings, p.text, p.secret) for p in found] == [
        (("Mira",), "Kind.\n\nTall.", False),
        (("Mira", "The traitor"), "She lies.", True),
    ]


def test_a_passage_has_the_page_that_it_starts_on():
    blocks = [Block("paragraph", "Word. " * 150, page=page) for page in (3, 4)]

    assert [passage.page for passage in cut(Document("pdf", blocks))] == [3, 4]


def test_a_long_table_repeats_its_header():
    header = "| d100 | Find |\n| --- | --- |\n"
    rows = [f"| {number} | A tarnished spoon |" for number in range(300)]

    found = passages(header + "\n".join(rows))

    assert all(p.text.startswith(header) and len(p.text) <= 1500 for p in found)
    assert [row for p in found for row in p.text.split("\n")[2:]] == rows


@pytest.mark.parametrize("sentence", ["Dr. Vane rang bell {}. ", "鐘が{}回鳴った。"])
def test_a_long_paragraph_is_cut_at_sentence_ends(sentence):
    found = passages("".join(map(sentence.format, range(500))))

    assert all(len(passage.text) <= 1500 for passage in found)
    assert all(p.text[:1] == sentence[0] and p.text[-1] in ".。" for p in found)


def test_a_stat_block_stays_whole_and_a_vast_fence_stays_fenced():
    assert len(passages("```ad-statblock\n" + "**Bite.** It hurts.\n\n" * 120 + "```")) == 1
    for passage in passages("```text\n" + "a line\n" * 2000 + "```"):
        assert re.fullmatch(r"```text\n[^`]+\n```", passage.text)


def test_most_passages_are_of_a_readable_length():
    dice = random.Random(1)
    found = passages("\n\n".join(paragraph(dice) for _ in range(400)))

    assert sum(200 <= len(passage.text) <= 1500 for passage in found) >= 0.97 * len(found)


@pytest.mark.parametrize("change", ["edit", "insert", "append"])
def test_a_change_disturbs_only_the_passages_around_it(change):
    dice = random.Random(2)
    disturbed = []
    for _ in range(60):
        old = [paragraph(dice) for _ in range(40)]
        new, at = list(old), len(old) if change == "append" else dice.randrange(len(old))
        if change == "edit":
            new[at] += " A crow watches."
        else:
            new.insert(at, paragraph(dice))
        before, after = ({p.text for p in passages("\n\n".join(one))} for one in (old, new))
        disturbed.append(len(before - after))

    assert max(disturbed) <= 3
    assert sum(count <= 2 for count in disturbed) >= 57


BLOCKS = st.builds(
    lambda kind, words, times, level, secret: Block(
        kind, "".join(words) * (1 if kind == "heading" else times), level, None, secret
    ),
    st.sampled_from(["heading", "paragraph", "list", "table", "code"]),
    st.lists(st.sampled_from([*WORDS, " ", ". ", "\n", "。", "|---|\n", "```\n"]), max_size=12),
    st.sampled_from([1, 1, 40, 400]),
    st.integers(1, 3),
    st.booleans(),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(BLOCKS, max_size=8))
def test_no_text_is_lost(blocks):
    found = cut(Document("markdown", blocks))

    for secret in (False, True):
        written = "".join(b.text for b in blocks if b.secret == secret)
        kept = "".join(p.text + "".join(p.headings) for p in found if p.secret == secret)
        assert not Counter(filter(str.isalpha, written)) - Counter(kept)
