from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.errors import Refusal
from enrichment.cleanup import merge_stray_types, merged_in_words
from enrichment.forms import CleanupForm
from enrichment.models import EnrichmentHistory, StrayType, Suggestion
from knowledge.admin import RelationshipTypeAdmin
from knowledge.models import Fact


@admin.action(description="Merge selected types into templates")
def merge_into_templates(
    model_admin: admin.ModelAdmin, request: HttpRequest, queryset: QuerySet[Any]
) -> HttpResponse | None:
    if not request.user.has_perm("knowledge.change_relationshiptype"):
        raise PermissionDenied
    strays = list(queryset.filter(template=False))
    if len({stray.campaign_id for stray in strays}) != 1:
        model_admin.message_user(request, "Select stray types of one campaign.", messages.ERROR)
        return None
    campaign, ids = strays[0].campaign, {stray.pk for stray in strays}
    form = CleanupForm(campaign, request.POST if "merge" in request.POST else None, ids)
    if not form.is_valid():
        context = {"title": f"Merge the stray types of {campaign}", "form": form}
        context |= model_admin.admin_site.each_context(request)
        return render(request, "enrichment/admin_cleanup.html", context)
    assert isinstance(request.user, User)
    try:
        moved = merge_stray_types(campaign, form.choices(), gm=request.user)
    except Refusal as refusal:
        model_admin.message_user(request, str(refusal), messages.ERROR)
    else:
        model_admin.message_user(request, merged_in_words(len(form.choices()), moved))
    return None


# `knowledge` cannot import this package, so its list of types is given the action from here.
RelationshipTypeAdmin.actions = [*(RelationshipTypeAdmin.actions or ()), merge_into_templates]  # type: ignore[misc]


class ListOnlyAdmin(admin.ModelAdmin):
    """These rows change only through their actions."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(StrayType)
class StrayTypeAdmin(ListOnlyAdmin):
    list_display = ["name", "campaign", "inverse_name", "uses"]
    list_filter = ["campaign"]
    list_select_related = ["campaign"]
    actions = [merge_into_templates]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[StrayType]:
        uses = Fact.unfiltered.filter(type=OuterRef("pk"), shard__status="approved").values("type")
        counted = Subquery(uses.annotate(count=Count("pk")).values("count"))
        return super().get_queryset(request).filter(template=False).annotate(use_count=counted)

    @admin.display(ordering="use_count")
    def uses(self, stray: Any) -> int:
        return stray.use_count or 0


@admin.register(Suggestion)
class SuggestionAdmin(ListOnlyAdmin):
    list_display = ["__str__", "kind", "status", "proposer", "campaign", "created_at"]
    list_filter = ["status", "kind", "campaign"]
    list_select_related = ["campaign"]


@admin.register(EnrichmentHistory)
class EnrichmentHistoryAdmin(ListOnlyAdmin):
    list_display = ["source", "campaign", "enrichment_count", "enriched_at"]
    list_filter = ["campaign"]
    list_select_related = ["campaign", "source"]
