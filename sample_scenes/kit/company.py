"""Casts a sample's agents and gives them goals, with only the settings that the panels show."""

from collections.abc import Sequence
from typing import Any

import bpy

from ...addon.cast import build_character
from ...addon.models.model import Point, placement
from .layout import Layout


class Agent:
    def __init__(self, rig: Any) -> None:
        self.rig = rig

    def then(self, kind: str, target: Any = None, **settings: object) -> "Agent":
        """Add a goal to the end of its list. The target is an object or another agent."""
        goal = self.rig.offbook.goals.add()
        goal.kind = kind
        goal.target = target.rig if isinstance(target, Agent) else target
        for name, value in settings.items():
            setattr(goal, name, value)
        return self


class Company:
    """The agents of a scene, and the marks and paths that they head for."""

    def __init__(self, scene: Any) -> None:
        self._scene = scene
        self._cast = Layout(scene, "Cast")
        self._marks = Layout(scene, "Marks")

    def agent(
        self, name: str, at: Point, turn: float = 0.0, kind: str = "HUMAN", variant: int = 0
    ) -> Agent:
        # Clips are timed for the context's scene, which may have another frame rate.
        with bpy.context.temp_override(scene=self._scene):
            rig = build_character(kind, self._cast.collection, variant)
        rig.name = name
        rig.children[0].name = f"{name} Body"
        rig.matrix_basis = placement(at, turn) @ rig.matrix_basis
        rig.offbook.role = "AGENT"
        return Agent(rig)

    def mark(self, name: str, at: Point) -> Any:
        empty = self._marks.put(None, at, name=name)
        empty.empty_display_size = 0.25
        return empty

    def path(self, name: str, points: Sequence[Point], closed: bool = False) -> Any:
        """A smooth curve through points."""
        curve: Any = bpy.data.curves.new(name, "CURVE")
        curve.dimensions = "3D"
        spline = curve.splines.new("BEZIER")
        spline.use_cyclic_u = closed
        spline.bezier_points.add(len(points) - 1)
        for knot, point in zip(spline.bezier_points, points, strict=True):
            knot.co = placement(point).translation
            knot.handle_left_type = knot.handle_right_type = "AUTO"
        return self._marks.put(curve)
