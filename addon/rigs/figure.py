"""Measures a character where it stands."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core.world.arrays import Floats
from ...core.world.clips import GAITS, MATCHED, TRANSITIONS, WALK, ClipSet
from ...core.world.messages import Level, Message
from ...core.world.riding import Seat
from ..cast.timing import frame_rate_of, stretch
from ..spatial.stance import stance_of, turn_of
from .cache import RigCache
from .humanoids import Humanoid
from .library import current_library
from .parts import bone_path, name_in, parts_of
from .record import record_of
from .skeleton_map import picked_bones
from .sources import Choice, Source, clip_sources, own_sources, playing_sources
from .study import Chosen, Study, StudyKey, kept_humanoid, study_rig

AT_REST = Matrix.Identity(4)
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

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(seat.scaled(self.metres) for seat in self.study.body.seats)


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

    library = cache.get("library", current_library)
    chosen, messages = Chosen({}, {}, [], library, frame_rate_of(bpy.context.scene)), []
    choices = [Choice(*choice) for choice in choices]
    has_transitions = any(each.action and each.purpose in TRANSITIONS for each in choices)
    for purpose, action, speed in choices:
        is_matched = has_transitions and purpose in MATCHED
        if not purpose or action is None or (purpose in chosen.sources and not is_matched):
            continue
        if not (sources := clip_sources(parts, own, action, cache)):
            text = f'"{action.name}" does not fit "{root.name}". Choose another {purpose} clip.'
            messages.append(Message(Level.WARNING, text, root.name))
            continue
        if is_matched:
            chosen.matched.append(sources)
        if purpose not in chosen.sources:
            chosen.sources[purpose], chosen.speeds[purpose] = sources, speed / scale
    posing = {source.action for source in own}
    playing = [source for source in playing_sources(parts) if source.action in posing]
    key = StudyKey(_rig_key(parts, upright, own, cache), _clips_key(chosen, playing, cache))
    study = cache.get(("study", key), lambda: study_rig(parts, upright, chosen, key, cache))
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


def known_humanoid(root: Any) -> Humanoid | None:
    """If the rig has been measured as it now is, with any clips."""
    cache, parts = RigCache(), parts_of(root)
    upright, _, _ = split_placement(stance_of(root).matrix)
    return kept_humanoid(_rig_key(parts, upright, own_sources(parts, cache), cache))


def split_placement(matrix: Any) -> tuple[Any, float, float]:
    """A matrix without its position, heading and size; and that heading and size."""
    heading, scale = turn_of(matrix), max(map(abs, matrix.to_scale()))
    upright = Matrix.Rotation(-heading, 3, "Z") @ matrix.to_3x3() * (1 / scale)
    return upright.to_4x4(), heading, scale


def _rig_key(parts: list[Any], upright: Any, own: list[Source], cache: RigCache) -> Hashable:
    # Where clips move a part, its transform depends on the frame and says nothing about the rig.
    fixed = [part for part in parts[1:] if part.type == "ARMATURE" or not part.animation_data]
    matrices = np.array([upright, *(part.matrix_basis for part in fixed)])
    shapes = tuple((cache.shape_digest(part), _deformers(part), part.hide_render) for part in parts)
    poses = tuple(
        _pose_key(
            part, {path for s in own if s.part == k for path in cache.paths(s.action, s.slot)}
        )
        for k, part in enumerate(parts)
        if part.pose
    )
    return shapes, poses, (matrices.round(DECIMALS) + 0.0).tobytes()


def _deformers(part: Any) -> Hashable:
    return tuple((each.type, each.show_viewport) for each in part.modifiers), tuple(
        part.vertex_groups.keys()
    )


def _pose_key(armature: Any, keyed: set[str]) -> Hashable:
    """All that decides how its bones answer to keys: modes, constraints, switches and any pose."""
    record = record_of(armature)
    moved_paths = {*keyed, *(record.values if record else ())}
    moved = set(map(name_in, moved_paths))
    bones = []
    for bone in armature.pose.bones:
        ties = [
            (c.type, c.enabled, c.influence, getattr(c, "subtarget", "")) for c in bone.constraints
        ]
        switches = [value for value in bone.values() if isinstance(value, int | float)]
        is_posed = bone.name not in moved and bone.matrix_basis != AT_REST
        size = bone_path(bone.name, "scale") not in moved_paths and bone.scale[:]
        bones.append((bone.rotation_mode, ties, switches, size, is_posed and bone.matrix_basis))
    drivers = len(armature.animation_data.drivers) if armature.animation_data else 0
    return repr((bones, drivers, armature.data.pose_position, picked_bones(armature)))


def _clips_key(chosen: Chosen, playing: list[Source], cache: RigCache) -> Hashable:
    def digests(sources: list[Source]) -> Hashable:
        return tuple(
            (
                each.part,
                cache.action_digest(each.action, each.slot),
                stretch(each.action, chosen.fps),
            )
            for each in sources
        )

    played = tuple((purpose, digests(sources)) for purpose, sources in chosen.sources.items())
    others = tuple(map(digests, (*chosen.matched, playing)))
    return played, others, tuple(chosen.speeds.items()), chosen.library, chosen.fps


def _notes(root: Any, parts: list[Any], study: Study) -> list[Message]:
    if study.found and study.found.bones and not study.humanoid:
        text = (
            f'The hips or the legs of "{root.name}" do not follow any bone that can be keyed. '
            "Put its armature in Pose Position, and look for a constraint that holds them."
        )
        return [Message(Level.WARNING, text, root.name)]
    if borrowed := [purpose for purpose in GAITS if purpose in study.borrowed]:
        text = f'"{root.name}" borrows from the built-in person: {", ".join(borrowed)}.'
    elif study.clip_set.clip(WALK) is None and any(part.type == "ARMATURE" for part in parts):
        text = f'"{root.name}" has no walk, so it glides. Choose one in its clips, or Add Clips.'
    else:
        return []
    return [Message(Level.INFO, text, root.name)]
