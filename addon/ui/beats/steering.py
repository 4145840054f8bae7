"""Dragging the picked beat's path, its waypoints and its end mark in the viewport."""

from enum import Enum, auto
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy_extras import view3d_utils

from ....core.takes.detours import route_through, walker_for
from ....core.takes.legs import nearest_leg, place_among
from ....core.world.arrays import TINY, Floats, angle_of, length, resample, shifted
from ....core.world.messages import OffbookError
from ....core.world.work import finish
from ...bake.beats import why_fixed
from ...bake.job import router_for
from ...scene.read import read_scene
from ...spatial.geometry import metres_per_unit
from ..baking import Running
from ..measuring import measuring
from ..refusing import refuse
from .dragging import Drag
from .path import CIRCLE, MARK, Planned, Route, picked_route

GRAB = 9  # pixels, at the interface's own scale
SPACING = 0.05  # metres between the points of a path that can be grabbed


class Handle(Enum):
    TIP = auto()
    MARK = auto()
    WAYPOINT = auto()
    PATH = auto()


class Grab(NamedTuple):
    handle: Handle
    point: Floats
    note: int = -1
    """A waypoint's."""


class OFFBOOK_OT_drag_path(Drag, bpy.types.Operator):
    """Drag a beat's path to add a waypoint, its end mark to move that, or its arrow to turn it"""

    bl_idname = "offbook.drag_path"
    bl_label = "Drag Path"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        is_picked = context.scene.offbook.active_beat >= 0 and context.region_data is not None
        return bool(is_picked and context.space_data.overlay.show_overlays and Running.is_idle())

    def invoke(self, context: Any, event: Any) -> Any:
        route = picked_route(context)
        if route is None or (grab := _grabbed(context, event, route)) is None:
            return {"PASS_THROUGH"}
        holder = context.scene.offbook.beats[route.place].character
        try:
            if reason := why_fixed(context.scene, route.beat, holder):
                raise OffbookError(reason)
            self._find_the_ground(context, holder)
        except OffbookError as error:
            return refuse(self, context, error)
        self._route, self._grab, self._point = route, grab, grab.point
        self._offset = grab.point - _pointed_at(context, event, grab.point)
        Planned.is_held = True
        return self.begin(context, event)

    def follow(self, context: Any, event: Any) -> None:
        route, grab = self._route, self._grab
        self._point = point = _pointed_at(context, event, grab.point) + self._offset
        if grab.handle == Handle.TIP:
            Planned.route = route._replace(heading=float(angle_of(point - route.mark)))
            return
        if grab.handle == Handle.MARK:
            Planned.route = route._replace(mark=point)
        else:
            Planned.route = route._replace(waypoints=route.waypoints | {grab.note: point})
        stops = self._stops(context.scene.offbook.notes)
        line = route_through(stops, self._router, self._walker)
        Planned.line, Planned.reaches = stops if line is None else line, line is not None

    def drop(self, context: Any) -> None:
        route, handle, scale = self._route, self._grab.handle, metres_per_unit(context.scene)
        operators: Any = bpy.ops
        settings = {"index": route.place, "location": self._point / scale}
        if handle == Handle.TIP:
            heading = float(angle_of(self._point - route.mark))
            settings |= {"location": route.mark / scale, "heading": heading}
        if handle in (Handle.TIP, Handle.MARK):
            operators.offbook.move_mark("INVOKE_DEFAULT", **settings)
        else:
            operators.offbook.add_waypoint("INVOKE_DEFAULT", moved=self._grab.note, **settings)

    def let_go(self) -> None:
        Planned.is_held = False

    def _find_the_ground(self, context: Any, holder: Any) -> None:
        with measuring(context):
            reading = finish(read_scene(context.scene, plays=False))
        rows = [row for row, member in enumerate(reading.members) if member.holder == holder]
        if not rows:
            raise OffbookError(f"{holder.name} is no longer a character. Bake again.")
        self._router = router_for(reading.stage.scenery)
        self._walker = walker_for(reading.stage, self._router, rows[0])

    def _stops(self, notes: Any) -> Floats:
        """Of the leg that is being changed."""
        route, grab, point = self._route, self._grab, self._point
        leg = route.legs[-1] if grab.handle == Handle.MARK else nearest_leg(route.legs, grab.point)
        own = {k: each for k, each in route.waypoints.items() if notes[k].leg == leg.number}
        waypoints = [point if place == grab.note else each for place, each in own.items()]
        if grab.handle == Handle.PATH:
            waypoints.insert(place_among(leg, np.reshape(waypoints, (-1, 3)), point), point)
        return np.array(
            [leg.line[0], *waypoints, point if grab.handle == Handle.MARK else leg.line[-1]]
        )


def _grabbed(context: Any, event: Any, route: Route) -> Grab | None:
    """The handles come before the path that they lie on."""
    ring = np.vstack([route.mark, *(shifted(route.mark, CIRCLE * MARK * k) for k in (0.5, 1))])
    handles = [
        (Grab(Handle.TIP, route.tip), route.tip[None]),
        (Grab(Handle.MARK, route.mark), ring),
    ]
    handles += [(Grab(Handle.WAYPOINT, at, note), at[None]) for note, at in route.waypoints.items()]
    reach = GRAB * context.preferences.system.ui_scale
    for grab, points in handles:
        if _pixels_off(context, event, points).min() < reach:
            return grab
    points = np.vstack([resample(leg.line, SPACING) for leg in route.legs])
    gaps = _pixels_off(context, event, points)
    return Grab(Handle.PATH, points[gaps.argmin()]) if gaps.min() < reach else None


def _pixels_off(context: Any, event: Any, points: Floats) -> Floats:
    """How far some points, in metres, appear from the pointer."""
    matrix, region = np.array(context.region_data.perspective_matrix), context.region
    seen = points / metres_per_unit(context.scene) @ matrix[:, :3].T + matrix[:, 3]
    pixels = (seen[:, :2] / np.maximum(seen[:, 3:], TINY) + 1) / 2 * (region.width, region.height)
    return length(pixels - (event.mouse_region_x, event.mouse_region_y))


def _pointed_at(context: Any, event: Any, level: Floats) -> Floats:
    """On the level plane through a point. With the pointer in the sky, it is that point."""
    where = context.region, context.region_data, (event.mouse_region_x, event.mouse_region_y)
    eye = np.array(view3d_utils.region_2d_to_origin_3d(*where)) * metres_per_unit(context.scene)
    way = np.array(view3d_utils.region_2d_to_vector_3d(*where))
    is_level = abs(way[2]) < TINY
    reach = 0.0 if is_level else (level[2] - eye[2]) / way[2]
    is_behind = context.region_data.is_perspective and reach <= 0
    return level if is_level or is_behind else eye + reach * way


CLASSES = (OFFBOOK_OT_drag_path,)
