from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from campaigns import commands
from campaigns.errors import BadInput
from campaigns.models import Campaign
from enrichment.cleanup import REVERSED, Stray, merge_stray_types, merged_in_words, stray_types
from enrichment.undoing_cleanup import undo_cleanup
from knowledge.relationship_types import TypeBook

HOW = (
    "`y` takes the suggestion and `-` keeps the type; Enter does what is in brackets. "
    f"Or name another; {REVERSED} turns it round."
)


class Command(commands.Command):
    help = "Merges a campaign's stray relationship types into the templates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("campaign", help="its name or id")
        parser.add_argument("--dry-run", action="store_true", help="list, and change nothing")
        parser.add_argument("--undo", action="store_true", help="take back the last clean-up")
        parser.add_argument(
            "--map",
            action="extend",
            nargs="+",
            metavar="OLD=NEW",
            help=f"merge without asking; OLD=NEW{REVERSED} swaps source and target",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        gm = commands.acting_user(options["user"])
        campaign = commands.campaign_named(gm, options["campaign"]).campaign
        if options["undo"]:
            self._undo(campaign, gm, options)
            return
        strays = stray_types(campaign)
        if options["map"]:
            choices = dict(map(_pair, options["map"]))
        elif options["dry_run"]:
            choices = {}
        else:
            choices = self._ask(campaign, strays)
        with transaction.atomic():
            moved = merge_stray_types(campaign, choices, gm=gm)
            transaction.set_rollback(options["dry_run"])
        if not options["dry_run"]:
            commands.wait_for_jobs(campaign)
        if options["json"]:
            rows = [
                {"name": s.type.name, "count": s.count, "suggested": s.suggested} for s in strays
            ]
            merged = {} if options["dry_run"] else choices
            self.print_json({"types": rows, "merged": merged, "moved": moved if merged else 0})
        elif not strays:
            self.print_text("This campaign has only the templates.")
        elif options["dry_run"]:
            for stray in strays:
                self.print_text(_line(stray, choices.get(stray.type.name, stray.suggested)))
        else:
            self.print_text(merged_in_words(len(choices), moved))

    def _undo(self, campaign: Campaign, gm: User, options: dict[str, Any]) -> None:
        if options["map"] or options["dry_run"]:
            raise BadInput("--undo goes with neither --map nor --dry-run.")
        undone = undo_cleanup(campaign, gm=gm)
        commands.wait_for_jobs(campaign)
        if options["json"]:
            self.print_json({"restored": undone.type_names})
        else:
            self.print_text(f"Brought back {undone}.")

    def _ask(self, campaign: Campaign, strays: list[Stray]) -> dict[str, str]:
        book, choices = TypeBook(campaign), {}
        if strays:
            self.stderr.write(HOW, style_func=str)
        for stray in strays:
            while (choice := self._answer(stray)) and not book.resolve(
                choice.removesuffix(REVERSED)
            ):
                self.stderr.write("This campaign has no such type.")
            if choice:
                choices[stray.type.name] = choice
        return choices

    def _answer(self, stray: Stray) -> str:
        question = f"{_line(stray, stray.suggested)}? [{'y' if stray.preset else '-'}] "
        self.stderr.write(question, style_func=str, ending="")
        self.stderr.flush()
        try:
            answer = input().strip()
        except EOFError:
            raise BadInput("No answer came, so nothing changed. Try --map OLD=NEW.") from None
        if answer.lower() in ("-", "n", "no", "keep", "skip"):
            return ""
        return stray.suggested if answer.lower() in ("y", "yes") else answer or stray.preset


def _pair(mapping: str) -> tuple[str, str]:
    old, _, new = mapping.partition("=")
    if not (old.strip() and new.strip()):
        raise BadInput(f"--map takes OLD=NEW, not {mapping!r}.")
    return old.strip(), new.strip()


def _line(stray: Stray, choice: str) -> str:
    return f"{stray.type.name} ({stray.count:,} in use) -> {choice or 'no template'}"
