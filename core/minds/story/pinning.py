"""What the notes ask of one character's beat, move by move."""

import numpy as np

from ...orders.order import Order
from ...orders.view import View
from ...world.beats import NO_LEG, Beat, Pin
from ...world.clock import STEP
from .moves import Move


class Pinning:
    """It also keeps the beat's entry in the log up to date."""

    def __init__(self, view: View, entry: Beat) -> None:
        self._view, self._place, self._began = view, view.log.add(entry), view.now
        own = [pin for pin in view.stage.pins if pin.beat == entry.key]
        self._pin = next((pin for pin in own if pin.row == entry.character), Pin(0, ""))
        self._timing = next((pin.timing for pin in own if pin.timing), None)

    @property
    def is_held(self) -> bool:
        """Whether a note has the beat last beyond this step."""
        return self._seconds_left > STEP / 2

    def seconds_for(self, move: Move, is_last: bool) -> float | None:
        """For a last move that can take any time, where no travel makes up the length."""
        timing, is_elastic = self._timing, move.is_elastic
        if timing and timing.length and timing.leg == NO_LEG and is_last and is_elastic:
            return max(self._seconds_left, STEP)
        return None

    def directed(self, order: Order) -> Order:
        """The beat's next order."""
        entry, timing = self._view.log.beats[self._place], self._timing
        leg = len(entry.legs)
        self._view.log.amend(self._place, entry._replace(legs=(*entry.legs, self._view.step)))
        if timing and timing.length:
            is_paced = leg == timing.leg
            arrive = self._began + timing.length - timing.tail if is_paced else np.nan
            origin = order.origin._replace(is_pinned=True)
            order = order._replace(arrive=arrive, speed=order.speed * (not is_paced), origin=origin)
        if not (blocking := self._pin.blocking_of(leg)):
            return order
        written = order.blocking.waypoints if order.blocking else ()
        return order._replace(blocking=blocking._replace(waypoints=blocking.waypoints or written))

    def note_played(self, is_elastic: bool) -> None:
        """Call when its moves are over, though a note may have it last longer."""
        entry = self._view.log.beats[self._place]
        steps = self._view.step - entry.start
        self._view.log.amend(self._place, entry._replace(shortest=0 if is_elastic else steps))

    def end(self, is_done: bool) -> None:
        entry = self._view.log.beats[self._place]
        self._view.log.amend(self._place, entry._replace(end=self._view.step, done=is_done))

    @property
    def _seconds_left(self) -> float:
        length = (self._timing and self._timing.length) or 0.0
        return self._began + length - self._view.now
