"""Draws where the active agent thinks that others may be: the intervals of `whereabouts`."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.minds.cml.thinker import MIND
from ....core.world.arrays import Floats
from ....core.world.take import Decision
from ...scene.timeline import clock_of, current_frame
from ...spatial.geometry import metres_per_unit
from ..preview import PLAYER
from ..selection import active_holder
from ..tables.watching import decision_at
from ..viewport import Drawing, Shape, ToggleDrawing, draw, shape

SEEN_COLOUR, UNSEEN_COLOUR = (0.2, 0.9, 0.35, 1.0), (1.0, 0.55, 0.1, 1.0)
FILL_ALPHA = 0.12
LINE_WIDTH = 2.5  # pixels
WIDEST = 50.0  # metres either way, beyond which a box would only tint the view
LIFT = 0.05  # metres
CORNERS = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
SIDES, TRIANGLES = [0, 1, 1, 2, 2, 3, 3, 0], [0, 1, 2, 0, 2, 3]
CROSS = [0, 2, 1, 3]


class Bounds(NamedTuple):
    name: str
    last_seen_at: Floats
    radius: float
    spread: float
    """How far either way it may have gone since. None at all while it is in view."""


def bounds_at(decision: Decision, now: float) -> list[Bounds]:
    """As they have widened by some second. A take that has none stored gives none."""
    sizes = {name: rest for name, *rest in decision.reasons.get("bounds", ())}
    return [
        Bounds(name, np.array(at), radius, 0.0 if seen is None else speed * max(now - seen, 0))
        for name, at, seen in decision.reasons["things"]
        if name in sizes
        for radius, speed in [sizes[name]]
    ]


def _shapes(bounds: Bounds, scale: float) -> list[Shape]:
    centre = bounds.last_seen_at + np.array([0, 0, LIFT])
    body, box = (
        (centre + CORNERS * reach) / scale
        for reach in (bounds.radius, bounds.radius + bounds.spread)
    )
    colour = UNSEEN_COLOUR if bounds.spread else SEEN_COLOUR
    cross = shape("LINES", body[CROSS], colour, LINE_WIDTH)
    if bounds.spread > WIDEST:
        return [cross]
    fill = shape("TRIS", box[TRIANGLES], (*colour[:3], FILL_ALPHA))
    return [fill, shape("LINES", box[SIDES], colour, LINE_WIDTH), cross]


def _paint() -> None:
    context: Any = bpy.context
    scene, (agent, role) = context.scene, active_holder(context)
    if role != "AGENT" or not context.space_data.overlay.show_overlays:
        return
    if decision := decision_at(scene, agent, MIND):
        now = clock_of(scene).seconds(current_frame(scene))
        now = PLAYER.session.run_through.state.view.now if PLAYER.session else now
        scale = metres_per_unit(scene)
        shapes = (each for bounds in bounds_at(decision, now) for each in _shapes(bounds, scale))
        draw(shapes, in_front=True)


DRAWING = Drawing(_paint)


class OFFBOOK_OT_show_whereabouts(ToggleDrawing, bpy.types.Operator):
    """Draw where the active agent thinks others may be. A box widens while one is out of sight"""

    bl_idname = "offbook.show_whereabouts"
    bl_label = "Show Whereabouts"
    drawing = DRAWING
