"""The admin's forms are thin callers of the actions, so that canon follows every change."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet

from campaigns import lifecycle
from campaigns.models import Campaign


class ActionAdmin(admin.ModelAdmin):
    """For a model whose `save_model` and `delete_model` call actions."""

    # Chosen when a row is added, and read-only after.
    fixed_fields: list[str] = []

    def get_readonly_fields(self, request: Any, obj: Any = None) -> list[str]:
        return [*self.readonly_fields, *(self.fixed_fields if obj else ())]

    def get_deleted_objects(self, objs: Any, request: Any) -> Any:
        """The action sees to what depends on a row, where Django would refuse or list thousands."""
        return [f"{obj}, with all that belongs to it" for obj in objs], {}, set(), []

    def delete_queryset(self, request: Any, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            self.delete_model(request, row)


@admin.register(Campaign)
class CampaignAdmin(ActionAdmin):
    fields = ["name", "description", "language"]
    list_display = ["name", "language", "created_at"]
    search_fields = ["name"]

    def save_model(self, request: Any, obj: Campaign, form: Any, change: bool) -> None:
        if change:
            lifecycle.update_campaign(Campaign.objects.get(pk=obj.pk), **form.cleaned_data)
        else:
            obj.pk = lifecycle.create_campaign(request.user, **form.cleaned_data).pk

    def delete_model(self, request: Any, obj: Campaign) -> None:
        lifecycle.delete_campaign(obj)
