"""What to do when a crowd's lattice shows no way: look further afield, wait, or say why not."""

from collections.abc import Hashable
from typing import NamedTuple

from ...nav.wayfinder import Wayfinder
from ...world.arrays import Floats, Ints
from ...world.work import Work
from ..routes.planning import fall_short, request_for
from ..state import Navigation


class Verdict(NamedTuple):
    nearest: Floats
    """Where to go instead."""
    reaches: bool
    held_up: bool

    def pass_on(self, nav: Navigation, rows: Ints) -> None:
        nav.paths.reaches[rows] = self.reaches
        nav.paths.held_up[rows] = self.held_up


Verdicts = dict[Hashable, Verdict]


def inquire(nav: Navigation, finder: Wayfinder, row: int) -> Work[Verdict | None]:
    """Ask the router on behalf of one member. None means that the lattice has grown to its way."""
    request = request_for(nav, row)
    [way] = yield from nav.router.find([request])
    if way.reaches:
        grew = yield from finder.cover(way.corners)
        return None if grew else Verdict(way.corners[-1], True, False)
    nav.paths.held_up[row] = False
    to_wait = yield from fall_short(nav, row, request, way)
    return Verdict((way.corners if to_wait is None else to_wait)[-1], False, to_wait is not None)
