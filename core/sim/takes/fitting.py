"""Fits a stored Take to the Stage as it now is, whose rows and targets may be others."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ...world.arrays import Ints, Mask
from ...world.crowds import SPAWN_BITS
from ...world.messages import OffbookError
from ...world.stage import Stage
from ...world.take import COLUMNS, Event, OrderLog, Take
from .records import ENTITIES, ROWS, TARGETS, renumbered

UNKNOWN = -1


def fitted(take: Take, stage: Stage) -> tuple[Take, Mask]:
    """The Take with the Stage's rows, and which of those it has motion for."""
    old, new = take.clock, stage.clock
    if (old.first_frame, old.fps) != (new.first_frame, new.fps):
        raise OffbookError(
            f"The take begins on frame {old.first_frame} at {old.fps:g} frames a second, and the "
            "shot no longer does. Put the start frame, Pre-roll and frame rate back, or Bake anew."
        )
    crowds = tuple((crowd.character.identity, crowd.rows) for crowd in stage.crowds)
    singles = tuple(character.identity for character in stage.characters)
    was, now = _identities(take.identities, take.crowds), _identities(singles, crowds)
    source, rows = _places(now, was), _places(was, now)
    targets = _target_places(take, stage)
    entities = np.concatenate([rows, np.where(targets >= 0, targets + len(now), UNKNOWN)])

    for where, numbers in ((ROWS, rows), (TARGETS, targets), (ENTITIES, entities)):
        take = renumbered(take, where, lambda old, new=numbers: _known(int(new[old])))  # type: ignore[misc]
    columns: dict[str, Any] = {
        name: array[:, source] for name in COLUMNS if (array := getattr(take, name)) is not None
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
        events=_renamed_events(take, stage, targets),
        attention=attention if len(take.identities) else None,
        model=take.model[source],
        orders=_renumbered_log(take.orders, rows, entities),
        **columns,
    )
    return take, source != UNKNOWN


def for_replay(take: Take, stage: Stage) -> Take:
    """Refuses a Take that does not cover the Stage. Tracks and stand-ins need no motion of it."""
    take, known = fitted(take, stage)
    singles = stage.characters
    known[: len(singles)] |= np.array([bool(c.track or c.stands_in) for c in singles], dtype=bool)
    if not known.all():
        name = stage.character_at(int(known.argmin())).name
        raise OffbookError(
            f'"{name}" is new, or has more members, since this take was baked. Undo that, or '
            "switch Approved off and Bake anew. Lock Motion keeps whoever should not change.",
            name,
        )
    if take.clock != stage.clock:
        raise OffbookError(
            f"The take ends on frame {take.clock.last_frame}, and the shot no longer does. Put the "
            "end frame back, or use Bake From Frame to carry the take on."
        )
    return take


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
    now = (each.identity if take.target_identities else each.name for each in stage.targets)
    places = {key: index for index, key in enumerate(_counted(now))}
    was = _counted(take.target_identities or take.targets)
    return np.array([places.get(key, UNKNOWN) for key in was], dtype=int)


def _renamed_events(take: Take, stage: Stage, targets: Ints) -> tuple[Event, ...]:
    pairs = zip(take.targets, targets.tolist(), strict=True)
    names = {old: stage.targets[place].name for old, place in pairs if place != UNKNOWN}
    return tuple(each._replace(target=names.get(each.target, each.target)) for each in take.events)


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


def _renumbered_log(log: Ints, rows: Ints, entities: Ints) -> Ints:
    log = log.copy()
    log[:, OrderLog.ROW] = rows[log[:, OrderLog.ROW]]
    log[:, OrderLog.ABOUT] = np.append(entities, UNKNOWN)[log[:, OrderLog.ABOUT]]
    return log[log[:, OrderLog.ROW] != UNKNOWN]
