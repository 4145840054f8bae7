"""Marks where crowds' members will start, for as long as a crowd is the active object."""

from typing import Any

from ....core.sim.populating.marks import Marks, marks_of
from ....core.sim.state import begin
from ....core.world.work import Work
from ...bake.job import router_for
from ...baked.crowds import members_of
from ...scene.read import Reading
from ..baking import Running
from ..viewport import LiveOverlay, Shape, shape

COLOUR = (1.0, 0.35, 0.75, 1.0)
LINE_WIDTH = 2.0  # pixels


class _Starts(LiveOverlay):
    def note_for(self, crowd: Any) -> str:
        """What the panel should say under the Count."""
        placed, wanted = self.found.placed.get(crowd.name, (0, 0)) if self.found else (0, 0)
        return self.problem or (f"Only {placed:,} fit." if placed < wanted else "")

    def find(self, reading: Reading) -> Work[Marks]:
        state = yield from begin(reading.stage, router_for(reading.stage.scenery))
        marks = marks_of(reading.stage, state.view.bodies)
        return marks._replace(lines=marks.lines / reading.scale)

    def shapes(self, found: Marks) -> list[Shape]:
        return [shape("LINES", found.lines, COLOUR, LINE_WIDTH)] if len(found.lines) else []

    def is_wanted(self, context: Any) -> bool:
        return bool(context.view_layer) and _is_crowd(context.view_layer.objects.active)

    def is_in_the_way(self, context: Any) -> bool:
        """Once the members have moved on, the marks would only hide them."""
        if not Running.is_idle() or context.screen.is_animation_playing:
            return True
        scene = context.scene
        return scene.frame_current > scene.frame_start and bool(members_of(scene, context.object))


STARTS = _Starts()


def _is_crowd(obj: Any) -> bool:
    if obj is None or obj.offbook.role != "AUTO":
        return obj is not None and obj.offbook.role == "CROWD"
    return any(collection.offbook.role == "CROWD" for collection in obj.users_collection)
