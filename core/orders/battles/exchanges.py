"""An exchange: one strikes, and the other parries, reels or falls, to one timing.

Two humanoid agents trade punches that land on each other. Any other two each play their half.
"""

import numpy as np

from ...acting import ACTIONS
from ...acting.action import Action
from ...acting.combat import BLOW_LANDS, EXCHANGE
from ...acting.stances import ON_GUARD, in_stance
from ...world.arrays import Floats, Ints, Mask, groups_of
from ...world.chance import draw
from ...world.clock import STEP
from ...world.crowds import CLIP_DELAY
from ...world.interactions import Act, as_point
from ...world.take import Event
from ..interaction_state import Glide
from ..interactions.acts import note, take_up_posture
from ..interactions.surfaces import LYING, hips_if_lying, room_to_reel, way_to_lie
from ..view import View
from .ground import lying_points, turns_to_fall

GUARD, FALL, BLOCK, FELL = (ACTIONS[name] for name in ("guard", "fall", "block", "knock down"))
BLOWS = (ACTIONS["swing"], ACTIONS["thrust"])
ANSWERS = (ACTIONS["parry"], ACTIONS["reel"])
PUNCHES = (ACTIONS["punch"], ACTIONS["punch low"])
PARRIED = 0.7  # the share of the blows that do not fell
SPINS_FOR = 16  # steps


def are_agents(view: View, pairs: Ints) -> Mask:
    is_one = (pairs < len(view.stage.characters)) & view.bodies.is_person[pairs]
    return is_one[:, 0] & is_one[:, 1]


def lengths_of(view: View, pairs: Ints) -> Ints:
    """Of an exchange between each two, in steps."""
    halves = CLIP_DELAY + round(EXCHANGE / STEP)
    return np.where(are_agents(view, pairs), round(BLOCK.keys.seconds / STEP), halves)


def exchange(view: View, pairs: Ints, fells: Mask) -> None:
    """The first of each two strikes."""
    battles, steps = view.interactions.battles, lengths_of(view, pairs)
    chance = draw(view.stage.seed, view.bodies.identity[pairs[:, 0]], "blow", 2, view.step)
    battles.until[pairs], battles.strikes[pairs] = view.step + steps[:, None], (True, False)
    battles.exchanges[pairs] += 1
    battles.is_beaten[pairs[fells, 1]] = True
    mime = ~are_agents(view, pairs)
    for place in np.flatnonzero(~mime).tolist():
        striker, victim = pairs[place].tolist()
        mime[place] = not _trade_punches(view, striker, victim, fells[place], chance[place])
    (strikers, struck), fells, chance = pairs[mime].T, fells[mime], chance[mime]
    _show_one_of(view, strikers, BLOWS, chance[:, 0] < 1 / 2)
    _show_one_of(view, struck[~fells], ANSWERS, chance[~fells, 1] > PARRIED)
    show(view, struck[fells & (struck >= len(view.stage.characters))], GUARD)
    # A member's fall takes as long to fade in as the blow did.
    is_member = struck[fells] >= len(view.stage.characters)
    lands = view.step + round(BLOW_LANDS / STEP) + CLIP_DELAY * ~is_member
    battles.falls_at[struck[fells]] = lands


def show(view: View, rows: Ints, action: Action) -> None:
    """A humanoid agent acts it once a member would. Anyone else is asked for a clip."""
    is_person, is_single = view.bodies.is_person[rows], rows < len(view.stage.characters)
    for row in rows[is_person & is_single].tolist():
        start = view.step + CLIP_DELAY
        note(view, Act(row, action.name, start, start + round(action.keys.seconds / STEP)))
    for alike in groups_of(rows[~(is_person & is_single)], view.bodies.is_person[:, None]):
        view.interactions.posture[alike] = view.log.purpose(_purpose(view, alike[0], action))


def fall(view: View, rows: Ints) -> None:
    """They stay down."""
    bodies, interactions = view.bodies, view.interactions
    turns = turns_to_fall(view, rows)
    hips = lying_points(view, rows, bodies.heading[rows] + turns, LYING[:1])[:, 0]
    for row, turn, point in zip(rows.tolist(), turns.tolist(), hips, strict=True):
        here, heading = bodies.position[row].copy(), float(bodies.heading[row])
        interactions.glides[row] = Glide(
            view.step - 1, view.step + SPINS_FOR, here, 0 * here, heading, turn
        )
        if row < len(view.stage.characters):
            act = Act(
                row, FALL.name, view.step, view.step + FALL.keys.entry_steps, is_reaction=True
            )
            take_up_posture(view, act, point)
        else:
            interactions.posture[row] = view.log.purpose(FALL.name)
            interactions.is_down[row], interactions.hips[row] = True, point
        view.log.add(Event(view.now, row, FALL.name, ""))


def _purpose(view: View, row: int, action: Action) -> str:
    is_over_a_stance = view.bodies.is_person[row] and action is not GUARD
    return in_stance(action.name, ON_GUARD) if is_over_a_stance else action.name


def _show_one_of(view: View, rows: Ints, actions: tuple[Action, Action], second: Mask) -> None:
    """A clip that is asked for twice running would not begin again."""
    purposes = np.array([*view.log.purposes, ""])[view.interactions.posture[rows]]
    for number, action in enumerate(actions):
        second = np.where(np.char.startswith(purposes, action.name), not number, second)
    for number, action in enumerate(actions):
        show(view, rows[second == number], action)


def _trade_punches(view: View, striker: int, struck: int, fells: bool, chance: Floats) -> bool:
    """False if there is no room to be knocked down in."""
    way = way_to_lie(view, struck) if fells else None
    if fells and way is None:
        return False
    is_blocked = not fells and chance[1] < PARRIED / 2
    action = FELL if fells else BLOCK if is_blocked else PUNCHES[int(chance[0] < 1 / 2)]
    doer, other = (struck, striker) if is_blocked else (striker, struck)
    end = view.step + round(action.keys.seconds / STEP)
    note(view, Act(doer, action.name, view.step, end, other, part=action.part), view.name(other))
    reaction = Act(other, action.name, view.step, end, doer, is_reaction=True)
    if way is None:
        note(view, reaction if is_blocked else reaction._replace(room=room_to_reel(view, other)))
    else:
        act = reaction._replace(direction=as_point(way))
        take_up_posture(view, act, hips_if_lying(view, other, way))
    return True
