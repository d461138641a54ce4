"""Similar relationship types, with the campaign's embedding model if it is there."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ai.embeddings import EmbeddingUnavailable
from enrichment.roster import known_types
from enrichment.similar_types import SimilarType, similar_types
from knowledge.models import RelationshipType
from shards.vectors import current_embedder

MOST_KEPT = 5000
_vectors: dict[tuple[str, str], np.ndarray] = {}


def types_like(name: str, types: list[RelationshipType]) -> list[SimilarType]:
    """Best first. Of two types that are each other's inverse, the one that needs no reversing."""
    names = {type_.name for type_ in types}
    paired = {t.name: t.inverse_name for t in types if t.inverse_name in names}
    found: dict[str, SimilarType] = {}
    for like in _ranked(name, types):
        if like.reverse and like.name in paired:
            like = SimilarType(paired[like.name], False, like.score)
        found.setdefault(like.name, like)
    return list(found.values())


def _ranked(name: str, types: list[RelationshipType]) -> list[SimilarType]:
    if current_embedder().is_ready():
        with suppress(EmbeddingUnavailable):
            return similar_types(name, known_types(types), _embed)
    return similar_types(name, known_types(types))


def _embed(texts: Sequence[str]) -> np.ndarray:
    embedder = current_embedder()
    found = {text: _vectors.get((embedder.name, text)) for text in texts}
    if new := [text for text, vector in found.items() if vector is None]:
        found.update(zip(new, embedder.embed(new), strict=True))
        if len(_vectors) > MOST_KEPT:
            _vectors.clear()
        _vectors.update({(embedder.name, text): np.asarray(found[text]) for text in new})
    return np.array([found[text] for text in texts])
