"""The panel's goal list: each character works through its goals in order."""

from itertools import zip_longest

import numpy as np

from ...orders.arbitration import Rank
from ...orders.order import Status
from ...orders.verb import Ends
from ...orders.view import View
from ...world.arrays import Ints, Mask
from ...world.beats import Beat
from ...world.clock import STEP
from ...world.messages import Level
from ...world.stage import Goal
from .kinds import PATROL, kind_of, orders_for
from .pinning import keys_of, label_of, with_notes

ON_TIME = 0.25  # seconds


class GoalLists:
    """Every character's goals lie end to end, each list closed by a place for "no more"."""

    def __init__(self, view: View) -> None:
        stage = view.stage
        self.goals: list[Goal | None] = []
        firsts, legs = [], []
        self._keys: list[str] = []
        self._beats: dict[int, tuple[int, int]] = {}
        """By the place of a goal that has begun: who began it first, and its place in the log."""
        for unnoted in stage.directed:
            character = with_notes(stage, unnoted)
            firsts.append(len(self.goals))
            goals = () if character.track else character.goals
            self.goals += [*goals, None]
            self._keys += [*keys_of(stage, character)[: len(goals)], ""]
            legs += [*(orders_for(view, character, goal) for goal in goals), []]
        self._leg_count = np.array([len(orders) for orders in legs], dtype=int)
        indices = [view.orders.number(order) for orders in legs for order in orders]
        self._legs = np.array(indices, dtype=int)
        self._first_leg = np.cumsum(self._leg_count) - self._leg_count
        self._start = np.array([np.inf if g is None else g.start or 0.0 for g in self.goals])
        self._duration = np.array([_time_limit(goal) for goal in self.goals])
        self._repeats = np.array([g is not None and kind_of(g) is PATROL for g in self.goals], bool)
        # When the goal after it takes over, whether or not it has ended.
        cues = [g.start if g and g.start is not None else np.inf for g in [*self.goals[1:], None]]
        self._cut_at = np.where(
            [g is not None and kind_of(g).yields for g in self.goals], cues, np.inf
        )

        self._firsts = np.array(firsts, dtype=int)[stage.casting]
        self.current = self._firsts.copy()
        self.active = np.zeros(len(self.current), dtype=bool)
        self.until = np.full(len(self.current), np.inf)
        self._leg = np.zeros(len(self.current), dtype=int)
        self._next_due, self._present = -np.inf, self.active.copy()

    def decide(self, view: View) -> None:
        layer, now = view.layer(Rank.GOALS), view.now + STEP / 2
        ended = self.active & (layer.status != Status.RUNNING.value)
        present = view.bodies.present
        if now < self._next_due and not ended.any() and np.array_equal(present, self._present):
            return
        again = ended & self._repeats[self.current] & (layer.status == Status.DONE.value)
        over = (ended & ~again) | (self.active & (now >= self.until))
        self._leg[again] += 1
        rows = np.flatnonzero(again & ~over)
        layer.give(rows, self._order(rows), point=layer.point[rows])

        self._end_beats(view, np.flatnonzero(over))
        layer.release(np.flatnonzero(over))
        self.current[over] += 1
        self.active[over] = False
        if view.stage.crowds:
            self._start_over(view)
        due = now >= self._start[self.current]
        rows = np.flatnonzero(~self.active & due & view.bodies.present)
        goal = self.current[rows]
        self.active[rows], self._leg[rows] = True, 0
        self.until[rows] = np.minimum(view.now + self._duration[goal], self._cut_at[goal])
        layer.give(rows, self._order(rows))
        self._begin_beats(view, rows)
        waits_until = np.where(present, self._start[self.current], np.inf)
        self._next_due = float(np.where(self.active, self.until, waits_until).min(initial=np.inf))
        self._present = present.copy()

    def _start_over(self, view: View) -> None:
        """A member who has left may come back as somebody new."""
        bodies = view.bodies
        gone = np.flatnonzero(~bodies.present & (self.active | (self.current != self._firsts)))
        gone = gone[bodies.crowd[gone] >= 0]
        self.current[gone], self.active[gone] = self._firsts[gone], False
        view.layer(Rank.GOALS).release(gone)

    def renewed(self, view: View, unchanged: Mask) -> "GoalLists":
        """For a Stage with other goals. Rows whose goals have changed begin them again."""
        lists = GoalLists(view)
        lists.current[unchanged] += (self.current - self._firsts)[unchanged]
        lists._beats = self._beats if unchanged.all() else {}
        lists.active, lists.until, lists._leg = self.active & unchanged, self.until, self._leg
        view.layer(Rank.GOALS).release(np.flatnonzero(~unchanged))
        return lists

    def awaited(self, row: int) -> list[Goal]:
        """A character's goals that a shot should last for. A last wait or wander may run on."""
        end = self.goals.index(None, self.current[row])
        goals = [goal for goal in self.goals[self.current[row] : end] if goal]
        for place, (goal, following) in enumerate(zip_longest(goals, goals[1:])):
            kind = kind_of(goal)
            is_open = kind.yields or (kind.verb.interaction is None and goal.duration is not None)
            has_end = following and (goal.duration or following.start is not None)
            if is_open and not has_end:
                is_begun = place == 0 and self.active[row]
                return goals[: place + (goal.start is not None and not is_begun)]
        return goals

    def _order(self, rows: Ints) -> Ints:
        goal = self.current[rows]
        return self._legs[self._first_leg[goal] + self._leg[rows] % self._leg_count[goal]]

    def _begin_beats(self, view: View, rows: Ints) -> None:
        """A crowd's beat, and whether it is on time, go by the first member to begin."""
        for row in rows[np.unique(self.current[rows], return_index=True)[1]].tolist():
            place = int(self.current[row])
            if (goal := self.goals[place]) is None or place in self._beats:
                continue
            is_first = place == self._firsts[row]
            entry = _entry_for(view, row, goal)._replace(
                key=self._keys[place],
                number=place - int(self._firsts[row]),
                after="" if is_first else self._keys[place - 1],
            )
            self._beats[place] = row, view.log.add(entry)
            if not is_first:
                _warn_if_late(view, row, goal)

    def _end_beats(self, view: View, rows: Ints) -> None:
        for place in np.unique(self.current[rows]).tolist():
            row, entry = self._beats.get(place, (-1, -1))
            if row in rows and self.current[row] == place and not view.log.beats[entry].done:
                beat, goal = view.log.beats[entry], self.goals[place]
                is_elastic = goal and (kind_of(goal).yields or np.isfinite(_time_limit(goal)))
                shortest = 0 if is_elastic else view.step - beat.start
                done = bool(view.layer(Rank.GOALS).status[row] != Status.FAILED)
                view.log.amend(entry, beat._replace(end=view.step, done=done, shortest=shortest))


def _entry_for(view: View, row: int, goal: Goal) -> Beat:
    stage, kind = view.stage, kind_of(goal)
    travels = kind.verb.interaction is not None or kind.ends == Ends.ON_ARRIVAL
    return Beat(
        int(np.searchsorted(stage.casting, stage.casting[row])),
        view.step,
        stage.clock.steps - 1,
        label_of(stage, goal),
        goal=goal.number,
        needs=() if kind.yields else (view.name(row),),
        cue="" if goal.start is None or goal.is_pinned else "for its Start Frame",
        legs=(view.step,) * travels,
        is_timed=goal.arrive is not None and not goal.is_pinned,
    )


def _warn_if_late(view: View, row: int, goal: Goal) -> None:
    clock = view.stage.clock
    if goal.start and view.now > max(goal.start, 0) + ON_TIME and not goal.is_pinned:
        text = (
            f"{view.name(row)} starts goal {goal.number + 1} on frame "
            f"{clock.frame_by(view.now)}, not {clock.frame_by(goal.start)}, because "
            "the goal before it had not ended. Start it later, or raise its Speed."
        )
        view.say(("starts late", goal.number), Level.WARNING, row, text)


def _time_limit(goal: Goal | None) -> float:
    """An interaction is timed by its order, as from when the character is seated."""
    return (goal and not kind_of(goal).verb.interaction and goal.duration) or np.inf
