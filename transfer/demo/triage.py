from campaigns.models import SourceKind
from enrichment.runs import enrich_by_rules
from transfer.demo.parts import Demo


def add_suggestions(demo: Demo) -> None:
    """From the latest wrap-up, by rules: a sample must not spend a model's tokens."""
    wrap_ups = [it for it in demo.sources.values() if it.kind == SourceKind.SESSION_WRAP_UP]
    enrich_by_rules(wrap_ups[-1])
