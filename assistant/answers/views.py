"""The Ask page. It arrives with the quoted answer, and a model's then streams in over that."""

import json
from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_GET, require_POST

from assistant.answers.asking import answers
from assistant.answers.retrieval import retrieve
from campaigns.pages import Visit, member_page

NEAREST_SHOWN = 3


@require_GET
@member_page
def ask(request: HttpRequest, visit: Visit) -> HttpResponse:
    question = request.GET.get("q", "")
    context: dict[str, object] = {"question": question}
    if question.strip():
        retrieved = retrieve(visit.viewpoint, question)
        context |= {
            "answer": next(answers(retrieved)),
            "nearest": retrieved.passages[:NEAREST_SHOWN],
        }
    return render(request, "assistant/ask.html", context)


@require_POST
@member_page
def stream_answer(request: HttpRequest, visit: Visit) -> StreamingHttpResponse:
    """A line of JSON for each state of the answer, holding its HTML."""
    retrieved = retrieve(visit.viewpoint, request.POST.get("q", ""))

    def lines() -> Iterator[str]:
        for answer in answers(retrieved):
            context = {"answer": answer, "nearest": retrieved.passages[:NEAREST_SHOWN]}
            yield json.dumps(render_to_string("assistant/_asked.html", context, request)) + "\n"

    headers = {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(lines(), content_type="application/x-ndjson", headers=headers)
