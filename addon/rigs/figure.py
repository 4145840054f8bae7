"""Measures a character where it stands."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core.world.arrays import Floats
from ...core.world.clips import GAITS, WALK, ClipSet
from ...core.world.messages import Level, Message
from ..cast.timing import frame_rate_of
from ..spatial.stance import stance_of, turn_of
from .cache import RigCache
from .parts import parts_of
from .sources import Choice, Source, clip_sources, own_sources
from .study import Study, study_rig

DECIMALS = 4  # to which the transforms of copies must agree


@dataclass(frozen=True, eq=False)
class Figure:
    """A character's measures, in metres and seconds."""

    clip_set: ClipSet
    facing: float  # radians from +X, in the world, as the animator placed it
    radius: float
    height: float
    length: float
    ground: Floats  # the point in the world that it stands on
    messages: tuple[Message, ...]
    study: Study
    metres: float  # in one of the study's units


def measure(
    root: Any,
    choices: Iterable[tuple[str, Any, float]],
    metres_per_unit: float = 1.0,
    cache: RigCache | None = None,
) -> Figure:
    """Measure a character and the first choice for each purpose, leaving the file as it is.

    Pass one cache for a whole scene.
    """
    cache = cache or RigCache()
    matrix = stance_of(root).matrix
    upright, heading, scale = split_placement(matrix)
    parts = parts_of(root)
    own = own_sources(parts, cache)

    chosen: dict[str, list[Source]] = {}
    speeds = {}
    messages = []
    for purpose, action, speed in (Choice(*choice) for choice in choices):
        if not purpose or action is None or purpose in chosen:
            continue
        if sources := clip_sources(parts, own, action, cache):
            chosen[purpose], speeds[purpose] = sources, speed / scale
        else:
            text = f'"{action.name}" does not fit "{root.name}". Choose another {purpose} clip.'
            messages.append(Message(Level.WARNING, text, root.name))

    fps = frame_rate_of(bpy.context.scene)
    clips = _clips_key(chosen, cache), tuple(speeds.items()), fps
    key = _rig_key(parts, upright, cache), clips
    if key not in cache.studies:
        cache.studies[key] = study_rig(parts, upright, chosen, speeds, fps)
    study = cache.studies[key]

    metres = scale * metres_per_unit
    ground = np.array(Matrix.Rotation(heading, 3, "Z")) @ study.body.ground * scale
    return Figure(
        clip_set=cache.get((study, round(metres, 9)), lambda: study.clip_set.scaled(metres)),
        facing=math.remainder(study.space.facing + heading, math.tau),
        radius=study.body.radius * metres,
        height=study.body.height * metres,
        length=study.body.length * metres,
        ground=(ground + np.array(matrix.translation)) * metres_per_unit,
        messages=(*messages, *_notes(root, parts, study)),
        study=study,
        metres=metres,
    )


def split_placement(matrix: Any) -> tuple[Any, float, float]:
    """A matrix without its position, heading and size; and that heading and size."""
    heading, scale = turn_of(matrix), max(map(abs, matrix.to_scale()))
    upright = Matrix.Rotation(-heading, 3, "Z") @ matrix.to_3x3() * (1 / scale)
    return upright.to_4x4(), heading, scale


def _rig_key(parts: list[Any], upright: Any, cache: RigCache) -> Hashable:
    # Where clips move a part, its transform depends on the frame and says nothing about the rig.
    fixed = [part for part in parts[1:] if part.type == "ARMATURE" or not part.animation_data]
    matrices = np.array([upright, *(part.matrix_basis for part in fixed)])
    shapes = tuple((cache.shape_digest(part), len(part.modifiers)) for part in parts)
    modes = tuple(bone.rotation_mode for part in parts if part.pose for bone in part.pose.bones)
    return shapes, modes, (matrices.round(DECIMALS) + 0.0).tobytes()


def _clips_key(chosen: dict[str, list[Source]], cache: RigCache) -> Hashable:
    return tuple(
        (purpose, source.part, cache.action_digest(source.action, source.slot))
        for purpose, sources in chosen.items()
        for source in sources
    )


def _notes(root: Any, parts: list[Any], study: Study) -> list[Message]:
    if borrowed := [purpose for purpose in GAITS if purpose in study.borrowed]:
        text = f'"{root.name}" borrows from the built-in person: {", ".join(borrowed)}.'
    elif study.clip_set.clip(WALK) is None and any(part.type == "ARMATURE" for part in parts):
        text = f'"{root.name}" has no walk, so it glides. Choose one in its clips, or Add Clips.'
    else:
        return []
    return [Message(Level.INFO, text, root.name)]
