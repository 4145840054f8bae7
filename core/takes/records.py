"""Renumbers the rows, the targets and the steps that a Take's records mention."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..world.clock import STEP
from ..world.take import Take

Renumbering = Callable[[int], int | None]
"""Gives None for what is no longer there."""

ROWS = {
    "events": ("character",),
    "handovers": ("giver", "taker"),
    "sittings": ("character",),
    "speeches": ("speaker", "listener"),
    "decisions": ("character",),
    "uses": ("character",),
    "spans": ("character",),
    "acts": ("character", "partner"),
    "feelings": ("character",),
    "beats": ("character",),
    "revisions": ("character",),
    "yields": ("character",),
    "complaints": ("character",),
    "rides": ("character", "mount"),
}
DISPENSABLE = {"listener"}
"""A line is still said when the one who was to hear it has gone."""
TARGETS = {"handovers": ("prop",), "uses": ("prop",)}
ENTITIES = {"destroyed": ("entity",)}
STEPS = {
    "handovers": ("step",),
    "sittings": ("sits", "rises"),
    "speeches": ("start", "end"),
    "decisions": ("step",),
    "uses": ("start", "end"),
    "spans": ("start", "end"),
    "acts": ("start", "end"),
    "feelings": ("start", "end"),
    "beats": ("start", "end"),
}


def renumbered(take: Take, where: dict[str, Any], number: Renumbering) -> Take:
    """A record that mentions what is no longer there is dropped."""
    changed: dict[str, Any] = {}
    for kind, fields in where.items():
        records = (_renumbered(record, fields, number) for record in getattr(take, kind))
        changed[kind] = tuple(record for record in records if record is not None)
    return replace(take, **changed)


def retimed(take: Take, row: int, steps: int) -> Take:
    """With one character's records so many steps later. Any beyond the shot are dropped."""
    last = take.clock.steps - 1
    changed: dict[str, Any] = {}
    for kind, fields in STEPS.items():
        changed[kind] = tuple(
            _renumbered(record, fields, lambda step: max(step + steps, 0)) if is_own else record
            for record in getattr(take, kind)
            for is_own in [actor_of(kind, record) == row]
            if not is_own or getattr(record, fields[0]) + steps <= last
        )
    changed["events"] = tuple(
        event._replace(seconds=max(event.seconds + steps * STEP, 0)) if is_own else event
        for event in take.events
        for is_own in [event.character == row]
        if not is_own or round(event.seconds / STEP) + steps <= last
    )
    return replace(take, **changed)


def actor_of(kind: str, record: Any) -> int | None:
    return next((row for name in ROWS[kind] if (row := getattr(record, name)) is not None), None)


def _renumbered(record: Any, fields: tuple[str, ...], number: Renumbering) -> Any:
    old = {name: getattr(record, name) for name in fields}
    new = {name: number(value) for name, value in old.items() if value is not None and value >= 0}
    is_lost = any(value is None for name, value in new.items() if name not in DISPENSABLE)
    return None if is_lost else record._replace(**new)
