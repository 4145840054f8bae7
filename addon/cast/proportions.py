"""Refits a body plan and its clips to other proportions, as a child is made from an adult."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...core.world.arrays import Floats
from .clip import MOVE, Clip, Pose
from .gait import Gait
from .skeleton import Skeleton, Triple, mirror_point
from .surface import Surface


class Part(NamedTuple):
    """Bones, named without a side, that are stretched about a point on the left and shifted."""

    bones: tuple[str, ...]
    about: Triple
    stretch: Triple
    shift: Triple = (0, 0, 0)


@dataclass(frozen=True)
class Proportions:
    """Parts are changed first, then the whole is raised, and then scaled."""

    scale: float = 1.0
    rise: float = 0.0
    parts: tuple[Part, ...] = ()

    def skeleton(self, plan: Skeleton) -> Skeleton:
        bones = {
            name: bone._replace(head=self._fit(bone.head, name), tail=self._fit(bone.tail, name))
            for name, bone in plan.bones.items()
        }
        legs = [leg._replace(heel=leg.heel and self._fit(leg.heel, leg.foot)) for leg in plan.legs]
        return replace(plan, bones=bones, legs=tuple(legs))

    def surface(self, plan: Surface) -> Surface:
        points, stretch = np.zeros((2, *plan.points.shape))
        for bones, rows in plan.rows_by_bones().items():
            own, names = plan.points[rows], bones.split()
            points[rows] = np.mean([self._fitted(own, name) for name in names], axis=0)
            stretch[rows] = np.mean([self._stretch(name) for name in names], axis=0)
        shapes = {name: moves * stretch for name, moves in plan.shapes.items()}
        return replace(plan, points=points, shapes=shapes)

    def clips(self, plans: Iterable[Clip]) -> tuple[Clip, ...]:
        return tuple(self._clip(plan) for plan in plans)

    def _parts_with(self, bone: str) -> list[Part]:
        return [part for part in self.parts if bone.partition(".")[0] in part.bones]

    def _stretch(self, bone: str) -> Floats:
        stretches = [(self.scale,) * 3, *(part.stretch for part in self._parts_with(bone))]
        return np.asarray(np.prod(stretches, axis=0))

    def _fitted(self, points: Floats, bone: str) -> Floats:
        for part in self._parts_with(bone):
            about = np.where(points[:, :1] < 0, mirror_point(part.about), part.about)
            points = about + (points - about) * part.stretch + part.shift
        return (points + np.array([0, 0, self.rise])) * self.scale

    def _fit(self, point: Triple, bone: str) -> Triple:
        x, y, z = self._fitted(np.array([point]), bone)[0].tolist()
        return (x, y, z)

    def _scaled(self, lengths: Triple) -> Triple:
        x, y, z = lengths
        return (x * self.scale, y * self.scale, z * self.scale)

    def _control(self, name: str, value: Triple) -> Triple:
        return self._scaled(value) if name.startswith(MOVE) else value

    def _pose(self, pose: Pose) -> Pose:
        return {name: self._control(name, value) for name, value in pose.items()}

    def _gait(self, gait: Gait) -> Gait:
        steps = []
        for step in gait.steps:
            lift = {time: height * self.scale for time, height in step.lift.items()}
            behind, inward = step.behind * self.scale, step.inward * self.scale
            steps.append(replace(step, lift=lift, behind=behind, inward=inward))
        return replace(gait, stride=gait.stride * self.scale, steps=tuple(steps))

    def _clip(self, clip: Clip) -> Clip:
        sways = [replace(s, amount=self._control(s.control, s.amount)) for s in clip.sways]
        return replace(
            clip,
            held=self._pose(clip.held),
            keys={time: self._pose(pose) for time, pose in clip.keys.items()},
            sways=tuple(sways),
            gait=clip.gait and self._gait(clip.gait),
        )
