from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.pages import Visit, member_page


@member_page
def campaign_home(request: HttpRequest, visit: Visit) -> HttpResponse:
    return redirect("library" if visit.is_gm else "search", visit.campaign.pk)
