import textwrap
from argparse import ArgumentParser
from typing import Any

from assistant.search.api import SearchOut, results_out
from assistant.search.asking_command import AskingCommand
from assistant.search.finding import find
from assistant.search.ranking import rank
from prose.plain import plain_text


class Command(AskingCommand):
    help = "Search a campaign's canon."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--rerank", action="store_true", help="order results as for an answer")

    def handle(self, *args: Any, **options: Any) -> None:
        viewpoint = self.viewpoint(options)
        if options.get("rerank"):
            self.fetch_reranker(viewpoint)
        look = rank if options.get("rerank") else find
        found = look(viewpoint, options["query"], limit=max(options["max_results"], 1))
        results = results_out(found.hits, viewpoint)
        if options["json"]:
            return self.print_json(SearchOut(results=results))
        for number, result in enumerate(results, 1):
            page = f"page {result.metadata.page}" if result.metadata.page else ""
            place = ", ".join(filter(None, [result.metadata.source_name, page]))
            excerpt = textwrap.fill(
                plain_text(result.text),
                96,
                initial_indent="   ",
                subsequent_indent="   ",
                max_lines=4,
            )
            self.print_text(f"{number}. {result.title}{place and f' ({place})'}\n{excerpt}\n\n")
        if not results:
            self.print_text("Canon has nothing on that.")
        return None
