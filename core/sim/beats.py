"""A Take's beats: those that the minds logged, with their travel measured, and the other orders."""

import numpy as np

from ..orders.order import STAND_BY, Status
from ..orders.verbs import VERBS
from ..orders.view import View
from ..world.arrays import Floats, Ints, length
from ..world.beats import Beat
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.intentions import intentions_of
from ..world.stretches import mask_of
from ..world.take import Giver, OrderLog

WALKING = 0.1  # metres a second
SHORTEST_TRAVEL = 0.4  # metres
SHORTEST_BEAT = STEPS_PER_SECOND // 2
START_AND_STOP = 0.8  # seconds that they cost, flat out
_CHOOSERS = (Giver.TABLE, Giver.PROGRAM, Giver.REACTION)


def beats_of(view: View, position: Floats, orders: Ints) -> tuple[Beat, ...]:
    """From positions by step and row, and the log of orders."""
    last = len(position) - 1
    logged = (beat._replace(end=min(beat.end, last)) for beat in view.log.beats)
    measured = [_measured(view, position, beat) for beat in logged]
    meant = [
        Beat(each.character, each.start, each.end, each.label, done=True)
        for each in intentions_of(view.log.decisions, last)
    ]
    beats = [*measured, *meant, *_chosen(view, orders, last, meant)]
    return tuple(sorted(beats, key=lambda beat: (beat.start, beat.character)))


def _measured(view: View, position: Floats, beat: Beat) -> Beat:
    moves = length(np.diff(position[beat.start : beat.end + 1, beat.character], axis=0))
    legs = np.split(moves, [step - beat.start for step in beat.legs])[1:]
    ways = [float(leg.sum()) for leg in legs]
    if max(ways, default=0) < SHORTEST_TRAVEL or (beat.done and not beat.shortest):
        return beat._replace(shortest=max(beat.shortest, SHORTEST_BEAT))
    leg = int(np.argmax(ways))
    walks_for = len(legs[leg]) - int((legs[leg][::-1] > WALKING * STEP).argmax())
    flat_out = (ways[leg] / view.bodies.top_speed[beat.character] + START_AND_STOP) / STEP
    shortest = (beat.shortest or beat.end - beat.start) - max(walks_for - round(flat_out), 0)
    return beat._replace(leg=leg, arrives=beat.legs[leg] + walks_for, shortest=shortest)


def _chosen(view: View, orders: Ints, last: int, meant: list[Beat]) -> list[Beat]:
    """What tables, programs and events had single characters do. Intentions stand for theirs."""
    beats, styles = [], [" + ".join(name for name, _ in blend) for blend in view.styles.blends]
    orders = orders[orders[:, OrderLog.ROW] < len(view.stage.characters)]
    for row in np.unique(orders[np.isin(orders[:, OrderLog.GIVER], _CHOOSERS), OrderLog.ROW]):
        own = orders[orders[:, OrderLog.ROW] == row].tolist()
        ends = [*(entry[OrderLog.STEP] for entry in own[1:]), last]
        is_meant = mask_of((range(b.start, b.end) for b in meant if b.character == row), last + 1)
        for (step, _, giver, verb, about, status, blend), end in zip(own, ends, strict=True):
            if giver == Giver.PROGRAM and is_meant[step]:
                continue
            if giver in _CHOOSERS and status == Status.RUNNING and verb != STAND_BY and end > step:
                words = styles[blend] if blend >= 0 else VERBS[verb].name
                label = f"{words} {view.things.name(about)}" if about >= 0 else words
                beats.append(Beat(int(row), step, end, label, done=True))
    return beats
