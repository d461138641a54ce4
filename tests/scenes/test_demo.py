from campaigns.models import Job
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import directory_of
from tests.scenes.reading import known_to, names_known_to
from transfer.demo.building import create_demo


def test_each_witness_in_the_demo_holds_their_own_piece(gm):
    campaign = create_demo(gm)
    directory = directory_of(gm_viewpoint(campaign))
    pieces = {
        "Sergeant Hask": "opened with an Office key",
        "Nan Pellow": "mask under her arm",
        "Wren Ashby": "up her sleeve",
        "Odile Varne": "Lost a glove",
    }

    for name, piece in pieces.items():
        known = known_to(campaign, str(directory.named(name)[0].id))
        assert [it for it in pieces.values() if it in known] == [piece]
    assert not any(piece in known_to(campaign, "party") for piece in pieces.values())
    assert ("The Cuckoo",) in names_known_to(campaign, "party")
    assert not Job.objects.filter(kind__icontains="enrich").exists()
