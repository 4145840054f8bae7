"""Finds a humanoid's joints as its baked clips move them, and keys a posture over those."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...core.perform.acting.joints import Joints
from ...core.perform.memo import MEMO, digest_of
from ...core.perform.posture import Posture
from ...core.perform.rotations import NO_TURN, compose
from ...core.world.arrays import Floats, Ints
from ...core.world.clock import STEPS_PER_SECOND
from ...core.world.curves import Keys
from ...core.world.smoothing import dilated
from .. import baked
from ..ownership import keyed_paths
from ..rigs.driving import layer_values
from ..rigs.humanoids import Humanoid
from ..rigs.kinematics import Kinematics, is_held, quaternions_of, transforms
from ..rigs.motion import QUATERNION, continuous
from ..rigs.record import is_ours
from ..scene.characters import Member
from ..scene.roles import ancestors
from ..scene.timeline import may_move
from .performance import Performer, Schedule
from .performance.evaluating import evaluated
from .performance.tracks import Track, passing_layer

LAYER = "Reach and Sit"
EASES_FOR = STEPS_PER_SECOND  # steps either side of a busy one, over which a posture may fade
UNPOSED = 1e-6


@dataclass(frozen=True, eq=False)
class Posed:
    """A humanoid's watched nodes at some steps. Any other step borrows from the nearest."""

    humanoid: Humanoid
    steps: Ints
    source: Hashable
    """All that the matrices depend on."""
    sample: Callable[[], Floats]
    ground: Floats
    heading: Floats
    metres: float
    """In one of the humanoid's units."""
    scale: float

    @cached_property
    def key(self) -> Hashable:
        placed = digest_of(self.steps, self.ground, self.heading, self.metres, self.scale)
        return self.humanoid, self.source, placed

    @cached_property
    def joints(self) -> Joints:
        own, nearest = self._matrices, self._nearest
        joints = self.humanoid.joints(own, self.ground, self.heading, self.metres, self.scale)
        return replace(joints, places=joints.places[nearest], turns=joints.turns[nearest])

    def matrices(self, steps: Ints) -> Floats:
        return self._matrices[self._nearest[steps]]

    @cached_property
    def _matrices(self) -> Floats:
        return self.sample()

    @cached_property
    def _nearest(self) -> Ints:
        between = (self.steps[1:] + self.steps[:-1]) / 2
        return np.searchsorted(between, np.arange(len(self.heading)))


def is_acted(armature: Any) -> bool:
    """Whether keys of the animator's own play on its bones."""
    return any(path.startswith("pose.") for path in _own_paths(armature))


def worked_out(
    member: Member, performer: Performer, motion: dict[str, Keys], busy: Ints
) -> tuple[Ints, Hashable, Callable[[], Floats]] | None:
    """A Posed's steps, source and sampling, from the keys alone. None if only Blender can tell."""
    assert member.figure and member.figure.study.humanoid
    humanoid = member.figure.study.humanoid
    stack, frames = performer.stacks[humanoid.part], performer.schedule.frames
    armature, is_bone = stack.part, [bool(name) for _, name in humanoid.watched]
    is_alone = all(is_bone[:-1]) and {part for part, _ in humanoid.watched[:-1]} == {humanoid.part}
    kinematics = Kinematics.of(armature) if is_alone and _is_left_alone(member, armature) else None
    if kinematics is None:
        return None
    assert stack.record is not None
    steps = np.flatnonzero(dilated(1.0 * np.isin(np.arange(len(frames)), busy), EASES_FOR))
    recorded = {path: np.array([values]) for path, values in stack.record.values.items()}
    held, tracks = kinematics.held(armature) | recorded, stack.tracks
    keyed = {path for track in tracks for path in track.keys.by_path}
    held |= {c.path: rest[None] for c, rest in performer.at_rest.items() if c.part == humanoid.part}
    held = {path: rows for path, rows in held.items() if path not in keyed}
    roots, within = _root_matrices(member, motion, frames[steps], steps), _within(member, armature)
    bones = [armature.pose.bones.find(name) for _, name in humanoid.watched[:-1]]

    def sample() -> Floats:
        world = kinematics.matrices(held | evaluated(tracks, frames[steps]), roots @ within)
        # With the steps together in memory, as they are there.
        watched = np.empty((3, 4, len(bones) + 1, len(steps))).transpose(3, 2, 0, 1)
        for column, matrices in enumerate([*(world[:, bone] for bone in bones), roots]):
            watched[:, column] = matrices[:, :3]
        return watched

    played = [(track.keys.digest, track.layout) for track in tracks]
    return steps, digest_of(kinematics, sorted(held.items()), played, roots, within, frames), sample


def write_posture(performer: Performer, posed: Posed, posture: Posture) -> None:
    schedule = performer.schedule
    key = LAYER, posed.key, posture, schedule.digest
    playing = performer.playing()
    for part, track in MEMO.get(key, partial(_layers, posed, posture, schedule)).items():
        if part in playing:
            playing[part].put(track)


def _layers(posed: Posed, posture: Posture, schedule: Schedule) -> dict[int, Track]:
    """By part."""
    humanoid, count = posed.humanoid, len(schedule.frames)
    changes = np.hstack([posture.shift, posture.turns[..., 1:].reshape(count, -1)])
    steps = np.flatnonzero((np.abs(changes) > UNPOSED).any(axis=1))
    if not len(steps):
        return {}
    own = Posture(posture.shift[steps] / posed.scale, posture.turns[steps])
    added = layer_values(humanoid.controls, humanoid.skeleton, own, posed.matrices(steps))
    values: dict[int, dict[str, Floats]] = {}
    for channel, rows in added.items():
        nothing = NO_TURN if channel.property == QUATERNION else np.zeros(rows.shape[1])
        whole = np.tile(nothing, (count, 1))
        whole[steps] = rows
        values.setdefault(channel.part, {})[channel.path] = continuous(channel, whole)
    return {part: passing_layer(LAYER, values[part], schedule) for part in sorted(values)}


def _own_paths(obj: Any) -> set[str]:
    """What the animator's own keys play on."""
    if (animation := obj.animation_data) is None:
        return set()
    tracks = (track for track in animation.nla_tracks if not track.mute)
    played = {user.action for user in (animation, *(s for t in tracks for s in t.strips))}
    own = (action for action in played if action and not is_ours(action))
    return set().union(*(keyed_paths(action) - baked.baked_paths(action) for action in own))


def _is_left_alone(member: Member, armature: Any) -> bool:
    """Whether it plays the bake's keys and nothing else."""
    root = member.root
    if member.by_hand or root.rotation_mode == "AXIS_ANGLE" or is_acted(armature):
        return False
    line = [armature, *ancestors(armature)]
    for obj in line[: line.index(root) + 1]:
        animation, is_placed = obj.animation_data, obj.parent and obj.parent_type != "OBJECT"
        is_moved = any(not path.startswith("pose.") for path in _own_paths(obj))
        is_weak = animation and animation.action and animation.action_influence != 1
        if is_held(obj) or is_placed or is_moved or is_weak:
            return False
    return not (root.parent and may_move(root.parent))


def _root_matrices(member: Member, motion: dict[str, Keys], frames: Floats, steps: Ints) -> Floats:
    """As its thinned keys have them, so that a hand is just where it will play."""
    root, stance = member.root, member.stance
    location = np.array(stance.location) + motion["delta_location"].at(frames)
    delta = quaternions_of(root.rotation_mode, motion[baked.turning_channel(root)].at(frames))
    size = np.array(root.scale) * baked.unbaked(root, "delta_scale")
    own = transforms(location, compose(delta, np.array(stance.rotation)), size)
    return np.asarray(member.parent_spaces[steps] @ own)


def _within(member: Member, armature: Any) -> Floats:
    """The armature's matrix in its root's space."""
    matrix, part = np.eye(4), armature
    while part != member.root:
        matrix = np.array(part.matrix_parent_inverse @ part.matrix_basis) @ matrix
        part = part.parent
    return matrix
