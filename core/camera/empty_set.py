"""The one shot of a scene in which nobody is seen."""

from dataclasses import replace

import numpy as np

from ..world.arrays import Floats
from ..world.stage import Shape, Stage
from .brief import Brief
from .optics import Views
from .shots import Shot, ShotList
from .vocabulary import Fragment, Placement, Size

EYE_LEVEL, LOOKS_AT, INSIDE = 1.6, 1.0, 0.3  # metres: two heights, and from the place's edge
FURTHEST = 12.0  # metres from its middle


def film_empty_set(stage: Stage, brief: Brief) -> ShotList:
    """From the front of its largest place, on the widest lens. A locked camera stays."""
    first, last = stage.clock.first_frame, stage.clock.last_frame
    for number, pin in enumerate(brief.pins):
        if pin.shot.views is not None and not pin.is_loose:
            kept = replace(pin.shot, first=first, last=last, pin=number, shift=0)
            return ShotList((kept,), stage.clock.fps)
    places = [each for each in stage.targets if each.shape == Shape.PLACE]
    place = max(places, key=lambda each: each.radius, default=None)
    points = (place.triangles if place else stage.scenery.triangles).reshape(-1, 3)
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else np.zeros((2, 3))
    back = float(np.clip((high[1] - low[1]) / 2 - INSIDE, 1, FURTHEST))
    position = np.append((low + high)[:2] / 2 - (0, back), low[2] + EYE_LEVEL)

    def held(value: Floats | float) -> Floats:
        return np.full((last - first + 1, *np.shape(value)), value)

    pitch = np.arctan2(LOOKS_AT - EYE_LEVEL, back)
    views = Views(held(position), held(np.pi / 2), held(pitch), held(min(brief.taste.lenses)))
    name = place.name if place else "the set"
    how = Size.LONG_SHOT, Placement.ESTABLISHING, Fragment.STATIC
    shot = Shot(first, last, name, "", *how, f"Establishes {name}", views=views, focus=held(back))
    return ShotList((shot,), stage.clock.fps)
