from typing import Any

from django import forms

from campaigns.models import Campaign, SourceKind
from enrichment.budgets import DEFAULT_BUDGETS, MOST_RUNS
from enrichment.cleanup import choice_in_words, stray_types, type_choices
from enrichment.models import SuggestionKind
from enrichment.triage.accepting import looks_symmetric
from enrichment.triage.cards import Card
from enrichment.triage.editing import Edits
from knowledge.changes.status import STATUSES
from knowledge.models import EntityKind, RelationshipType
from knowledge.models.facts import LIVING
from knowledge.models.types import GENERAL
from knowledge.relationship_types import GENERAL_LABEL, TypeBook

Kind = SuggestionKind


class BudgetsForm(forms.Form):
    enabled = forms.BooleanField(label="Start by itself once I have saved", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for kind in DEFAULT_BUDGETS:
            self.fields[kind] = forms.IntegerField(
                label=SourceKind(kind).label,
                required=False,
                min_value=0,
                max_value=MOST_RUNS,
                widget=forms.NumberInput({"placeholder": "No limit"}),
            )


class CleanupForm(forms.Form):
    """A choice for each stray type, set to a template only if that has the same words."""

    def __init__(self, campaign: Campaign, data: Any = None, only: set[int] | None = None) -> None:
        super().__init__(data)
        book = TypeBook(campaign)
        templates = [type_ for type_ in book.types if type_.template]
        choices = [("", "Keep this type"), *type_choices(templates)]
        self.strays = [it for it in stray_types(campaign) if only is None or it.type.pk in only]
        for stray in self.strays:
            self.fields[f"type-{stray.type.pk}"] = forms.ChoiceField(
                label=stray.type.name,
                choices=choices,
                initial=stray.preset,
                required=False,
                help_text="" if stray.preset else choice_in_words(stray.suggested, book),
            )

    def rows(self) -> list[tuple[Any, forms.BoundField]]:
        return list(zip(self.strays, self, strict=True))

    def choices(self) -> dict[str, str]:
        chosen = {stray.type.name: self.cleaned_data[field.name] for stray, field in self.rows()}
        return {name: choice for name, choice in chosen.items() if choice}


def _with_general(types: list[RelationshipType]) -> list[tuple[str, str]]:
    labels = {type_.name: type_.label for type_ in types}
    labels.setdefault(GENERAL, GENERAL_LABEL)
    return list(labels.items())


class EditForm(forms.Form):
    """The fields that a card's kind has. The action checks their values."""

    def __init__(self, card: Card, types: list[RelationshipType], data: Any = None) -> None:
        super().__init__(data, auto_id="edit-%s")
        it = card.suggestion
        if card.kind == Kind.RELATIONSHIP_TYPE:
            self._line("name", "Name", it.type_name)
            self._line("label", "Reads as", it.type_in_words)
            self._line("inverse_name", "Name from the other side", "")
            self._tick("symmetric", "The same both ways", looks_symmetric(it.type_name))
        elif card.tie:
            self._entity("source", "From", card.tie.source.name)
            self._choice("type", "Type", card.tie.name, _with_general(types))
            self._entity("target", "To", card.tie.target.name)
            self._line("label", "In your own words", card.tie.own_words)
        elif card.kind == Kind.ENTITY:
            self._line("name", "Name", it.name)
            self._choice("entity_kind", "Kind", it.entity_kind, EntityKind.choices)
            self._line("aliases", "Aliases, separated by semicolons", "; ".join(it.aliases))
            self._entity(
                "alias_of", "Or is it an alias of…", card.target.name if card.target else ""
            )
        elif card.can_move:
            self._entity("entity", "About", card.subject.name)
        if not card.tie:
            label = {Kind.LOG_ENTRY: "What happened", Kind.DESCRIPTION: "New text"}
            self.fields["text"] = forms.CharField(
                label=label.get(Kind(card.kind), "Description"),
                initial=it.text,
                required=False,
                widget=forms.Textarea({"rows": 3}),
            )
        if card.kind == Kind.LOG_ENTRY and not card.corrected:
            self._entry(card)
            self.order_fields(["text"])
        is_prose = card.kind in (Kind.DESCRIPTION, Kind.LOG_ENTRY)
        self.fields["text" if is_prose else next(iter(self.fields))].widget.attrs["autofocus"] = (
            True
        )

    def edits(self) -> Edits:
        values = dict(self.cleaned_data)
        for name in values.keys() & {"aliases", "others"}:
            values[name] = values[name].split(";")
        if "resolves" in values:
            values["resolves"] = None if values["resolves"] else ""
        return Edits(**values)

    def _entry(self, card: Card) -> None:
        it, others = card.suggestion, "; ".join(end.name for end in card.others)
        self._line("others", "Also about, separated by semicolons", others)
        statuses = [("", "Unchanged"), *((status, status.capitalize()) for status in STATUSES)]
        self._choice("status", "Their status from now on", it.sets_status, statuses)
        self.fields["status"].required = False
        if card.holder or card.subject.kind not in LIVING:
            self._entity("holder", "Now held by", card.holder.name if card.holder else "")
        self._tick("opens_hook", "Keep it as a plot hook", it.opens_hook)
        if hook := card.hook_resolved:
            self._tick("resolves", f"It resolves “{hook.title}”", True)

    def _tick(self, name: str, label: str, initial: bool) -> None:
        self.fields[name] = forms.BooleanField(label=label, initial=initial, required=False)

    def _line(self, name: str, label: str, initial: str) -> None:
        self.fields[name] = forms.CharField(label=label, initial=initial, required=False)

    def _entity(self, name: str, label: str, initial: str) -> None:
        self._line(name, label, initial)
        self.fields[name].widget.attrs.update(list="entity-names", autocomplete="off")

    def _choice(self, name: str, label: str, initial: str, choices: Any) -> None:
        self.fields[name] = forms.ChoiceField(label=label, initial=initial, choices=choices)
