from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from campaigns.errors import BadInput
from campaigns.pages import Visit, gm_page
from transfer.intake import receive_file


@gm_page
@require_POST
def upload(request: HttpRequest, visit: Visit) -> HttpResponse:
    """One file of those that the GM dropped on the library."""
    file = request.FILES.get("file")
    if file is None:
        raise BadInput("Choose a file to upload.")
    approve, standing = "approve" in request.POST, request.POST.get("standing")
    added = receive_file(visit.campaign, file, user=visit.user, approve=approve, standing=standing)
    return JsonResponse({"id": str(added.pk)})
