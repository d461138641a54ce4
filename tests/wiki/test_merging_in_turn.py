from django.urls import reverse

from tests.making import make_entity


def test_a_merge_returns_to_the_duplicates_until_none_is_left(gm_client, campaign):
    pairs = [("Osswald Bohm", "Oswald Bohm"), ("Marta Greycastle", "Marta Graycastle")]
    pairs = [[make_entity(campaign, name).pk for name in pair] for pair in pairs]

    went_to = [
        gm_client.post(
            f"{reverse('entity-merge', args=[campaign.pk, merged])}?with={kept}", {"entity": kept}
        ).url
        for kept, merged in pairs
    ]

    assert went_to[0] == reverse("duplicates", args=[campaign.pk])
    assert "/entities/" in went_to[1] and went_to[1] != went_to[0]
