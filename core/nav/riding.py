"""Finds the moving scenery that someone would have to ride."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import UP, Floats, transform
from ..world.clock import STEP
from ..world.messages import Level, Message
from ..world.scenery import Mover
from ..world.stage import Shape, Stage
from ..world.tracks import Locomotion
from ..world.triangles import TriangleTree

UNDERFOOT = 0.15  # metres above or below the feet
CARRIED = 0.25  # metres that the floor goes, before anyone would miss being taken along


class Ride(NamedTuple):
    name: str
    step: int
    """At which it sets off."""


def rides(stage: Stage, positions: Floats, rows: list[int]) -> dict[int, Message]:
    """For the walkers who begin or end on a floor that moves, or whose goal lies on one."""
    floors = [mover for mover in stage.scenery.movers if stage.scenery.walkable[mover.part]]
    messages = {}
    for row in rows if floors else ():
        character = stage.characters[row]
        if character.locomotion != Locomotion.WALK:
            continue
        targets = (stage.targets[index] for goal in character.goals for index in goal.targets)
        marks = [each for each in targets if each.shape in {Shape.POINT, Shape.PLACE}]
        goals = [each.position for each in marks if each.track is not None]
        if ride := _ride(stage, floors, np.array([character.position, positions[row], *goals])):
            frame = stage.clock.frame_by(ride.step * STEP)
            text = (
                f'{character.name} would have to ride "{ride.name}", which moves from frame '
                f"{frame}, and characters cannot ride what moves. Keep it still and move the "
                f"rest of the set, or make {character.name} a Hero and parent it to the floor."
            )
            messages[row] = Message(Level.WARNING, text, character.name, frame)
    return messages


def _ride(stage: Stage, floors: list[Mover], points: Floats) -> Ride | None:
    for floor in floors:
        sets_off = floor.moving & np.append(True, ~floor.moving[:-1])
        for step in np.flatnonzero(sets_off).tolist():
            if _carries_off(floor, step, points):
                return Ride(stage.scenery.parts[floor.part].name, step)
    return None


def _carries_off(floor: Mover, step: int, points: Floats) -> bool:
    before = max(step - 1, 0)
    triangles = floor.triangles_at(before)
    low, high = triangles.min(axis=(0, 1)) - UNDERFOOT, triangles.max(axis=(0, 1)) + UNDERFOOT
    points = points[((points >= low) & (points <= high)).all(axis=1)]
    if not len(points):
        return False
    reach = UP * UNDERFOOT
    on_it = points[TriangleTree(triangles).hits(points + reach, points - reach)[0]]
    own = transform(np.linalg.pinv(floor.matrices[before]), on_it)
    later = floor.matrices[step:, :3, :3] @ own.T + floor.matrices[step:, :3, 3:]
    return bool((np.linalg.norm(later - on_it.T, axis=1) > CARRIED).any())
