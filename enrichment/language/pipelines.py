"""Which models read a campaign's text, by its language, and fetching them at first need."""

from collections.abc import Sequence
from functools import cache

from django.conf import settings

from ai.embeddings import Embedder, LocalEmbedder
from ai.parsing import Parse, Parser, ParserUnavailable
from campaigns.jobs.lanes import Lane
from campaigns.jobs.queue import enqueue, job
from campaigns.jobs.running import Run
from campaigns.models import Campaign
from shards.search_models import NO_MODEL, fetch, is_due, local_embedder

# Those that need nothing but spaCy itself.
NEWS_LANGUAGES = "ca da el es fi fr it ko lt nl pl pt ro sv"
PIPELINES = {
    "en": "en_core_web_md",
    "de": "de_core_news_sm",
    "no": "nb_core_news_md",
    **{code: f"{code}_core_news_md" for code in NEWS_LANGUAGES.split()},
}
# The heads were fitted on this model's vectors, so it is used whichever one searches.
MEANING_MODEL = "Xenova/all-MiniLM-L6-v2"


@cache
def _parser(pipeline: str) -> Parser:
    return Parser(pipeline, settings.CANONKEEP_CACHE / "models")


def parser_for(language: str) -> Parser | None:
    """None if there is no pipeline for the language, or if it is turned off."""
    pipeline = settings.CANONKEEP_PIPELINES.get(language, PIPELINES.get(language, NO_MODEL))
    return None if pipeline == NO_MODEL else _parser(pipeline)


def parse(texts: Sequence[str], language: str = "en") -> list[Parse]:
    """Raises `ParserUnavailable` rather than download anything."""
    if parser := parser_for(language):
        return parser.parse(texts)
    raise ParserUnavailable("No language model is set for this campaign's language.")


def meaning_model() -> LocalEmbedder:
    model = local_embedder(MEANING_MODEL)
    assert isinstance(model, LocalEmbedder)
    return model


def models_for(language: str) -> list[Parser | Embedder]:
    parser = parser_for(language)
    return [] if not parser else [parser, meaning_model()] if language == "en" else [parser]


def can_read(language: str) -> bool:
    models = models_for(language)
    return bool(models) and all(model.is_ready() for model in models)


def fetch_models(run: Run) -> None:
    """For a job that is about to read. After a failure it reads without them."""
    for model in models_for(run.campaign.language):
        fetch(run, model)


@job("Downloading the model that reads notes", lane=Lane.VECTORS)
def fetch_reading_models(run: Run) -> None:
    fetch_models(run)


def ask_for_models(campaign: Campaign) -> None:
    """For a request, which cannot wait for a download."""
    if any(map(is_due, models_for(campaign.language))):
        enqueue(fetch_reading_models, campaign)
