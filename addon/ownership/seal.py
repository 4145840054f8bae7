"""What was written to a datablock, kept on it so that the animator's changes can be found.

A seal follows a copy and an appended block. It says what the block was, and never whose it is.
"""

import base64
import json
import secrets
import zlib
from dataclasses import dataclass, field
from typing import Any

import bpy

from .. import actions
from .snapshot import CURVES, SEAL, Snapshot, column_of, differences, snapshot

MARK_BYTES = 6
ADDED_CURVES = "added curves"
"""The change to an action that has gained curves on properties that Offbook did not key."""


@dataclass
class Seal:
    written: Snapshot = field(default_factory=dict)
    paths: list[str] | None = None
    """Of an action: the columns that were keyed."""
    parts: dict[str, Snapshot] = field(default_factory=dict)
    """Of what is no datablock and goes with this one, such as the strip that plays an action."""
    theirs: list[str] = field(default_factory=list)
    """Columns that count as changed, whatever they hold."""

    @classmethod
    def of(cls, block: Any) -> "Seal":
        packed = block[SEAL].get("data") if SEAL in block else None
        return cls(**json.loads(zlib.decompress(base64.b64decode(packed)))) if packed else cls()

    def store(self, block: Any) -> None:
        packed = base64.b64encode(zlib.compress(json.dumps(vars(self)).encode(), 1)).decode()
        block[SEAL]["data"] = packed

    def changes(self, block: Any) -> set[str]:
        if not self.written:
            return set(self.theirs)
        found = differences(self.written, snapshot(block, self.paths)).union(self.theirs)
        if self.paths is not None and _keyed_columns(block).difference(self.paths):
            found.add(ADDED_CURVES)
        return found

    def renew(self, block: Any, changed: set[str], is_uniform: bool = False) -> None:
        """Take the block as it now is for what was written, but for the animator's changes."""
        if isinstance(block, bpy.types.Action) and ADDED_CURVES not in changed:
            self.paths = sorted(_keyed_columns(block))
        before = {name: self.written[name] for name in changed & self.written.keys()}
        self.written = snapshot(block, self.paths, is_uniform) | before


def begin_seal(block: Any, key: str) -> None:
    """In a group, so that the Custom Properties panel does not try to draw it."""
    block[SEAL] = {"key": key, "mark": secrets.token_hex(MARK_BYTES)}


def empty_seal(block: Any) -> None:
    for name in ("data", "content"):
        block[SEAL].pop(name, None)


def note_content(action: Any, digest: str) -> None:
    action[SEAL]["content"] = digest


def content_of(action: Any) -> str:
    """A digest of what its writer gave it, if that noted one."""
    return str(action[SEAL].get("content", "")) if SEAL in action else ""


def is_sealed(block: Any) -> bool:
    return SEAL in block


def key_of(block: Any) -> str:
    """What its writer finds it by."""
    return str(block[SEAL]["key"]) if SEAL in block else ""


def changes(block: Any) -> set[str]:
    """The columns of a datablock that are no longer as they were written."""
    return Seal.of(block).changes(block)


def part_changes(block: Any, label: str, part: Any) -> set[str]:
    return differences(Seal.of(block).parts.get(label, {}), snapshot(part))


def keys_changed(changed: set[str], or_added: bool = False) -> bool:
    """Whether an action's changes reach the curves that were written."""
    is_added_to = or_added and ADDED_CURVES in changed
    return is_added_to or any(column.startswith(CURVES) for column in changed)


def keyed_paths(action: Any) -> set[str]:
    return {curve.data_path for curve in actions.fcurves(action)}


def _keyed_columns(action: Any) -> set[str]:
    return set(map(column_of, keyed_paths(action)))
