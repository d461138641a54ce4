"""The admin for entities, facts and relationship types. Every change goes through its action."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.admin import ActionAdmin
from campaigns.errors import Refusal
from campaigns.limits import NAME_CHARACTERS
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import directory_of
from knowledge.entities import NewEntity, create_entity, delete_entity, update_entity
from knowledge.models import Entity, Fact, FactKind, RelationshipType
from knowledge.relationships import delete_type, revise_type
from knowledge.wiki.corrections import access_canon_fact, correct_fact, remove_fact


class RefusingAdmin(ActionAdmin):
    """Shows an action's refusal as a message beside the form."""

    fixed_fields = ["campaign"]
    list_select_related = ["campaign"]

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._refusing(super().changeform_view, request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._refusing(super().delete_view, request, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._refusing(super().changelist_view, request, *args, **kwargs)

    def _refusing(self, view: Any, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            with transaction.atomic():
                return view(request, *args, **kwargs)
        except Refusal as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
            return redirect(request.get_full_path())

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in list(queryset):
            # An earlier row may have taken this one with it.
            if queryset.filter(pk=row.pk).exists():
                self.delete_model(request, row)


class EntityForm(forms.ModelForm):
    name = forms.CharField(max_length=NAME_CHARACTERS)

    class Meta:
        model = Entity
        fields = ["campaign", "name", "kind"]

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "name":
            return getattr(self.instance, "name", "")
        return super().get_initial_for_field(field, field_name)


@admin.register(Entity)
class EntityAdmin(RefusingAdmin):
    """Only entities that stand on their own: a merged one changes with its merge undone."""

    form = EntityForm
    fields = ["campaign", "name", "kind"]
    list_display = ["entity_name", "kind", "campaign"]
    list_filter = ["kind", "campaign"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entity]:
        names = Fact.unfiltered.filter(entity=OuterRef("pk"), kind=FactKind.NAME).values("value")
        entities = super().get_queryset(request).filter(dataset__merged_into=None)
        return entities.annotate(name=Subquery(names[:1]))

    @admin.display(description="Name", ordering="name")
    def entity_name(self, entity: Any) -> str:
        return entity.name

    def view_on_site(self, entity: Entity) -> str | None:
        known = directory_of(gm_viewpoint(entity.campaign)).get(entity.pk)
        return known.get_absolute_url() if known else None

    def save_model(self, request: Any, obj: Entity, form: Any, change: bool) -> None:
        name, user = form.cleaned_data["name"], request.user
        if change:
            update_entity(obj.campaign, obj.pk, user=user, name=name, kind=obj.kind)
        else:
            obj.pk = create_entity(obj.campaign, NewEntity(name=name, kind=obj.kind), user=user).pk

    def delete_model(self, request: Any, obj: Entity) -> None:
        delete_entity(obj.campaign, obj.pk, user=request.user)


@admin.register(Fact)
class FactAdmin(RefusingAdmin):
    """Canon's facts. New ones are added on an entity's page, and staged ones in review."""

    fields = ["campaign", "shard", "kind", "label", "value", "date", "world_date"]
    readonly_fields = ["shard", "kind"]
    list_display = ["wording", "shard", "kind", "campaign"]
    list_filter = ["kind", "campaign"]
    list_select_related = ["campaign", "shard__content"]
    search_fields = ["shard__content__title", "shard__content__text"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Fact]:
        return super().get_queryset(request).filter(shard__status="approved")

    @admin.display(description="Fact")
    def wording(self, fact: Fact) -> str:
        return fact.shard.text[:120]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: Any, obj: Fact, form: Any, change: bool) -> None:
        correct_fact(
            access_canon_fact(obj.campaign, obj.pk), user=request.user, **form.cleaned_data
        )

    def delete_model(self, request: Any, obj: Fact) -> None:
        remove_fact(access_canon_fact(obj.campaign, obj.pk), user=request.user)


@admin.register(RelationshipType)
class RelationshipTypeAdmin(RefusingAdmin):
    _details = ("name", "inverse_name", "label", "inverse_label", "symmetric", "description")
    fields = ["campaign", *_details]
    list_display = ["name", "inverse_name", "label", "symmetric", "template", "campaign"]
    list_filter = ["template", "campaign"]
    search_fields = ["name", "inverse_name"]

    def save_model(self, request: Any, obj: RelationshipType, form: Any, change: bool) -> None:
        # The form has already written on `obj`, and the action needs the old names.
        types = RelationshipType.objects.of(obj.campaign)
        stored = types.get(pk=obj.pk) if change else RelationshipType(campaign=obj.campaign)
        obj.pk = revise_type(stored, **{field: getattr(obj, field) for field in self._details}).pk

    def delete_model(self, request: Any, obj: RelationshipType) -> None:
        delete_type(obj, user=request.user)
