"""Whether backing up, restoring and exporting take time in step with a campaign's size.

Run `python -m benchmarks.backup`. It compares 1,000 shards with 8,000, each with one vector.
"""

import io
import random

from benchmarks.scratch import new_campaign, scratch_canonkeep, seconds

SIZES = (1_000, 8_000)


def times_at(size: int) -> dict[str, float]:
    import numpy as np

    from campaigns.access import Access
    from campaigns.accounts import instance_owner
    from shards.placements import datasets_named, reveal_shards
    from shards.store import NewShard, add_shards
    from shards.vectors import store_vectors
    from transfer.backup.restoring import restore_campaign
    from transfer.exports.exporting import Export

    chance, campaign = random.Random(size), new_campaign(f"{size} shards")
    words = ["".join(chance.choices("aeilmnorst", k=6)) for _ in range(5_000)]
    texts = (" ".join(chance.choices(words, k=50)) for _ in range(size))
    drafts = [
        NewShard(title=f"Note {at // 10}", text=text, status="approved")
        for at, text in enumerate(texts)
    ]
    ids = [shard.pk for shard in add_shards(campaign, drafts)]
    reveal_shards(campaign, ids, datasets_named(campaign, ["main"]))
    vectors = np.random.default_rng(size).normal(size=(size, 1, 384))
    store_vectors(campaign, "random", dict(zip(ids, vectors, strict=True)))

    access = Access(campaign, instance_owner(), "gm")
    files = {format: io.BytesIO() for format in ("backup", "obsidian", "html")}
    times = {
        format: seconds(Export(access, format, access.viewpoint()).write, file)
        for format, file in files.items()
    }
    files["backup"].seek(0)
    return times | {"restore": seconds(restore_campaign, files["backup"], user=access.user)}


if __name__ == "__main__":
    with scratch_canonkeep():
        times_at(10)  # loads the code and the templates
        small, large = map(times_at, SIZES)
    for step in small:
        ratio = large[step] / small[step]
        print(f"{step:9}{small[step]:6.1f} s{large[step]:6.1f} s  {ratio:.1f} times")
