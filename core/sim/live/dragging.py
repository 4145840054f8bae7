"""Whatever is dragged becomes a track, as if it had been keyed by hand."""

from dataclasses import replace

import numpy as np

from ...world.arrays import Floats, angle_of, length, shortest_turn
from ...world.clock import STEP
from ...world.scenery import Mover, Scenery
from ...world.stage import Shape, Stage
from ...world.tracks import Track

CATCH_UP = 8  # steps in which a thing gets to the pointer, so that others can see it coming
TRAVELLING = 0.3  # metres a second, from which a dragged character faces its way
TURN_SHARE = 0.25  # of the way round, at each step


def ease_to(offsets: Floats, step: int, goal: Floats) -> None:
    """Rewrite the future of an array of offsets, by step, so that it comes to rest on a goal."""
    future = np.arange(1, len(offsets) - step)
    left = np.maximum(1 - future / CATCH_UP, 0) ** 2
    offsets[step + 1 :] = goal + (offsets[step] - goal) * left[:, None]


def dragged(stage: Stage, offsets: dict[str, Floats]) -> Stage:
    """The Stage with some things, by name, moved from their places by an offset at each step."""
    characters = tuple(
        replace(each, track=_dragged_track(each.track, offsets[each.name]))
        if each.track and each.name in offsets
        else each
        for each in stage.characters
    )
    targets = tuple(
        replace(
            each, track=offsets[each.name] + (each.position if each.track is None else each.track)
        )
        if each.name in offsets and each.shape != Shape.CHARACTER
        else each
        for each in stage.targets
    )
    scenery = _dragged_scenery(stage.scenery, offsets)
    return replace(stage, characters=characters, targets=targets, scenery=scenery)


def loosened(scenery: Scenery, name: str) -> Scenery:
    """The set with an object's still parts made into movers that have yet to move."""
    parts = [index for index, part in enumerate(scenery.parts) if part.name == name]
    loose = np.isin(scenery.part_of, parts)
    if not loose.any():
        return scenery
    movers = (
        Mover(part, scenery.triangles[scenery.part_of == part], np.eye(4)[None])
        for part in np.unique(scenery.part_of[loose]).tolist()
    )
    return replace(
        scenery,
        triangles=scenery.triangles[~loose],
        part_of=scenery.part_of[~loose],
        movers=(*scenery.movers, *movers),
    )


def _dragged_scenery(scenery: Scenery, offsets: dict[str, Floats]) -> Scenery:
    movers = list(scenery.movers)
    for index, mover in enumerate(movers):
        if (offset := offsets.get(scenery.parts[mover.part].name)) is not None:
            matrices = np.broadcast_to(mover.matrices, (len(offset), 4, 4)).copy()
            matrices[:, :3, 3] += offset
            movers[index] = replace(mover, matrices=matrices)
    return replace(scenery, movers=tuple(movers))


def _dragged_track(track: Track, offsets: Floats) -> Track:
    return Track(track.position + offsets, facing_along(offsets, track.heading))


def facing_along(offsets: Floats, heading: Floats) -> Floats:
    """The headings of a character that turns to face the way in which it is dragged."""
    moves = np.diff(offsets[:, :2], axis=0)
    turns = np.zeros(len(heading))
    facing = float(heading[0])
    for step in np.flatnonzero(length(moves) > TRAVELLING * STEP).tolist():
        turns[step + 1] = TURN_SHARE * shortest_turn(angle_of(moves[step]) - facing)
        facing += turns[step + 1]
    return heading + np.cumsum(turns)
