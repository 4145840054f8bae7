"""Fits the last bake's Take to the scene as it is now: its frame range, and who is in it."""

from typing import Any

import numpy as np

from ....core.world.arrays import Ints
from ....core.world.stage import STEP, Clock
from ....core.world.take import OrderLog, Take

_USUAL = {"position": 0.0, "heading": 0.0, "aloft": False, "present": True, "clip": -1}


def conformed(take: Take | None, clock: Clock, identities: list[int]) -> Take:
    """With these single characters, in this order. Crowds' members stay as they are, after them."""
    if take is None:
        take = Take(clock, (), np.zeros((clock.steps, 0, 3)), np.zeros((clock.steps, 0)))
    was = {identity: row for row, identity in enumerate(take.identities)}
    members = range(len(take.identities), take.position.shape[1])
    sources = np.array([*(was.get(each, -1) for each in identities), *members], dtype=int)
    frames = clock.first_frame + np.arange(clock.steps) * STEP * clock.fps
    moments = (frames - take.clock.first_frame) / take.clock.fps / STEP
    steps = np.clip(np.rint(moments).astype(int), 0, take.clock.steps - 1)
    arrays: dict[str, Any] = {
        name: _picked(array, steps, sources, usual)
        for name, usual in _USUAL.items()
        if (array := getattr(take, name)) is not None
    }
    return Take(
        clock,
        tuple(identities),
        purposes=take.purposes,
        styles=take.styles,
        **arrays,
        **_records(take, clock, sources),
    )


def _picked(array: Any, steps: Ints, sources: Ints, usual: float) -> Any:
    if not array.shape[1]:
        return np.full((len(steps), len(sources), *array.shape[2:]), usual, dtype=array.dtype)
    picked = array[steps[:, None], sources]
    picked[:, sources < 0] = usual
    return picked


def _records(take: Take, clock: Clock, sources: Ints) -> dict[str, Any]:
    """What the director reads of what happened, less whatever was done by those who have gone."""
    rows: dict[int | None, int] = {old: new for new, old in enumerate(sources.tolist())} | {-1: -1}

    def seconds(old: float) -> float:
        return clock.seconds(take.clock.frame(old))

    def step(old: int) -> int:
        return round(seconds(old * STEP) / STEP)

    def timed(each: Any) -> Any:
        return each._replace(start=step(each.start), end=step(each.end))

    orders = take.orders[take.orders[:, OrderLog.ROW] < len(take.identities)]
    for column in (OrderLog.ROW, OrderLog.ABOUT):
        orders[:, column] = [rows.get(each, -1) for each in orders[:, column].tolist()]
    orders[:, OrderLog.STEP] += step(0)

    return {
        "orders": orders[orders[:, OrderLog.ROW] >= 0],
        "destroyed": tuple(
            each._replace(entity=rows[each.entity], step=step(each.step))
            for each in take.destroyed
            if each.entity in rows
        ),
        "events": tuple(
            each._replace(seconds=seconds(each.seconds), character=rows[each.character])
            for each in take.events
            if each.character in rows
        ),
        "speeches": tuple(
            timed(each)._replace(speaker=rows[each.speaker], listener=rows.get(each.listener))
            for each in take.speeches
            if each.speaker in rows
        ),
        "handovers": tuple(
            each._replace(giver=rows[each.giver], taker=rows[each.taker], step=step(each.step))
            for each in take.handovers
            if each.giver in rows and each.taker in rows
        ),
        "spans": tuple(
            timed(each)._replace(character=rows[each.character])
            for each in take.spans
            if each.character in rows
        ),
    }
