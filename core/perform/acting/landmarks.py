"""Places on a humanoid's skin that hands go to, found by casting rays out from its bones."""

from typing import NamedTuple

import numpy as np

from ...world.arrays import UP, Floats, dot, length, unit
from ...world.clips import Skeleton
from ...world.triangles import TriangleTree
from ..rotations import FORWARD, LEFT, inverse, rotate
from ..skeleton.slots import SIDES, nearest

# Lengths are shares of the height.
LAYERS = 0.04  # between the skin and what is worn over it, at most
USUAL_GIRTHS = {"Head": 0.05, "Chest": 0.065, "Spine": 0.06, "Hips": 0.07}
USUAL_LIMB = 0.028
FURTHEST = 6.0  # times the usual girth
# Above the head's joint, in half widths of the head.
MOUTH, CHEEK, EAR, BROW = 0.12, 0.45, 0.75, 1.15
PALM_BEYOND_WRIST = 0.33  # of the forearm
TO_THE_CHEEK = np.radians(50)


class Landmark(NamedTuple):
    """In its joint's own axes, which are the reference skeleton's."""

    joint: int
    offset: Floats
    normal: Floats
    radius: float = 0.0
    """Of a limb, which is touched on whichever side is nearer. The offset is then to its middle."""

    def scaled(self, factor: float) -> "Landmark":
        return self._replace(offset=self.offset * factor, radius=self.radius * factor)


def find_landmarks(skeleton: Skeleton, skin: Floats) -> dict[str, Landmark]:
    """`skin` is its triangles at rest. Where there are none, usual girths stand in."""
    finder = _Finder(skeleton, skin)
    place, head = finder.place, finder.place("Head")
    shoulders = (place("UpperArm.L") + place("UpperArm.R")) / 2
    pelvis = (place("Thigh.L") + place("Thigh.R")) / 2
    width = finder.depth("Head", head + UP * USUAL_GIRTHS["Head"] * finder.height, LEFT)
    breast, waist = (pelvis + (shoulders - pelvis) * share for share in (0.8, 0.35))
    found = {
        "mouth": finder.on("Head", head + UP * MOUTH * width, FORWARD),
        "brow": finder.on("Head", head + UP * BROW * width, FORWARD),
        "head": finder.on("Head", head + UP * EAR * width, UP),
        "chest": finder.on("Chest", breast, FORWARD),
        "back": finder.on("Chest", breast, -FORWARD),
        "belly": finder.on("Spine", waist, FORWARD),
        "rear of head": finder.rearmost("Head", head, head + UP * finder.height),
        "rear of chest": finder.rearmost("Chest", waist, shoulders),
        "rear of hips": finder.rearmost("Hips", 2 * pelvis - waist, waist),
    }
    for side, out in zip(SIDES, (LEFT, -LEFT), strict=True):
        top, elbow, wrist, hip, knee = (
            place(f"{part}.{side}") for part in ("UpperArm", "Forearm", "Hand", "Thigh", "Shin")
        )
        cheek = FORWARD * np.cos(TO_THE_CHEEK) + out * np.sin(TO_THE_CHEEK)
        own = {
            "cheek": finder.on("Head", head + UP * CHEEK * width, cheek),
            "ear": finder.on("Head", head + UP * EAR * width, out),
            "shoulder": finder.on("Chest", top, UP, is_limb=True),
            "hip": finder.on("Hips", (waist + pelvis) / 2, out),
            "knee": finder.on(f"Thigh.{side}", (hip + 5 * knee) / 6, FORWARD),
            "arm": finder.round(f"UpperArm.{side}", (top + elbow) / 2, out),
            "forearm": finder.round(f"Forearm.{side}", (elbow + wrist) / 2, out),
            "hand": finder.round(f"Forearm.{side}", wrist, out),
            "palm": finder.round(f"Hand.{side}", wrist + (wrist - elbow) * PALM_BEYOND_WRIST, -out),
        }
        found |= {f"{name}.{side}": landmark for name, landmark in own.items()}
    return found


class _Finder:
    def __init__(self, skeleton: Skeleton, skin: Floats) -> None:
        self._skeleton, self._points = skeleton, skin.reshape(-1, 3)
        self._tree = TriangleTree(skin)
        self.height = float(np.ptp(np.vstack([self._points, skeleton.rest])[:, 2]))

    def place(self, slot: str) -> Floats:
        return np.asarray(self._skeleton.rest[self._joint(slot)])

    def depth(self, slot: str, start: Floats, way: Floats, is_limb: bool = False) -> float:
        """To the outermost layer. A head is hollow, and any other part may have a limb beyond."""
        usual = self.height * (USUAL_LIMB if is_limb else USUAL_GIRTHS.get(slot, USUAL_LIMB))
        _, _, shares = self._tree.hits(start[None], (start + way * FURTHEST * usual)[None])
        depths = np.sort(shares) * FURTHEST * usual
        gaps = np.diff(depths, append=np.inf) > (np.inf if slot == "Head" else LAYERS * self.height)
        return float(
            next(iter([*depths[gaps], *depths[-1:]]), usual * (not slot.startswith("Hand")))
        )

    def on(self, slot: str, start: Floats, normal: Floats, is_limb: bool = False) -> Landmark:
        way = rotate(self._neutral(slot), normal)
        return self._at(slot, start + way * self.depth(slot, start, way, is_limb), normal)

    def round(self, slot: str, middle: Floats, normal: Floats) -> Landmark:
        ways = rotate(self._neutral(slot), np.array([normal, FORWARD]))
        radius = min(self.depth(slot, middle, way) for way in ways)
        return self._at(slot, middle, normal)._replace(radius=radius)

    def rearmost(self, slot: str, low: Floats, high: Floats) -> Landmark:
        """What it would lie on, between two points of its spine."""
        along = dot(self._points - low, unit(high - low))
        between = self._points[(along > 0) & (along < length(high - low))]
        if not len(between):
            return self.on(slot, self.place(slot), -FORWARD)
        ahead = dot(between, rotate(self._neutral(slot), FORWARD))
        return self._at(slot, between[ahead.argmin()], -FORWARD)

    def _at(self, slot: str, point: Floats, normal: Floats) -> Landmark:
        offset = rotate(inverse(self._neutral(slot)), point - self.place(slot))
        return Landmark(self._joint(slot), offset, normal)

    def _joint(self, slot: str) -> int:
        return self._skeleton.slots.index(nearest(slot, self._skeleton.slots))

    def _neutral(self, slot: str) -> Floats:
        assert self._skeleton.neutral is not None
        return np.asarray(self._skeleton.neutral[self._joint(slot)])
