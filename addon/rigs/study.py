"""Everything about a rig that its copies have in common, at the stand-in's size and heading."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, direction_of
from ...core.world.clips import CYCLES_ALOFT, FLY, GAITS, IDLE, RUN, SWIM, WALK, Clip, ClipSet
from ...core.world.tracks import Locomotion
from ..cast.timing import stretch
from . import gaits
from .anatomy import Foot, find_feet
from .body import Body, fit_body, fit_hull
from .borrowing import loans_for
from .cleaning import best_loop, from_the_origin, on_the_floor_of
from .controls import Controls, find_controls
from .gaits import Cycle, Space
from .keying import in_rotation_modes
from .motion import (
    BaseValue,
    Motion,
    base_values,
    ends_as_it_starts,
    frame_span,
    harmonise,
    read_motion,
)
from .sources import Source
from .stand_in import StandIn, stand_in

USUAL_FACING = -math.pi / 2
BODY_PHASES = np.array([0.1, 0.35, 0.6, 0.85])
WAYS_TO_TRAVEL = (WALK, RUN, SWIM, FLY)
RUNNING_STANCE = 0.35  # of a cycle: feet that are down for less are running


@dataclass(frozen=True, eq=False)
class Study:
    clip_set: ClipSet
    body: Body
    space: Space
    controls: Controls
    motions: dict[str, Callable[[], Motion]]  # by purpose; read only when they are played
    base: BaseValue
    borrowed: tuple[str, ...]
    locomotion: Locomotion  # what its clips suggest
    prepared: dict[Any, Any] = field(default_factory=dict)  # for the bake to share among copies


def study_rig(
    parts: list[Any],
    matrix: Any,
    chosen: dict[str, list[Source]],
    speeds: dict[str, float],
    fps: float,
) -> Study:
    base = cache(base_values(parts))
    motions: dict[str, Callable[[], Motion]] = {}
    clips = {}
    for purpose, sources in chosen.items():
        frames = frame_span(sources)[1] * stretch(sources[0].action, fps)
        read = partial(_lasting, frames, parts, sources, base)
        motions[purpose] = cache(partial(_cleaned, read, purpose, fps, parts, matrix))
        clips[purpose] = Clip(purpose, frames / fps, ends_as_it_starts(sources))
    locomotion = _locomotion_of(set(chosen))
    on_offer = loans_for(parts, fps) if Locomotion.WALK in locomotion else []
    loans = [loan for loan in on_offer if loan[0].purpose not in clips]
    own = next((motions[purpose] for purpose in GAITS if purpose in motions), None)
    for clip, retarget in loans:
        clips[clip.purpose] = clip
        motions[clip.purpose] = cache(partial(_lent, retarget, own, parts, matrix))

    on_foot = WALK in motions or RUN in motions
    has_idle = IDLE in motions
    own_gaits = _choose_gaits(motions)
    with stand_in(parts, matrix) as rig:
        ready = harmonise(list(own_gaits.values()), (), base)
        cycles = {
            purpose: gaits.play_on_the_spot(rig, motion)
            for purpose, motion in zip(own_gaits, ready, strict=True)
        }
        feet, body, space = _find_bearings(rig, cycles, on_foot, has_idle)
        for purpose in cycles.keys() - {IDLE}:
            single = gaits.single_stride(rig, cycles[purpose], feet)
            cycles[purpose] = gaits.measure_stride(rig, single, feet, space)
        for purpose, cycle in cycles.items():
            duration = cycle.motion.frames / fps
            speed = 0.0 if purpose == IDLE else speeds.get(purpose) or cycle.stride / duration
            clips[purpose] = Clip(purpose, duration, True, speed, cycle.left_contact)
            motions[purpose] = partial(_itself, cycle.motion)
            if purpose != IDLE:
                # With nothing to go by, a cycle is taken to cover the body's larger measure.
                guess = max(body.height, 2 * body.radius)
                cycles[purpose] = replace(cycle, stride=speed * duration or guess)
        for purpose in motions.keys() & CYCLES_ALOFT:
            clips[purpose] = replace(clips[purpose], loops=True, speed=speeds.get(purpose, 0.0))
            motions[purpose] = cache(partial(_looped, motions[purpose]))
        strides, controls = None, Controls(rig.nodes, {}, None, [])
        if cycles:
            ladder = _ladder(cycles)
            rig.sample(ladder[1].motion.mean_pose().values)
            keyed = ladder[1].motion.values
            controls = find_controls(rig, ladder[1].matrices, feet, keyed, space.height)
            strides = gaits.measure_blends(rig, ladder, feet, controls, space)
            strides = replace(strides, idle_touches_floor=has_idle)

    in_order = sorted(clips.values(), key=_layer)
    borrowed = tuple(clip.purpose for clip, _ in loans)
    clip_set = ClipSet(tuple(in_order), strides)
    return Study(clip_set, body, space, controls, motions, base, borrowed, locomotion)


def recognise_gait(parts: list[Any], matrix: Any, sources: list[Source]) -> str | None:
    """Whether a clip is a walk or a run, judged by what its feet do."""
    with stand_in(parts, matrix) as rig:
        cycle = gaits.play_on_the_spot(rig, read_motion(sources, base_values(parts)))
        feet, body, space = _find_bearings(rig, {WALK: cycle}, on_foot=True, has_idle=False)
        if not feet or gaits.find_facing(rig, cycle, feet, body.height) is None:
            return None
        cycle = gaits.measure_stride(rig, gaits.single_stride(rig, cycle, feet), feet, space)
    if cycle.stride < gaits.LEAST_TRAVEL * body.height:
        return None
    return RUN if cycle.stance_share < RUNNING_STANCE else WALK


def _locomotion_of(purposes: set[str]) -> Locomotion:
    """A walker's swim clip does not make the set a sea, but its fly clip does give it wings."""
    if not purposes.isdisjoint((WALK, RUN)):
        return Locomotion.WALK | Locomotion.FLY if FLY in purposes else Locomotion.WALK
    if SWIM in purposes:
        return Locomotion.SWIM
    return Locomotion.FLY if FLY in purposes else Locomotion.WALK


def _choose_gaits(motions: dict[str, Callable[[], Motion]]) -> dict[str, Motion]:
    """The idle, walk and run, with the nearest thing standing in for the first two."""
    chosen = {purpose: motions[purpose]() for purpose in GAITS if purpose in motions}
    travel = next((purpose for purpose in WAYS_TO_TRAVEL if purpose in motions), None)
    if travel is None:
        return chosen
    walk = chosen.pop(travel) if travel in chosen else motions[travel]()
    # The mean of a walk has its feet under the body. Swimmers and fliers never hold still.
    idle = walk.looped().mean_pose() if travel in GAITS else walk
    return {IDLE: chosen.pop(IDLE, idle), WALK: walk, **chosen}


def _find_bearings(
    rig: StandIn, cycles: dict[str, Cycle], on_foot: bool, has_idle: bool
) -> tuple[list[Foot], Body, Space]:
    moving = cycles.get(WALK) or cycles.get(IDLE)
    poses = _surfaces(rig, moving)
    standing = _surfaces(rig, cycles[IDLE]) if has_idle else poses
    facing, feet = None, []
    if moving is not None and WALK in cycles:
        rough = fit_body(poses, standing, direction_of(np.array(USUAL_FACING)))
        feet = find_feet(rig, moving.matrices, rough.ground[2], rough.height) if on_foot else []
        facing = gaits.find_facing(rig, moving, feet, rough.height)
    facing = USUAL_FACING if facing is None else facing
    if WALK in cycles and not on_foot:
        body = fit_hull(poses, direction_of(np.array(facing)))
    else:
        body = fit_body(poses, standing, direction_of(np.array(facing)), limbed=bool(feet))
    space = Space(facing, body.ground, body.height)
    return gaits.bearing_feet(rig, moving, feet, space) if moving else [], body, space


def _surfaces(rig: StandIn, cycle: Cycle | None) -> list[Floats]:
    """The character's triangles in a few poses. A bare skeleton's joints stand in for them."""
    poses = []
    for phase in BODY_PHASES if cycle else BODY_PHASES[:1]:
        matrices = rig.sample(cycle.motion.at(np.array([phase])) if cycle else {})[0]
        triangles = rig.triangles()
        if not len(triangles):
            joints = matrices[[node.deforms for node in rig.nodes]]
            triangles = np.repeat((joints if len(joints) else matrices)[:, None, :3, 3], 3, axis=1)
        poses.append(triangles)
    return poses


def _ladder(cycles: dict[str, Cycle]) -> list[Cycle]:
    # An idle keeps its own time, so its mean pose stands for it in every blend.
    idle = replace(cycles[IDLE], motion=cycles[IDLE].motion.mean_pose())
    walk = cycles.get(WALK, idle)
    return [idle, walk, cycles.get(RUN, walk)]


def _layer(clip: Clip) -> int:
    return GAITS.index(clip.purpose) if clip.purpose in GAITS else len(GAITS)


def _lasting(frames: float, parts: list[Any], sources: list[Source], base: BaseValue) -> Motion:
    return replace(in_rotation_modes(read_motion(sources, base), parts), frames=frames)


def _cleaned(
    read: Callable[[], Motion], purpose: str, fps: float, parts: list[Any], matrix: Any
) -> Motion:
    motion = read()
    loop = best_loop(motion.values, motion.frames / fps) if purpose in (WALK, RUN) else None
    if loop:
        motion = motion.between(*loop)
    return replace(motion, values=from_the_origin(motion.values, parts, matrix, bool(loop)))


def _lent(
    retarget: Callable[[], Motion], own: Callable[[], Motion] | None, parts: list[Any], matrix: Any
) -> Motion:
    lent = retarget()
    if own is None:
        return lent
    return Motion(lent.frames, on_the_floor_of(own().values, lent.values, parts, matrix))


def _looped(read: Callable[[], Motion]) -> Motion:
    return read().looped()


def _itself(motion: Motion) -> Motion:
    return motion
