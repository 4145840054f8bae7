"""All who share one table: a few times a second they feed, sense, choose and act, as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...orders.order import Status
from ...orders.view import View
from ...vocabulary.percepts import Moment, evaluate, gaps
from ...vocabulary.percepts.replay import TABLE
from ...vocabulary.percepts.senses import REACH
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, Mask, length
from ...world.chance import draw
from ...world.clock import STEP
from ...world.take import Decision, Event, Happened
from .aiming import aim
from .choosing import SAME_SCORE, highest, in_proportion, scores_of
from .feeding import feed, feel, start_drives
from .habits import Habits
from .ordering import Playbook
from .table import Mode, Table

PATIENCE = 1.5  # seconds of getting no nearer, after which it gives a target up
STANDING = 0.05  # of its speed
LINGER = 0.5  # an action lasts up to this much longer than its least, so a flock is not in step


class Species:
    def __init__(
        self, view: View, name: str, table: Table, users: list[int], habits: Habits
    ) -> None:
        self.name, self.table, self._habits = name, table, habits
        self.rows = np.flatnonzero(np.isin(view.stage.casting, users))
        self._playbook = Playbook(view, table, users, habits)
        self._numbers = np.array([view.drives.action_number(a.name) for a in table.actions])
        self._least, self._interrupts = self._column("least_duration"), self._column("interrupts")
        self._consumes, self._sounds = self._column("consumes") != "", self._column("sound") != ""
        self._approaches = np.array([action.travel.approaches for action in table.actions])
        self._logged = np.full((len(view.stage.characters), len(table.percepts) + 1), -1)
        start_drives(view, table, self.rows, habits)

    def think(self, view: View, moment: Moment) -> None:
        habits, table = self._habits, self.table
        rows = self.rows[view.bodies.present[self.rows] & ~view.bodies.is_held[self.rows]]
        if not len(rows):
            return
        current = self._current(view, rows)
        acting = np.where(habits.in_charge(view, rows), current, -1)
        fed = feed(view, moment, table, rows, acting, habits)
        feel(view, table, rows, np.where(self._consumes[acting] & ~fed, -1, acting))

        held, noticed = self._sense(moment, rows)
        scores = scores_of(held, table.weights)

        status = habits.status(view, rows)
        arrived = self._approaches[current] & self._has_reached(moment, rows)
        balked = (acting >= 0) & ~arrived & self._gets_nowhere(view, rows, acting, arrived)
        failed = rows[((status == Status.FAILED) | balked) & (habits.focus[rows] != NOTHING)]
        habits.shunned[failed] = habits.focus[failed]
        starved = self._consumes[current] & ~self._approaches[current] & ~fed
        spent = (status != Status.RUNNING) | arrived | starved
        chosen = self._choose(view, rows, scores, current, spent)
        begins = chosen != current
        habits.bite_at[rows[begins]] = np.inf
        view.drives.action[rows] = self._numbers[chosen]

        kept = np.where(begins, NOTHING, habits.focus[rows])
        kept[kept == habits.shunned[rows]] = NOTHING
        focus = aim(moment, table, rows, chosen, noticed, kept)
        focus[self._approaches[chosen] & (focus == habits.shunned[rows])] = NOTHING
        left_behind = (status == Status.DONE) & self._approaches[chosen] & ~arrived
        renewed = begins | left_behind | (focus != habits.focus[rows])
        habits.focus[rows] = focus
        self._playbook.give(view, rows, chosen, renewed)
        habits.interrupt(view, rows[self._interrupts[chosen]])
        self._sound(view, rows, chosen, begins)
        self._log(view, rows, chosen, held, scores)

    def _gets_nowhere(self, view: View, rows: Ints, acting: Ints, arrived: Mask) -> Mask:
        """Held up, or standing as near as it can get to something that is out of its reach."""
        bodies, habits = view.bodies, self._habits
        trying = (
            (acting >= 0) & self._approaches[acting] & ~arrived & (habits.focus[rows] != NOTHING)
        )
        speed = length(view.things.velocity[rows])
        habits.moved_at[rows[~trying | (speed > STANDING * bodies.speed[rows])]] = view.now
        return np.maximum(bodies.stalled[rows], view.now - habits.moved_at[rows]) > PATIENCE

    def _column(self, setting: str) -> NDArray[Any]:
        return np.array([getattr(action, setting) for action in self.table.actions])

    def _current(self, view: View, rows: Ints) -> Ints:
        """Each one's column, or -1 if it has no action, or one that this table lacks."""
        columns = np.full(len(view.drives.actions) + 1, -1)
        columns[self._numbers] = np.arange(len(self._numbers))
        return columns[view.drives.action[rows]]

    def _sense(self, moment: Moment, rows: Ints) -> tuple[Mask, Ints]:
        """By creature and percept: whether it holds, and what was noticed."""
        shape = len(rows), len(self.table.percepts)
        held, noticed = np.zeros(shape, dtype=bool), np.full(shape, NOTHING)
        for index, percept in enumerate(self.table.percepts):
            held[:, index], noticed[:, index] = evaluate(percept.condition, moment, rows)
        return held, noticed

    def _has_reached(self, moment: Moment, rows: Ints) -> Mask:
        focus = self._habits.focus[rows]
        within = gaps(moment, rows, focus) <= REACH * moment.rounding[rows]
        return (focus != NOTHING) & within

    def _choose(self, view: View, rows: Ints, scores: Floats, current: Ints, spent: Mask) -> Ints:
        stage, identity = view.stage, view.bodies.identity[rows]
        chance, lingering = draw(stage.seed, identity, "table", 2, view.step).T
        best = highest(scores, current, spent)
        urgent = self._interrupts[best] & (scores.max(axis=1) > SAME_SCORE)
        if self.table.mode == Mode.PROPORTIONAL:
            best = np.where(urgent, best, in_proportion(scores, chance, best))
        free = (current < 0) | (view.now + STEP / 2 >= self._habits.until[rows])
        chosen = np.where(free | (urgent & ~self._interrupts[current]), best, current)
        # A draw is made once in each stretch, or it would favour the actions that are short.
        anew = (chosen != current) | (free & (self.table.mode == Mode.PROPORTIONAL))
        stretch = self._least[chosen] * (1 + LINGER * lingering)
        self._habits.until[rows[anew]] = view.now + stretch[anew]
        return chosen

    def _sound(self, view: View, rows: Ints, chosen: Ints, begins: Mask) -> None:
        """Of a crowd's members who begin a sound together, one is enough for the sound track."""
        has_voice = self._habits.in_charge(view, rows) | (view.arbiter.holder[rows] < 0)
        loud = self._sounds[chosen] & (has_voice | self._interrupts[chosen])
        view.drives.sounded_at[rows[loud]] = view.now
        starting = np.flatnonzero(loud & begins)
        singles = np.count_nonzero(rows[starting] < len(view.stage.characters))
        for index in starting[: singles + 1].tolist():
            sound = self.table.actions[chosen[index]].sound
            view.log.add(Event(view.now, int(rows[index]), Happened.SOUNDED, sound))

    def _log(self, view: View, rows: Ints, chosen: Ints, held: Mask, scores: Floats) -> None:
        """For single characters, whenever the action or the percepts that hold have changed."""
        rows = rows[rows < len(self._logged)]
        state = np.column_stack([chosen, held])[: len(rows)]
        changed = np.flatnonzero((state != self._logged[rows]).any(axis=1))
        self._logged[rows] = state
        table, drives = self.table, view.drives.levels
        names = [action.name for action in table.actions]
        for index, row in zip(changed.tolist(), rows[changed].tolist(), strict=True):
            focus = int(self._habits.focus[row])
            reasons = {
                "table": self.name,
                "percepts": [table.percepts[each].label for each in np.flatnonzero(held[index])],
                "scores": dict(zip(names, scores[index].round(6).tolist(), strict=True)),
                "drives": {each.name: float(drives[each.name][row]) for each in table.drives},
                "target": "" if focus == NOTHING else view.things.name(focus),
            }
            choice = names[chosen[index]]
            view.log.add(Decision(view.step, row, TABLE, choice, reasons))
