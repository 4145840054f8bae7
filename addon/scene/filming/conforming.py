"""Fits the last bake's Take to the scene as it is now: its frame range, and who is in it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....core.takes.records import ENTITIES, ROWS, STEPS, renumbered
from ....core.world.arrays import Ints
from ....core.world.clock import STEP, Clock
from ....core.world.take import OrderLog, Take

_USUAL = {"position": 0.0, "heading": 0.0, "aloft": False, "present": True, "clip": -1}
_FILMED = (
    "purposes",
    "styles",
    "orders",
    "destroyed",
    "events",
    "speeches",
    "handovers",
    "spans",
    "beats",
    "acts",
    "uses",
    "feelings",
    "targets",
    "decisions",
)


def conformed(take: Take | None, clock: Clock, identities: list[int]) -> Take:
    """With these single characters, in this order. Crowds' members stay as they are, after them."""
    if take is None:
        take = Take(clock, (), np.zeros((clock.steps, 0, 3)), np.zeros((clock.steps, 0)))
    was = {identity: row for row, identity in enumerate(take.identities)}
    members = range(len(take.identities), take.position.shape[1])
    sources = np.array([*(was.get(each, -1) for each in identities), *members], dtype=int)
    steps = take.clock.nearest_steps(clock.step_frames)
    arrays: dict[str, Any] = {
        name: _picked(array, steps, sources, usual)
        for name, usual in _USUAL.items()
        if (array := getattr(take, name)) is not None
    }
    take = _recast(take, clock, sources)
    kept = {name: getattr(take, name) for name in _FILMED}
    return Take(clock, tuple(identities), **arrays, **kept)


def _picked(array: Any, steps: Ints, sources: Ints, usual: float) -> Any:
    if not array.shape[1]:
        return np.full((len(steps), len(sources), *array.shape[2:]), usual, dtype=array.dtype)
    picked = array[steps[:, None], sources]
    picked[:, sources < 0] = usual
    return picked


def _recast(take: Take, clock: Clock, sources: Ints) -> Take:
    """With its records on the new clock, less whatever was done by those who have gone."""
    rows = {old: new for new, old in enumerate(sources.tolist()) if old >= 0}
    later = clock.seconds(take.clock.first_frame)

    def seconds(old: float) -> float:
        return clock.seconds(take.clock.frame(old))

    orders = take.orders[take.orders[:, OrderLog.ROW] < len(take.identities)]
    for column in (OrderLog.ROW, OrderLog.ABOUT):
        orders[:, column] = [rows.get(each, -1) for each in orders[:, column].tolist()]
    orders[:, OrderLog.STEP] += round(later / STEP)
    take = renumbered(take, ROWS | ENTITIES, rows.get)
    take = renumbered(
        take, STEPS | {"destroyed": ("step",)}, lambda old: round(seconds(old * STEP) / STEP)
    )
    events = tuple(each._replace(seconds=seconds(each.seconds)) for each in take.events)
    return replace(take, events=events, orders=orders[orders[:, OrderLog.ROW] >= 0])
