"""Telling a file's new version from a new file, by its content as well as its name.

A corrected or longer copy under the same name is a new version. Any other like content is a new
file, which is offered as a version of what it resembles.
"""

import filecmp
import re
from collections import Counter
from contextlib import ExitStack
from functools import reduce
from operator import or_
from pathlib import PurePosixPath

from django.db.models import Q

from campaigns.models import Campaign, Source, SourceKind
from campaigns.storage import local_copy
from prose.resemblance import LEAST_SHARE, resemblance, telling_phrases
from shards.models import Shard, ShardRole, Upload
from shards.readers.comparing import TextOf, document_text, earlier_file
from shards.readers.document import UnreadableFile
from shards.readers.isolation import run_isolated
from shards.staging import of_resource

# An older namesake is still offered, as a file of another name would be.
MOST_NAMESAKES = 10
PHRASES, MOST_CANDIDATES = 12, 4
ONE_OF_MANY = (".md", ".markdown", ".txt", ".pdf", ".docx", ".html", ".htm")


def earlier_upload(
    campaign: Campaign, key: str, *, name: str, text_of: TextOf = document_text
) -> Upload | None:
    """The file of this name whose new version the stored file `key` is. Call it without a lock."""
    named = Upload.objects.of(campaign).filter(file_name__iexact=name, source__parent=None)
    namesakes = list(named.select_related("source").order_by("-pk")[:MOST_NAMESAKES])
    never_read = [it for it in namesakes if not it.key and it.state == Upload.State.FAILED]
    readable = [it for it in namesakes if it not in never_read and latest_key(it)]
    return (readable and _likest(key, name, readable, text_of)) or next(iter(never_read), None)


def latest_key(upload: Upload) -> str:
    return upload.key if upload.state == Upload.State.FAILED else upload.incoming_key or upload.key


def _likest(key: str, name: str, namesakes: list[Upload], text_of: TextOf) -> Upload | None:
    with ExitStack() as stack:
        keys = (key, *map(latest_key, namesakes))
        new, *earlier = (stack.enter_context(local_copy(it)) for it in keys)
        for upload, path in zip(namesakes, earlier, strict=True):
            if filecmp.cmp(new, path, shallow=False):
                return upload
        try:
            index = run_isolated(earlier_file, text_of, name, new, earlier)
        except UnreadableFile:
            # It will fail with its cause on the page of its namesake, which stays as it is.
            return next((it for it in namesakes if it.state != Upload.State.PROCESSING), None)
    return None if index is None else namesakes[index]


def path_in_import(source: Source) -> str:
    """Where an imported note's or document's own file stands in its zip or folder, if anywhere."""
    path = re.sub(r"(?i)(?<=\.md)#.*|(?<=\.txt)#.*|(?<=\.markdown)#.*", "", source.origin_key)
    is_own_file = source.parent is not None and path.lower().endswith(ONE_OF_MANY)
    return path if source.parent and is_own_file and path != source.parent.title else ""


def resembled_source(upload: Upload) -> Source | None:
    """The other file, or the note of an import, that a file which has been read is most like."""
    text = _text_of(upload.campaign, of_resource(upload.pk))
    best, best_share = None, LEAST_SHARE
    for source in _candidates(upload, text):
        path = path_in_import(source)
        parts = Q(source__origin_key=path) | Q(source__origin_key__startswith=f"{path}#")
        which = Q(source__parent=source.parent_id) & parts if path else of_resource(source.pk)
        may_grow = _is_named_like(upload.file_name, path or source.title)
        share = resemblance(_text_of(upload.campaign, which), text, may_grow=may_grow)
        if share > best_share or (share == best_share and not best):
            best, best_share = source, share
    return best


def _text_of(campaign: Campaign, which: Q) -> str:
    passages = Shard.unfiltered.filter(which, campaign=campaign, role=ShardRole.PASSAGE)
    ordered = passages.order_by("source_id", "position", "id")
    return "\n\n".join(ordered.values_list("content__text", flat=True))


def _candidates(upload: Upload, text: str) -> list[Source]:
    """Those that have the most of some of its phrases, or a name like its own."""
    if not text:
        return []
    campaign, own = upload.campaign, Q(pk=upload.pk) | Q(parent=upload.pk)
    from_files = Source.objects.of(campaign).filter(
        Q(kind=SourceKind.RESOURCE) | Q(parent__isnull=False)
    )
    others = from_files.exclude(own).select_related("parent").defer("text", "parent__text")
    hits: Counter[int] = Counter()
    if phrases := telling_phrases(text, PHRASES):
        has_one = reduce(or_, (Q(content__text__contains=phrase) for phrase in phrases))
        passages = Shard.unfiltered.filter(has_one, campaign=campaign, role=ShardRole.PASSAGE)
        hits.update(passages.values_list("source", flat=True))
    stem = _stem(upload.file_name)
    named = Q(title__istartswith=stem) | Q(origin_key__icontains=f"{stem}.")
    suffix, found = PurePosixPath(upload.file_name).suffix.lower(), Counter[Source]()
    for source in others.filter(named | Q(pk__any=list(hits))).order_by("-pk"):
        path = path_in_import(source).lower()
        # Only a file of its own type can take the place of one in a zip.
        whole = source if not source.parent or (suffix and path.endswith(suffix)) else source.parent
        found[whole] += hits[source.pk] + _is_named_like(upload.file_name, path or source.title)
    return [source for source, count in found.most_common(MOST_CANDIDATES) if count]


def _stem(name: str) -> str:
    """`book` for `book (1).pdf`, `book copy.pdf` and `book-v2.pdf`."""
    stem = PurePosixPath(name).stem.casefold()
    return re.sub(r"(?:[ _-]*(?:\(\d+\)|\bcopy\b|\bv\d+))+$", "", stem) or stem


def _is_named_like(name: str, other: str) -> bool:
    return _stem(name) == _stem(other)
