"""Get behind something, and keep it between oneself and a target. With no cover, get away."""

import numpy as np

from ...motion.crowd import LOOK_EVERY
from ...navigation.aims import Aim, Course
from ...world.arrays import Ints, Mask
from ..cover import way_to_cover
from ..verb import Ends, Gaze, Verb
from ..view import View
from .flee import fleeing


def _run(view: View, rows: Ints) -> Aim:
    away = fleeing(view, rows)
    assert away.point is not None and away.distance is not None and away.speed is not None
    way = way_to_cover(view, rows, view.orders.about[rows], view.orders.column("distance", rows))
    onward = np.where(view.bodies.aloft[rows], Course.STRAIGHT, Course.TO_POINT)
    course = np.select([way.is_sheltered, way.is_found], [Course.STAND, onward], Course.AWAY)
    view.navigation.stand(rows[way.is_sheltered & ~view.paths.is_still[rows]])
    point = np.where(way.is_found[:, None], way.point, away.point)
    speed = np.minimum(away.speed, way.most_speed)
    return Aim(course, point, away.distance * ~way.is_found, speed=speed, brakes=~way.is_found)


def _due(view: View) -> Mask:
    return view.bodies.present & (view.step % LOOK_EVERY == 0)


TAKE_COVER = Verb(13, "take cover", _run, Ends.NEVER, gaze=Gaze.OVER_THE_SHOULDER, due=_due)
