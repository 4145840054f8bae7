"""The panel's goal list: each character works through its goals in order."""

import math

import numpy as np

from ...motion.styles import parse_blend
from ...orders.arbitration import Rank
from ...orders.order import HOME, STAND_BY, Order, Status, Verb
from ...orders.view import Situation
from ...world.arrays import Ints, Mask, distances_along, is_loop
from ...world.messages import Level
from ...world.stage import STEP, Character, Goal, GoalKind, Shape, Stage

ENDLESS = {GoalKind.FOLLOW, GoalKind.FLEE, GoalKind.WANDER, GoalKind.WAIT, GoalKind.PATROL}
ENDLESS |= {GoalKind.STYLE}
"""These end only when their time is up, or when the next goal's frame comes."""
YIELDING = ENDLESS | {GoalKind.CHASE}
ON_TIME = 0.25  # seconds


class GoalLists:
    """Every character's goals lie end to end, each list closed by a place for "no more"."""

    def __init__(self, situation: Situation) -> None:
        stage = situation.stage
        self.goals: list[Goal | None] = []
        firsts, legs = [], []
        for character in stage.directed:
            firsts.append(len(self.goals))
            goals = () if character.track else character.goals
            self.goals += [*goals, None]
            legs += [*(_orders_for(situation, character, goal) for goal in goals), []]
        self._leg_count = np.array([len(orders) for orders in legs])
        indices = situation.orders.define([order for orders in legs for order in orders])
        self._first_leg = np.append(indices, STAND_BY)[np.cumsum(self._leg_count) - self._leg_count]
        self._start = np.array([np.inf if g is None else g.start or 0.0 for g in self.goals])
        self._duration = np.array([_time_limit(goal) for goal in self.goals])
        self._repeats = np.array([g is not None and g.kind == GoalKind.PATROL for g in self.goals])
        # When the goal after it takes over, whether or not it has ended.
        cues = [g.start if g and g.start is not None else np.inf for g in [*self.goals[1:], None]]
        self._cut_at = np.where(
            [g is not None and g.kind in YIELDING for g in self.goals], cues, np.inf
        )

        self._firsts = np.array(firsts)[stage.casting]
        self.current = self._firsts.copy()
        self.active = np.zeros(len(self.current), dtype=bool)
        self.until = np.full(len(self.current), np.inf)
        self._leg = np.zeros(len(self.current), dtype=int)
        self._next_due, self._present = -np.inf, self.active.copy()

    def decide(self, situation: Situation) -> None:
        slate, now = situation.slates[Rank.GOALS], situation.now + STEP / 2
        ended = self.active & (slate.status != Status.RUNNING.value)
        present = situation.bodies.present
        if now < self._next_due and not ended.any() and np.array_equal(present, self._present):
            return
        again = ended & self._repeats[self.current] & (slate.status == Status.DONE.value)
        over = (ended & ~again) | (self.active & (now >= self.until))
        self._leg[again] += 1
        rows = np.flatnonzero(again & ~over)
        slate.give(rows, self._order(rows), point=slate.point[rows])

        slate.release(np.flatnonzero(over))
        self.current[over] += 1
        self.active[over] = False
        if situation.stage.crowds:
            self._start_over(situation)
        due = now >= self._start[self.current]
        rows = np.flatnonzero(~self.active & due & situation.bodies.present)
        goal = self.current[rows]
        self.active[rows], self._leg[rows] = True, 0
        self.until[rows] = np.minimum(situation.now + self._duration[goal], self._cut_at[goal])
        slate.give(rows, self._order(rows))
        self._note_late_starts(situation, rows[rows < len(situation.stage.characters)])
        waits_until = np.where(present, self._start[self.current], np.inf)
        self._next_due = float(np.where(self.active, self.until, waits_until).min())
        self._present = present.copy()

    def _start_over(self, situation: Situation) -> None:
        """A member who has left may come back as somebody new."""
        bodies = situation.bodies
        gone = np.flatnonzero(~bodies.present & (self.active | (self.current != self._firsts)))
        gone = gone[bodies.crowd[gone] >= 0]
        self.current[gone], self.active[gone] = self._firsts[gone], False
        situation.slates[Rank.GOALS].release(gone)

    def renewed(self, situation: Situation, unchanged: Mask) -> "GoalLists":
        """For a Stage with other goals. Rows whose goals have changed begin them again."""
        lists = GoalLists(situation)
        lists.current[unchanged] += (self.current - self._firsts)[unchanged]
        lists.active, lists.until, lists._leg = self.active & unchanged, self.until, self._leg
        situation.slates[Rank.GOALS].release(np.flatnonzero(~unchanged))
        return lists

    def left_for(self, row: int) -> list[Goal]:
        """A character's unfinished goals."""
        end = self.goals.index(None, self.current[row])
        return [goal for goal in self.goals[self.current[row] : end] if goal]

    def _order(self, rows: Ints) -> Ints:
        goal = self.current[rows]
        return self._first_leg[goal] + self._leg[rows] % self._leg_count[goal]

    def _note_late_starts(self, situation: Situation, rows: Ints) -> None:
        clock = situation.stage.clock
        for row in rows.tolist():
            goal = self.goals[self.current[row]]
            if goal and goal.start and situation.now > max(goal.start, 0) + ON_TIME:
                text = (
                    f"{situation.name(row)} starts goal {goal.number + 1} on frame "
                    f"{clock.frame_by(situation.now)}, not {clock.frame_by(goal.start)}, because "
                    "the goal before it had not ended. Start it later, or raise its Speed."
                )
                situation.say(("starts late", goal.number), Level.WARNING, row, text)


def _time_limit(goal: Goal | None) -> float:
    """A sitting is timed by its order, from when the character is seated."""
    return (goal and goal.kind != GoalKind.SIT and goal.duration) or np.inf


def _orders_for(situation: Situation, character: Character, goal: Goal) -> list[Order]:
    target = goal.targets[0] if goal.targets else HOME
    order = Order(Verb.GO_TO, target, distance=goal.distance, speed=goal.speed, label=goal.number)
    if goal.kind == GoalKind.PATROL:
        return _patrol(situation.stage, character, goal, order)
    if goal.kind == GoalKind.STYLE:
        # A style that can be done, such as landing, ends only for a goal that is waiting on it.
        following = character.goals[character.goals.index(goal) + 1 :]
        holds = bool(goal.duration) or not following or following[0].start is not None
        blend = situation.blend(parse_blend(goal.style))
        return [order._replace(verb=Verb.STYLE, blend=blend, holds=holds)]
    if goal.kind == GoalKind.SIT:
        return [order._replace(verb=Verb.SIT, stay=goal.duration or 0.0)]
    arrive = np.nan if goal.arrive is None else goal.arrive
    verb = Verb[goal.kind.name]
    return [order._replace(verb=verb, arrive=arrive, laps=goal.laps, holds=bool(goal.duration))]


def _patrol(stage: Stage, character: Character, goal: Goal, order: Order) -> list[Order]:
    target = stage.targets[order.target]
    if len(goal.targets) > 1:
        return [order._replace(target=stop) for stop in goal.targets]
    if target.shape != Shape.CURVE:
        return [order, order._replace(target=HOME)]
    order = order._replace(verb=Verb.FOLLOW_PATH)
    if not is_loop(target.line):
        return [order, order._replace(laps=-1)]
    # Enough laps to last the shot, so that it never stops at the seam.
    furthest = stage.clock.steps * STEP * max(goal.speed, character.speed)
    return [order._replace(laps=math.ceil(furthest / distances_along(target.line)[-1]) + 1)]
