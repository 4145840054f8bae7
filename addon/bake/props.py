"""Writes a Take's interactions: the props' keys, and the poses of those who hold them or sit."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...core.perform.acting.score import score_of
from ...core.perform.berthed import Berthed
from ...core.perform.handled import PropPath
from ...core.perform.interactions import act_out, busy_steps
from ...core.perform.memo import digest_of
from ...core.perform.rotations import FORWARD, LEFT, about, compose, rotate
from ...core.world.arrays import UP, Floats, Ints, angle_of, shortest_turn, unit_and_length
from ...core.world.curves import Keys
from ...core.world.parts import parts_in
from ...core.world.take import Take
from ...core.world.work import Work
from ..rigs.parts import parts_of
from ..scene.read import Reading
from .channels import channels_of
from .gestures import write_gestures
from .performance import Performer
from .postures import Posed, is_acted, worked_out, write_posture
from .watching import Watched, unvanished, watch, without_postures

ALMOST_UPRIGHT = np.radians(89.7)

Motions = dict[Any, dict[str, Keys]]
"""By object, and then by property."""


def write_interactions(
    scene: Any,
    reading: Reading,
    berthed: Berthed,
    performers: dict[int, Performer],
    motions: Motions,
) -> Work[Motions]:
    """Call once the characters' own motion is written. Returns that of the props which move."""
    reading, take = replace(reading, stage=berthed.stage), berthed.take
    write_gestures(reading, take, performers)
    members, takers = reading.members, {each.taker for each in take.handovers}
    scores = {
        row: score_of(reading.stage, take, row)
        for row, member in enumerate(members)
        if member.has_a_mind and member.figure and member.figure.clip_set.is_person
    }
    involved = takers | {act.partner for act in take.acts}
    busy = {
        row: steps
        for row, steps in busy_steps(take, reading.stage, scores).items()
        if (figure := members[row].figure) and (humanoid := figure.study.humanoid)
        if (humanoid.part in performers[row].playing() if row in performers else row in involved)
    }
    poser = _Poser(scene, reading, berthed, busy, performers)
    posed = yield from poser.unposed(motions)
    keyed = {row: posed[row] for row in busy if row not in performers}
    keyed |= yield from poser.watched([row for row in keyed if members[row].is_kept])
    palms = {row: each.joints.palms for row, each in keyed.items()}
    paths, postures = act_out(reading.stage, take, posed, scores, palms)
    for row, posture in postures.items():
        write_posture(performers[row], posed[row], posture)
        yield None
    # The animator's own keys play over a posture, and may take the hand elsewhere.
    carriers = (row for row in busy if row in takers and row not in keyed)
    acted = [
        row for row in carriers if is_acted(performers[row].stacks[posed[row].humanoid.part].part)
    ]
    if acted:
        palms |= {row: each.joints.palms for row, each in (yield from poser.watched(acted)).items()}
        paths, _ = act_out(reading.stage, take, posed, scores, palms)
    moved = {}
    for index, path in berthed.in_the_world(_left_lying(reading, take) | paths).items():
        if not (prop := reading.props[index]).is_kept:
            (heading, tilt), level = _angles(path), np.zeros(take.clock.steps)
            poses = path.base, heading, level, take.clock, reading.scale, tilt
            moved[prop.root] = channels_of(prop, *poses)
            yield None
    return moved


def carriers_of(reading: Reading, take: Take) -> dict[Any, list[int]]:
    """By prop, the identities of the single characters who hold it."""
    holders: dict[Any, set[int]] = {prop.root: set() for prop in reading.props.values()}
    for each in take.handovers:
        if each.taker is not None and each.taker < len(reading.members):
            holders[reading.props[each.prop].root].add(take.identities[each.taker])
    return {root: sorted(identities) for root, identities in holders.items()}


class _Poser:
    """Finds the poses of the humanoids who are busy, by row."""

    def __init__(
        self,
        scene: Any,
        reading: Reading,
        berthed: Berthed,
        busy: dict[int, Ints],
        performers: dict[int, Performer],
    ) -> None:
        self._scene, self._reading, self._take = scene, reading, berthed.take
        self._berthed = berthed
        self._busy, self._performers = busy, performers

    def unposed(self, motions: Motions) -> Work[dict[int, Posed]]:
        """As their clips have them. The timeline is played only for those who need it."""
        posed = {}
        for row in (each for each in self._busy if each in self._performers):
            member = self._reading.members[row]
            if found := worked_out(
                member, self._performers[row], motions[member.root], self._busy[row]
            ):
                posed[row] = self._posed(row, *found)
        posed |= yield from self.watched(
            [row for row in self._busy if row not in posed], with_postures=False
        )
        return {row: posed[row] for row in self._busy}

    def watched(self, rows: list[int], with_postures: bool = True) -> Work[dict[int, Posed]]:
        members, watched = self._reading.members, {}
        for row in rows:
            figure = members[row].figure
            assert figure and figure.study.humanoid
            watched[row] = Watched(
                figure.study.humanoid, parts_of(members[row].root), self._busy[row]
            )
        written = [row for row in rows if row in self._performers]
        for row in written:
            self._performers[row].hush()
        kept = [watched[row] for row in rows if members[row].is_kept and not with_postures]
        with without_postures(kept), unvanished([members[row].root for row in written]):
            yield from watch(self._scene, list(watched.values()), self._take.clock.step_frames)
        return {
            row: self._posed(row, each.steps, digest_of(each.matrices()), each.matrices)
            for row, each in watched.items()
        }

    def _posed(
        self, row: int, steps: Ints, source: Hashable, sample: Callable[[], Floats]
    ) -> Posed:
        figure, take = self._reading.members[row].figure, self._take
        assert figure and figure.study.humanoid
        if (inward := self._berthed.from_world(row)) is not None:
            inward = inward[steps, None, :3] / (1, 1, 1, self._reading.scale)
            source, sample = (source, digest_of(inward)), partial(_moved, inward, sample)
        placed = take.position[:, row], take.heading[:, row], figure.metres, self._reading.scale
        return Posed(figure.study.humanoid, steps, source, sample, *placed)


def _moved(by: Floats, sample: Callable[[], Floats]) -> Floats:
    """Both are matrices without their last row."""
    matrices = by[..., :3] @ sample()
    matrices[..., 3] += by[..., 3]
    return matrices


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
