"""The picked beat's path in the viewport, with its waypoints and its end mark."""

from typing import Any, ClassVar, NamedTuple

import bpy
import numpy as np

from ....core.takes.legs import Leg, legs_of
from ....core.world.arrays import Floats, direction_of, shifted
from ....core.world.beats import Beat
from ...bake.beats import waypoint_notes
from ...spatial.geometry import metres_per_unit
from ..baking import Running
from ..overlay import OVERLAY
from ..takes.looking import baked_in
from ..viewport import Colour, Drawing, draw, shape
from .lanes import beats_in, picked_beat

PATH: Colour = (1.0, 0.6, 0.15, 1.0)
PLANNED: Colour = (1.0, 1.0, 1.0, 1.0)
NO_WAY: Colour = (1.0, 0.2, 0.15, 1.0)
OTHERS: Colour = (1.0, 0.85, 0.2, 0.6)
WIDTH, THIN = 4.0, 2.0  # pixels
MARK, WAYPOINT, ARROW, TIP = 0.28, 0.13, 0.7, 0.08  # metres
CIRCLE = direction_of(np.linspace(0, 2 * np.pi, 25))
LIFT = np.array([0, 0, 0.03])


class Route(NamedTuple):
    """In metres."""

    place: int
    beat: Beat
    legs: list[Leg]
    waypoints: dict[int, Floats]
    """By the place of each one's note."""
    mark: Floats
    heading: float

    @property
    def tip(self) -> Floats:
        return shifted(self.mark, direction_of(np.array(self.heading)) * ARROW)


class Planned:
    """What is drawn while a path is dragged, and until that is baked."""

    # In quotes, or typing's cache would hold this module, and with it bpy, as Python exits.
    route: ClassVar["Route | None"] = None
    line: ClassVar[Floats | None] = None
    reaches = True
    is_held = False


def picked_route(context: Any) -> Route | None:
    """While the beat's character is selected."""
    scene, baked, picked = context.scene, baked_in(context.scene), picked_beat(context.scene)
    if baked is None or picked is None or not (legs := legs_of(baked.take, picked[1])):
        return None
    holder, notes = scene.offbook.beats[picked[0]].character, scene.offbook.notes
    if holder not in context.selected_objects or context.mode != "OBJECT":
        return None
    places, scale = waypoint_notes(scene, holder, picked[1]), metres_per_unit(scene)
    waypoints = {place: np.array(notes[place].location) * scale for place in places}
    own = (n for n in notes if n.enabled and (n.beat, n.object) == (picked[1].key, holder))
    heading = next((n.heading for n in own if n.kind == "MARK" and n.is_turned), legs[-1].heading)
    return Route(*picked, legs, waypoints, legs[-1].line[-1], heading)


def _paint() -> None:
    context: Any = bpy.context
    if not Planned.is_held and Running.is_idle():
        Planned.route = Planned.line = None
    if not context.scene.offbook.beats or not context.space_data.overlay.show_overlays:
        return
    lines = [(line, OTHERS, THIN) for line in _routes_of_stories(context.scene)]
    if route := Planned.route or picked_route(context):
        lines += [(leg.line, PATH, THIN if Planned.route else WIDTH) for leg in route.legs]
        if Planned.line is not None:
            lines.append((Planned.line, PLANNED if Planned.reaches else NO_WAY, WIDTH))
        rings = [(route.mark, MARK), (route.tip, TIP)]
        rings += [(point, WAYPOINT) for point in route.waypoints.values()]
        lines += [(shifted(middle, CIRCLE * radius), PATH, WIDTH) for middle, radius in rings]
        lines.append((np.array([route.mark, route.tip]), PATH, THIN))
    scale = metres_per_unit(context.scene)
    shapes = (shape("LINE_STRIP", (line + LIFT) / scale, tint, wide) for line, tint, wide in lines)
    draw(shapes, in_front=True)


def _routes_of_stories(scene: Any) -> list[Floats]:
    """Routes finds those of goals before any bake. A story's are known only once it is acted."""
    if not OVERLAY.shown or (baked := baked_in(scene)) is None:
        return []
    return [leg.line for beat in beats_in(scene) if beat.line for leg in legs_of(baked.take, beat)]


DRAWING = Drawing(_paint)
