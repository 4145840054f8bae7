"""Turns a posture into values for a rig's controls."""

import numpy as np

from ...core.perform.posture import Posture
from ...core.perform.rotations import (
    NO_TURN,
    about,
    between,
    compose,
    from_axes,
    in_axes,
    inverse,
    rotate,
    shortest,
    to_axes,
)
from ...core.world.arrays import Floats, Mask, dot, length, shortest_turn, unit
from ...core.world.clips import Skeleton
from .anatomy import rotations
from .controls import ROOT, Control, Controls
from .keying import rotation_rows
from .motion import continuous
from .parts import Channel

UNSEEN = 1e-4  # about a hundredth of a degree, or of a per cent of the rig's size
NEARLY_STRAIGHT = 0.03
ALONG = np.array([0.0, 1.0, 0.0])  # a bone, in its own axes


def pose_values(controls: Controls, skeleton: Skeleton, posture: Posture) -> dict[Channel, Floats]:
    """For a posture from rest: what each control holds."""
    values = {}
    for control, turn, shift in _changes(controls, skeleton, posture, controls.rest[None]):
        if turn is not None:
            rows = rotation_rows(control.node.rotation_mode, compose(control.own_turn, turn))[1]
            values[control.node.rotation] = continuous(control.node.rotation, rows)
        if shift is not None:
            values[control.node.channel("location")] = shift
    return values


def layer_values(
    controls: Controls, skeleton: Skeleton, posture: Posture, before: Floats
) -> dict[Channel, Floats]:
    """What a Combine strip must add to a pose, given as the watched nodes' matrices by step."""
    values: dict[Channel, Floats] = {}
    size = float(np.ptp(controls.rest[controls.joints, :, 3], axis=0).max())
    for control, turn, shift in _changes(controls, skeleton, posture, before):
        if turn is not None and (shows := _exceeds(turn[:, 1:], UNSEEN)).any():
            values |= _added_turn(controls, control, before, np.where(shows, turn, NO_TURN))
        scale = length(controls.rest[control.watched, :, 0])
        if shift is not None and (shows := _exceeds(shift * scale, UNSEEN * size)).any():
            values[control.node.channel("location")] = shift * shows
    return values


def posed(controls: Controls, skeleton: Skeleton, posture: Posture) -> Floats:
    """The watched nodes' matrices, in a posture from rest."""
    owners, rest = np.zeros(len(controls.nodes), dtype=int), controls.rest
    joints = controls.joints[: len(skeleton.slots)]
    for control in controls.within(skeleton):
        owners[control.watched] = control.joint
    owners[joints] = np.arange(len(joints))
    places = rest[joints, :, 3]
    moved = (places + posture.moves(skeleton, places))[:, owners]
    turns = to_axes(posture.turns)[:, owners]
    matrices = turns @ np.dstack([rest[..., :3], rest[..., 3] - places[owners]])
    matrices[..., 3] += moved
    matrices[:, ROOT] = rest[ROOT]
    return np.asarray(matrices)


def _exceeds(vectors: Floats, least: float) -> Mask:
    """In one column. Each step is judged by itself, so that none depends on a later one."""
    return (length(vectors) > least)[:, None]


def _changes(
    controls: Controls, skeleton: Skeleton, posture: Posture, before: Floats
) -> list[tuple[Control, Floats | None, Floats | None]]:
    """Each control's turn in its own axes, and the change in its location."""
    own = controls.within(skeleton)
    if not own:
        return []
    count, turns = len(skeleton.slots), shortest(posture.turns)
    shares = np.array([each.shares[:count] for each in own])
    carried = unit(shares @ turns + np.outer(1 - shares.sum(axis=1), NO_TURN))
    keyed = compose(inverse(carried), turns[:, [each.joint for each in own]])
    axes = before[:, [each.watched for each in own], :, :3]
    # In a mirrored bone, the same turn goes the other way round.
    factors = np.sign(np.linalg.det(axes[0])) / length(axes[..., 0])
    local = shortest(in_axes(keyed, axes * factors[..., None, None]))
    places = before[..., 3][:, controls.joints[:count]]
    moved = places + posture.moves(skeleton, places)

    def taken_by(joint: int, point: Floats) -> Floats:
        return moved[:, joint] + rotate(turns[:, joint], point - places[:, joint])

    changes = []
    for column, control in enumerate(own):
        turn = local[:, column]
        if control.only_twists:
            limb = _limb_from(skeleton, control.joint)
            turn = _swivel(
                turns[:, control.joint], carried[:, column], places[:, limb], moved[:, limb]
            )
        shift: Floats | None = None
        point, carrier = before[:, control.watched, :, 3], control.carrier
        if control.to_location is not None:
            gap: Floats = taken_by(control.joint, point) - point
            space = before[:, ROOT, :, :3]
            if carrier != ROOT:
                gap = rotate(inverse(turns[:, carrier]), gap + point - taken_by(carrier, point))
                space = before[:, controls.joints[carrier], :, :3]
            shift = (np.linalg.inv(space) @ gap[..., None])[..., 0] @ control.to_location.T
        changes.append((control, turn if control.turns else None, shift))
    return changes


def _limb_from(skeleton: Skeleton, top: int) -> list[int]:
    middle = int(np.argmax(skeleton.parents == top))
    return [top, middle, int(np.argmax(skeleton.parents == middle))]


def _swivel(turn: Floats, carried: Floats, limb: Floats, moved: Floats) -> Floats:
    """IK swings a limb the short way to its target. This is the rest, about the limb's own line."""
    (line, normal), (new_line, new_normal) = _plane_of(limb), _plane_of(moved)
    whole = compose(between(rotate(turn, line), new_line), turn)
    # The plane of a limb that is nearly straight says little.
    normal = unit(rotate(whole, normal))
    aside, along = dot(np.cross(normal, new_normal), new_line), np.abs(dot(normal, new_normal))
    whole = compose(about(new_line, np.arctan2(aside, along + NEARLY_STRAIGHT)), whole)
    whole = shortest(compose(inverse(carried), whole))
    return about(ALONG, 2 * np.arctan2(dot(whole[:, 1:], line), whole[:, 0]))


def _plane_of(limb: Floats) -> tuple[Floats, Floats]:
    """The limb's line, and a normal that is as long as the sine of its bend."""
    upper, lower = np.moveaxis(unit(np.diff(limb, axis=1)), 1, 0)
    return unit(limb[:, 2] - limb[:, 0]), np.cross(upper, lower)


def _added_turn(
    controls: Controls, control: Control, before: Floats, turn: Floats
) -> dict[Channel, Floats]:
    """The NLA multiplies quaternions, but it adds other rotations number by number."""
    mode = control.node.rotation_mode
    if mode == "QUATERNION":
        return {control.node.rotation: turn}
    if mode == "AXIS_ANGLE":  # no sum of those is a rotation worth having
        return {}
    pair = [ROOT if control.carrier == ROOT else controls.joints[control.carrier], control.watched]
    now, then = (rotations(each[..., pair, :, :]) for each in (before, controls.rest))
    since_rest = (then[0].T @ then[1]).T @ now[:, 0].swapaxes(1, 2) @ now[:, 1]
    held = compose(control.own_turn, from_axes(since_rest))
    change = rotation_rows(mode, compose(held, turn))[1] - rotation_rows(mode, held)[1]
    return {control.node.rotation: shortest_turn(change)}
