"""Those who walk together each find their own way, and lean towards their places in the party."""

from typing import NamedTuple

import numpy as np

from ..motion.bodies import Preferred
from ..world.arrays import Floats, Ints, direction_of, dot, left_of, length, unit, unit_and_length
from .aims import Course
from .state import Navigation

CLOSING = 0.7  # metres a second for each metre out of place
MOST_FASTER, MOST_SLOWER, MOST_ASIDE = 0.3, 0.5, 0.35  # of its pace
WAITING = 0.15  # of a head's pace, for each metre that its party lags
OUT_OF_TOUCH = 8.0  # metres from its place in the party
UNHINDERED = 0.6  # the headway under which it minds its own way, and not its place


class PartyPlaces(NamedTuple):
    """By row."""

    head: Ints
    size: Ints
    """Of its party. One who is not to keep to its place is a party of one."""
    place: Floats
    """Metres ahead of its head, and to the left."""
    pace: Floats
    """What its preferred velocity is multiplied by."""


def placed(place: Floats, way: Floats) -> Floats:
    """From a head that goes a way to places in its party."""
    return way * place[:, :1] + left_of(way) * place[:, 1:]


def keep_formation(nav: Navigation, preferred: Preferred, formation: PartyPlaces) -> None:
    bodies, aims = nav.bodies, nav.aims
    preferred.velocity *= formation.pace[:, None]
    going = bodies.walking & (formation.size > 1) & preferred.velocity.any(axis=1)
    going &= aims.are(Course.TO_TARGET) | aims.are(Course.ALONG_CURVE)
    rows = np.flatnonzero(
        going & going[formation.head] & (aims.target == aims.target[formation.head])
    )
    if not len(rows):
        return
    head, (way, speed) = formation.head[rows], unit_and_length(preferred.velocity[rows])
    offsets = placed(formation.place[rows], direction_of(bodies.heading[head]))
    error = (bodies.position[head] - bodies.position[rows])[:, :2] + offsets
    error *= (length(error) < OUT_OF_TOUCH + np.sqrt(formation.size[rows]))[:, None]
    behind, aside = dot(error, way), dot(error, left_of(way))
    usual, lag = (_party_means(head, each) for each in (bodies.speed[rows], behind))
    speed *= usual / bodies.speed[rows]
    faster = np.where(rows == head, -WAITING * np.maximum(lag, 0), CLOSING * behind / usual)
    leaning = np.clip(CLOSING * aside / usual, -MOST_ASIDE, MOST_ASIDE)
    leaning *= bodies.headway[rows] > UNHINDERED
    speed *= 1 + np.clip(faster, -MOST_SLOWER, MOST_FASTER)
    preferred.velocity[rows] = unit(way + left_of(way) * leaning[:, None]) * speed[:, None]


def _party_means(head: Ints, values: Floats) -> Floats:
    return np.bincount(head, values)[head] / np.bincount(head)[head]
