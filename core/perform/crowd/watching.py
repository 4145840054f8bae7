"""Where members look. Only what each watches is stored, and the nodes work out the turn."""

import numpy as np

from ...world.arrays import Floats, Ints, angle_of, length, ramp, shortest_turn, smoothstep
from ...world.take import Take
from ..gaze import GIVE_UP_FROM, GIVE_UP_OVER
from .events import Events, firsts_of

NO_SIGHT = -1
TURNS_IN, SLOWEST = 11, 7  # steps for a head to turn, and at most before it begins to
SPACING = np.radians([20.0, 15.0])  # of shared poses' turns: to the side, and up
EITHER_WAY = np.array([4, 2])
LIMITS = SPACING * EITHER_WAY
TURNS = (np.indices(2 * EITHER_WAY + 1).reshape(2, -1).T - EITHER_WAY) * SPACING
"""Those that a shared pose can have."""
AHEAD = len(TURNS) // 2
EYE_LEVEL = 0.85  # of the height: near enough to tell which turns are needed


class Watching:
    """Members are known by their places among its rows, which are in order."""

    def __init__(self, take: Take, rows: Ints, chance: Floats) -> None:
        """`chance` is a number from 0 to 1 for each, for how slow it is to look."""
        assert take.gazes is not None and take.sights is not None
        self._take, self._rows = take, rows
        step, row, sight = take.gazes[np.isin(take.gazes[:, 1], rows)].T
        member = np.searchsorted(rows, row)
        # Those who watch from the first step are looking already.
        step = np.where(step > 1, step + np.rint(SLOWEST * chance[member]), 0)
        nothing = Events.of(np.arange(len(rows)), 0, NO_SIGHT)
        member, step, values = Events.in_order([nothing, Events.of(member, step, sight)])
        is_last = np.append(member[1:] != member[:-1], True)
        # A look that is called off before the head has turned is not begun.
        lasts = is_last | (np.diff(step, append=0) >= np.where(step > 0, TURNS_IN, 1))
        member, step, sight = member[lasts], step[lasts], values[lasts, 0]
        used = np.unique(sight[sight != NO_SIGHT]).astype(int)
        sight = np.where(sight == NO_SIGHT, NO_SIGHT, np.searchsorted(used, sight))
        self.sights: Floats = take.sights[:, used]
        """By step, those that this crowd watches."""
        self.events = Events.of(member, step, sight, np.where(step > 0, np.roll(sight, 1), sight))
        """Each has the sight, and the one before."""
        self._firsts = firsts_of(member, len(rows))

    @classmethod
    def of(cls, take: Take, rows: Ints, chance: Floats) -> "Watching | None":
        if take.gazes is None or not len(rows):
            return None
        watching = cls(take, rows, chance)
        return watching if watching.sights.size else None

    def watchers(self, step: int) -> Ints:
        """Those who look at something, or are still turning back."""
        latest = self.events.latest(step, self._firsts)
        is_turning = step < self.events.step[latest] + TURNS_IN
        sight, before, _ = self.events.values[latest].T
        return np.flatnonzero((sight != NO_SIGHT) | (is_turning & (before != NO_SIGHT)))

    def turns(self, step: int, heights: Floats) -> Ints:
        """Which of TURNS is nearest to each member's."""
        latest = self.events.latest(step, self._firsts)
        sights = self.events.values[latest].astype(int)
        share = smoothstep((step - self.events.step[latest]) / TURNS_IN)[:, None]
        angles = self._angles(step, np.arange(len(heights)), sights[:, 0], heights)
        turning = np.flatnonzero(share < 1)
        before = self._angles(step, turning, sights[turning, 1], heights[turning])
        angles[turning] = before + (angles[turning] - before) * share[turning]
        side, up = (np.rint(angles / SPACING).astype(int) + EITHER_WAY).T
        return np.asarray(side * (2 * EITHER_WAY[1] + 1) + up)

    def _angles(self, step: int, members: Ints, sight: Ints, heights: Floats) -> Floats:
        rows = self._rows[members]
        line = self.sights[step].take(sight, axis=0) - self._take.position[step].take(rows, axis=0)
        yaw = shortest_turn(angle_of(line) - self._take.heading[step, rows])
        pitch = np.arctan2(line[:, 2] - EYE_LEVEL * heights, length(line[:, :2]))
        interest = 1 - ramp(np.abs(yaw), GIVE_UP_FROM, GIVE_UP_FROM + GIVE_UP_OVER)
        wanted = np.column_stack([yaw, pitch]).clip(-LIMITS, LIMITS)
        return np.asarray(wanted * (interest * (sight != NO_SIGHT))[:, None])
