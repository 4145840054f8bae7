"""What Offbook may change or delete in the animator's file.

Offbook owns a datablock only while a scene's `record` points at that very datablock, so a copy is
the animator's. Each carries a `seal`: a `snapshot`, through RNA, of what was written. Whatever
differs from it is the animator's change. Every writer works in a `Transaction`, which updates
owned datablocks in place around those changes, and deletes only what nobody changed or uses.
"""

from .record import Kind, adopt, has_record, owned, read_record, release_all, shared_with
from .seal import ADDED_CURVES, changes, is_sealed, key_of, keyed_paths, keys_changed, part_changes
from .snapshot import CURVES, EDITING_LAYERS, differences, snapshot
from .sweeping import changed_with_data, with_data
from .transaction import Transaction
from .users import users_of

__all__ = [
    "ADDED_CURVES",
    "CURVES",
    "EDITING_LAYERS",
    "Kind",
    "Transaction",
    "adopt",
    "changed_with_data",
    "changes",
    "differences",
    "has_record",
    "is_sealed",
    "key_of",
    "keyed_paths",
    "keys_changed",
    "owned",
    "part_changes",
    "read_record",
    "release_all",
    "shared_with",
    "snapshot",
    "users_of",
    "with_data",
]
