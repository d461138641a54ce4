"""Sessions and sources in the admin, through the actions that keep their passages in step."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet

from campaigns import sessions, sources
from campaigns.admin import ActionAdmin
from campaigns.forms import session_field
from campaigns.models import Session, Source, SourceKind
from shards.sources import create_source, delete_session, delete_source, update_source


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
        delete_session(obj, user=request.user)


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
            update_source(obj, based_on=given["based_on"], undated=undated, **content)
        else:
            obj.pk = create_source(obj.campaign, kind=obj.kind, **content).pk

    def delete_model(self, request: Any, obj: Source) -> None:
        delete_source(obj, user=request.user)
