"""Begins and ends actions, for whichever verb or line asks for one."""

import numpy as np

from ...acting import ACTIONS, RISING
from ...acting.action import BODY_PARTS, Action, Support
from ...acting.stances import SEATED, in_stance
from ...motion.bodies import NOBODY
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats
from ...world.clock import STEP
from ...world.feelings import PLAIN, Feeling
from ...world.interactions import Act, Manner, Use
from ...world.take import Event, Happened
from ..finishing import fail
from ..view import View
from .interaction import occupy, partner_of


def is_humanoid(view: View, row: int) -> bool:
    clip_set = view.stage.character_at(row).clip_set
    return clip_set is not None and clip_set.is_person


def plays_as_a_clip(view: View, row: int, name: str) -> bool:
    """A character's own clip comes before the action of its name, and a member has only clips."""
    clip_set = view.stage.character_at(row).clip_set
    return _is_member(view, row) or bool(clip_set and clip_set.has_own(name))


def why_not(view: View, row: int, name: str) -> str:
    """Empty if it can. The words follow its name."""
    clip_set = view.stage.character_at(row).clip_set
    if is_humanoid(view, row) or (clip_set and clip_set.clip(name)):
        return ""
    return f'cannot act "{name}", since it is not a humanoid. Give it a clip of that name.'


def cannot_act(view: View, row: int, action: Action) -> bool:
    """If so, the order fails."""
    if reason := why_not(view, row, action.name):
        fail(view, row, reason)
    return bool(reason)


def lacks_a_partner(view: View, row: int, action: Action) -> bool:
    """If so, the order fails."""
    other, cannot = partner_of(view, row), f'cannot act "{action.name}"'
    if view.orders.about[row] == NOTHING:
        reason = f"{cannot} alone. Name its partner."
    elif other == NOBODY or not is_humanoid(view, other):
        reason = (
            f"{cannot} with {view.target_name(row)}, which is not a humanoid. Pick one that is."
        )
    elif not is_humanoid(view, row):
        reason = f"{cannot}, since it is not a humanoid. Give that to one that is."
    elif _is_member(view, max(row, other)):
        reason = f"{cannot}: a crowd's members cannot take partners. Promote one to an agent."
    else:
        return False
    fail(view, row, reason)
    return True


def is_lying(view: View, row: int) -> bool:
    if not (held := view.interactions.postures.get(row)):
        return False
    action = ACTIONS[held[0].action]
    return action.fells or action.support in (Support.FLOOR, Support.BED)


def part_ordered(view: View, row: int) -> str:
    return BODY_PARTS[view.orders[row].part]


def steps_for(view: View, row: int, action: Action, seconds: float) -> int:
    """With no seconds, its own length. An action always has time to begin and to end."""
    clip_set = view.stage.character_at(row).clip_set
    clip = clip_set.clip(action.name) if clip_set and clip_set.has_own(action.name) else None
    least = 1 if clip else action.keys.entry_steps + action.keys.exit_steps
    return max(round((seconds or (clip.duration if clip else action.keys.seconds)) / STEP), least)


def note(view: View, act: Act, about: str = "") -> int:
    """Log an act, with its event and what it stirs. Returns its place, which a member's has not."""
    action, row = ACTIONS[act.action], act.character
    if not act.is_reaction:
        view.log.add(Event(act.start * STEP, row, act.action, about))
    elif action.reaction is action.keys and act.partner is not None:
        view.log.add(Event(act.start * STEP, row, act.action, view.name(act.partner)))
    if _is_member(view, row):
        return NOTHING
    if feeling := action.partner_feeling if act.is_reaction else action.feeling:
        start = act.start + act.is_reaction * round(action.stirs_after / STEP)
        view.log.add(Feeling(row, feeling, start, start + round(action.keys.seconds / STEP), PLAIN))
    return view.log.add(act)


def play(view: View, act: Act, about: str = "") -> int:
    """The same, and hold the character on its spot until the act ends."""
    row, interactions = act.character, view.interactions
    occupy(view, row, act.end - view.step)
    if plays_as_a_clip(view, row, act.action) and not ACTIONS[act.action].reaction:
        if interactions.seated[row] and interactions.own_seats.seat[row] != NOTHING:
            interactions.posture[row] = view.log.purpose(in_stance(act.action, SEATED))
        elif interactions.is_settled(row):
            view.log.add(Use(row, Manner.CLIP, act.start, act.end, clip=act.action))
        else:
            interactions.posture[row] = view.log.purpose(act.action)
    return note(view, act, about)


def take_up_posture(view: View, act: Act, hips: Floats, about: str = "") -> None:
    """It lasts from then on, until `leave_posture`. `act.end` is when it is in it."""
    row, interactions = act.character, view.interactions
    leave_posture(view, row)
    place = play(view, act, about)
    keep_posture(view, act, place, hips)
    if not act.is_reaction:
        interactions.done_at[row] = interactions.busy_until[row]
        if seconds := view.orders[row].seconds:
            interactions.rises_at[row] = interactions.busy_until[row] + round(seconds / STEP)
            exit_steps = ACTIONS[act.action].keys.exit_steps
            interactions.done_at[row] = interactions.rises_at[row] + exit_steps


def keep_posture(view: View, act: Act, place: int, hips: Floats) -> None:
    row, interactions = act.character, view.interactions
    beyond_the_shot = view.stage.clock.steps + round(
        ACTIONS[act.action].keys_of(act.is_reaction).seconds / STEP
    )
    interactions.postures[row] = act, place
    if place != NOTHING:
        view.log.amend(place, act._replace(end=beyond_the_shot))
    if not interactions.seated[row]:
        interactions.is_down[row], interactions.hips[row] = True, hips


def leave_posture(view: View, row: int) -> None:
    """One who is down takes its time to get up."""
    interactions = view.interactions
    if row not in interactions.postures:
        return
    act, place = interactions.postures.pop(row)
    steps = ACTIONS[act.action].keys_of(act.is_reaction).exit_steps
    interactions.rises_at[row] = np.inf
    if place != NOTHING:
        view.log.amend(place, act._replace(end=view.step + steps))
    if interactions.is_down[row]:
        interactions.is_down[row] = False
        occupy(view, row, steps)
        view.log.add(Event(view.now, row, Happened.STOOD_UP, ""))
        if plays_as_a_clip(view, row, act.action):
            interactions.posture[row] = view.log.purpose(RISING.format(act.action))


def _is_member(view: View, row: int) -> bool:
    return row >= len(view.stage.characters)
