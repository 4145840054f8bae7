"""Measures a character's idle, walk and run on a stand-in."""

from dataclasses import dataclass, replace

import numpy as np

from ...core.perform import footfalls
from ...core.perform.gait_tables import WALK_LEVEL, gait_weights
from ...core.perform.rotations import level_axes
from ...core.world.arrays import Floats, length, unit
from ...core.world.clips import LEVELS, PHASES, Skeleton, Strides
from .anatomy import Foot, foot_tracks
from .controls import Controls
from .motion import Motion
from .stand_in import StandIn

CYCLE = np.arange(PHASES) / PHASES
LEAST_TRAVEL = 0.1  # of the body's height, in a cycle, for a clip to count as travelling
LEAST_STANCE = 0.3  # of the time for which the two steadiest feet are down
SOLE_SKIN = 0.012  # of the body's height
SQUARE = np.radians(6)  # a facing this near to an axis is taken to be that axis


@dataclass(frozen=True, eq=False)
class Cycle:
    """One stride of a gait, played on the spot."""

    motion: Motion
    travel: Floats  # what was taken out to keep it there, in the stand-in's world
    matrices: Floats  # (PHASES, nodes, 4, 4)
    stride: float = 0.0
    left_contact: float = 0.0
    stance_share: float = 0.0


@dataclass(frozen=True, eq=False)
class Space:
    """The body's own space, in the stand-in's world."""

    facing: float
    ground: Floats
    height: float

    @property
    def axes(self) -> Floats:
        return level_axes(self.facing)

    def points(self, world: Floats) -> Floats:
        return (world - self.ground) @ self.axes


def play_on_the_spot(rig: StandIn, motion: Motion) -> Cycle:
    ends = rig.sample(motion.at(np.array([0.0, 1.0])))[:, :, :3, 3]
    moving = [node.deforms for node in rig.nodes]
    travel = np.median((ends[1] - ends[0])[moving, :2], axis=0) if any(moving) else np.zeros(2)
    looped = motion.looped()
    return Cycle(looped, travel, rig.sample(looped.at(CYCLE)))


def find_facing(rig: StandIn, cycle: Cycle, feet: list[Foot], height: float) -> float | None:
    direction = None
    if length(cycle.travel) > LEAST_TRAVEL * height:
        direction = unit(cycle.travel)
    elif feet:
        direction = footfalls.travel_direction(foot_tracks(rig, cycle.matrices, feet), height)
    if direction is None:
        return None
    angle = float(np.arctan2(direction[1], direction[0]))
    square = round(angle / (np.pi / 2)) * np.pi / 2
    return square if abs(angle - square) < SQUARE else angle


def bearing_feet(rig: StandIn, cycle: Cycle, feet: list[Foot], space: Space) -> list[Foot]:
    """Without the hands of long arms, which swing as low as a forefoot but push on nothing."""
    if len(feet) <= 2:
        return feet
    tracks = space.points(foot_tracks(rig, cycle.matrices, feet))
    stances = footfalls.planted_feet(tracks, space.height).mean(axis=0)
    least = LEAST_STANCE * np.sort(stances)[-2]
    return [foot for foot, stance in zip(feet, stances, strict=True) if stance >= least]


def measure_stride(rig: StandIn, cycle: Cycle, feet: list[Foot], space: Space) -> Cycle:
    travel = float(length(cycle.travel))
    stride = travel if travel > LEAST_TRAVEL * space.height else 0.0
    if not feet:
        return replace(cycle, stride=stride)
    tracks = space.points(foot_tracks(rig, cycle.matrices, feet))
    planted = footfalls.planted_feet(tracks, space.height)
    forward, left = tracks[:, :, -1, :2].mean(axis=0).T
    hind_left = int(np.where(left > np.median(left), forward, np.inf).argmin())
    return replace(
        cycle,
        stride=stride or footfalls.stride_length(tracks, planted),
        left_contact=footfalls.middle_of_stance(planted[:, hind_left]),
        stance_share=float(planted.mean()),
    )


def measure_blends(
    rig: StandIn,
    cycles: list[Cycle],
    feet: list[Foot],
    skeleton: Skeleton,
    controls: Controls,
    space: Space,
) -> tuple[Strides, Floats]:
    """Play the blends of an idle, a walk and a run just as the NLA will, and tabulate them.

    It also returns the matrices of the nodes that the controls watch.
    """
    poses = [cycle.motion.at((CYCLE + cycle.left_contact) % 1) for cycle in cycles]
    weights = gait_weights(LEVELS)
    played: dict[tuple[float, ...], Floats] = {}
    matrices = []
    for shares in weights:
        # A character with no run has its walk in that place, and needs no blend of the two.
        key = (shares[0],) if cycles[2] is cycles[1] else tuple(shares)
        if key not in played:
            blend = {
                channel: np.tensordot(shares, [pose[channel] for pose in poses], axes=1)
                for channel in poses[0]
            }
            played[key] = rig.sample(blend)
        matrices.append(played[key])
    table = np.array(matrices)

    strides = weights @ [cycle.stride for cycle in cycles]
    planted = np.ones((len(LEVELS), PHASES, len(feet)), dtype=bool)
    if feet:
        tracks = np.array([space.points(foot_tracks(rig, each, feet)) for each in table])
        # A blend can push a foot through the floor. It will be lifted, so it counts as on it.
        floors = np.percentile(tracks[::WALK_LEVEL, ..., 2], footfalls.FLOOR_PERCENTILE, axis=1)
        tracks[..., 2] = np.maximum(tracks[..., 2], np.tensordot(weights, floors, 1)[:, None])
        for blend_level in range(1, len(LEVELS)):
            planted[blend_level] = footfalls.planted_feet(
                tracks[max(blend_level, WALK_LEVEL)], space.height
            )
            if 1 < LEVELS[blend_level] < 2 and cycles[2] is not cycles[1]:
                strides[blend_level] = (
                    footfalls.stride_length(tracks[blend_level], planted[blend_level])
                    or strides[blend_level]
                )
    watched = table[:, :, controls.nodes, :3].astype(np.float32)
    joints = space.points(watched[..., 3][:, :, controls.joints[: len(skeleton.slots)]])
    eyes = joints[0, 0, skeleton.slots.index("Head")] if "Head" in skeleton.slots else np.zeros(3)
    planted = planted[..., : len(skeleton.legs)]
    sunk = _sunk(rig, cycles[0], table, feet[: len(skeleton.legs)], space)
    return Strides(
        skeleton, strides, joints, planted, sunk, eyes, can_crouch=controls.moves(0)
    ), watched


def _sunk(rig: StandIn, idle: Cycle, table: Floats, feet: list[Foot], space: Space) -> Floats:
    """Each foot is taken to be as long as the skin that is on the floor round it when it stands."""
    sunk = np.zeros((*table.shape[:2], len(feet)))
    standing, skin = rig.sample(idle.motion.values)[0], rig.triangles().reshape(-1, 3)
    skin = skin[skin[:, 2] < space.ground[2] + SOLE_SKIN * space.height]
    soles = standing[[foot.sole for foot in feet], :3, 3]
    nearest = length(skin[:, None] - soles).argmin(axis=1) if feet else None
    for leg, foot in enumerate(feet):
        if len(own := skin[nearest == leg]):
            ahead = space.points(own)[:, 0]
            ends = (foot.ankle, own[ahead.argmin()]), (foot.sole, own[ahead.argmax()])
            heights = [table[:, :, n, 2] @ np.linalg.solve(standing[n], (*p, 1)) for n, p in ends]
            sunk[..., leg] = space.ground[2] - SOLE_SKIN * space.height / 2 - np.minimum(*heights)
    return np.maximum(sunk, 0)
