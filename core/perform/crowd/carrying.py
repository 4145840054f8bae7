"""How a humanoid member holds a prop: the pose of its arms, and where the prop then is."""

from collections.abc import Collection
from enum import Enum, auto

import numpy as np

from ...world.arrays import UP, Floats, Ints, length, unit
from ...world.clips import GAITS, Skeleton
from ...world.interactions import SIT, SIT_DOWN, STAND_UP
from ..rotations import FORWARD, LEFT, about, between, compose, to_axes
from ..skeleton.slots import nearest
from .skinning import Posed, Skin, moved, squared


class Hold(Enum):
    UPRIGHT = auto()
    HANGING = auto()
    ON_THE_ARM = auto()
    ON_THE_BACK = auto()


PLACES = {
    Hold.UPRIGHT: "Hand.R",
    Hold.HANGING: "Hand.R",
    Hold.ON_THE_ARM: "Hand.L",
    Hold.ON_THE_BACK: "Chest",
}
"""A member carries one prop at each."""
RAISED = {Hold.UPRIGHT: ("R", np.radians(-8)), Hold.ON_THE_ARM: ("L", np.radians(-52))}
"""The side whose forearm is level, and how far that points to the left."""
CARRIED_THROUGH = (*GAITS, SIT, SIT_DOWN, STAND_UP)
"""Any other clip has uses of its own for the arms."""

LONG, FLAT = 3.0, 0.3  # times a prop's next measure
PALM, ARMS_DEPTH = 0.3, 0.25  # of the forearm: from the wrist to the palm, and out to a shield
# Shares of a prop's length.
OWN_GRIP = (0.03, 0.6)  # where an origin is taken for the grip
HILT, SHAFT, BUTT = 0.1, 0.35, 0.02
# Shares of the body's height.
LONGEST_SWORD, ABOVE_THE_GROUND, CHEST_BAND = 0.7, 0.12, 0.08


def likely_hold(points: Floats) -> Hold:
    """From a prop's shape, in its own axes."""
    thin, middle, long = np.sort(np.ptp(points, axis=0))
    if long > LONG * middle or (thin < FLAT * middle and long > (LONG - 1) * middle):
        return Hold.UPRIGHT
    return Hold.ON_THE_ARM if thin < FLAT * middle else Hold.HANGING


class Carrier:
    """A model with its arms raised for some holds."""

    def __init__(
        self, skin: Skin, skeleton: Skeleton, rest: Posed, holds: Collection[Hold]
    ) -> None:
        self._skin, self._skeleton = skin, skeleton
        self._bones = squared(rest.bones)
        joints, tops = skin.joints(rest.bones), []
        for side, aside in (RAISED[hold] for hold in holds if hold in RAISED):
            elbow, wrist = (self._joint(f"{part}.{side}") for part in ("Forearm", "Hand"))
            turn = compose(
                about(UP, np.array(aside)), between(joints[wrist] - joints[elbow], FORWARD)
            )
            matrix = np.eye(4)
            matrix[:3, :3] = to_axes(turn)
            matrix[:3, 3] = joints[elbow] - matrix[:3, :3] @ joints[elbow]
            forearm = np.isin(skin.joint_of, self._below([elbow]))
            self._bones[forearm] = matrix @ self._bones[forearm]
            tops.append(self._joint(f"UpperArm.{side}"))
        self.arms = self._below(tops)
        """The joints that are held still."""
        self._joints = skin.joints(self._bones[:, :3])
        self.surface: Floats = skin.surfaces([rest._replace(bones=self._bones[:, :3])])[0]

    def holding(self, posed: Posed, purpose: str) -> Posed:
        if purpose not in CARRIED_THROUGH or not len(self.arms):
            return posed
        chest, bones = self._skin.joint_bones[self._joint("Chest")], posed.bones.copy()
        arms = np.isin(self._skin.joint_of, self.arms)
        bones[arms] = bones[chest] @ np.linalg.inv(self._bones[chest]) @ self._bones[arms]
        return posed._replace(bones=bones)

    def attach(self, points: Floats, hold: Hold) -> tuple[Floats, int]:
        """A prop's points as bound to the skin, and its bone. They come in its own axes."""
        bone = int(self._skin.joint_bones[self._joint(PLACES[hold])])
        return moved(np.linalg.inv(self._bones[bone])[:3], self.placed(points, hold)), bone

    def placed(self, points: Floats, hold: Hold) -> Floats:
        """The same, as they are in this pose."""
        placers = {
            Hold.UPRIGHT: self._upright,
            Hold.HANGING: self._hanging,
            Hold.ON_THE_ARM: self._on_the_arm,
            Hold.ON_THE_BACK: self._on_the_back,
        }
        return placers[hold](points)

    def _upright(self, points: Floats) -> Floats:
        _, middle, long = np.eye(3)[np.argsort(np.ptp(points, axis=0), kind="stable")]
        points = points @ np.column_stack([middle, np.cross(long, middle), long])
        low, size, height = points[:, 2].min(), np.ptp(points[:, 2]), self.surface[:, 2].max()
        points = points - _middle(points[points[:, 2] <= low + BUTT * size]) * (1, 1, 0)
        if _middle(points)[0] > 0:  # a flag flies behind
            points = points * (-1, -1, 1)
        grip = (HILT if size < LONGEST_SWORD * height else SHAFT) * size
        grip = -low if OWN_GRIP[0] < -low / size < OWN_GRIP[1] else grip
        palm = self._along_forearm("R", 1 + PALM)
        return np.asarray(
            points + palm - UP * (low + min(grip, palm[2] - ABOVE_THE_GROUND * height))
        )

    def _hanging(self, points: Floats) -> Floats:
        depth, width, _ = np.ptp(points, axis=0)
        points = points if depth >= width else points @ np.column_stack([LEFT, -FORWARD, UP])
        top = np.append(_middle(points)[:2], points[:, 2].max())
        return np.asarray(
            points - top + self._along_forearm("R", 1 + PALM) - LEFT * min(depth, width) / 4
        )

    def _on_the_arm(self, points: Floats) -> Floats:
        # Its face is towards -Y, as Blender's fronts are, or upwards if it is modelled lying down.
        face, up = ((FORWARD, UP), (-LEFT, UP), (UP, LEFT))[np.ptp(points, axis=0).argmin()]
        points = (points - _middle(points)) @ np.column_stack([face, np.cross(up, face), up])
        forearm = self._along_forearm("L", 1) - self._along_forearm("L", 0)
        out = unit(np.cross(UP, forearm))
        points = points + FORWARD * (ARMS_DEPTH * length(forearm) - points[:, 0].min())
        return np.asarray(
            points @ np.array([out, np.cross(UP, out), UP]) + self._along_forearm("L", 1 - PALM)
        )

    def _on_the_back(self, points: Floats) -> Floats:
        points = (points - _middle(points)) @ np.column_stack([LEFT, -FORWARD, UP])
        chest, surface = self._joints[self._joint("Chest")], self.surface
        near = np.abs(surface - chest)[:, 1:].max(axis=1) < CHEST_BAND * surface[:, 2].max()
        back = surface[near, 0].min(initial=chest[0])
        return np.asarray(points + np.append(back - points[:, 0].max(), chest[1:]))

    def _along_forearm(self, side: str, share: float) -> Floats:
        elbow, wrist = (self._joints[self._joint(f"{part}.{side}")] for part in ("Forearm", "Hand"))
        return np.asarray(elbow + (wrist - elbow) * share)

    def _joint(self, slot: str) -> int:
        return self._skeleton.slots.index(nearest(slot, self._skeleton.slots))

    def _below(self, tops: list[int]) -> Ints:
        return np.flatnonzero(self._skeleton.lineage[:, tops].any(axis=1))


def _middle(points: Floats) -> Floats:
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)
