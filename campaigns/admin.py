"""The admin's forms are thin callers of the actions, so that canon follows every change."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet

from campaigns import lifecycle, sessions, sources
from campaigns.forms import session_field
from campaigns.models import Campaign, Session, Source, SourceKind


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


@admin.register(Session)
class SessionAdmin(ActionAdmin):
    fields = ["campaign", "number", "title", "date", "world_date"]
    fixed_fields = ["campaign", "number"]
    list_display = ["__str__", "title", "campaign", "date"]
    list_filter = ["campaign"]
    list_select_related = ["campaign"]

    def save_model(self, request: Any, obj: Session, form: Any, change: bool) -> None:
        session = sources.session_numbered(obj.campaign, obj.number)
        obj.pk = sessions.describe_session(
            session, title=obj.title, date=obj.date, world_date=obj.world_date
        ).pk

    def delete_model(self, request: Any, obj: Session) -> None:
        sessions.delete_session(obj, user=request.user)


class SourceAdminForm(forms.ModelForm):
    kind = forms.ChoiceField(choices=[(k, SourceKind(k).label) for k in sources.WRITTEN_KINDS])
    session_number = session_field()
    based_on = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["based_on"] = self.instance.version
        self.initial["session_number"] = self.instance.session and self.instance.session.number
        if self.instance.pk:
            self.fields.pop("kind", None)

    def clean(self) -> dict[str, Any] | None:
        if self.instance.pk and self.cleaned_data.get("based_on") != self.instance.version:
            raise forms.ValidationError("This was saved elsewhere since you opened it.")
        return super().clean()


@admin.register(Source)
class SourceAdmin(ActionAdmin):
    form = SourceAdminForm
    fields = ["campaign", "kind", "title", "text", "note_type", "session_number", "based_on"]
    fixed_fields = ["campaign", "kind"]
    list_display = ["title", "kind", "campaign", "updated_at"]
    list_filter = ["kind", "campaign"]
    list_select_related = ["campaign"]
    search_fields = ["title"]

    def get_queryset(self, request: Any) -> QuerySet[Source]:
        return super().get_queryset(request).filter(kind__in=sources.WRITTEN_KINDS).defer("text")

    def save_model(self, request: Any, obj: Source, form: Any, change: bool) -> None:
        given = form.cleaned_data
        content = {name: given[name] for name in ("title", "text", "note_type")}
        content |= {"session": given["session_number"], "user": request.user}
        if change:
            undated = given["session_number"] is None
            sources.update_source(obj, based_on=given["based_on"], undated=undated, **content)
        else:
            obj.pk = sources.create_source(obj.campaign, kind=obj.kind, **content).pk

    def delete_model(self, request: Any, obj: Source) -> None:
        sources.delete_source(obj, user=request.user)
