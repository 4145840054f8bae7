"""Watches a character's gaits to find its feet, its size and the way that it faces."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, direction_of
from ...core.world.clips import FLY, GAITS, IDLE, RUN, SWIM, WALK
from . import gaits
from .anatomy import Foot, find_feet, foot_tracks
from .backs import back_of
from .body import Body, fit_body, fit_hull
from .cleaning import clean
from .gaits import Cycle, Space
from .humanoids import Humanoid
from .motion import Motion, base_values, read_motion
from .sources import Source
from .stand_in import StandIn, stand_in

USUAL_FACING = -math.pi / 2
BODY_PHASES = np.array([0.1, 0.35, 0.6, 0.85])
WAYS_TO_TRAVEL = (WALK, RUN, SWIM, FLY)
RUNNING_STANCE = 0.35  # of a cycle: feet that are down for less are running


def recognise_gait(parts: list[Any], matrix: Any, sources: list[Source], fps: float) -> str | None:
    """Whether a clip is a walk or a run, judged by what its feet do."""
    motion = clean(read_motion(sources, base_values(parts)), True, fps, parts, matrix)
    with stand_in(parts, matrix) as rig:
        cycle = gaits.play_on_the_spot(rig, motion)
        feet, body, space = find_bearings(rig, {WALK: cycle}, on_foot=True, has_idle=False)
        if not feet or gaits.find_facing(rig, cycle, feet, body.height) is None:
            return None
        cycle = gaits.measure_stride(rig, cycle, feet, space)
    if cycle.stride < gaits.LEAST_TRAVEL * body.height:
        return None
    return RUN if cycle.stance_share < RUNNING_STANCE else WALK


def choose_gaits(motions: dict[str, Callable[[], Motion]]) -> dict[str, Motion]:
    """The idle, walk and run, with the nearest thing standing in for the first two."""
    chosen = {purpose: motions[purpose]() for purpose in GAITS if purpose in motions}
    travel = next((purpose for purpose in WAYS_TO_TRAVEL if purpose in motions), None)
    if travel is None:
        return chosen
    walk = chosen.pop(travel) if travel in chosen else motions[travel]()
    # The mean of a walk has its feet under the body. Swimmers and fliers never hold still.
    idle = walk.looped().mean_pose() if travel in GAITS else walk
    return {IDLE: chosen.pop(IDLE, idle), WALK: walk, **chosen}


def find_bearings(
    rig: StandIn,
    cycles: dict[str, Cycle],
    on_foot: bool,
    has_idle: bool,
    humanoid: Humanoid | None = None,
) -> tuple[list[Foot], Body, Space]:
    moving = cycles.get(WALK) or cycles.get(IDLE)
    poses = _surfaces(rig, moving)
    standing = _surfaces(rig, cycles[IDLE]) if has_idle else poses
    facing, feet = None, humanoid.feet if humanoid else []
    if moving is not None and WALK in cycles:
        rough = fit_body(poses, standing, direction_of(np.array(USUAL_FACING)))
        if on_foot and not feet:
            feet = find_feet(rig, moving.matrices, rough.ground[2], rough.height)
        facing = gaits.find_facing(rig, moving, feet, rough.height)
    if facing is None:
        facing = humanoid.facing if humanoid else USUAL_FACING
    if WALK in cycles and not on_foot:
        body = fit_hull(poses, direction_of(np.array(facing)))
    else:
        body = fit_body(poses, standing, direction_of(np.array(facing)), limbed=bool(feet))
    space = Space(facing, body.ground, body.height)
    feet = gaits.bearing_feet(rig, moving, feet, space) if moving else []
    if humanoid is None:
        soles = foot_tracks(rig, moving.matrices, feet)[:, :, -1] if moving and feet else None
        soles = np.zeros((0, 3)) if soles is None else space.points(soles.mean(axis=0))
        body = replace(body, seats=back_of(space.points(standing[0]), soles))
    return feet, body, space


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
