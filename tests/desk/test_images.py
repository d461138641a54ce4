import io

import PIL.Image
import PIL.PngImagePlugin
import pytest
from django.contrib.auth.models import User
from django.test import Client

from campaigns.errors import BadInput, TooLarge
from campaigns.images import add_image
from shards.placements import conceal_source, datasets_named, reveal_source
from tests.desk.pictures import picture
from tests.making import make_source


def fetched(user, image):
    client = Client()
    client.force_login(user)
    response = client.get(image.get_absolute_url())
    return response.getvalue() if response.status_code == 200 else response.status_code


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_an_image_comes_back_as_it_was_sent(campaign, gm, kind):
    image = add_image(campaign, io.BytesIO(picture(kind)))
    assert fetched(gm, image) == picture(kind)
    assert image.content_type == f"image/{kind.lower()}"
    assert add_image(campaign, picture(kind)) == image


@pytest.mark.parametrize(
    "data", [b"", b"<svg xmlns='http://www.w3.org/2000/svg'/>", picture()[:60], picture("BMP")]
)
def test_what_is_not_a_whole_picture_is_refused(campaign, data):
    with pytest.raises(BadInput, match="PNG, JPEG"):
        add_image(campaign, data)


def test_too_many_pixels_are_refused(campaign, monkeypatch):
    monkeypatch.setattr("campaigns.images.IMAGE_PIXELS", 1000)
    with pytest.raises(TooLarge, match="pixels"):
        add_image(campaign, picture())


def test_metadata_is_dropped_and_a_photograph_turned_upright(campaign, gm):
    card, exif = PIL.PngImagePlugin.PngInfo(), PIL.Image.Exif()
    card.add_text("chara", "the butler did it")
    exif[0x010E], exif[0x0112] = "the butler did it", 6
    sent = [picture(pnginfo=card), picture("WEBP", exif=exif), picture("JPEG", exif=exif)]
    for data in sent:
        served = fetched(gm, add_image(campaign, data))
        assert b"butler" in data and b"butler" not in served
    assert PIL.Image.open(io.BytesIO(served)).size == (30, 40)


def test_a_player_gets_an_image_only_through_what_they_may_read(campaign, player):
    shown, secret = add_image(campaign, picture()), add_image(campaign, picture(colour="red"))
    note = make_source(campaign, f"{shown.markdown}\n\n> [!secret]\n> {secret.markdown}")
    assert fetched(player, shown) == 404
    reveal_source(note, datasets_named(campaign, ["main"]))
    assert (fetched(player, shown), fetched(player, secret)) == (picture(), 404)
    assert fetched(User.objects.create_user("stranger"), shown) == 404
    conceal_source(note)
    assert fetched(player, shown) == 404
