from django.urls import reverse
from playwright.sync_api import expect

from campaigns.models import Draft, Token
from campaigns.sources import written_sources
from knowledge.facts import add_log_entry
from knowledge.wiki.corrections import access_canon_fact, correct_fact
from tests.making import make_entity


def test_back_and_save_makes_no_twin_and_loses_no_text(page, log_in, gm, campaign):
    log_in(page, gm)
    page.goto(reverse("source-new", args=[campaign.pk]))
    text, save = page.get_by_label("Text", exact=True), page.get_by_role("button", name="Save").last
    page.get_by_label("Title").fill("The quay")
    text.fill("We sailed.")
    save.dblclick()
    expect(page.get_by_role("heading", name="The quay")).to_be_visible()

    page.go_back()
    expect(text).to_have_text("We sailed.")
    text.fill("We sank.")
    save.click()
    page.get_by_role("button", name="Change the first to this").click()
    expect(page.get_by_role("heading", name="The quay")).to_be_visible()
    assert [it.text for it in written_sources(campaign)] == ["We sank."]
    assert not Draft.objects.of(campaign).exists()

    # This page may not be cached, so Back fetches it with a new key.
    page.goto(reverse("tokens", args=[campaign.pk]))
    page.get_by_label("Name").fill("Bot")
    page.get_by_role("button", name="Make a token").click()
    expect(page.get_by_text("Your new token")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Name")).to_have_value("Bot")
    page.get_by_role("button", name="Make a token").click()
    expect(page.get_by_text("saved already")).to_be_visible()
    assert Token.objects.count() == 1


def test_every_field_outlives_leaving_at_once_and_reaches_another_tab(page, log_in, gm, campaign):
    log_in(page, gm)
    form = reverse("entity-edit", args=[campaign.pk, make_entity(campaign, "Ada").pk])
    page.goto(form)
    page.get_by_label("Kind").select_option("faction")
    page.get_by_label("Aliases").fill("The Heron")
    with page.expect_response("**/drafts/?*"):
        page.reload()

    other = page.context.new_page()
    other.goto(form)
    for tab in (page, other):
        expect(tab.get_by_label("Aliases")).to_have_value("The Heron")
        expect(tab.get_by_label("Kind")).to_have_value("faction")
    other.on("dialog", lambda dialog: dialog.accept())
    other.get_by_role("button", name="Discard the draft").click()
    expect(other.get_by_label("Aliases")).to_have_value("")


def test_a_dialog_shows_a_stale_save_in_place(page, log_in, gm, campaign):
    ada = make_entity(campaign, "Ada").pk
    entry = add_log_entry(campaign, ada, "She rowed.").pk
    log_in(page, gm)
    page.goto(reverse("entity", args=[campaign.pk, ada]))
    page.locator(f"[hx-get$='/facts/{entry}/edit/']").dispatch_event("click")
    text = page.get_by_label("What happened")
    text.fill("She swam.")
    correct_fact(access_canon_fact(campaign, entry), user=gm, value="She flew.")

    page.get_by_role("button", name="Save").click()
    expect(page.locator("dialog .differences del")).to_contain_text("flew")
    expect(text).to_have_text("She swam.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("main")).to_contain_text("She swam.")
    assert not Draft.objects.of(campaign).exists()
