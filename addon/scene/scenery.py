"""The set, from the objects whose role is Scenery, Obstacle or Passage."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.world.arrays import Floats, length
from ...core.world.decks import decks_of, floor_of
from ...core.world.deformation import Followed, is_restless, swept
from ...core.world.escalators import is_a_sliding_flight
from ...core.world.scenery import Mover, Part, Scenery
from ...core.world.triangles import normals
from ..spatial.geometry import box_of
from .following import Follower
from .roles import Roles

ON_THE_SPOT = 0.1  # metres
RESTLESS_FLOOR = 2.0  # square metres, at least, of what sways or spins and is stood on


@dataclass(eq=False)
class _Piece:
    part: int
    still: Floats | None
    """The room that it takes up, unless it is to be followed as it moves."""
    mover: Mover | None


class SetReader:
    """Make it on the first frame, and ask for the scenery once the follower has seen them all."""

    def __init__(
        self, roles: Roles, objects: list[Any], follower: Follower, depsgraph: Any, scale: float
    ) -> None:
        self._roles, self._follower = roles, follower
        self._objects = sorted(objects, key=lambda obj: obj.name)
        boxes = [obj for obj in roles.objects if roles.role(obj) == "PASSAGE"]
        boxes = [box_of(obj, depsgraph, scale) for obj in boxes if obj.type in {"MESH", "EMPTY"}]
        self._passages = tuple(box for box in boxes if np.linalg.det(box) != 0)

    def scenery(self) -> Scenery:
        parts: list[Part] = []
        pieces: list[_Piece] = []
        for obj in self._objects:
            for walkable, followed in self._follower.followed(obj, self._walkability).items():
                if own := _pieces_of(followed, len(parts)):
                    parts.append(Part(obj.name, walkable))
                pieces += own
        parts += [Part(name, False) for name in sorted(obj.name for obj in self._roles.slid)]
        for piece in (each for each in pieces if each.mover and is_a_sliding_flight(each.mover)):
            piece.still = None  # or it would be taken to sway
        spinners = _free_decks(pieces, tuple(parts))
        still = [(each.part, each.still) for each in pieces if each.still is not None]
        part_of = np.array([index for index, _ in still], dtype=int)
        return Scenery(
            np.concatenate([np.zeros((0, 3, 3)), *(triangles for _, triangles in still)]),
            np.repeat(part_of, [len(triangles) for _, triangles in still]),
            tuple(parts),
            self._passages,
            tuple(each.mover for each in pieces if each.still is None and each.mover),
            spinners,
        )

    def _walkability(self, owner: Any, source: Any) -> bool | None:
        """Whether a piece may be walked on, or None if it is no part of the set."""
        role = self._roles.role(owner)
        if source != owner:  # an instance, which may have a role of its own
            own = source.offbook.role
            if own not in {"AUTO", "SCENERY", "OBSTACLE"}:
                return None
            role = own if own == "OBSTACLE" else role
        return role == "SCENERY"


def _pieces_of(followed: Followed, part: int) -> list[_Piece]:
    found: list[tuple[Floats | None, Mover | None]] = [
        (triangles, followed.swaying.get(place)) for place, triangles in enumerate(followed.still)
    ]
    found += [(swept(each) if _turns_on_the_spot(each) else None, each) for each in followed.movers]
    return [
        _Piece(part, still, mover and replace(mover, part=part))
        for still, mover in found
        if still is None or len(still)
    ]


def _free_decks(pieces: list[_Piece], parts: tuple[Part, ...]) -> tuple[Mover, ...]:
    """A boat at anchor sways as a tree does, and yet is a mover. Returns the floors that spin."""
    moving = [each for each in pieces if each.mover]
    if all(each.still is None for each in moving):
        return ()
    spinners: list[Mover] = []
    for deck in decks_of(
        Scenery(parts=parts, movers=tuple(filter(None, (p.mover for p in moving))))
    ):
        is_restless = moving[next(iter(deck.pieces))].still is not None
        if is_restless and normals(floor_of(deck.fixed[0][1]))[1].sum() < RESTLESS_FLOOR:
            continue
        for index in (index for index in deck.pieces if moving[index].still is not None):
            if deck.is_always_docked or not is_restless:
                moving[index].still = None
            else:
                spinners.append(deck.pieces[index])
    return tuple(spinners)


def _turns_on_the_spot(mover: Mover) -> bool:
    """A fan or a turntable takes up the same room all the time, so routes should go round it."""
    middle = (mover.triangles.min(axis=(0, 1)) + mover.triangles.max(axis=(0, 1))) / 2
    path = mover.matrices[:, :3] @ np.append(middle, 1)
    return bool(length(np.ptp(path, axis=0)) < ON_THE_SPOT and is_restless(mover))
