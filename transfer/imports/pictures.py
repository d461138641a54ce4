"""The pictures that an import's notes show, stored as the campaign's images."""

import re
from collections.abc import Callable
from dataclasses import replace

from campaigns.errors import BadInput, TooLarge
from campaigns.images import add_image
from campaigns.placeholders import missing_picture
from transfer.formats.bundle import Note, Skipped
from transfer.formats.markup import prepend
from transfer.formats.vocabulary import ENTITY_KINDS
from transfer.imports.ledger import Ledger

IMPORTED_PICTURE = re.compile(r"!\[([^\[\]]*)\]\((import:[0-9a-f]+)\)")


class Pictures:
    def __init__(self, ledger: Ledger, read: Callable[[str], bytes]) -> None:
        self.ledger, self.read = ledger, read
        self._stored: dict[str, str] = {}

    def stored_for(self, note: Note) -> Note:
        """The note, pointing at stored images. A portrait stays apart only for an entity."""
        if not note.images:
            return note
        urls = {image.address: self._url_of(image.path) for image in note.images}

        def shown(found: re.Match[str]) -> str:
            url = urls.get(found[2])
            return f"![{found[1]}]({url})" if url else missing_picture(found[1])

        text = IMPORTED_PICTURE.sub(shown, note.text)
        url = next((urls[image.address] for image in note.images if image.portrait), "")
        portrait = url and f"![Portrait]({url})"
        if portrait and note.kind not in ENTITY_KINDS and url not in text:
            text = prepend(portrait, text)
        return replace(note, text=text, portrait=portrait)

    def _url_of(self, path: str) -> str:
        if path not in self._stored:
            try:
                image = add_image(self.ledger.campaign, self.read(path))
                self._stored[path] = image.get_absolute_url()
            except (BadInput, TooLarge) as error:
                self.ledger.report.skipped.append(Skipped(path, str(error)))
                self._stored[path] = ""
        return self._stored[path]
