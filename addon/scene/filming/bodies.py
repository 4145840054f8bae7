"""Finds a character's head and fits capsules to its limbs, then follows them through the film."""

from typing import Any, NamedTuple

import numpy as np

from ....core.camera.figures import HEADS_TALL, Build, Figure
from ....core.perform.names import body_part
from ....core.world.arrays import Floats, angle_of, length, transform
from .sampling import Sampler
from .skins import Anchor, Poser

MOST_LIMBS = 16
ENCLOSED = 92  # per cent of a limb's points
ROUNDED_ENDS = 0.7  # of a limb's radius, by which its capsule's axis stops short
UPRIGHT_RATIO = 1.8  # times taller than long
MUZZLE_RATIO = 1.3  # times longer than tall, from which a head has its eyes high and well back
EYES_OF_A_FACE = np.array([0.33, 0.0, 0.02])  # of the head's box, from its middle
EYES_OF_A_MUZZLE, MID_SKULL = 0.76, 0.12  # of the skull's height, and of the head's length
THINNEST = 0.01  # metres


class Head(NamedTuple):
    anchor: Anchor
    centre: Floats
    size: Floats
    eyes: Floats
    """All are along forward, left and up."""


class Body:
    def __init__(
        self,
        root: Any,
        clouds: dict[Anchor, Floats],
        heading: float,
        scale: float,
        sampler: Sampler,
    ) -> None:
        """The clouds are in the rest pose, which faces along the heading."""
        cos, sin = np.cos(heading), np.sin(heading)
        axes = np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])
        upright = {anchor: points @ axes.T for anchor, points in clouds.items()}
        extent = np.maximum(np.ptp(np.concatenate(list(upright.values())), axis=0), THINNEST)
        head = _named_head(upright) or _guessed_head(upright, extent)
        self.build = Build(*map(float, (extent[2], extent[0], head.size[2], head.size[:2].max())))

        limbs = _merged(clouds, head.anchor)
        self._anchors = [*limbs, head.anchor]
        ends, girths = zip(*map(_capsule, limbs.values()), strict=True)
        self._girths = np.array(girths)
        self._trunk = int(np.argmax(self._girths**2 * (self._girths + _lengths(np.array(ends)))))
        marks = np.array([head.centre, head.eyes, head.centre + np.array([0, 1, 0])])
        self._local = [
            transform(np.linalg.pinv(anchor.at_rest(scale)), points)
            for anchor, points in zip(self._anchors, [*ends, marks @ axes], strict=True)
        ]
        self._sampler = sampler
        followed = [*self._anchors, Anchor(root)]
        name = scale, *((anchor.obj.name, anchor.bone) for anchor in followed)
        objects = list(dict.fromkeys(anchor.obj for anchor in followed))
        self._poses = sampler.watch(Poser(followed, scale).matrices, objects, name)

    def figure(self, present: Any) -> Figure:
        """Call once the sampler has played."""
        sampler = self._sampler
        *poses, root = np.array(self._poses).swapaxes(0, 1)
        *ends, marks = (
            (own[:, :3, :3] @ local.T).swapaxes(1, 2) + own[:, None, :3, 3]
            for own, local in zip(poses, self._local, strict=True)
        )
        limbs = np.stack(ends, axis=1)
        feet = limbs[:, self._trunk].mean(axis=1)
        feet[:, 2] = (limbs[..., 2].min(axis=2) - ROUNDED_ENDS * self._girths).min(axis=1)
        head, eyes, left = marks.swapaxes(0, 1)
        # Going by its left, a head that is bent right down still faces the same way.
        facing = np.unwrap(angle_of(left - head)) - np.pi / 2
        return Figure(
            self.build,
            sampler.curve_by_frame(root[:, :3, 3]),
            sampler.curve_by_frame(feet),
            sampler.curve_by_frame(head),
            sampler.curve_by_frame(eyes),
            sampler.curve_by_frame(facing),
            present,
            sampler.frames - sampler.frames[0],
            (limbs - feet[:, None, None]).astype(np.float32),
            self._girths,
        )


def _named_head(clouds: dict[Anchor, Floats]) -> Head | None:
    """A bone or an object called Head, with all that it carries."""
    heads: dict[Anchor, list[Floats]] = {}
    for anchor, points in clouds.items():
        named = [a for a in anchor.lineage() if body_part(a.bone or a.obj.name)[0] == "head"]
        if named:
            heads.setdefault(named[-1], []).append(points)
    if not heads:
        return None
    anchor = max(heads, key=lambda each: sum(map(len, heads[each])))
    points = np.concatenate(heads[anchor])
    low, high = points.min(axis=0), points.max(axis=0)
    centre, size = (low + high) / 2, np.maximum(high - low, THINNEST)
    eyes = centre + size * EYES_OF_A_FACE
    # Going by the skull half way along, a crest, horns or ears do not raise the eyes.
    skull = points[np.abs(points[:, 0] - centre[0]) < MID_SKULL * size[0], 2]
    if size[0] > MUZZLE_RATIO * size[2] and len(skull):
        eyes = np.append(centre[:2], skull.min() + EYES_OF_A_MUZZLE * np.ptp(skull))
    return Head(anchor, centre, size, eyes)


def _guessed_head(clouds: dict[Anchor, Floats], extent: Floats) -> Head:
    """On top of what stands upright, and at the front of anything else."""
    points = np.concatenate(list(clouds.values()))
    is_upright = extent[2] > UPRIGHT_RATIO * extent[0]
    size = extent[2] / HEADS_TALL if is_upright else min(extent[0], extent[2]) / 2
    towards = np.array([0.0 if is_upright else 1.0, 0.0, 1.0])
    reach = points @ towards
    foremost = points[reach >= reach.max() - size]
    low, high = foremost.min(axis=0), foremost.max(axis=0)
    centre = np.where(towards > 0, high - size / 2, (low + high) / 2)
    nearest = min(clouds, key=lambda anchor: np.median(length(clouds[anchor] - centre)))
    return Head(nearest, centre, np.full(3, size), centre + size * EYES_OF_A_FACE)


def _merged(clouds: dict[Anchor, Floats], head: Anchor) -> dict[Anchor, Floats]:
    """The smallest limbs are joined to what carries them, until there are few enough."""
    limbs = dict(clouds)
    sizes = {anchor: float(length(np.ptp(points, axis=0))) for anchor, points in limbs.items()}
    while len(limbs) > MOST_LIMBS:
        smallest = min((each for each in limbs if each != head), key=sizes.__getitem__)
        points = limbs.pop(smallest)
        carrier = next((each for each in smallest.lineage() if each in limbs), None)
        if carrier is None:
            middle = points.mean(axis=0)
            carrier = min(limbs, key=lambda each: length(limbs[each].mean(axis=0) - middle))
        limbs[carrier] = np.concatenate([limbs[carrier], points])
        sizes[carrier] = float(length(np.ptp(limbs[carrier], axis=0)))
    return limbs


def _capsule(points: Floats) -> tuple[Floats, float]:
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    offsets = points - centre
    axis = np.linalg.eigh(offsets.T @ offsets)[1][:, -1]
    along = offsets @ axis
    radius = max(float(np.percentile(length(offsets - along[:, None] * axis), ENCLOSED)), THINNEST)
    inset = min(ROUNDED_ENDS * radius, float(np.ptp(along)) / 2)
    return centre + np.outer([along.min() + inset, along.max() - inset], axis), radius


def _lengths(ends: Floats) -> Floats:
    return length(ends[:, 1] - ends[:, 0])
