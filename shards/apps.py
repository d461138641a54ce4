from django.apps import AppConfig


class ShardsConfig(AppConfig):
    name = "shards"

    def ready(self) -> None:
        from shards import receivers  # noqa: F401
