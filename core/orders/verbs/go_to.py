"""Go to a target: to a slot of its own if that stands still, and up to it if it moves.

People who go to people stop where they would stand to talk.
"""

import numpy as np

from ...motion.bodies import NOBODY
from ...navigation.aims import Aim, Course
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, Mask, angle_of, shortest_turn
from ..company import meet_to_talk, take_places, talking_distance
from ..finishing import arrive
from ..interactions.interaction import FACING
from ..pursuit import pursue
from ..verb import Ends, Gaze, GoalItem, Verb, ordered_speed
from ..view import View

MEETING_GAP = 1.2  # times its reach, between the two bodies
KEPT_OFF = 2.0  # seconds for which another may stand on its place


def _run(view: View, rows: Ints) -> Aim:
    nav, things, about = view.navigation, view.things, view.orders.about.take(rows)
    moves = (np.arange(len(things)) < things.first_target) | things.velocity.any(axis=1)
    speed, meets = ordered_speed(view, rows), (about != NOTHING) & moves.take(about)
    if nav.aims.marks:
        meets &= ~np.isin(rows, list(nav.aims.marks))
    if not meets.any():
        return Aim(Course.TO_TARGET, speed=speed, brakes=True, quarry=NOBODY)
    gap, talks = MEETING_GAP * nav.bulk(rows), meet_to_talk(view, rows)
    placed, talkers = np.zeros(len(rows), dtype=bool), rows[talks]
    if len(talkers):
        between = view.bodies.radius[talkers] + view.bodies.radius[about[talks]]
        gap[talks] = talking_distance(view, talkers, about[talks]) - between
        placed[talks] = take_places(view, talkers)
    aim, is_there = pursue(view, rows, gap, speed)
    heading = np.full(len(rows), np.nan)
    if placed.any():
        heading[placed], is_there[placed] = _face_the_ring(view, rows[placed])
    arrive(view, rows[meets & is_there])
    assert aim.speed is not None
    pursues = meets & ~placed
    course = np.select([placed, meets], [Course.STAND, Course.TO_POINT], Course.TO_TARGET)
    speed = np.where(pursues, aim.speed, speed)
    return aim._replace(course=course, speed=speed, brakes=~pursues, heading=heading)


def _face_the_ring(view: View, rows: Ints) -> tuple[Floats, Mask]:
    """The heading for each who has a place, and whether it stands there so."""
    bodies, paths = view.bodies, view.paths
    middles = np.array([view.interactions.places[row].middle for row in rows.tolist()])
    heading = angle_of(middles - bodies.position[rows])
    faces = np.abs(shortest_turn(heading - bodies.heading[rows])) < FACING
    is_kept_off = view.now - paths.last_going[rows] > KEPT_OFF
    return heading, paths.is_still[rows] & faces & (view.navigation.is_on_mark(rows) | is_kept_off)


_GOAL = GoalItem(
    0,
    "Walk to an empty, up to a solid, or into a place",
    "TRACKER",
    ("target", "start_frame", "arrive_frame", "speed"),
)
GO_TO = Verb(1, "go to", _run, Ends.ON_ARRIVAL, gaze=Gaze.WHEN_NEAR, goal=_GOAL)
