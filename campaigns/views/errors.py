"""One message, in the form that the caller understands: JSON, a toast or a page."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from campaigns.errors import BadInput, Forbidden, NotFound, Refusal


def _error_response(request: HttpRequest, message: str, status: int) -> HttpResponse:
    from_script = request.headers.get("HX-Request") or request.headers.get("X-CSRFToken")
    if request.path.startswith("/api/") or from_script:
        return JsonResponse({"error": message}, status=status)
    # No request context: this page must render when the database is down.
    page = render_to_string("error.html", {"message": message, "status": status})
    return HttpResponse(page, status=status)


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return _error_response(request, str(refusal), refusal.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request is malformed, or names a host that is not in CANONKEEP_ALLOWED_HOSTS."
    return refusal_response(request, BadInput(message))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, Forbidden("Your account may not do that."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, NotFound("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    message = "Something went wrong on our side. The server's log has the details."
    return _error_response(request, message, 500)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_response(request, Forbidden("This page has expired. Reload it and try again."))
