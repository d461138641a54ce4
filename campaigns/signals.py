"""The few signals by which a package tells those above it what happened.

Each is sent inside the action's transaction, so a receiver's writes commit or fail with it. None
has a return value, and its receivers may run in any order.
"""

from django.dispatch import Signal

campaign_created = Signal()  # campaign
campaign_changed = Signal()  # campaign, language_changed
source_changed = Signal()  # source, user, importing: the text came from a file
source_moved = Signal()  # source, former: the session that it had, or None
sources_imported = Signal()  # campaign, sources, user: instead of source_changed for each
passages_replaced = Signal()  # source: a retraction or an undo changed its canon, not its text
source_deleting = Signal()  # source, user: once, for it and the sources imported in it
source_shards_deleted = Signal()  # source, user: after that, when only its own rows are left
session_redated = Signal()  # session, date, world_date: the two as they were
sweeping = Signal()  # about once a minute, in each worker, outside any transaction
