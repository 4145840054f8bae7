"""Gives a crowd its seats. An audience has as many members as it has seats to fill."""

from dataclasses import replace
from typing import Any

import numpy as np

from ....core.world.arrays import Floats, Ints
from ....core.world.chance import draw
from ....core.world.groups import Audience, Group
from ....core.world.messages import OffbookError
from ....core.world.seats import Seats
from ....core.world.stage import Crowd
from ....core.world.tracks import Locomotion
from ....core.world.triangles import TriangleTree
from ...spatial.geometry import own_triangles, world_matrix
from .seats import SeatReader

PERCENT = 100
THROUGH_A_DOOR = 0.8  # members a second, unless the crowd says otherwise
WHERE_TO_FIND_THEM = {
    "OBJECTS": "Put chairs, benches, their instances or empties in a collection, and pick that as "
    "its Seats. A seat is a level surface from 0.24 to 1 m deep.",
    "FACES": "Give it a mesh with a face for each seat, or pick a collection of them as Seats.",
    "ROWS": "Draw a curve along each row, and pick their collection as its Seats.",
}


class AudienceReader:
    def __init__(self, scene: Any, objects: list[Any], depsgraph: Any, scale: float) -> None:
        self._seed, self._in_scene = scene.offbook.seed, set(objects)
        self._depsgraph, self._scale = depsgraph, scale

    def seated(self, obj: Any, crowd: Crowd, watches: int) -> Crowd:
        settings, plan = obj.offbook, crowd.plan
        if settings.audience == "NONE":
            has_seats = plan.sitting and settings.seats
            return (
                replace(crowd, plan=replace(plan, seats=self._seats(obj))) if has_seats else crowd
            )
        if Locomotion.WALK not in crowd.character.locomotion:
            text = f'"{obj.name}" cannot sit, since it does not walk. Turn its Audience off.'
            raise OffbookError(text, obj.name)
        if not len(seats := self._seats(obj)):
            text = (
                f'The audience "{obj.name}" has no seats. {WHERE_TO_FIND_THEM[settings.audience]}'
            )
            raise OffbookError(text, obj.name)
        rows = round(len(seats) * (1 - settings.empty_seats / PERCENT))
        section = self._sections(obj, seats.hips[:rows])
        order = np.append(np.argsort(section, kind="stable"), np.arange(rows, len(seats)))
        sizes = np.bincount(section, minlength=len(plan.groups) + 1).tolist()
        entrances = () if settings.starts_seated else plan.entrances
        plan = replace(
            plan,
            groups=tuple(
                Group(each.name, size, colour=each.colour)
                for each, size in zip(plan.groups, sizes, strict=False)
            ),
            seats=seats[order],
            audience=Audience(watches, settings.starts_seated),
            entrances=entrances,
            rate=plan.rate or THROUGH_A_DOOR * len(entrances),
        )
        return replace(crowd, plan=plan, rows=rows, spare=rows if entrances else 0)

    def _seats(self, obj: Any) -> Seats:
        """In a random order."""
        settings, watched = obj.offbook, None
        listed = settings.seats.all_objects if settings.seats else [obj]
        objects = {each for top in listed for each in (top, *top.children_recursive)}
        if settings.audience != "NONE" and settings.watches in self._in_scene:
            watched = np.array(world_matrix(settings.watches).translation) * self._scale
        seats = SeatReader(self._depsgraph, self._scale).seats(
            obj, sorted(objects & self._in_scene, key=lambda each: each.name), watched
        )
        chance = draw(self._seed, np.arange(len(seats)), "seat")[:, 0]
        return seats[np.argsort(chance, kind="stable")]

    def _sections(self, obj: Any, hips: Floats) -> Ints:
        """For each seat, the first group whose area it is over or under, or else one more."""
        groups = obj.offbook.groups
        section = np.full(len(hips), len(groups))
        for number, group in reversed(list(enumerate(groups))):
            if group.area in self._in_scene:
                outline = TriangleTree(own_triangles(group.area, self._depsgraph, self._scale))
                section[outline.covers(hips)] = number
        return section
