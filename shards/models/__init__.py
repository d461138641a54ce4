from shards.models.index import MirrorFile, Posting, Sketch, Term, Vector
from shards.models.review import Decision, Rejection, Upload
from shards.models.shard import (
    Evidence,
    Flag,
    NameUse,
    Origin,
    Placement,
    Shard,
    ShardRole,
    ShardText,
    SourcePlacement,
    Status,
)
from shards.models.withholding import Withholding

__all__ = [
    "Decision",
    "Evidence",
    "Flag",
    "MirrorFile",
    "NameUse",
    "Origin",
    "Placement",
    "Posting",
    "Rejection",
    "Shard",
    "ShardRole",
    "ShardText",
    "Sketch",
    "SourcePlacement",
    "Status",
    "Term",
    "Upload",
    "Vector",
    "Withholding",
]
