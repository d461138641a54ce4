import pytest


@pytest.fixture
def no_models(monkeypatch):
    """As before the first download has ended."""
    monkeypatch.setattr("enrichment.language.pipelines.MEANING_MODEL", "nobody/not-downloaded")
