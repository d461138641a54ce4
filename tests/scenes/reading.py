from campaigns.viewpoints import moment_named, viewpoint_named
from knowledge.directory import directory_of
from shards.models import Shard


def known_to(campaign, key, scene=None):
    """All that a viewpoint may read, as one text."""
    viewpoint = viewpoint_named(campaign, key).at(moment_named(campaign, None, scene))
    return "\n".join(f"{shard.title}: {shard.text}" for shard in Shard.objects.canon(viewpoint))


def names_known_to(campaign, key):
    return {known.names for known in directory_of(viewpoint_named(campaign, key))}


def shard_saying(campaign, text):
    return Shard.unfiltered.get(campaign=campaign, content__text=text).pk
