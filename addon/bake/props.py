"""Writes a Take's interactions: the props' keys, and the poses of those who hold them or sit."""

from typing import Any

import numpy as np

from ...core.perform.acting.joints import Joints
from ...core.perform.acting.score import score_of
from ...core.perform.handled import PropPath
from ...core.perform.interactions import act_out, busy_steps
from ...core.perform.rotations import FORWARD, LEFT, about, compose, rotate
from ...core.world.arrays import UP, Floats, angle_of, shortest_turn, unit_and_length
from ...core.world.parts import parts_in
from ...core.world.take import Take
from ...core.world.work import Work
from .. import baked
from ..ownership import Transaction
from ..scene.props import CARRIERS
from ..scene.read import Reading
from .channels import channels_of
from .gestures import write_gestures
from .motion import write_motion
from .postures import Watched, watch, without_postures, write_posture

ALMOST_UPRIGHT = np.radians(89.7)


def write_interactions(
    scene: Any, reading: Reading, take: Take, frames: Floats, undo: Transaction
) -> Work[list[Any]]:
    """Call once the characters' own motion is written. Returns the props that were moved."""
    write_gestures(reading, take, frames, undo)
    members, takers = reading.members, {each.taker for each in take.handovers}
    scores = {
        row: score_of(reading.stage, take, row)
        for row, member in enumerate(members)
        if member.has_a_mind and member.figure and member.figure.clip_set.is_person
    }
    partners = {act.partner for act in take.acts}
    humanoids = {
        row: humanoid
        for row, steps in busy_steps(take, reading.stage, scores).items()
        if members[row].is_simulated or row in takers | partners
        if (humanoid := Watched.of(members[row], steps))
    }
    keyed = {row: each for row, each in humanoids.items() if not members[row].is_simulated}
    kept = {row: each.unwatched() for row, each in keyed.items() if members[row].is_kept}
    with without_postures(list(kept.values())):
        yield from watch(scene, list(humanoids.values()), frames)
    yield from watch(scene, list(kept.values()), frames)

    def joints_of(watched: dict[int, Watched]) -> dict[int, Joints]:
        return {
            row: each.joints(take.position[:, row], take.heading[:, row], reading.scale)
            for row, each in watched.items()
        }

    palms = {row: joints.palms for row, joints in joints_of(keyed | kept).items()}
    paths, postures = act_out(reading.stage, take, joints_of(humanoids), scores, palms)
    for row, posture in postures.items():
        write_posture(humanoids[row], posture, frames, reading.scale, undo)
        yield None
    # The animator's own keys play over a posture, and may take the hand elsewhere.
    carriers = [row for row in humanoids if row in takers and row not in keyed]
    acted = {row: humanoids[row].unwatched() for row in carriers if humanoids[row].is_acted}
    if acted:
        yield from watch(scene, list(acted.values()), frames)
        palms |= {row: joints.palms for row, joints in joints_of(acted).items()}
        paths, _ = act_out(reading.stage, take, joints_of(humanoids), scores, palms)
    paths = _left_lying(reading, take) | paths
    paths = {index: path for index, path in paths.items() if not reading.props[index].is_kept}
    for index, path in paths.items():
        prop = reading.props[index]
        heading, tilt = _angles(path)
        level = np.zeros(len(frames))
        channels = channels_of(prop, path.base, heading, level, take.clock, reading.scale, tilt)
        write_motion(prop.root, channels, undo)
        holders = {each.taker for each in take.handovers if each.prop == index}
        identities = [take.identities[row] for row in range(len(members)) if row in holders]
        baked.motion_of(prop.root)[CARRIERS] = identities
        yield None
    return [reading.props[index].root for index in paths]


def _left_lying(reading: Reading, take: Take) -> dict[int, PropPath]:
    """What kept characters once handled. Any that they now miss must not keep its old motion."""
    parts = parts_in(reading.stage).values()
    handled = {each.prop for part in parts for each in part.recorded.take.handovers}
    targets, steps = reading.stage.targets, take.clock.steps
    return {k: PropPath.at_rest(targets[k], steps) for k in sorted(handled & reading.props.keys())}


def _angles(path: PropPath) -> tuple[Floats, Floats | None]:
    """A prop's turn and tip as a heading, with a pitch and a bank."""
    if not path.tip.any():
        return path.turn, None
    axis, angle = unit_and_length(path.tip)
    # Short of a right angle, at which heading and bank would be one and the same.
    turn = compose(about(axis, np.clip(angle, 0, ALMOST_UPRIGHT)), about(UP, path.turn))
    ahead, left, up = (rotate(turn, each) for each in (FORWARD, LEFT, UP))
    heading = path.turn + shortest_turn(angle_of(ahead) - path.turn)
    pitch, bank = np.arcsin(np.clip(ahead[:, 2], -1, 1)), np.arctan2(-left[:, 2], up[:, 2])
    return np.unwrap(heading), np.column_stack([pitch, np.unwrap(bank)])
