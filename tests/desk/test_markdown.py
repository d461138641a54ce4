import pytest

from campaigns.markdown import render_markdown
from campaigns.models import Image


@pytest.mark.parametrize(
    "text",
    ["> [!warning]- The *tide*\n> It turns.", "```ad-warning\ntitle: The *tide*\nIt turns.\n```"],
)
def test_callouts_and_admonitions_are_titled_boxes(text):
    assert render_markdown(text).replace("\n", "") == (
        '<blockquote class="callout warn"><p class="callout-title">The <em>tide</em></p>'
        "<p>It turns.</p></blockquote>"
    )


def test_a_callout_without_a_title_is_named_for_its_kind():
    assert ">Read aloud</p>" in render_markdown("> [!read-aloud]\n> Fog.")


def test_line_breaks_highlights_and_tasks_show_as_typed():
    html = render_markdown("AC 12\nHP ==**9**==\n\n- [ ] rope\n- [x] lamp")
    assert "AC 12<br" in html and "<mark><strong>9</strong></mark>" in html
    assert "☐ rope" in html and "☑ lamp" in html


def test_only_the_campaigns_own_images_are_fetched():
    own = Image(key="a" * 32, caption="Map [north] *1* <b>")
    html = render_markdown(f"{own.markdown} ![far](https://example.com/a.png) ![x](/logout/)")
    assert html.count("<img") == 1
    assert f'src="/images/{own.key}" alt="Map [north] *1* &lt;b&gt;"' in html


@pytest.mark.parametrize(
    "form", ["{}", "> [!note] {}", "> [!{}]", "```ad-{}\n```", "=={}==", "[[{}]]", "![{}](/a)"]
)
def test_markup_stays_text(form):
    html = render_markdown(form.format('"><script>x')).lower()
    assert "<script" not in html and "&lt;script" in html
