from enrichment.models.cleanup import StrayType
from enrichment.models.history import EnrichmentHistory, EnrichmentSettings, SeenText
from enrichment.models.suggestions import Proposer, Suggestion, SuggestionKind, SuggestionStatus

__all__ = [
    "EnrichmentHistory",
    "EnrichmentSettings",
    "Proposer",
    "SeenText",
    "StrayType",
    "Suggestion",
    "SuggestionKind",
    "SuggestionStatus",
]
