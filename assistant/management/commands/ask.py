from typing import Any

from assistant.answers.api import answer_out
from assistant.answers.asking import final_answer
from assistant.answers.retrieval import readable, retrieve
from assistant.search.asking_command import AskingCommand


class Command(AskingCommand):
    help = "Answer a question from a campaign's canon, with citations."

    def handle(self, *args: Any, **options: Any) -> None:
        limit = max(options["max_results"], 1)
        viewpoint = self.viewpoint(options)
        self.fetch_reranker(viewpoint)
        retrieved = retrieve(viewpoint, options["query"], limit=limit)
        answer = final_answer(retrieved)
        if options["json"]:
            return self.print_json(answer_out(answer, retrieved))
        sources = [
            f"[{number}] {citation.passage.title} ({citation.passage.place})"
            + (f": “{readable(citation.quote)}”" if answer.by_model else "")
            for number, citation in enumerate(answer.citations, start=1)
        ]
        blocks = [answer.notice, answer.text, "\n".join(sources)]
        return self.print_text("\n\n".join(filter(None, blocks)))
