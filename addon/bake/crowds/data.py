"""The data that a crowd's bake keeps out of sight, and how it is found and taken away."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

TAG = "offbook_crowd_data"
EXACT = 1 << 24
"""Math nodes count exactly up to here, so no table may have more points."""

_KINDS = {
    ("f", 1): ("FLOAT", "value", np.float32),
    ("f", 3): ("FLOAT_VECTOR", "vector", np.float32),
    ("i", 1): ("INT", "value", np.int32),
}
_COLUMNS = {kind: (width, field, dtype) for (_, width), (kind, field, dtype) in _KINDS.items()}


class Store:
    """Makes data that is tagged as a crowd's, and that goes again if the bake fails."""

    def __init__(self, name: str, undo: ExitStack) -> None:
        self._name = name
        self._made: list[Any] = []
        undo.callback(remove_unused)
        undo.callback(lambda: bpy.data.batch_remove(self._made))

    def keep(self, block: Any) -> Any:
        block[TAG] = True
        self._made.append(block)
        return block

    def mesh(self, label: str) -> Any:
        return self.keep(bpy.data.meshes.new(self._hidden(label)))

    def tree(self, label: str) -> Any:
        trees: Any = bpy.data.node_groups
        return self.keep(trees.new(self._hidden(label), "GeometryNodeTree"))

    def holder(self, mesh: Any) -> Any:
        """An object in no scene, which only a node tree uses."""
        return self.keep(bpy.data.objects.new(mesh.name, mesh))

    def table(self, label: str, **columns: NDArray[Any]) -> Any:
        """An object whose points have an attribute for each column."""
        mesh = self.mesh(label)
        mesh.vertices.add(len(next(iter(columns.values()))))
        for name, values in columns.items():
            width = values.shape[1] if values.ndim > 1 else 1
            kind, field, dtype = _KINDS[values.dtype.kind, width]
            attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
            attribute.data.foreach_set(field, np.ascontiguousarray(values, dtype=dtype).ravel())
        return self.holder(mesh)

    def _hidden(self, label: str) -> str:
        """Blender's menus leave out names that begin with a dot."""
        return f".{self._name} {label}"


def read_column(table: Any, name: str) -> NDArray[Any]:
    attribute = table.data.attributes[name]
    width, field, dtype = _COLUMNS[attribute.data_type]
    values = np.empty(len(attribute.data) * width, dtype=dtype)
    attribute.data.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def remove_unused() -> None:
    """Delete crowds' data that nothing uses any more. Each round frees what the last one held."""
    kinds: Any = (bpy.data.objects, bpy.data.node_groups, bpy.data.meshes, bpy.data.materials)
    while unused := [each for kind in kinds for each in kind if TAG in each and not each.users]:
        bpy.data.batch_remove(unused)
