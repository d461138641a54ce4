"""Names in a text as links, by what one viewpoint knows."""

import unicodedata

from django.utils.html import escape, format_html

from knowledge.directory import Directory, Known


class NameLinker:
    def __init__(self, directory: Directory) -> None:
        self.directory = directory

    def link_names(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        parts, at = [], 0
        for mention in self.directory.mentions(text):
            said = text[mention.start : mention.end]
            parts += [escape(text[at : mention.start]), _link(mention.entity, said)]
            at = mention.end
        return "".join([*parts, escape(text[at:])])

    def link_to(self, name: str, label: str) -> str:
        named = self.directory.named(name)
        return _link(named[0], label) if len(named) == 1 else escape(label)


def _link(known: Known, label: str) -> str:
    return format_html('<a class="name" href="{}">{}</a>', known.get_absolute_url(), label)
