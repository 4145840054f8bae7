"""One part's NLA tracks while a bake writes them. Whatever is as the last bake left it stays."""

from typing import Any, NamedTuple

from ....core.perform.memo import digest_of
from ....core.world.spelling import without_number
from ... import actions
from ...ownership import Kind, Transaction, key_of, keys_changed
from ...rigs.keying import key_curves
from ...rigs.record import (
    PERFORMANCE,
    TRACK_PREFIX,
    Index,
    Record,
    index_of,
    record_of,
    strips_by_track,
)
from ...rigs.shelf import shelve_clips
from .clearing import remove_tracks, seal_strips
from .making_room import acting_tracks, make_room, read_numbers, restore_values
from .strips import add_strips, strip_names
from .tracks import Track

ADJUSTMENTS = "Feet and Gaze"
"""The layer whose action keeps the part's record, and so is written even if empty."""


class _Placed(NamedTuple):
    track: Track
    nla_track: Any
    action: Any


class Stack:
    """Tracks are put from the lowest up. One that is replaced is only muted, until `finish`."""

    def __init__(self, part: Any, undo: Transaction) -> None:
        self.part, self._undo = part, undo
        self.record: Record | None = None
        """None unless it has been opened."""
        self.acted_below: frozenset[str] = frozenset()
        """No track can be added under the lowest, so the clips leave these paths to it."""
        self._index, self._placed = index_of(part), list[_Placed]()
        self._below: Any = None
        strips = strips_by_track(part)
        self._spare = list(strips)
        self._earlier = {self._index.label_of(each, own[0]): each for each, own in strips.items()}
        # With an action deleted, nothing has made sure that the strips are as they were written.
        is_whole = all(strip.action for own in strips.values() for strip in own)
        self._layouts = self._index.layouts if is_whole else {}

    @property
    def tracks(self) -> list[Track]:
        return [each.track for each in self._placed]

    def open(self, root: Any, paths: set[str], is_by_hand: bool) -> None:
        """New tracks go where the last bake's are, and at first beneath the animator's acting."""
        part, earlier = self.part, self._spare
        self.record = make_room(root, part, paths, record_of(part), is_by_hand, self._undo)
        stack, acting = list(part.animation_data.nla_tracks), acting_tracks(part, paths)
        top = earlier[-1] if earlier else None
        if acting and not earlier:
            top = self._below = stack[max(stack.index(acting[0]) - 1, 0)]
        lower = stack[: stack.index(top) + 1] if top else []
        played = (strip for track in acting if track in lower for strip in track.strips)
        self.acted_below = frozenset(
            curve.data_path
            for strip in played
            if strip.action
            for curve in actions.fcurves(strip.action, actions.slot_of(strip))
        )

    def put(self, track: Track) -> None:
        if not track.strips:
            return
        self._note_values(track)
        earlier = self._earlier.get(track.label)
        played = [strip.action for strip in earlier.strips] if earlier else []
        action = self._shared(track, played) if track.is_shared else self._own(track, played)
        is_in_place = earlier is not None and self._is_above_the_last(earlier)
        is_same = self._layouts.get(track.label) == track.layout and set(played) == {action}
        if is_in_place and is_same:
            self._spare.remove(earlier)
            self._undo.change(earlier, "mute", False)
            self._below = earlier
        else:
            self._below = self._added(track, action, earlier if is_in_place else self._below)
        self._placed.append(_Placed(track, self._below, action))

    def hush(self) -> None:
        """Mute those of the last bake's tracks that have not been put again."""
        for track in self._spare:
            self._undo.change(track, "mute", True)

    def finish(self) -> None:
        """Call when nothing more can fail."""
        settings = {label: (each.name, each.lock) for label, each in self._earlier.items()}
        is_changed = bool(self._spare) or len(self._placed) != len(self._earlier)
        if self._spare:
            remove_tracks(self.part, self._spare)
        if self.record is None:
            return
        for track, nla_track, _ in self._placed if is_changed else ():
            usual = TRACK_PREFIX + track.label, False
            nla_track.name, nla_track.lock = settings.get(track.label, usual)
        index = self._named()
        keeper = next(each.action for each in self._placed if each.track.label == ADJUSTMENTS)
        self.record.store(keeper)
        if is_changed or index != self._index:
            index.store(keeper)
            seal_strips(self.part, self._undo)
        shelve_clips(self.part, self.record)

    def _note_values(self, track: Track) -> None:
        """What the channels that it is the first to key must go back to."""
        assert self.record is not None
        paths = (path for path in track.keys.by_path if path not in self.record.values)
        unposed = {path: read_numbers(self.part, path) for path in paths}
        self._undo.callback(restore_values, self.part, unposed)
        self.record.values |= unposed

    def _shared(self, track: Track, played: list[Any]) -> Any:
        """An action that holds the same already is used again."""
        undo, name = self._undo, f"{without_number(self.part.name)} {track.label} (Offbook)"
        key = digest_of(name, track.keys.digest)
        action = next((each for each in played if undo.owns(each) and key_of(each) == key), None)
        if action is None:
            action = undo.find(Kind.DATA, key)
            if action is None or keys_changed(undo.amend(action), or_added=True):
                action = self._new_shared(name, key, track)
        undo.name(action, name)
        return action

    def _new_shared(self, name: str, key: str, track: Track) -> Any:
        undo, twin = self._undo, self._undo.filled_with(track.keys.digest)
        if twin is not None and track.keys.curves:
            action = undo.add(actions.copied(twin, name), Kind.DATA, key)
            undo.filled(action, track.keys.digest)
        else:
            action = undo.add(actions.new_action(name, self.part.id_type), Kind.DATA, key)
            self._fill(action, track)
        return action

    def _own(self, track: Track, played: list[Any]) -> Any:
        undo, name = self._undo, f"{self.part.name} {track.label} (Offbook)"
        action = next(iter(played), None)
        if undo.holds(action, track.keys.digest, played.count(action)):
            undo.name(action, name)
        else:
            action = undo.action(name, action, self.part.id_type, played.count(action))
            self._fill(action, track)
        return action

    def _fill(self, action: Any, track: Track) -> None:
        action[PERFORMANCE] = True
        key_curves(action, track.keys.curves)
        self._undo.filled(action, track.keys.digest)

    def _is_above_the_last(self, nla_track: Any) -> bool:
        stack = list(self.part.animation_data.nla_tracks)
        return self._below is None or stack.index(nla_track) > stack.index(self._below)

    def _added(self, track: Track, action: Any, below: Any) -> Any:
        tracks, name = self.part.animation_data.nla_tracks, TRACK_PREFIX + track.label
        active, nla_track = tracks.active, tracks.new(prev=below or next(iter(self._spare), None))
        self._undo.callback(tracks.remove, nla_track)
        nla_track.name = name
        if active is not None:
            tracks.active = active
        add_strips(nla_track, name, action, track)
        return nla_track

    def _named(self) -> Index:
        """Give the strips their names, now that those are free."""
        ours = [each.nla_track for each in self._placed]
        others = (each for each in self.part.animation_data.nla_tracks if each not in ours)
        names = strip_names(self.tracks, {strip.name for each in others for strip in each.strips})
        strips = [strip for each in ours for strip in each.strips]
        wanted = zip(strips, (name for own in names for name in own), strict=True)
        misnamed = [(strip, name) for strip, name in wanted if strip.name != name]
        for strip, _ in misnamed:  # in two passes, since one may have the name that another needs
            strip.name = TRACK_PREFIX
        for strip, name in misnamed:
            strip.name = name
        return Index(
            {s.name: each.track.label for each in self._placed for s in each.nla_track.strips},
            {track.label: track.layout for track in self.tracks},
        )
