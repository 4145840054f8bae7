"""The data that a crowd's bake keeps out of sight, and how it is found."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.world.spelling import without_number
from ..ownership import Transaction

_KINDS = {
    ("f", 1): ("FLOAT", "value", np.float32),
    ("f", 3): ("FLOAT_VECTOR", "vector", np.float32),
    ("i", 1): ("INT", "value", np.int32),
}
_COLUMNS = {kind: (width, field, dtype) for (_, width), (kind, field, dtype) in _KINDS.items()}


class Store:
    """Makes a crowd's data, which lasts for as long as something uses it."""

    def __init__(self, name: str, undo: Transaction) -> None:
        self._name, self.undo = name, undo

    def mesh(self, label: str) -> Any:
        return self._add(bpy.data.meshes.new(label), label)

    def copy(self, mesh: Any) -> Any:
        return self._add(mesh.copy(), "Model")

    def tree(self, label: str) -> Any:
        trees: Any = bpy.data.node_groups
        return self._add(trees.new(label, "GeometryNodeTree"), label)

    def holder(self, mesh: Any) -> Any:
        """An object in no scene, which only a node tree uses."""
        return self._add(bpy.data.objects.new(mesh.name, mesh), without_number(mesh.name))

    def table(self, label: str, **columns: NDArray[Any]) -> Any:
        """An object whose points have an attribute for each column."""
        mesh = self.mesh(label)
        mesh.vertices.add(len(next(iter(columns.values()))))
        if selection := mesh.attributes.get(".select_vert"):
            mesh.attributes.remove(selection)
        for name, values in columns.items():
            width = values.shape[1] if values.ndim > 1 else 1
            kind, field, dtype = _KINDS[values.dtype.kind, width]
            attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
            attribute.data.foreach_set(field, np.ascontiguousarray(values, dtype=dtype).ravel())
        return self.holder(mesh)

    def _add(self, block: Any, label: str) -> Any:
        """Blender's menus leave out names that begin with a dot."""
        self.undo.name(self.undo.add(block), f".{self._name} {label}")
        return block


def read_column(table: Any, name: str) -> NDArray[Any]:
    attribute = table.data.attributes[name]
    width, field, dtype = _COLUMNS[attribute.data_type]
    values = np.empty(len(attribute.data) * width, dtype=dtype)
    attribute.data.foreach_get(field, values)
    return values.reshape(-1, width) if width > 1 else values


def read_table(table: Any) -> dict[str, NDArray[Any]]:
    stored = (each for each in table.data.attributes if each.data_type in _COLUMNS)
    return {each.name: read_column(table, each.name) for each in stored if each.domain == "POINT"}


def data_under(blocks: list[Any]) -> list[Any]:
    """Some objects or node trees, with all the trees, objects and meshes that they play from.

    There is a None if any has been deleted.
    """
    found, waiting = dict[Any, None](), blocks[::-1]
    while waiting:
        if (block := waiting.pop()) not in found:
            found[block] = None
            waiting += _used_by(block)
    return list(found)


def _used_by(block: Any) -> list[Any]:
    if block is None or block.id_type == "MESH":
        return []
    if block.id_type == "OBJECT":
        return [block.data, *(each.node_group for each in block.modifiers if each.type == "NODES")]
    used = [node.node_tree for node in block.nodes if node.type == "GROUP"]
    return used + [
        node.inputs[0].default_value for node in block.nodes if node.type == "OBJECT_INFO"
    ]
