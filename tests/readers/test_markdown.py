import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shards.cutting import cut
from shards.readers.markdown import read_markdown, split_secrets

SECRETS = [
    "%%vampire%%",
    "The mayor %%a vampire%% is kind.",
    "%%\n# Plot\n\nvampire\n%%",
    "<!-- vampire -->",
    "> [!secret]- Truth\n> vampire",
    "> [!GM]\n> He is a\nvampire",
    "> [!note] GM notes\n> vampire",
    "> [!note] Mayor\n> Kind.\n> > [!spoiler]\n> > vampire",
    "- Mayor\n  > [!secret]\n  > vampire\n- Smith",
    "- > [!private] vampire",
    "```ad-secret\nvampire\n```",
    "```ad-note\ntitle: DM only\nvampire\n```",
    "````ad-note\nKind.\n```ad-gm\nvampire\n```\n````",
    "```ad-note\nKind. %%vampire%%\n```",
    ":::secret\nvampire\n:::",
    "## Secrets\n\n### Mayor\n\nvampire",
    "## 🔒 **GM's Notes:**\nvampire",
    "## Secrets\n\n```\n# code\n```\n\nvampire",
    "## Secrets\n\nHe is a vampire.\n---",
    "## The vampire (GM only)",
    "## Secret: a vampire",
    "Geheimnisse\n-----------\nvampire",
    "## Notes du MJ\nvampire",
    "## Секреты\nvampire",
    "## 秘密\nvampire",
    "> ## Secrets\n> vampire",
    "**Secret:** he is\na vampire",
    "- Kind\n- Secret: old\n  - vampire\n- Tall",
    "**GM notes**\n\n- vampire",
    "gm:: vampire",
    "> [!secret] Old\n**GM notes**\n\n- vampire",
    "gm:: old\nSecrets\n---\nvampire",
    "A vampire. #secret",
    '<section class="secret"><section>old</section>vampire</section>',
    "<details><summary>Spoiler</summary>vampire</details>",
    "```\nnever closed %%vampire%%",
    "```\nnever closed\n\n```ad-gm\nvampire\n```",
    "> ```\n> never closed\n\n%%vampire%%\n\n```\ncode\n```",
    "## ```\n%%vampire%%",
]


def side(text, *, secret):
    return "\n".join(b.text for b in read_markdown(text).blocks if b.secret == secret)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_is_kept_apart_from_the_text_around_it(secret):
    text = f"# Town\n\nBefore.\n\n{secret}\n\n# Road\n\nAfter."
    open_text, secret_text = split_secrets(text)

    for shown in (side(text, secret=False), open_text):
        assert "vampire" not in shown
        assert "Before." in shown
        assert "After." in shown
    assert "vampire" in secret_text
    assert "vampire" in side(text, secret=True)
    assert not any(marker in side(text, secret=True) for marker in ("%%", "<!--"))
    assert split_secrets(f"{open_text}\n\n{secret_text}") == (open_text, secret_text)


@pytest.mark.parametrize(
    "text",
    [
        "## Secret Door\n\nIt creaks.",
        "## Private Quarters\n\nIt creaks.",
        "## The Secret of the Mill\n\nIt creaks.",
        "GM: You enter the mill.\nAna: I listen.",
        "> [!tip] Secret passages\n> They creak.",
        "Write `%%this%%` for a comment.",
        "```mermaid\n%% a diagram\n```",
        '<section class="secret revealed">Told.</section>',
    ],
)
def test_what_only_looks_secret_stays_open(text):
    assert split_secrets(text) == (text, "")


@pytest.mark.parametrize("opener", ["%%", "<!--"])
def test_an_unclosed_comment_runs_to_the_end(opener):
    text = f"Kind. {opener} old\n\n# Road\n\nvampire"

    assert side(text, secret=False) == "Kind."


@pytest.mark.parametrize("line", ["publish: false", "tags: [npc, secret]", "gm_only: true"])
def test_front_matter_can_make_a_whole_note_secret(line):
    assert side(f"---\n{line}\n---\n# Mayor\nvampire", secret=False) == ""


def test_front_matter_is_not_prose_but_prose_between_rules_is():
    note = read_markdown("---\ntitle: Mira\naliases:\n  - Spy\n---\nText.")

    assert (note.title, [block.text for block in note.blocks]) == ("Mira", ["Text."])
    assert "Night falls." in side("---\nNight falls.\n\n---\nDawn.", secret=False)


def test_blocks_keep_the_authors_markdown():
    blocks = [
        ("paragraph", "See [[Mira|the spy]] and\n[the mill](Old%20Mill.md)."),
        ("list", "- one\n\n  more\n- two"),
        ("table", "| a | b |\n|---|---|\n| 1 | [[Tam\\|him]] |"),
        ("quote", "> [!tip] Hint\n> Knock."),
        ("code", "```ad-statblock\n# Goblin\n\n**AC** 15\n```"),
    ]
    text = "\n\n".join(["## *The* [[Old Mill|Mill]] ##", *(text for _, text in blocks)])

    read = [(block.kind, block.text) for block in read_markdown(text).blocks]
    assert read == [("heading", "The Mill"), *blocks]


OPEN = ["# One", "## Two", "Plain words.", "- a\n- b", "> said", "```\ncode\n```", "Long. " * 150]
# A fence that is never closed pairs up with the next one, as it does in any Markdown editor.
WELL_FORMED = [secret for secret in SECRETS if "never closed" not in secret]
CLOSED_SECRETS = ["%%x%%", "%%\n# H\n\nx\n%%", "> [!secret]\n> x", "```ad-gm\n## H\nx\n```"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(OPEN + CLOSED_SECRETS), max_size=14))
def test_secrets_change_nothing_in_the_open_passages(parts):
    with_secrets = cut(read_markdown("\n\n".join(parts)))
    without = cut(read_markdown("\n\n".join(part for part in parts if part in OPEN)))

    assert [passage for passage in with_secrets if not passage.secret] == without


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(OPEN + WELL_FORMED), max_size=6), st.sampled_from(["\n", "\n\n"]))
def test_splitting_what_was_joined_gives_the_same(parts, gap):
    pair = split_secrets(gap.join(parts))

    assert "vampire" not in pair[0]
    assert split_secrets("\n\n".join(pair)) == pair
