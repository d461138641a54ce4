from django.contrib import messages
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from campaigns.pages import UserRequest, go_to
from campaigns.saving.once import creates
from transfer.demo.building import create_demo


@require_POST
@creates
def add_demo(request: UserRequest) -> HttpResponse:
    campaign = create_demo(request.user)
    messages.info(
        request,
        "This sample is yours to change or delete. Search for “Who is the Cuckoo?”,"
        " then view the campaign as the party and search again.",
    )
    return go_to(request, campaign)
