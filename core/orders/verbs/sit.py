"""Sitting down and standing up. The feet stay before the seat, where the others see the body."""

import numpy as np

from ...motion.bodies import Control
from ...navigation.aims import Aim, Course
from ...vocabulary.things import NOTHING
from ...world import interactions as postures
from ...world.arrays import Ints, flat_distance, shifted, turned
from ...world.clock import STEP
from ...world.interactions import Sitting, as_point, steps_to
from ...world.take import Event, Happened
from ...world.work import Work
from ..finishing import fail, finish
from ..interaction_state import Glide
from ..interactions.approach import STANDING_CLEARANCE, Spots, crowding, go_or_fail, length_ahead
from ..interactions.furniture import SITTING_WIDTH, seats_on
from ..interactions.interaction import Interaction, occupy, target_of
from ..interactions.sliding import go_to_slide, slide
from ..order import HOME, Status
from ..verb import GoalItem, Verb
from ..view import View

LOWEST_SEAT, HIGHEST_SEAT = 0.15, 0.9  # metres
STEPS_BACK = np.array([0.03, 0.08, 0.14, 0.2])  # metres from the seat, for legs that stick out
WAYS_OUT = np.array(
    [
        (-back, side * aside, 0)
        for aside in (0.3, 0.5, 0.7, 0.9)
        for back in (0, 0.25, 0.5)
        for side in (1, -1)
    ]
)
"""Metres ahead and to the left, the nearest first."""
ROOM_TO_WALK = 1.1  # radii
TAKEN_WITHIN = 0.75 * SITTING_WIDTH


def _approach(view: View, row: int) -> Work[None]:
    interactions = view.interactions
    index, cannot = target_of(view, row), f"cannot sit on {view.target_name(row)}"
    seats = None if index == HOME else seats_on(view.stage.targets[index])
    if seats is None:
        fail(view, row, f"{cannot}: it has no seat. Pick a chair, a bench or a box.")
        return
    if _is_carried(view, row):
        return
    surface = view.surface
    profile, radius = view.walker(row)
    place = np.repeat(np.arange(len(seats.hips)), len(STEPS_BACK))
    # An animal is about as long behind as it is ahead.
    back = max(radius, length_ahead(view, row)) + np.tile(STEPS_BACK, len(seats.hips))
    hips = view.things.placed(index, seats.hips[place])
    feet = view.things.placed(
        index, shifted(seats.edges[place], seats.fronts[place] * back[:, None])
    )
    feet[:, 2] = view.things.base_of(index)[2]
    feet, clearance = surface.settle(np.full(len(feet), profile), feet, HIGHEST_SEAT)

    rise = hips[:, 2] - feet[:, 2]
    roomy = (clearance >= STANDING_CLEARANCE * radius) & (rise > 0)  # and not on its table
    usable = roomy & (rise > LOWEST_SEAT) & (rise < HIGHEST_SEAT)
    claimed = interactions.seated | (interactions.approaching & SIT.running(view))
    claimed[row] = False
    taken = np.where(interactions.seated[:, None], interactions.hips, interactions.aim)[claimed]
    free = usable & (flat_distance(hips[:, None], taken) > TAKEN_WITHIN).all(axis=1)
    may_pull = not interactions.attempts[row] and index in view.stage.furniture
    interactions.pulls[row] = may_pull and not roomy.any()
    if interactions.pulls[row]:
        if stance := (yield from go_to_slide(view, row, "pull out")):
            behind, way = stance
            # A sitter turns its back to its aim.
            interactions.aim[row] = shifted(behind, -way)
    elif not roomy.any():
        fail(view, row, f"{cannot}: there is no room to stand in front of it. Move it out.")
    elif not usable.any():
        reason = (
            f"{cannot}: its top is {rise[roomy].max():.2f} m high, and a seat is between "
            f"{LOWEST_SEAT} and {HIGHEST_SEAT} m. Resize it, or pick another seat."
        )
        fail(view, row, reason)
    elif not free.any():
        fail(view, row, f"{cannot}: it is taken. Pick another seat, or sit down later.")
    else:
        _, nearest_each = np.unique(place[free], return_index=True)
        feet, hips = feet[free][nearest_each], hips[free][nearest_each]
        spots = Spots(feet, crowding(view, row, feet))
        no_way_up = f"{cannot}: there is no way up to it. Move it to the floor."
        if (spot := (yield from go_or_fail(view, row, spots, no_way_up))) is not None:
            interactions.aim[row] = hips[flat_distance(feet, spot).argmin()]


def _is_carried(view: View, row: int) -> bool:
    """Whether someone is holding the seat, which fails the order."""
    holders = np.flatnonzero(view.interactions.holds == target_of(view, row))
    if len(holders):
        name, holder = view.target_name(row), view.name(holders[0])
        fail(view, row, f"cannot sit on {name}: {holder} is holding it. Put it down first.")
    return len(holders) > 0


def _sit_down(view: View, row: int) -> None:
    if _is_carried(view, row):
        return
    if view.interactions.pulls[row]:
        view.interactions.attempts[row] += 1
        slide(view, row, away=False, deed="pull out")
        return
    interactions, clip_set = view.interactions, view.stage.character_at(row).clip_set
    occupy(view, row, steps_to(clip_set, postures.SIT_DOWN))
    interactions.done_at[row] = interactions.busy_until[row]
    if seconds := view.orders[row].seconds:
        interactions.rises_at[row] = interactions.busy_until[row] + round(seconds / STEP)
        interactions.done_at[row] = interactions.rises_at[row] + steps_to(
            clip_set, postures.STAND_UP
        )
    seat(view, target_of(view, row), Sitting(row, as_point(interactions.aim[row]), view.step))


def seat(view: View, index: int, sitting: Sitting, name: str = "") -> None:
    """The one way to be seated. A sitting may have begun before the first step."""
    interactions, row = view.interactions, sitting.character
    view.bodies.take_control(row, Control.INTERACTION)
    interactions.seated[row], interactions.seat[row], interactions.hips[row] = (
        True,
        index,
        sitting.seat,
    )
    interactions.sitting[row], interactions.is_begun = view.log.add(sitting), True
    _show_posture(view, row, postures.SIT)
    name = name if index == NOTHING else view.stage.targets[index].name
    view.log.add(Event(sitting.sits * STEP, row, Happened.SAT_DOWN, name))


def stand_up(view: View, row: int) -> None:
    interactions, place = view.interactions, int(view.interactions.sitting[row])
    occupy(view, row, steps_to(view.stage.character_at(row).clip_set, postures.STAND_UP))
    interactions.seated[row], interactions.rises_at[row] = False, np.inf
    _show_posture(view, row, postures.STAND_UP)
    if view.log.sittings[place].sits < 0 and not view.bodies.tracked[row]:
        _step_out(view, row)
    view.log.amend(place, view.log.sittings[place]._replace(rises=view.step))
    view.log.add(Event(view.now, row, Happened.STOOD_UP, ""))


def _step_out(view: View, row: int) -> None:
    """One who began seated may be tucked in at a table, and then gets up to the side."""
    bodies, (profile, radius) = view.bodies, view.walker(row)
    here, heading = bodies.position[row].copy(), float(bodies.heading[row])
    points = np.vstack([here, here + turned(WAYS_OUT, heading)])
    points, clearance = view.surface.settle(np.full(len(points), profile), points)
    fits = clearance >= radius * ROOM_TO_WALK
    if fits.any() and not fits[0]:
        until, offset = int(view.interactions.busy_until[row]), points[fits.argmax()] - here
        view.interactions.glides[row] = Glide(view.step, until, here, offset, heading)


def _show_posture(view: View, row: int, purpose: str) -> None:
    view.interactions.posture[row] = view.log.purpose(purpose)


def _have_risen(view: View, rows: Ints) -> Aim:
    """Any order gets a sitter up, so once this one runs there is nothing left to do."""
    finish(view, rows, Status.DONE)
    return Aim(Course.STAND)


_GOAL = GoalItem(
    13,
    "Sit on a chair, a bench or a box",
    "ANCHOR_BOTTOM",
    ("target", "start_frame", "duration", "speed"),
)
SIT = Verb(
    11, "sit", Interaction(_approach, _sit_down, backs_in=True, is_for_one=False), goal=_GOAL
)
STAND_UP = Verb(20, "stand up", _have_risen)
