import pytest

from shards.readers.document import UnreadableFile
from shards.readers.html import read_html


def texts(html, *, secret=False):
    return [block.text for block in read_html(html).blocks if block.secret == secret]


def test_structure_survives_and_scripts_do_not():
    document = read_html(
        "<title>Town</title><style>p{}</style><script>alert(1)</script><h2>Old <i>Mill</i></h2>"
        "<p>It <b>creaks</b>\nall night.</p><ul><li>Rats</li><li>Flour</li></ul>"
        "<table><tr><td>d4</td><td>Find</td></tr><tr><td>1</td><td><p>A | B</p></td></tr></table>"
    )

    assert document.title == "Town"
    assert [(block.kind, block.text) for block in document.blocks] == [
        ("heading", "Old Mill"),
        ("paragraph", "It **creaks** all night."),
        ("list", "- Rats\n- Flour"),
        ("table", "| d4 | Find |\n| --- | --- |\n| 1 | A \\| B |"),
    ]


@pytest.mark.parametrize(
    "secret",
    [
        '<section class="secret"><h1>Truth</h1><p>100%% a vampire</p></section>',
        '<p>Kind <span class="gm-only">vampire</span> man</p>',
        '<table><tr><td>Mayor</td><td class="secret">vampire</td></tr></table>',
        '<ul><li>Kind</li><li class="secret">vampire</li></ul>',
        '<pre>Kind <span class="secret">vampire</span></pre>',
        '<h2>Mayor <span class="secret">vampire</span></h2>',
        '<p>A ` tick <span class="secret">vampire</span> and ` another</p>',
        '<pre>```</pre><p class="secret">vampire</p><pre>code</pre>',
        "<details><summary>GM notes</summary>vampire</details>",
        "<p hidden>vampire</p>",
        "<!-- he is a vampire -->",
        "<h2>Secrets</h2><p>vampire</p>",
    ],
)
def test_secrets_are_split_out(secret):
    html = f"<p>Before.</p>{secret}<h1>Road</h1><p>After.</p>"

    assert "vampire" in " ".join(texts(html, secret=True))
    assert "vampire" not in " ".join(texts(html))
    assert {"Before.", "After."} <= set(texts(html))


def test_a_revealed_section_is_open():
    assert texts('<section class="secret revealed"><p>Told.</p></section>') == ["Told."]


def test_text_that_looks_like_markdown_stays_text():
    html = "<p># 1 is 2*3*4, &lt;b&gt; and 5%% off</p>"

    assert texts(html) == [r"\# 1 is 2\*3\*4, \<b> and 5%\% off"]


def test_deep_nesting_is_refused():
    with pytest.raises(UnreadableFile, match="deep"):
        read_html("<div>" * 100_000 + "text")


def test_nesting_just_under_the_limit_is_read():
    assert texts("<div>" * 140 + "text") == ["text"]
