"""Members of about one size take the ways of the largest, so that they share their fields."""

from dataclasses import replace

import numpy as np

from ...motion.bodies import NOBODY, Bodies
from ...nav.profile import Profile
from ...nav.surface import Surface

ALIKE_IN_A_CROWD, ALIKE = 0.5, 0.85  # the least share of the largest radius


def share_sizes(bodies: Bodies, surface: Surface) -> None:
    left = (bodies.crowd != NOBODY) & ~bodies.kinematic
    while left.any():
        largest = int(np.where(left, bodies.route_radius, 0).argmax())
        radius, profile = bodies.route_radius[largest], surface.profiles[bodies.profile[largest]]
        agrees = np.array([_climbs_as_well(each, profile) for each in surface.profiles])
        least = np.where(bodies.crowd == bodies.crowd[largest], ALIKE_IN_A_CROWD, ALIKE) * radius
        alike = left & agrees[bodies.profile] & (bodies.route_radius >= least)
        tallest = replace(profile, height=float(surface.height[bodies.profile[alike]].max()))
        bodies.profile[alike], bodies.route_radius[alike] = surface.number_of(tallest), radius
        left &= ~alike


def _climbs_as_well(one: Profile, other: Profile) -> bool:
    same_ground = (one.slope, one.plane) == (other.slope, other.plane)
    return same_ground and other.step <= one.step and one.height <= other.height / ALIKE
