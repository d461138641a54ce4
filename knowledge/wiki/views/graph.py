from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse

from campaigns.pages import Visit, member_page
from knowledge.changes.status import statuses_known_to
from knowledge.directory import access_entity
from knowledge.graph import graph_of
from knowledge.wiki.views.base import wiki_page


@member_page
def page(request: HttpRequest, visit: Visit) -> HttpResponse:
    """Opens on the entity that is asked for, or else on the best connected one."""
    graph = graph_of(visit.viewpoint)
    centre = request.GET.get("entity") or graph.best_connected()
    around = graph.around(access_entity(visit.viewpoint, centre)) if centre else None
    return wiki_page(request, visit, "graph", around=around)


@member_page
def data(request: HttpRequest, visit: Visit, entity_id: int) -> HttpResponse:
    graph = graph_of(visit.viewpoint)
    around = graph.around(access_entity(visit.viewpoint, entity_id))
    statuses = statuses_known_to(visit.viewpoint)
    nodes = [
        {
            "id": str(known.id),
            "name": known.name,
            "kind": known.kind,
            "dead": statuses.get(known.id) == "dead",
            "url": known.get_absolute_url(),
            "dataUrl": reverse("graph-data", args=[known.campaign_id, known.id]),
        }
        for known in around.nodes
    ]
    edges = [
        {
            "label": edge.own_words or edge.label,
            "symmetric": edge.symmetric,
            "ended": edge.ended,
            "id": f"e{edge.id}",
            "source": str(edge.source.id),
            "target": str(edge.target.id),
        }
        for edge in around.edges
    ]
    return JsonResponse({"centre": str(around.centre.id), "nodes": nodes, "edges": edges})
