from django.apps import AppConfig


class AssistantConfig(AppConfig):
    name = "assistant"

    def ready(self) -> None:
        from assistant.chat import replying  # noqa: F401
        from assistant.narrator import narrating  # noqa: F401
