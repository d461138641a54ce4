"""The one reconciler: whenever a source's text changes, this makes its canon say the same.

A sentence keeps what the GM decided about it (its status, who knows it, its later versions)
wherever the text is cut anew. `shards.passages` is the way in.
"""
