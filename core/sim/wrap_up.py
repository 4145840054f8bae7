"""What there is to say once the last step is done: who has not finished, and who is stuck."""

import numpy as np

from ..minds.goals import YIELDING, GoalLists
from ..nav.riding import rides
from ..navigation.complaints import too_late
from ..navigation.paths import DETOUR, Mode
from ..orders.order import Status
from ..orders.view import Situation
from ..world.arrays import distances_along, length
from ..world.messages import Fix, Level, Message, Remedy
from ..world.parts import track_of
from ..world.stage import STEP, Goal, GoalKind
from .state import State

STOP_AND_START = 1.0  # seconds
HOLD_UPS = 1.1
STUCK = 5.0  # seconds
IN_THE_WAY = 3.0  # times the two radii
MOST_NAMES = 3
BUSINESS = {GoalKind.PICK_UP, GoalKind.PUT_DOWN, GoalKind.GIVE, GoalKind.SIT}
BUSINESS_TIME = 3.5  # seconds to turn and reach, or to sit down and stand up


def wrap_up(state: State) -> list[Message]:
    situation = state.situation
    overruns = {}
    rows = [row for row, each in enumerate(situation.stage.characters) if not track_of(each)]
    riders = rides(situation.stage, situation.bodies.position, rows)
    for row in rows:
        if row in riders:  # more time would not help it
            situation.messages["rides", row] = riders[row]
        elif situation.bodies.stalled[row] > STUCK:
            situation.say("stuck", Level.WARNING, row, _why_stuck(situation, row))
        elif (finish := _finishing_time(state, row)) > situation.now:
            overruns[row] = finish
    messages = list(situation.messages.values())
    if overruns:
        messages.append(_overrun(state, overruns))
    return messages


def _why_stuck(situation: Situation, row: int) -> str:
    bodies, name = situation.bodies, situation.name(row)
    apart = length(bodies.position - bodies.position[row]) / (bodies.radius + bodies.radius[row])
    apart[~(bodies.kinematic & bodies.present)] = np.inf
    if apart.min() < IN_THE_WAY:
        other = situation.name(int(apart.argmin()))
        return f"{name} is stuck behind {other}, who cannot be asked to move. Move {other} aside."
    return (
        f"{name} is stuck behind others as the shot ends. Make room, or stagger their Start Frames."
    )


def _finishing_time(state: State, row: int) -> float:
    """An estimate, on the generous side, of when the last goal that can end would."""
    situation, goals = state.situation, state.mind(GoalLists).left_for(row)
    time, place = situation.now, situation.bodies.position[row]
    if goals and state.mind(GoalLists).active[row]:
        if situation.orders.status[row] != Status.RUNNING:
            goals = goals[1:]
        elif goals[0].kind in BUSINESS:
            time = _end_of_business(state, row, goals.pop(0))
            place = situation.paths.spot[row]
        elif goals[0].kind not in YIELDING and (
            situation.bodies.aloft[row] or situation.paths.mode[row] != Mode.STILL
        ):
            time = _arrival(state, row, goals.pop(0))
            place = situation.paths.spot[row]
        elif goals[0].duration and len(goals) > 1:
            time, goals = float(state.mind(GoalLists).until[row]), goals[1:]
        elif len(goals) == 1 or goals[1].start is None:
            return situation.now
    for goal in goals:
        time = max(time, goal.start or 0)
        if goal.kind in YIELDING or goal.kind == GoalKind.FACE:
            # A last wait or wander may run on past the end without being missed.
            time += (goal.duration or 0) if goal is not goals[-1] else 0
            continue
        if goal.kind in BUSINESS:
            time += BUSINESS_TIME + (goal.duration or 0)
        if not goal.targets:
            continue
        target = situation.stage.targets[goal.targets[0]]
        line = target.line if len(target.line) else target.position[None]
        distance = DETOUR * length(line[0] - place) + goal.laps * distances_along(line)[-1]
        time += distance / (goal.speed or situation.bodies.speed[row])
        time, place = max(time, goal.arrive or 0) + STOP_AND_START, line[-1]
    return time


def _end_of_business(state: State, row: int, goal: Goal) -> float:
    if np.isfinite(state.interactions.done_at[row]):
        return float(state.interactions.done_at[row]) * STEP
    return _arrival(state, row, goal) + BUSINESS_TIME + (goal.duration or 0)


def _arrival(state: State, row: int, goal: Goal) -> float:
    situation = state.situation
    bodies, remaining = situation.bodies, float(situation.paths.remaining[row])
    if goal.arrive is None:
        return (
            situation.now
            + HOLD_UPS * remaining / (goal.speed or bodies.speed[row])
            + STOP_AND_START
        )
    earliest = (
        situation.now + remaining / (goal.speed or bodies.top_speed[row]) + STOP_AND_START / 2
    )
    if earliest > goal.arrive + STOP_AND_START:
        too_late(situation, row, earliest)
    return max(earliest, goal.arrive) + STOP_AND_START / 2


def _overrun(state: State, finishes: dict[int, float]) -> Message:
    situation, clock = state.situation, state.situation.stage.clock
    rows = sorted(finishes, key=finishes.__getitem__, reverse=True)
    names = [situation.name(row) for row in rows[:MOST_NAMES]]
    if len(rows) > MOST_NAMES:
        names.append(f"{len(rows) - MOST_NAMES} more")
    who = f"{', '.join(names[:-1])} and {names[-1]} have" if len(names) > 1 else f"{names[0]} has"
    frame = clock.frame_by(finishes[rows[0]])
    text = (
        f"{who} not finished when the shot ends on frame {clock.last_frame}. "
        f"The action needs until about frame {frame}. Extend the frame range."
    )
    return Message(
        Level.WARNING, text, names[0], clock.last_frame, Fix(Remedy.EXTEND_RANGE, (frame,))
    )
