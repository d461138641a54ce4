"""Moving pages and folders in the tree. Each action returns how many pages it held back."""

from collections import defaultdict
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import Q

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput
from campaigns.models import Campaign, Source
from campaigns.viewpoints import gm_viewpoint
from knowledge.models import Entity, Fact, FactKind
from knowledge.order.folders import checked_folder, is_doubtful
from knowledge.order.places import end_stays, locate
from knowledge.order.tree import Node, Tree, tree_of
from shards.placements import conceal_shards
from shards.sources import file_sources

# What an entity with no note has in place of a note's passages.
OWN_TEXT = (FactKind.DESCRIPTION, FactKind.PORTRAIT)


def move(campaign: Campaign, key: str, into: str, *, user: User | None) -> int:
    """Into a folder, which may be new, into a place, or to the top: a kind's group, or no key."""
    with changing_canon(campaign):
        tree = tree_of(gm_viewpoint(campaign))
        node = tree.access(key)
        if not node.is_movable:
            raise BadInput("Only a page or a folder can be moved.")
        if not into.startswith("folder:") and (target := tree.access(into)).is_page:
            return _into_place(campaign, node, target, user)
        folder = checked_folder(into.removeprefix("folder:")) if into.startswith("folder:") else ""
        if node.is_folder:
            return rename_folder(campaign, node.folder, f"{folder}/{node.name}")
        _leave_places(campaign, tree, node, folder, user)
        return _file_branch(campaign, node, folder)


def rename_folder(campaign: Campaign, old: str, new: str) -> int:
    """`new` is a whole path. If a folder has it already, the two become one."""
    if not (new := checked_folder(new)):
        raise BadInput("A folder needs a name.")
    if new.startswith(f"{old}/"):
        raise BadInput("A folder cannot be moved into itself.")
    inside = Q(folder=old) | Q(folder__startswith=f"{old}/")
    with changing_canon(campaign):
        tree_of(gm := gm_viewpoint(campaign)).access(f"folder:{old}")
        by_folder: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for at, rows in enumerate((Source.objects.of(campaign), Entity.objects.canon(gm))):
            for pk, folder in rows.filter(inside).values_list("pk", "folder"):
                by_folder[checked_folder(new + folder.removeprefix(old))][at].append(pk)
        return sum(_file(campaign, *ids, folder) for folder, ids in by_folder.items())


def _into_place(campaign: Campaign, page: Node, place: Node, user: User | None) -> int:
    if not (place.entity and place.is_place):
        raise BadInput(f"{place.name} is not a place. Choose a folder or a place.")
    if not page.entity:
        raise BadInput(f"{page.name} can go in a folder, but cannot be located in a place.")
    if page is place or page in place.ancestors:
        raise BadInput(f"{page.name} cannot be inside itself.")
    locate(campaign, page.entity, place.entity, user=user)
    # It does not take the place's folder, whose name would tell players of a secret move.
    shares = page.folder == place.folder or is_doubtful(place.folder)
    return _file_branch(campaign, page, place.folder if shares else "")


def _leave_places(
    campaign: Campaign, tree: Tree, page: Node, folder: str, user: User | None
) -> None:
    """Only those that it would still be shown under. Otherwise a folder says nothing of places."""
    places = tree.makings.places.get(page.entity.id, {}) if page.entity else {}
    if page.parent and page.parent.is_page:
        over = (pk for pk, at in places.items() if folder in ("", tree.of_entity[at].folder))
        end_stays(campaign, over, user=user)


def _file_branch(campaign: Campaign, top: Node, folder: str) -> int:
    pages = [it for it in top.pages() if it is top or it.folder or is_doubtful(folder)]
    source_ids = [pk for page in pages for pk in page.source_ids]
    entities = [(page.entity.id, bool(page.source_ids)) for page in pages if page.entity]
    _file(campaign, [], [pk for pk, has_note in entities if has_note], "")
    return _file(campaign, source_ids, [pk for pk, has_note in entities if not has_note], folder)


def _file(
    campaign: Campaign, source_ids: Sequence[int], entity_ids: Sequence[int], folder: str
) -> int:
    gm = gm_viewpoint(campaign)
    entities = Entity.objects.canon(gm).filter(pk__any=entity_ids)
    before = entities.values_list("pk", "folder") if is_doubtful(folder) else []
    if held := [pk for pk, former in before if not is_doubtful(former)]:
        text = Fact.objects.canon(gm, history=True).filter(entity__any=held, kind__in=OWN_TEXT)
        conceal_shards(campaign, list(text.values_list("pk", flat=True)))
    entities.update(folder=folder)
    return len(held) + file_sources(campaign, source_ids, folder)
