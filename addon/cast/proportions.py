"""Refits a body plan and its clips to other proportions, as a child is made from an adult."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import bpy  # noqa: F401  (mathutils can be imported only after bpy)
from mathutils import Vector

from .clip import MOVE, Clip, Pose
from .gait import Gait
from .shapes import Surface
from .skeleton import Skeleton, Triple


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
        points = []
        for point, bones in zip(plan.points, plan.bones, strict=True):
            places = [Vector(self._fit(point, bone)) for bone in bones.split()]
            points.append(sum(places, Vector()) / len(places))
        return replace(plan, points=points)

    def clips(self, plans: Iterable[Clip]) -> tuple[Clip, ...]:
        return tuple(self._clip(plan) for plan in plans)

    def _fit(self, point: Triple | Vector, bone: str) -> Triple:
        place = Vector(point)
        for part in self.parts:
            if bone.partition(".")[0] in part.bones:
                about = Vector(part.about)
                if place.x < 0:
                    about.x = -about.x
                place = about + (place - about) * Vector(part.stretch) + Vector(part.shift)
        return self._scaled((place.x, place.y, place.z + self.rise))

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
