"""One set of changes to the file, which all happen or are all undone."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

import bpy

from ...core.world.messages import Level, Message
from .. import actions
from . import seal
from .record import Kind, adopt, missing, owned, read_record, store_record
from .seal import Seal, key_of, keys_changed
from .snapshot import CURVES, SEAL, column_of, differences, snapshot
from .sweeping import sweep

_MADE_BY_BUILDERS = ("meshes", "armatures", "actions", "materials")
_LABELS = {
    Kind.MEMBERS: "a crowd's members",
    Kind.DATA: "keys or other data",
    Kind.SCATTERED: "something scattered",
    Kind.SUBTITLES: "the subtitles",
}


class Transaction:
    """Each change pushes its own undoing. Nothing is deleted until `commit`."""

    def __init__(self, scene: Any) -> None:
        self._undoing = ExitStack()
        self.scene = scene
        self._record = read_record(scene)
        self._deleted = missing(scene)
        self._open: dict[Any, tuple[Seal, set[str]]] = {}
        """What is being written, each with its seal and the animator's changes to it."""
        self._by_key: dict[Kind, dict[str, Any]] = {}
        self._collections: dict[str, Any] = {}
        self._names: dict[Any, str] = {}
        self._added: list[Any] = []
        self._backups: list[Any] = []
        self._filled: dict[Any, str] = {}
        self._unwanted: set[Any] = set()
        self._released: set[Any] = set()
        self._left: list[Any] = []
        self.callback(self._take_back, dict(self._record))

    def __enter__(self) -> "Transaction":
        return self

    def __exit__(self, *_: object) -> None:
        self._undoing.close()

    def callback(self, undo: Callable[..., object], *arguments: Any) -> None:
        """Say how to undo a change."""
        self._undoing.callback(undo, *arguments)

    def keep(self) -> None:
        """Nothing so far will be undone. Call it before a change that cannot be."""
        self._undoing.pop_all()

    def owns(self, block: Any) -> bool:
        return block in self._record and block not in self._released

    def add(self, block: Any, kind: Kind = Kind.DATA, key: str = "") -> Any:
        """Own a datablock that has just been made."""
        seal.begin_seal(block, key)
        self._added.append(block)
        self._open[block] = Seal(), set()
        self.adopt(block, kind)
        self._keyed(kind)[key] = block
        return block

    def adopt(self, block: Any, kind: Kind = Kind.DATA) -> None:
        """Own a copy that Blender made when the animator duplicated a character."""
        if block not in self._record:
            self._record[block] = kind
            adopt(self.scene, block, kind)

    def take_over(
        self,
        block: Any,
        kind: Kind = Kind.DATA,
        key: str = "",
        theirs: Iterable[str] = (),
        paths: Iterable[str] | None = None,
    ) -> None:
        """Own and seal what was written before there were seals, with the changes found on it."""
        if not seal.is_sealed(block):
            seal.begin_seal(block, key)
            theirs = [*theirs, *["use_fake_user"] * block.use_fake_user]
        self.adopt(block, kind)
        changed = self.amend(block)
        own = self._open[block][0]
        own.theirs = sorted({*own.theirs, *theirs})
        if paths is not None:
            own.paths = sorted(paths)
            changed.add(seal.ADDED_CURVES)  # so that its paths are kept as given

    @contextmanager
    def adding(self) -> Iterator[None]:
        """Own the data that a builder makes, for which the animator may have other uses."""
        before = _built_data()
        try:
            yield
        finally:
            for block in _built_data() - before - self._record.keys():
                self.add(block)

    def find(self, kind: Kind, key: str) -> Any:
        """What an earlier bake made under a key, ready to be updated, or None."""
        block = self._keyed(kind).get(key)
        if block is not None:
            self.amend(block)
        return block

    def amend(self, block: Any) -> set[str]:
        """Call before changing a datablock of ours. Returns what the animator has changed."""
        if block not in self._open:
            own = Seal.of(block)
            self._open[block] = own, own.changes(block)
        return self._open[block][1]

    def amend_all(self, kind: Kind) -> None:
        """Call before changing whichever datablocks of a kind the scene owns."""
        for block in owned(self.scene, kind):
            self.amend(block)

    def update(self, block: Any, path: str, value: Any) -> None:
        """Set a property of ours, unless the animator has changed it."""
        changed, (within, _, name) = self.amend(block), path.rpartition(".")
        column = column_of(path)
        if not any(f"{column}.".startswith(f"{each}.") for each in changed):
            self.change(block.path_resolve(within) if within else block, name, value)

    def change(self, owner: Any, name: str, value: Any) -> None:
        """Set any property, until the transaction is undone."""
        before = getattr(owner, name)
        is_array = getattr(owner.bl_rna.properties[name], "is_array", False)
        self.callback(setattr, owner, name, before[:] if is_array else before)
        if (before[:] != tuple(value)) if is_array else (before != value):
            setattr(owner, name, value)

    def name(self, block: Any, name: str) -> None:
        """It takes the name on `commit`, once that is free, unless the animator has named it."""
        if block.name != name and "name" not in self.amend(block):
            self._names[block] = name

    def collection(self, name: str, avoiding: set[Any] | None = None) -> Any:
        """Offbook's collection for a purpose. It is made if there is none, and goes when empty."""
        if name not in self._collections:
            ours = (each for each in owned(self.scene, Kind.COLLECTION) if key_of(each) == name)
            found = next((each for each in ours if each not in (avoiding or ())), None)
            if found is None:
                found = self.add(bpy.data.collections.new(name), Kind.COLLECTION, name)
                self.scene.collection.children.link(found)
            self._collections[name] = found
        return self._collections[name]

    def action(
        self, name: str, earlier: Any = None, id_type: str = "OBJECT", players: int = 1
    ) -> Any:
        """An empty action: the earlier one, if so many players are all that it matters to."""
        if self._is_private(earlier, players) and not self._is_rekeyed(earlier):
            action, backup = earlier, earlier.copy()
            self._backups.append(backup)
            self.callback(_restore_action, action, backup)
            seal.empty_seal(action)
            self._filled.pop(action, None)
            actions.remove_fcurves(action, seal.keyed_paths(action))
        else:
            action = self.add(actions.new_action(name, id_type))
        self.name(action, name)
        return action

    def filled(self, action: Any, content: str) -> None:
        """Note a digest of what an action has been given. Its keys must all be of one kind."""
        seal.note_content(action, content)
        self._filled[action] = content

    def filled_with(self, content: str) -> Any:
        """An action that has just been given it, which is quicker to copy than to key, or None."""
        return next((action for action, own in self._filled.items() if own == content), None)

    def holds(self, action: Any, content: str, players: int = 1) -> bool:
        """Whether an action that is known not to have been edited needs no writing."""
        return self._is_private(action, players) and seal.content_of(action) == content

    def seal_part(self, block: Any, label: str, part: Any, changed: set[str] | None = None) -> None:
        """Note how a part that goes with a datablock is now, but for the animator's changes."""
        self.amend(block)
        parts = self._open[block][0].parts
        parts[label] = snapshot(part) | {name: parts[label][name] for name in changed or ()}

    def part_changes(self, block: Any, label: str, part: Any) -> set[str] | None:
        """None if no such part was written."""
        self.amend(block)
        written = self._open[block][0].parts.get(label)
        return None if written is None else differences(written, snapshot(part))

    def discard(self, blocks: Any) -> None:
        """They go on `commit`, unless the animator has changed them or uses them."""
        self._unwanted.update(filter(self.owns, blocks))

    def discard_others(self, kind: Kind, wanted: Any) -> None:
        self.discard(set(owned(self.scene, kind)).difference(wanted))

    def release(self, block: Any) -> None:
        """Make a datablock the animator's."""
        self._released.add(block)

    def leave(self, block: Any) -> None:
        """The same, for one that is no longer needed, and say so."""
        self.release(block)
        self._left.append(block)

    def seal_now(self) -> None:
        """Before the animator is given back the window, so that what they then do is theirs."""
        for block in self._open:
            self.callback(block.__setitem__, SEAL, block[SEAL].to_dict())
            self._renew(block)
        self._open.clear()
        self._filled.clear()

    def commit(self, agreed: Collection[Any] = ()) -> list[Message]:
        """Call once nothing more can fail. It says what the animator should know.

        They have `agreed` to lose some datablocks, whether changed or in use.
        """
        self.keep()
        bpy.data.batch_remove(self._backups)
        record = read_record(self.scene)  # a transaction within this one may have changed it
        for block, (own, _) in self._open.items():
            if (own.written or own.theirs) and block in record:
                self._renew(block)  # before the sweep, which looks for changes
        for block in self._released & record.keys():
            del record[block]
            _hand_over(block)
        present = set(owned(self.scene, *(set(Kind) - {Kind.DATA})))
        gone = {block for block, kind in record.items() if kind != Kind.DATA} - present
        unwanted = self._unwanted & record.keys()
        kept = sweep(self.scene, record, unwanted - gone, gone, set(agreed))
        self._finish([block for block in self._open if block in record])
        store_record(self.scene, record)
        return self._messages([block for block in (*kept, *self._left) if block in present])

    def _finish(self, blocks: list[Any]) -> None:
        named = [block for block in blocks if block in self._names]
        for block in named:  # in two passes, since one may have the name that another needs
            block.name = f"~{self._names[block]}"
        for block in named:
            block.name = self._names[block]
        for block in blocks:
            if block in self._names or not self._open[block][0].written:
                self._renew(block)

    def _messages(self, kept: list[Any]) -> list[Message]:
        messages = []
        for name in sorted(block.name for block in kept):
            text = (
                f'"{name}" is no longer needed, but you have changed it or something uses it, so '
                "it is now yours. Delete it if you do not want it."
            )
            messages.append(Message(Level.INFO, text, name))
        if self._deleted:
            labels = ", ".join(_LABELS.get(kind, f"a {kind}") for kind in self._deleted)
            text = f"Some of the last bake was deleted ({labels}). Bake makes what is needed again."
            messages.append(Message(Level.INFO, text))
        return messages

    def _keyed(self, kind: Kind) -> dict[str, Any]:
        if kind not in self._by_key:
            self._by_key[kind] = {key_of(each): each for each in owned(self.scene, kind)}
        return self._by_key[kind]

    def _renew(self, block: Any) -> None:
        own, changed = self._open[block]
        own.renew(block, changed, is_uniform=block in self._filled)
        own.store(block)

    def _is_private(self, action: Any, players: int) -> bool:
        if action is None or not self.owns(action) or action.use_fake_user:
            return False
        return bool(action.users == players + 1 + self._in_other_records[action])  # 1: the record

    def _is_rekeyed(self, action: Any) -> bool:
        return keys_changed(self.amend(action), or_added=True)

    @cached_property
    def _in_other_records(self) -> Counter[Any]:
        others = (each for each in bpy.data.scenes if each != self.scene)
        return Counter(block for each in others for block in owned(each, Kind.DATA))

    def _take_back(self, record: dict[Any, Kind]) -> None:
        store_record(self.scene, record)
        bpy.data.batch_remove([*self._added, *self._backups])


def _hand_over(block: Any) -> None:
    """Should an action that the animator put by be played again, no bake overwrites it."""
    if isinstance(block, bpy.types.Action) and seal.is_sealed(block):
        own = Seal.of(block)
        own.theirs.append(CURVES)
        own.store(block)


def _restore_action(action: Any, backup: Any) -> None:
    actions.remove_fcurves(action, seal.keyed_paths(action))
    actions.copy_fcurves(backup, action)
    for name in list(action.keys()):
        del action[name]
    for name, value in backup.items():
        action[name] = value


def _built_data() -> set[Any]:
    return {each for kind in _MADE_BY_BUILDERS for each in getattr(bpy.data, kind)}
