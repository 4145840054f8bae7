"""Fits a stored Take to the Stage as it now is, whose rows and targets may be others."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ...world.arrays import Ints, Mask
from ...world.crowds import SPAWN_BITS
from ...world.messages import OffbookError
from ...world.stage import Stage
from ...world.take import COLUMNS, OrderLog, Take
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
    names = tuple(target.name for target in stage.targets)
    places = {key: index for index, key in enumerate(_counted(names))}
    targets = np.array([places.get(key, UNKNOWN) for key in _counted(take.targets)], dtype=int)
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
        targets=names,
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


def _counted(names: Iterable[str]) -> list[tuple[str, int]]:
    """Scattered copies share a name, and are told apart by their order."""
    seen: Counter[str] = Counter()
    keys = []
    for name in names:
        keys.append((name, seen[name]))
        seen[name] += 1
    return keys


def _known(number: int) -> int | None:
    return None if number == UNKNOWN else number


def _renumbered_log(log: Ints, rows: Ints, entities: Ints) -> Ints:
    log = log.copy()
    log[:, OrderLog.ROW] = rows[log[:, OrderLog.ROW]]
    log[:, OrderLog.ABOUT] = np.append(entities, UNKNOWN)[log[:, OrderLog.ABOUT]]
    return log[log[:, OrderLog.ROW] != UNKNOWN]
