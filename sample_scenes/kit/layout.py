"""Puts things into a scene, sorted into collections."""

from typing import Any

import bpy

from ...addon.models.model import Placer, Point, placement


class Layout(Placer):
    """One new collection of a scene. Its objects all take one role."""

    def __init__(self, scene: Any, name: str, role: str = "AUTO") -> None:
        super().__init__()
        self.collection: Any = bpy.data.collections.new(name)
        scene.collection.children.link(self.collection)
        self._role = role

    def put(self, data: Any, at: Point = (0, 0), turn: float = 0.0, name: str = "") -> Any:
        """A new object that shows a mesh, a curve, a light or a camera."""
        placed: Any = bpy.data.objects.new(name or data.name, data)
        placed.matrix_basis = self._placement @ placement(at, turn)
        placed.offbook.role = self._role
        self.collection.objects.link(placed)
        return placed

    def put_each(self, data: Any, *places: Point, turn: float = 0.0) -> None:
        for at in places:
            self.put(data, at, turn)
