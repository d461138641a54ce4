"""What `shards` tells the packages above it, inside the action's transaction."""

from django.dispatch import Signal

shards_staged = Signal()  # campaign, shard_ids: new candidates wait for review
canon_changed = Signal()  # campaign, shard_ids: approved, withdrawn, edited, placed or deleted
quotes_reworded = Signal()  # campaign, rewordings: the words that some facts were read from changed
shards_succeeded = Signal()  # campaign, heirs: by id, the shard that has taken each one's place
shards_held_back = Signal()  # campaign, shard_ids: they have become doubtful, and were taken back
shard_editing = Signal()  # shard, changes, user: it is about to be corrected in place
