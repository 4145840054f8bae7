"""Reads a Biovision hierarchy (BVH) file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ...world.arrays import Floats
from ...world.messages import OffbookError
from ..rotations import FORWARD, NO_TURN, about, compose, rotate
from ..skeleton.tree import NO_BONE, Bones
from .reference import Recording

Y_TO_Z = about(FORWARD, np.array(np.pi / 2))
MOST_JOINTS, MOST_MINUTES = 1000, 30
_CHANNELS = [axis + kind for kind in ("position", "rotation") for axis in "xyz"]
_MOTION = re.compile(r"^\s*MOTION\s+Frames\s*:\s*\d+\s+Frame\s*Time\s*:\s*(\S+)", re.I | re.M)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    channels: list[int] = field(default_factory=list)
    end: Floats | None = None


def read_bvh(text: str, name: str) -> Recording:
    found = _MOTION.search(text)
    if found is None:
        raise _refusal(name, "it has no MOTION, Frames and Frame Time")
    joints = _hierarchy(text[: found.start()], name)
    width = sum(len(joint.channels) for joint in joints)
    first_line = text.count("\n", 0, found.end()) + 1
    lines = enumerate(text[found.end() :].split("\n"), first_line)
    rows = [_numbers(line.split(), width, name, number) for number, line in lines if line.strip()]
    (step,) = _numbers([found[1]], 1, name, first_line)
    if not rows or step <= 0:
        raise _refusal(name, "it has no frames, or no time between them")
    if step >= 1 or step * len(rows) > 60 * MOST_MINUTES:
        reason = (
            f"its Frame Time must be under a second, and the whole under {MOST_MINUTES} minutes"
        )
        raise _refusal(name, reason)
    values = np.array(rows * 2 if len(rows) == 1 else rows)
    heads, turns = _played(joints, values)
    bones = _at_rest(joints)
    return _upright(Recording(bones, heads, turns, float(step) * (len(values) - 1)))


def _hierarchy(text: str, name: str) -> list[_Joint]:
    joints: list[_Joint] = []
    stack, is_end = [NO_BONE], False
    for number, key, rest in _statements(text):
        if key in ("root", "joint"):
            joints.append(_Joint(" ".join(rest), stack[-1]))
            stack.append(len(joints) - 1)
        elif len(stack) == 1:
            raise _refusal(name, f"line {number} is outside any joint")
        elif key == "end":
            is_end = True
        elif key == "}":
            stack, is_end = stack if is_end else stack[:-1], False
        elif key == "offset":
            setattr(
                joints[stack[-1]], "end" if is_end else "offset", _numbers(rest, 3, name, number)
            )
        elif key == "channels" and set(map(str.lower, rest[1:])) <= set(_CHANNELS):
            joints[stack[-1]].channels = [_CHANNELS.index(each.lower()) for each in rest[1:]]
        else:
            raise _refusal(name, f"line {number} is not understood")
    if not 0 < len(joints) <= MOST_JOINTS:
        raise _refusal(name, f"it must have from 1 to {MOST_JOINTS:,} joints")
    return joints


def _statements(text: str) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        for part in re.split(r"\{|(\})", line):
            key, *rest = (part or "").split() or ["hierarchy"]
            if key.lower() != "hierarchy":
                yield number, key.lower(), rest


def _numbers(words: list[str], count: int, name: str, line: int) -> Floats:
    try:
        numbers = np.array(words, dtype=float)
    except ValueError:
        numbers = np.full(1, np.nan)
    if len(numbers) != count or not np.isfinite(numbers).all():
        raise _refusal(
            name,
            f"line {line} should hold {count} number{'s' * (count > 1)}, with points for decimals",
        )
    return numbers


def _refusal(name: str, reason: str) -> OffbookError:
    return OffbookError(f'"{name}" cannot be read as BVH: {reason}. Export it again.')


def _played(joints: list[_Joint], values: Floats) -> tuple[Floats, Floats]:
    heads, turns = np.zeros((len(values), len(joints), 3)), np.zeros((len(values), len(joints), 4))
    columns = iter(values.T)
    for index, joint in enumerate(joints):
        place, turn = np.tile(joint.offset, (len(values), 1)), np.tile(NO_TURN, (len(values), 1))
        for is_rotation, axis in (divmod(channel, 3) for channel in joint.channels):
            if is_rotation:
                turn = compose(turn, about(np.eye(3)[axis], np.radians(next(columns))))
            else:
                place[:, axis] = next(columns)
        if joint.parent != NO_BONE:
            place = heads[:, joint.parent] + rotate(turns[:, joint.parent], place)
            turn = compose(turns[:, joint.parent], turn)
        heads[:, index], turns[:, index] = place, turn
    return heads, turns


def _at_rest(joints: list[_Joint]) -> Bones:
    parents, heads = np.array([joint.parent for joint in joints]), np.zeros((len(joints), 3))
    for index, joint in enumerate(joints):
        heads[index] = joint.offset + (0 if joint.parent == NO_BONE else heads[joint.parent])
    tails = heads + [np.zeros(3) if joint.end is None else joint.end for joint in joints]
    for parent in np.unique(parents[parents != NO_BONE]):
        tails[parent] = heads[parents == parent].mean(axis=0)
    names = tuple(joint.name for joint in joints)
    return Bones(names, parents, heads, tails, np.ones(len(names), bool), np.zeros(len(names)))


def _upright(recording: Recording) -> Recording:
    """Y is up by custom, but Blender writes Z. It is Z if the body is long in it throughout."""
    bones, heads, turns, seconds = recording
    sizes = np.ptp(np.concatenate([bones.heads[None], heads]), axis=1)
    if (
        (sizes[:, 2] > sizes[:, 1])[0]
        and (sizes[:, 2] > sizes[:, 1]).mean() > 1 / 2
        and _level(heads)
    ):
        return recording
    turned = np.concatenate([turns[..., :1], rotate(Y_TO_Z, turns[..., 1:])], axis=-1)
    rest = replace(bones, heads=rotate(Y_TO_Z, bones.heads), tails=rotate(Y_TO_Z, bones.tails))
    return Recording(rest, rotate(Y_TO_Z, heads), turned, seconds)


def _level(heads: Floats) -> bool:
    """Whether its lowest point keeps to a floor in Z at least as well as in Y."""
    _, in_y, in_z = np.ptp(heads.min(axis=1), axis=0)
    return bool(in_z <= in_y)
