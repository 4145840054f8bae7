"""Writes each character's face on whatever its rig has: shape keys first, and then bones."""

from collections import Counter
from typing import Any

from ....core.perform import Performance
from ....core.perform.face import Face, face_of
from ....core.perform.skeleton.face import JAW_OPEN
from ....core.perform.uses import loudness
from ....core.world.arrays import Floats
from ....core.world.take import Take
from ....core.world.work import Work
from ...ownership import Transaction
from ...scene.read import Reading
from ..performance import Performer
from .bones import write_face_bones, write_jaws
from .shapes import FaceShapes, give_own_mesh, mesh_users
from .strips import FaceStrip, face_keys, shaped_parts, strips_on, write_face_strip


def write_faces(
    reading: Reading,
    take: Take,
    performances: dict[int, Performance],
    performers: dict[int, Performer],
    undo: Transaction,
) -> Work[list[FaceStrip]]:
    """Returns the strips that are no longer needed, to remove once the bake has succeeded."""
    members = {row: each for row, each in enumerate(reading.members) if each.is_simulated}
    parts = {row: shaped_parts(member.root) for row, member in members.items()}
    faces = {
        row: face_of(reading.stage, take, row, performances[row].eyes if member.figure else None)
        for row, member in members.items()
        if parts[row] or member.figure
    }
    users, stale, frames = mesh_users(), [], take.clock.step_frames
    for row in (row for row, face in faces.items() if face.is_acting):
        for part in parts[row]:
            if FaceShapes(part.data.shape_keys).mixes:
                give_own_mesh(part, users, undo)
    keyed = Counter(part.data for own in parts.values() for part in own)
    for row, face in faces.items():
        member, shown = members[row], set()
        for part in parts[row]:
            keys = part.data.shape_keys
            if users[part.data] <= 1:
                shapes = FaceShapes(keys)
                stale += _write_shapes(keys, shapes, _as_seen_on(part, face), frames, undo)
                shown |= shapes.shown
            elif keyed.pop(part.data, 0) == users[part.data]:
                # All who share it would play the face that one of them was baked with.
                stale += [each for each in strips_on(keys) if not each.is_edited]
        if member.figure and member.figure.study.humanoid:
            if rest := {shape: row for shape, row in face.weights.items() if shape not in shown}:
                write_face_bones(member, performers[row], rest)
        elif member.figure and JAW_OPEN not in shown:
            write_jaws(member, performers[row], loudness(take, reading.stage.semantics, row))
        yield None
    return stale


def _write_shapes(
    keys: Any, shapes: FaceShapes, face: Face, frames: Floats, undo: Transaction
) -> list[FaceStrip]:
    """A strip that was edited by hand stays as it is. Returns those that are no longer needed."""
    earlier = strips_on(keys)
    if any(each.is_edited for each in earlier):
        return []
    recorded = {name: value for each in earlier for name, value in each.unbaked.items()}
    unbaked = {shape.name: shape.value for shape in keys.key_blocks} | recorded
    keyed = face_keys(keys, shapes.values(face, unbaked), unbaked, frames)
    if len(earlier) == 1 and undo.holds(earlier[0].strip.action, keyed.digest):
        undo.name(earlier[0].strip.action, keyed.name)
        return []
    for name, value in recorded.items():
        undo.change(keys.key_blocks[name], "value", value)
    if keyed.curves and write_face_strip(keys, keyed, next(iter(earlier), None), undo):
        return earlier[1:]
    return earlier


def _as_seen_on(part: Any, face: Face) -> Face:
    """A mirrored mesh's eyes must turn the other way."""
    if not part.matrix_world.is_negative:
        return face
    swaps = {"eyeLookIn": "eyeLookOut", "eyeLookOut": "eyeLookIn"}
    weights = {}
    for shape, values in face.weights.items():
        stem = shape.removesuffix("Left").removesuffix("Right")
        weights[shape.replace(stem, swaps.get(stem, stem))] = values
    return face._replace(weights=weights)
