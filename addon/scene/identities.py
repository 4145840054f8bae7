"""An object's identity is a stored number. Renaming keeps it, and a duplicate gets a new one."""

import zlib
from typing import Any

LARGEST_IDENTITY = 2**31 - 1  # that an IntProperty holds


def identify(holders: list[Any]) -> dict[Any, int]:
    """A different number for each object. It is stored only when a bake succeeds."""
    identities: dict[Any, int] = {}
    taken = {0}

    def seniority(obj: Any) -> tuple[bool, bool, str]:
        return not obj.offbook.identity, obj.offbook.identity_name != obj.name, obj.name

    for obj in sorted(holders, key=seniority):
        identity, attempt = obj.offbook.identity, 0
        while identity in taken:
            identity = zlib.crc32(obj.name.encode(), attempt) % LARGEST_IDENTITY
            attempt += 1
        identities[obj] = identity
        taken.add(identity)
    return identities


def store_identity(obj: Any, identity: int) -> None:
    settings = obj.offbook
    if obj.library is None and (settings.identity, settings.identity_name) != (identity, obj.name):
        settings.identity, settings.identity_name = identity, obj.name
