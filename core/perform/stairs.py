"""Finds the flights of stairs along a path, so that they can be taken a tread at a time."""

import numpy as np

from ..world.arrays import TINY, Floats, distances_along, interpolated
from ..world.smoothing import dilated
from ..world.stretches import as_slice, runs
from .path import Ground, Path

STEEP = 0.15  # a gradient
AROUND = 8  # steps before and after a climb in which to look
QUICKEST_STEP = 5.5  # steps of the Take for each tread; any quicker, and it takes two at a time
# Lengths are legs.
SPACING = 0.03
LOWEST_RISER = 0.07
TREADS = (0.15, 0.75)  # a foot needs the first, and beyond the second it is a landing


def tread_times(path: Path, ground: Ground, leg: float) -> list[Floats]:
    """For each flight, the times at which the body is over the middle of each tread."""
    gradient = np.abs(path.velocity[:, 2]) / np.maximum(path.speed, TINY) * path.is_moving
    flights = []
    for climb in runs(dilated(gradient, AROUND) > STEEP):
        line = path.position[as_slice(climb)]
        along = distances_along(line)
        stations = np.arange(0, along[-1], SPACING * leg)
        if len(stations) < 2 or path.is_new[as_slice(climb)].any():
            continue
        rises = np.abs(np.diff(ground(interpolated(line, along, stations))))
        risers = stations[1:][rises > LOWEST_RISER * leg] - SPACING * leg / 2
        for flight in np.split(risers, np.flatnonzero(np.diff(risers) > TREADS[1] * leg) + 1):
            if len(flight) > 1 and (tread := np.median(np.diff(flight))) > TREADS[0] * leg:
                edges = np.concatenate([flight[:1] - tread, flight, flight[-1:] + tread])
                centres = (edges[1:] + edges[:-1]) / 2
                times = climb.start + np.interp(centres, along, np.arange(len(along)))
                at_a_time = int(QUICKEST_STEP // (np.median(np.diff(times)) + TINY)) + 1
                flights.append(times[::at_a_time])
    return flights
