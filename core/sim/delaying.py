"""Holds back those whom a note delays, and whose minds have no times of their own to put off."""

import numpy as np

from ..orders.arbitration import Rank
from ..orders.order import STAND_BY
from ..orders.view import View
from ..world.clock import STEP


class Delays:
    def __init__(self, view: View) -> None:
        self._until = {
            row: each.delay
            for row, each in enumerate(view.stage.characters)
            if each.delay > 0 and (each.table or each.program)
        }
        if self._until:
            view.layer(Rank.NOTE).give(np.array(list(self._until)), STAND_BY)

    def decide(self, view: View) -> None:
        for row, seconds in list(self._until.items()):
            if view.now + STEP / 2 >= seconds:
                view.layer(Rank.NOTE).release(np.array([row]))
                del self._until[row]
