"""How a chase ends: in a catch, or in an escape."""

from collections.abc import Iterator

import numpy as np

from ...orders.order import Status
from ...orders.traits import HUNTS
from ...world.arrays import Mask, flat_distance
from ...world.clock import STEP
from ...world.stretches import as_slice, runs
from ...world.take import OrderLog
from ..footage import Footage
from ..idioms import Occasion
from ..vocabulary import Rule
from .beat import Beat, Duty
from .chases import WITHIN_REACH, Chase, spans_apart

CATCHING, ESCAPE = 2.2, 2.0
CAUGHT, ESCAPED = 0.95, 0.7  # tensions
TOUCHING = 0.55  # spans of the smaller, between their heads
# In seconds.
ROUND_A_CATCH, A_MOMENT = 0.3, 1.0
BEFORE_THE_CATCH, AFTER_THE_CATCH, SAME_CATCH = 1.6, 1.2, 6.0
A_LONG_CHASE, GIVES_UP_FOR = 4.5, 1.5


def catches_of(footage: Footage, chases: list[Chase]) -> Iterator[Beat | Duty]:
    """A chase that is carried out or comes to touching, or one who vanishes at another's mouth."""
    take, log = footage.take, footage.take.orders
    done = HUNTS[log[:, OrderLog.VERB]] & (log[:, OrderLog.STATUS] == Status.DONE)
    catches = log[done][:, [OrderLog.STEP, OrderLog.ROW, OrderLog.ABOUT]].tolist()
    catches += [[step, _eater(footage, row, step), row] for row, step in take.destroyed]
    for chaser, quarry, frames, _ in chases:
        touches = _touch(footage, chaser, quarry)[as_slice(frames)]
        if quarry in footage.principals and (held := runs(touches, footage.frames(A_MOMENT))):
            catches.append([int(footage.steps[frames[held[0].start]]), chaser, quarry])
    last: dict[int, tuple[int, int]] = {}
    for step, catcher, caught in sorted(catches):
        frame = footage.frame_at(step * STEP)
        whom, when = last.get(catcher, (-1, 0))
        last[catcher] = caught, frame
        is_news = whom != caught or frame - when > footage.frames(SAME_CATCH)
        if is_news and caught >= 0 and catcher in footage.featured and frame in footage.whole:
            moment = range(frame, frame + 1)
            frames = footage.around(moment, BEFORE_THE_CATCH, AFTER_THE_CATCH)
            reason = f"{footage.name(catcher)} catches {footage.name(caught)}"
            beat = Beat(Occasion.CATCHING, frames, CATCHING, reason, catcher, caught)
            before = max(frame - footage.frames(ROUND_A_CATCH), 0)  # it may vanish
            yield beat._replace(tension=CAUGHT, moment=before)
            yield Duty(
                catcher, footage.around(moment, ROUND_A_CATCH, ROUND_A_CATCH), Rule.ACTION_SEEN
            )
            yield Duty(caught, footage.around(moment, A_MOMENT, 0), None)


def _eater(footage: Footage, eaten: int, step: int) -> int:
    """The nearest of another kind, or -1."""
    before = footage.frame_at(step * STEP) - footage.frames(A_MOMENT / 2)
    frame = min(max(before, 0), footage.count - 1)
    apart = {row: spans_apart(footage, row, eaten)[frame] for row in footage.unlike(eaten)}
    near = [row for row in apart if apart[row] < WITHIN_REACH]
    return min(near, key=apart.__getitem__, default=-1)


def escapes_of(footage: Footage, chases: list[Chase]) -> Iterator[Beat | Duty]:
    """The end of a long chase that comes to nothing is told by the one who is left behind."""
    for chaser, quarry, frames, _ in chases:
        end = footage.around(frames[-1:], A_MOMENT, GIVES_UP_FOR)
        goes_on = any(c.chaser == chaser and c.frames.start in end for c in chases)
        apart = spans_apart(footage, chaser, quarry)[end[-1]]
        is_clear = quarry in footage.principals and WITHIN_REACH < apart < np.inf
        if (
            is_clear
            and not goes_on
            and footage.frames(A_LONG_CHASE) < len(frames)
            and frames.stop < footage.count
        ):
            reason = f"{footage.name(chaser)} loses {footage.name(quarry)}"
            yield Beat(Occasion.ACTING, end, ESCAPE, reason, chaser, quarry, tension=ESCAPED)
            yield Duty(chaser, end, None)


def _touch(footage: Footage, one: int, other: int) -> Mask:
    first, second = footage.figure(one), footage.figure(other)
    smaller = min(first.build.span, second.build.span)
    return flat_distance(first.head, second.head) < TOUCHING * smaller
