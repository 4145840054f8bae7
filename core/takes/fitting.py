"""Fits a stored Take to the Stage as it now is, whose rows and targets may be others."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..world.arrays import Ints, Mask
from ..world.clock import Clock
from ..world.crowds import SPAWN_BITS
from ..world.journal import Column
from ..world.messages import OffbookError
from ..world.parts import track_of
from ..world.stage import Stage
from ..world.take import COLUMNS, OrderLog, Take
from .records import ENTITIES, ROWS, TARGETS, renumbered

UNKNOWN = -1


class Numbering:
    """Where each of a Take's rows, targets and entities is among a Stage's."""

    def __init__(self, take: Take, stage: Stage) -> None:
        now = _identities(*_cast_of(stage))
        self.rows = _places(_identities(take.identities, take.crowds), now)
        self.targets = _target_places(take, stage)
        others = np.where(self.targets >= 0, self.targets + len(now), UNKNOWN)
        self.entities = np.concatenate([self.rows, others])
        pairs = zip(take.targets, self.targets.tolist(), strict=True)
        self._names = {old: stage.targets[place].name for old, place in pairs if place != UNKNOWN}

    def applied_to(self, take: Take) -> Take:
        """With its records renumbered, and its arrays as they were."""
        kinds = (ROWS, self.rows), (TARGETS, self.targets), (ENTITIES, self.entities)
        for where, numbers in kinds:
            take = renumbered(take, where, lambda old, new=numbers: _known(int(new[old])))  # type: ignore[misc]
        names = self._names
        events = (each._replace(target=names.get(each.target, each.target)) for each in take.events)
        return replace(take, events=tuple(events))


def begin_alike(one: Clock, other: Clock) -> bool:
    return (one.first_frame, one.fps) == (other.first_frame, other.fps)


def fitted(take: Take, stage: Stage) -> tuple[Take, Mask]:
    """The Take with the Stage's rows, and which of those it has motion for."""
    old, new = take.clock, stage.clock
    if not begin_alike(old, new):
        raise OffbookError(
            f"The take begins on frame {old.first_frame} at {old.fps:g} frames a second, and the "
            "shot no longer does. Put the start frame, Pre-roll and frame rate back, or Bake anew."
        )
    singles, crowds = _cast_of(stage)
    source = _places(_identities(singles, crowds), _identities(take.identities, take.crowds))
    numbering = Numbering(take, stage)
    take = numbering.applied_to(take)
    is_same_cast = np.array_equal(source, np.arange(take.heading.shape[1]))
    picked = slice(None) if is_same_cast else source  # a large crowd is not copied for nothing
    columns: dict[str, Any] = {
        name: array[:, picked] for name in COLUMNS if (array := getattr(take, name)) is not None
    }
    attention = take.attention
    if attention is not None and len(take.identities):
        attention = attention[:, np.minimum(source[: len(singles)], len(take.identities) - 1)]
    take = replace(
        take,
        identities=singles,
        crowds=crowds,
        targets=tuple(target.name for target in stage.targets),
        target_identities=tuple(target.identity for target in stage.targets),
        attention=attention if len(take.identities) else None,
        model=take.model[source],
        orders=_renumbered_log(take.orders, numbering.rows, numbering.entities),
        journal=None if take.journal is None else _renumbered_journal(take.journal, numbering),
        gazes=None if take.gazes is None else _renumbered_gazes(take.gazes, numbering.rows),
        parts=(),
        **columns,
    )
    return take, source != UNKNOWN


def for_replay(take: Take, stage: Stage) -> Take:
    """Refuses a Take that does not cover the Stage. Tracks and stand-ins need no motion of it."""
    take, known = fitted(take, stage)
    singles = stage.characters
    needs_none = [bool(track_of(each) or each.stands_in) for each in singles]
    known[: len(singles)] |= np.array(needs_none, dtype=bool)
    if not known.all():
        name = stage.character_at(int(known.argmin())).name
        raise OffbookError(
            f'"{name}" is new, or has more members, since this take was baked. Undo that, or '
            "switch Approved off and Bake anew. Lock Motion keeps whoever should not change.",
            name,
        )
    moved = {each.prop for each in take.handovers} | {each.prop for each in take.uses} - {-1}
    if fixed := [stage.targets[k].name for k in sorted(moved) if not stage.targets[k].is_prop]:
        raise OffbookError(
            f'This take moves "{fixed[0]}", which is no longer a prop or has keys of its own. '
            "Undo that, or switch Approved off and Bake anew.",
            fixed[0],
        )
    if take.clock != stage.clock:
        raise OffbookError(
            f"The take ends on frame {take.clock.last_frame}, and the shot no longer does. Put the "
            "end frame back, or use Bake From Frame to carry the take on."
        )
    return take


def _cast_of(stage: Stage) -> tuple[tuple[int, ...], tuple[tuple[int, int], ...]]:
    crowds = tuple((crowd.character.identity, crowd.rows) for crowd in stage.crowds)
    return tuple(character.identity for character in stage.characters), crowds


def _identities(singles: tuple[int, ...], crowds: tuple[tuple[int, int], ...]) -> Ints:
    """Members' are negative, so that none is a single character's."""
    members = (-((crowd << SPAWN_BITS) + np.arange(count)) - 1 for crowd, count in crowds)
    return np.concatenate([np.array(singles, dtype=np.int64), *members])


def _places(wanted: Ints, among: Ints) -> Ints:
    order = np.argsort(among)
    found = order[np.minimum(np.searchsorted(among[order], wanted), len(among) - 1)]
    return np.where(among[found] == wanted, found, UNKNOWN)


def _target_places(take: Take, stage: Stage) -> Ints:
    """Where each of the Take's targets is among the Stage's."""
    now = _counted(each.identity for each in stage.targets)
    places = {key: index for index, key in enumerate(now)}
    was = _counted(take.target_identities)
    return np.array([places.get(key, UNKNOWN) for key in was], dtype=int)


def _counted(labels: Iterable[Hashable]) -> list[tuple[Hashable, int]]:
    """Scattered copies share a label, and are told apart by their order."""
    seen: Counter[Hashable] = Counter()
    keys = []
    for label in labels:
        keys.append((label, seen[label]))
        seen[label] += 1
    return keys


def _known(number: int) -> int | None:
    return None if number == UNKNOWN else number


def _renumbered_journal(journal: Ints, numbering: Numbering) -> Ints:
    journal, entities = journal.copy(), np.append(numbering.entities, UNKNOWN)
    journal[:, Column.ROW] = numbering.rows[journal[:, Column.ROW]]
    for column in (Column.ABOUT, Column.PROP):
        journal[:, column] = entities[journal[:, column]]
    return journal[journal[:, Column.ROW] != UNKNOWN]


def _renumbered_gazes(gazes: Ints, rows: Ints) -> Ints:
    step, row, sight = gazes.T
    return np.column_stack([step, rows[row], sight]).astype(gazes.dtype)[rows[row] != UNKNOWN]


def _renumbered_log(log: Ints, rows: Ints, entities: Ints) -> Ints:
    log = log.copy()
    log[:, OrderLog.ROW] = rows[log[:, OrderLog.ROW]]
    log[:, OrderLog.ABOUT] = np.append(entities, UNKNOWN)[log[:, OrderLog.ABOUT]]
    return log[log[:, OrderLog.ROW] != UNKNOWN]
