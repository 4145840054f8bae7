"""Getting about: walking, waiting, entering, leaving and meeting."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ...world.arrays import Mask, direction_of, dot, length, unit_and_length
from ...world.stretches import as_slice, runs
from ...world.take import Happened
from ..footage import Footage
from ..idioms import Occasion
from ..places import Places
from ..sight import Sight
from ..vocabulary import Rule
from .beat import Beat, Duty

WAITING, WALKING, MEETING, ENTERING = 0.3, 0.6, 0.75, 1.2
CROSSING = 2.4
"""A story's entrance or exit, which matters more than the talk that it interrupts."""
SHORTEST_MEETING = 1.5  # seconds
FACE_TO_FACE = 0.6  # the cosine of the angle within which each faces the other
MEETING_WITHIN, ABREAST_WITHIN = 2.0, 1.2  # heights of the taller
BEFORE_ENTERING, AFTER_ENTERING = 0.5, 2.5  # seconds
UNLIKE = 3.5  # times taller, from which two who face each other in silence have not met
SETTLED = 1.0  # seconds that it must stay for, to have entered


def travel_beats(footage: Footage, sight: Sight, places: Places) -> Iterator[Beat | Duty]:
    yield from _crossings(footage)
    for row in footage.principals:
        name, present = footage.name(row), footage.figure(row).present
        moving = footage.bearing(row).moving
        for frames in runs(moving & present):
            reason = _errand(footage, row, frames)
            companion = _companion(footage, row, frames)
            yield Beat(Occasion.WALKING, frames, WALKING, reason, row, companion)
        for frames in runs(~moving & present):
            yield Beat(Occasion.WAITING, frames, WAITING, f"{name} waits", row)
        for frame, where in _entrances(footage, sight, places, row):
            frames = footage.around(range(frame, frame), BEFORE_ENTERING, AFTER_ENTERING)
            yield Beat(Occasion.ENTERING, frames, ENTERING, f"{name} enters{where}", row)
    for one, other in combinations(footage.principals, 2):
        heights = sorted(footage.figure(row).build.height for row in (one, other))
        if heights[1] > UNLIKE * heights[0]:
            continue
        for frames in runs(_face_to_face(footage, one, other), footage.frames(SHORTEST_MEETING)):
            reason = f"{footage.name(one)} is with {footage.name(other)}"
            yield Beat(Occasion.MEETING, frames, MEETING, reason, one, other)


def _crossings(footage: Footage) -> Iterator[Beat | Duty]:
    for row, frame, is_an_exit, unseen, *_ in footage.brief.crossings:
        if footage.importance(row) == 0:
            continue
        name, sill = footage.name(row), range(frame, frame + 1)
        if is_an_exit:
            frames = footage.around(sill, AFTER_ENTERING, BEFORE_ENTERING)
            yield Beat(Occasion.LEAVING, frames, CROSSING, f"{name} leaves", row)
            yield Beat(Occasion.LEAVING, unseen, WAITING / 2, f"{name} leaves", row)
            yield Duty(row, footage.around(sill, SETTLED, 0), Rule.ACTION_SEEN)
        else:
            frames = footage.around(sill, BEFORE_ENTERING, AFTER_ENTERING)
            yield Beat(Occasion.ENTERING, frames, CROSSING, f"{name} enters", row)
            yield Beat(Occasion.ENTERING, unseen, WALKING, f"{name} enters", row)
            yield Duty(row, footage.around(sill, 0, AFTER_ENTERING), Rule.ACTION_SEEN)


def _errand(footage: Footage, row: int, frames: range) -> str:
    name, until = footage.name(row), footage.around(frames[-1:], 2 * SETTLED, SETTLED)
    for event in footage.take.events:
        arrives = event.character == row and event.kind == Happened.ARRIVED and event.target
        if arrives and footage.frame_at(event.seconds) in until:
            return f"{name} goes to {event.target}"
    return f"{name} is on the move"


def _companion(footage: Footage, row: int, frames: range) -> int | None:
    """One who goes along with it for most of the way."""
    own, during = footage.figure(row), as_slice(frames)
    for other in footage.featured:
        figure = footage.figure(other)
        near = ABREAST_WITHIN * max(own.build.height, figure.build.height)
        along = length(figure.feet[during] - own.feet[during]) < near
        if other != row and (along & footage.bearing(other).moving[during]).mean() > 0.7:
            return other
    return None


def _entrances(
    footage: Footage, sight: Sight, places: Places, row: int
) -> Iterator[tuple[int, str]]:
    stays = footage.frames(SETTLED)
    insides = {f" {name}": inside for name, inside in places.occupied_by(row).items()}
    insides[""] = footage.figure(row).present & (
        sight.indoors(row) if sight.indoors(row).any() and not insides else True
    )
    yield from ((frame, "") for frame in places.doorways(row))
    for where, inside in insides.items():
        for frames in runs(inside, stays, stays):
            if frames.start > 0:
                yield frames.start, where


def _face_to_face(footage: Footage, one: int, other: int) -> Mask:
    first, second = footage.bearing(one), footage.bearing(other)
    figures = footage.figure(one), footage.figure(other)
    towards, distance = unit_and_length((second.eyes - first.eyes)[:, :2])
    taller = max(figure.build.height for figure in figures)
    return np.logical_and.reduce(
        [
            distance < MEETING_WITHIN * taller,
            np.abs(figures[0].feet[:, 2] - figures[1].feet[:, 2]) < taller / 2,
            dot(towards, direction_of(first.facing)) > FACE_TO_FACE,
            dot(towards, direction_of(second.facing)) < -FACE_TO_FACE,
            ~(first.moving | second.moving),
            figures[0].present & figures[1].present,
        ]
    )
