from enrichment.models.cleanup import StrayType, TypeCleanup
from enrichment.models.conflicts import ConflictNotice, Judgement, KeptConflict
from enrichment.models.history import EnrichmentHistory, EnrichmentSettings, SeenText
from enrichment.models.suggestions import Proposer, Suggestion, SuggestionKind, SuggestionStatus

__all__ = [
    "ConflictNotice",
    "EnrichmentHistory",
    "EnrichmentSettings",
    "Judgement",
    "KeptConflict",
    "Proposer",
    "SeenText",
    "StrayType",
    "Suggestion",
    "SuggestionKind",
    "SuggestionStatus",
    "TypeCleanup",
]
