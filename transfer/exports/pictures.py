"""The images that a book's pages show. No other image of the campaign is exported."""

from django.core.files.storage import default_storage

from campaigns.images import IMAGE_KEY
from campaigns.models import Image
from campaigns.storage import storage_errors
from transfer.exports.book import Book


def images_in(book: Book) -> dict[str, Image]:
    texts = (text for it in book.pages for text in (it.portrait, *(p.text for p in it.parts)))
    keys = {key for text in texts for key in IMAGE_KEY.findall(text)}
    images = Image.objects.of(book.viewpoint.campaign).filter(key__in=keys).order_by("key")
    return {image.key: image for image in images}


def read_image(image: Image) -> bytes:
    """Empty if storage has lost it."""
    with storage_errors():
        try:
            with default_storage.open(image.file) as file:
                return file.read()
        except FileNotFoundError:
            return b""
