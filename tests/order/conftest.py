import pytest

from knowledge.order.tree import tree_of
from tests.wiki.conftest import player_client, url  # noqa: F401


@pytest.fixture
def paths():
    """Where each page of a viewpoint's tree is, as `Folder/Place/Page`."""

    def of(viewpoint):
        pages = tree_of(viewpoint).pages
        return sorted("/".join(it.name for it in (*page.ancestors, page)) for page in pages)

    return of
