from django.apps import AppConfig


class EnrichmentConfig(AppConfig):
    name = "enrichment"

    def ready(self) -> None:
        from enrichment import receivers  # noqa: F401
        from enrichment.conflicts import auditing  # noqa: F401
        from enrichment.conflicts import receivers as conflict_receivers  # noqa: F401
        from enrichment.corrections import receivers as correction_receivers  # noqa: F401
