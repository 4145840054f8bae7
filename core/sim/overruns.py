"""How much longer a shot would have to be, found by simulating on past its end, unrecorded.

That stops once everyone is alone on the last leg of its last goal, or when it has cost too much.
What is left then is estimated, and `action_ends` finds the answer if the animator asks for it.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..minds.goals.mind import GoalLists
from ..minds.story.mind import Stories
from ..motion.bodies import NOBODY
from ..nav.router import Router
from ..navigation.aims import Course
from ..navigation.composure import seconds_left
from ..navigation.paths import DETOUR
from ..orders.arbitration import Rank
from ..orders.order import Status
from ..orders.view import View
from ..world.arrays import Ints, distances_along, groups_of, length
from ..world.clock import STEP, Clock
from ..world.messages import Fix, Level, Message, OffbookError, Remedy
from ..world.parts import track_of
from ..world.stage import THINK_EVERY, Stage
from ..world.work import Progress, Work
from .lengthening import ending_on
from .modules import Modules
from .state import State, begin
from .step import step
from .wrap_up import STOPPING, beyond_help

LONGEST, LONGEST_ASKED_FOR = 120.0, 600.0  # seconds to run on
CAST_SIZES = (10, 25)  # characters: all of that, and none, since their bake is slow already
MEMBERS_FOR_ONE = 20  # members who cost as much as a single character
HOLD_UPS = 1.05  # how much longer a last leg takes than at an even pace
GATHERING = 1.5  # seconds for each row of a crowd, taken as a square or a cube, to file into place
SECONDS_A_GOAL = 2.0  # to turn, reach or set off, in an estimate
MOST_NAMES = 3


def overruns(state: State) -> Work[list[Message]]:
    """This spends the State."""
    of_crowds = _crowds_overruns(state.view, state.mind(GoalLists))
    return [*(yield from _characters_overruns(state)), *of_crowds]


def action_ends(stage: Stage, router: Router) -> Work[int | None]:
    """The frame by which all have finished, members too, or None if that is too far off."""
    seconds = stage.clock.steps * STEP + LONGEST_ASKED_FOR
    state = yield from begin(stage, router)
    view, goals = state.view, state.mind(GoalLists)
    most_waiting = 1
    while view.now < seconds:
        if state.stage is stage and view.step + THINK_EVERY >= stage.clock.steps:
            state.restage(ending_on(stage, stage.clock.frame_by(seconds + 1)))
        for _ in range(THINK_EVERY):
            yield from step(state)
        waiting = _waiting_rows(view, goals)
        if not len(waiting) and all(text.awaits for text in state.mind(Stories).unfinished()):
            return stage.clock.frame_by(view.now + STOPPING)
        most_waiting = max(most_waiting, len(waiting))
        yield Progress("Finding how long the action needs", 1 - len(waiting) / most_waiting)
    return None


def _waiting_rows(view: View, goals: GoalLists) -> Ints:
    """Members who are on one goal are alike, so one of them answers for the rest."""
    rows = np.flatnonzero(view.bodies.present & ~view.bodies.tracked)
    rows = rows[~np.isin(rows, list(beyond_help(view)))]
    _, firsts, kinds = np.unique(goals.current[rows], return_index=True, return_inverse=True)
    is_awaited = np.array([bool(goals.awaited(row)) for row in rows[firsts].tolist()], dtype=bool)
    return rows[is_awaited[kinds]]


def _crowds_overruns(view: View, goals: GoalLists) -> list[Message]:
    """Only for information, and estimated, since most crowds are meant to outlast their shots."""
    messages = []
    bodies = view.bodies
    present = np.flatnonzero((bodies.crowd != NOBODY) & bodies.present)
    for members in groups_of(present, bodies.crowd[:, None]):
        to_go = view.paths.remaining[members] / bodies.speed[members]
        row = int(members[np.lexsort([-to_go, goals.current[members]])[0]])
        if _is_awaited(view, goals, row):
            deep = np.cbrt(len(members)) if bodies.aloft[row] else np.sqrt(len(members))
            seconds = _estimate(view, goals, row) + GATHERING * (deep - 1)
            message = _about_goals(view, view.stage.clock, {row: seconds}, is_estimate=True)
            text = f"{message.text} If they have to queue, it needs more."
            messages.append(replace(message, level=Level.INFO, text=text))
    return messages


def _characters_overruns(state: State) -> Work[list[Message]]:
    view, clock = state.view, state.view.stage.clock
    hopeless, goals = beyond_help(view), state.mind(GoalLists)
    rows = [row for row, each in enumerate(view.stage.characters) if not track_of(each)]
    rows = [row for row in rows if row not in hopeless and _is_awaited(view, goals, row)]
    texts = [each for each in state.mind(Stories).unfinished() if not each.awaits]
    # A program may keep charge for ever, so no frame range would be long enough.
    messages = [_overruled(view, row) for row in rows if view.arbiter.holder[row] == Rank.PROGRAM]
    rows = [row for row in rows if view.arbiter.holder[row] != Rank.PROGRAM]
    if not (rows or texts):
        return messages
    finishes, story_ends, is_estimate = yield from _run_on(state, rows, bool(texts))
    for line, owner, *_ in texts:
        frame = clock.frame_by(story_ends)
        text = (
            f"the shot ends on frame {clock.last_frame}, before this line does. The story "
            f"needs until about frame {frame}. Extend the frame range."
        )
        message, fix = (
            line.message(Level.WARNING, text, owner),
            Fix(Remedy.EXTEND_RANGE, (frame, is_estimate)),
        )
        messages.append(replace(message, frame=clock.last_frame, fix=fix))
    return [*messages, _about_goals(view, clock, finishes, is_estimate)] if finishes else messages


def _overruled(view: View, row: int) -> Message:
    name = view.name(row)
    text = f"{name} has goals left when the shot ends, since its program comes first."
    return Message(Level.INFO, f"{text} Goals are followed only while that has no plan.", name)


def _is_awaited(view: View, goals: GoalLists, row: int) -> bool:
    has_just_ended = goals.active[row] and view.layer(Rank.GOALS).status[row] != Status.RUNNING
    has_just_ended |= view.arbiter.holder[row] == Rank.GOALS and not view.orders.is_running[row]
    return bool(view.bodies.present[row]) and len(goals.awaited(row)) > has_just_ended


def _run_on(
    state: State, rows: list[int], has_story: bool
) -> Work[tuple[dict[int, float], float, bool]]:
    """The seconds at which each row's goals and the stories end, and whether any is estimated."""
    view, goals, stories = state.view, state.mind(GoalLists), state.mind(Stories)
    stage, resting, finishes = state.stage, list(view.surface.resting), dict[int, float]()
    singles = len(stage.characters)
    cost = singles + (len(view.bodies) - singles) / MEMBERS_FOR_ONE
    seconds = view.now + float(np.interp(cost, CAST_SIZES, (LONGEST, 0)))
    state.mind(Modules).dismiss()
    story_ends = view.now
    # A fault that comes after the shot's end is none of this bake's.
    with suppress(OffbookError):
        while view.now < seconds:
            for row in (row for row in rows if row not in finishes):
                if (finish := _known_finish(view, goals, row)) is not None:
                    finishes[row] = finish
            if has_story and (has_story := bool(stories.unfinished())):
                story_ends = view.now + THINK_EVERY * STEP
            if len(finishes) == len(rows) and not has_story:
                break
            if state.stage is stage:
                state.restage(ending_on(stage, stage.clock.frame_by(seconds + 1)))
            for _ in range(THINK_EVERY):
                yield from step(state)
            yield Progress("Finding how long the action needs", 1)
    view.router.set_resting(resting)
    is_estimate = has_story or len(finishes) < len(rows)
    finishes |= {row: _estimate(view, goals, row) for row in rows if row not in finishes}
    rates = [text.left / max(text.done, 1) for text in stories.unfinished() if not text.awaits]
    return finishes, story_ends * (1 + max(rates, default=0)) + STOPPING, is_estimate


def _known_finish(view: View, goals: GoalLists, row: int) -> float | None:
    if not _is_awaited(view, goals, row):
        return view.now + STOPPING
    aims = view.navigation.aims
    # Those who gather hold each other up.
    is_alone = np.count_nonzero((aims.target == aims.target[row]) & view.bodies.present) == 1
    if not (is_alone and len(goals.awaited(row)) == 1 and _is_under_way(view, row)):
        return None
    order, speed = view.orders[row], aims.speed[row]
    if not np.isnan(order.arrive):
        speed = order.speed or view.bodies.top_speed[row]
    return (
        np.fmax(view.now + HOLD_UPS * seconds_left(view.navigation, row, speed), order.arrive)
        + 2 * STOPPING
    )


def _is_under_way(view: View, row: int) -> bool:
    """On a goal's way, whose length is known."""
    paths, course = view.paths, view.navigation.aims.course[row]
    is_bound = course in (Course.TO_TARGET, Course.ALONG_CURVE) and paths.reaches[row]
    is_going = not (paths.is_still[row] or paths.stale[row])
    return bool(is_bound and is_going and view.arbiter.holder[row] == Rank.GOALS)


def _estimate(view: View, goals: GoalLists, row: int) -> float:
    seconds, place, awaited = view.now, view.bodies.position[row], goals.awaited(row)
    if awaited and _is_under_way(view, row):
        place = view.navigation.whereabouts(np.array([row])).point[0]
        seconds += HOLD_UPS * seconds_left(view.navigation, row, view.navigation.aims.speed[row])
        seconds = max(seconds, awaited.pop(0).arrive or 0) + 2 * STOPPING
    for goal in awaited:
        seconds = max(seconds, goal.start or 0) + (goal.duration or 0) + SECONDS_A_GOAL
        for target in (view.stage.targets[index] for index in goal.targets[:1]):
            line = target.line if len(target.line) else target.position[None]
            distance = DETOUR * length(line[0] - place) + goal.laps * distances_along(line)[-1]
            seconds += distance / (goal.speed or view.bodies.speed[row])
            seconds, place = max(seconds, goal.arrive or 0), line[-1]
    return seconds


def _about_goals(
    view: View, clock: Clock, finishes: dict[int, float], is_estimate: bool
) -> Message:
    rows = sorted(finishes, key=finishes.__getitem__, reverse=True)
    names = [view.name(row) for row in rows[:MOST_NAMES]]
    if len(rows) > MOST_NAMES:
        names.append(f"{len(rows) - MOST_NAMES} more")
    who = f"{', '.join(names[:-1])} and {names[-1]} have" if len(names) > 1 else f"{names[0]} has"
    frame = clock.frame_by(finishes[rows[0]])
    text = (
        f"{who} not finished when the shot ends on frame {clock.last_frame}. "
        f"The action needs until about frame {frame}. Extend the frame range."
    )
    return Message(
        Level.WARNING,
        text,
        names[0],
        clock.last_frame,
        Fix(Remedy.EXTEND_RANGE, (frame, is_estimate)),
    )
