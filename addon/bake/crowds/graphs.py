"""Builds node trees in few words, the same way on every version of Blender."""

from collections.abc import Callable
from typing import Any

import bpy

COLUMN_WIDTH, ROW_HEIGHT = 220, 260  # in the node editor's units
ROWS = 6

Inputs = dict[str | int, Any]
_KINDS = {
    "VALUE": ("Float", "FLOAT"),
    "INT": ("Int", "INT"),
    "VECTOR": ("Vector", "VECTOR"),
    "ROTATION": ("Rotation", "ROTATION"),
    "GEOMETRY": ("Geometry", "GEOMETRY"),
}
"""By a socket's type: what a group's interface calls it, and what other nodes do."""


class Graph:
    """Wherever a node takes an input, it may be given a socket or a plain value."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def node(self, kind: str, inputs: Inputs | None = None, **settings: Any) -> Any:
        made = self.tree.nodes.new(kind)
        column, row = divmod(len(self.tree.nodes), ROWS)
        made.location = column * COLUMN_WIDTH, -row * ROW_HEIGHT
        for name, value in settings.items():
            setattr(made, name, value)
        for key, value in (inputs or {}).items():
            self.feed(made.inputs[key], value)
        return made

    def value(self, kind: str, inputs: Inputs | None = None, **settings: Any) -> Any:
        """A new node's first output."""
        return next(each for each in self.node(kind, inputs, **settings).outputs if each.enabled)

    def feed(self, socket: Any, value: Any) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        else:
            socket.default_value = value

    def math(self, operation: str, *values: Any) -> Any:
        return self.value("ShaderNodeMath", dict(enumerate(values)), operation=operation)

    def vector(self, operation: str, *values: Any) -> Any:
        return self.value("ShaderNodeVectorMath", dict(enumerate(values)), operation=operation)

    def mix(self, start: Any, end: Any, share: Any) -> Any:
        return self.math("MULTIPLY_ADD", self.math("SUBTRACT", end, start), share, start)

    def mix_vectors(self, start: Any, end: Any, share: Any) -> Any:
        return self.vector("MULTIPLY_ADD", self.vector("SUBTRACT", end, start), share, start)

    def joined(self, *parts: Any) -> Any:
        return self.value("ShaderNodeCombineXYZ", dict(enumerate(parts)))

    def clamp(self, value: Any, least: Any, most: Any) -> Any:
        return self.value("ShaderNodeClamp", {0: value, 1: least, 2: most})

    def eased(self, value: Any, start: float, end: float) -> Any:
        """From 0 at the start to 1 at the end."""
        inputs: Inputs = {0: value, 1: start, 2: end}
        return self.value("ShaderNodeMapRange", inputs, interpolation_type="SMOOTHSTEP")

    def parts(self, vector: Any) -> list[Any]:
        return list(self.node("ShaderNodeSeparateXYZ", {0: vector}).outputs)


class GeometryGraph(Graph):
    """A group of geometry nodes."""

    def __init__(self, tree: Any, **inputs: str) -> None:
        """Inputs are given by name, each with its type, such as `Float`."""
        super().__init__(tree)
        self._attributes: dict[tuple[str, str], Any] = {}
        for name, kind in inputs.items():
            tree.interface.new_socket(name, in_out="INPUT", socket_type=f"NodeSocket{kind}")
        self.given = self.node("NodeGroupInput").outputs

    def give(self, **results: Any) -> Any:
        """Finish the group, and return it."""
        for name, result in results.items():
            kind = f"NodeSocket{_KINDS[result.type][0]}"
            self.tree.interface.new_socket(name, in_out="OUTPUT", socket_type=kind)
        self.node("NodeGroupOutput", dict(enumerate(results.values())))
        return self.tree

    def call(self, tree: Any, *values: Any) -> Any:
        """Another group's outputs."""
        return self.node("GeometryNodeGroup", dict(enumerate(values)), node_tree=tree).outputs

    def geometry_of(self, obj: Any) -> Any:
        return self.node("GeometryNodeObjectInfo", {"Object": obj}).outputs["Geometry"]

    def attribute(self, name: str, kind: str) -> Any:
        if (name, kind) not in self._attributes:
            made = self.value("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)
            self._attributes[name, kind] = made
        return self._attributes[name, kind]

    def index(self) -> Any:
        return self.value("GeometryNodeInputIndex")

    def row(self, table: Any, index: Any, name: str = "position") -> Any:
        """A vector of one of a table's points."""
        return self.look_up(table, name, "FLOAT_VECTOR", index)

    def sample(self, geometry: Any, field: Any, index: Any) -> Any:
        """A number or a vector, as it is at one of a geometry's points."""
        kind = "FLOAT_VECTOR" if field.type == "VECTOR" else "FLOAT"
        inputs: Inputs = {"Geometry": geometry, "Value": field, "Index": index}
        return self.value("GeometryNodeSampleIndex", inputs, data_type=kind)

    def latest(self, table: Any, first: Any, end: Any, step: Any, most: int) -> Any:
        """By binary search: the last of at `most` some rows whose `step` is not after one."""
        last = self.math("SUBTRACT", end, 1)
        for level in reversed(range((most - 1).bit_length())):
            tried = self.math("MINIMUM", self.math("ADD", first, 1 << level), last)
            compared: Inputs = {0: self.look_up(table, "step", "FLOAT", tried), 1: step}
            is_later = self.value("FunctionNodeCompare", compared, operation="GREATER_THAN")
            first = self.either(is_later, tried, first)
        return first

    def either(self, condition: Any, if_not: Any, if_so: Any) -> Any:
        inputs: Inputs = {"Switch": condition, "False": if_not, "True": if_so}
        return self.value("GeometryNodeSwitch", inputs, input_type=_KINDS[if_not.type][1])

    def points(self, count: Any, position: Any = (0, 0, 0)) -> Any:
        return self.value("GeometryNodePoints", {"Count": count, "Position": position})

    def moved(self, geometry: Any, position: Any) -> Any:
        return self.value("GeometryNodeSetPosition", {0: geometry, "Position": position})

    def captured(self, geometry: Any, fields: dict[str, Any]) -> Any:
        """Outputs for the geometry, and by name for fields that are worked out on it once."""
        capture = self.node("GeometryNodeCaptureAttribute", {0: geometry})
        for name, field in fields.items():
            capture.capture_items.new(_KINDS[field.type][1], name)
            self.feed(capture.inputs[name], field)
        return capture.outputs

    def matrix(self, cells: dict[tuple[int, int], Any]) -> Any:
        """By column and row. The rest are the identity's."""
        inputs: Inputs = {4 * column + row: value for (column, row), value in cells.items()}
        return self.value("FunctionNodeCombineMatrix", inputs)

    def instanced(self, geometry: Any) -> Any:
        return self.value("GeometryNodeGeometryToInstance", {0: geometry})

    def look_up(self, table: Any, name: str, kind: str, index: Any) -> Any:
        """An attribute of one of a table's points."""
        inputs: Inputs = {"Geometry": table, "Value": self.attribute(name, kind), "Index": index}
        return self.value("GeometryNodeSampleIndex", inputs, data_type=kind)

    def one_of(self, objects: list[Any], index: Any) -> Any:
        if len(objects) == 1:
            return self.geometry_of(objects[0])
        switch = self.node("GeometryNodeIndexSwitch", {"Index": index}, data_type="GEOMETRY")
        for _ in objects[len(switch.index_switch_items) :]:
            switch.index_switch_items.new()
        for place, obj in enumerate(objects, start=1):
            self.feed(switch.inputs[place], self.geometry_of(obj))
        return switch.outputs[0]

    def join(self, geometries: list[Any]) -> Any:
        """In the order given."""
        joining = self.node("GeometryNodeJoinGeometry")
        for geometry in reversed(geometries):  # the last link made is the first read
            self.feed(joining.inputs[0], geometry)
        return joining.outputs[0]

    def gather(self, count: Any, each: Callable[[Any], Any], first: Any = 0) -> Any:
        """A repeat zone, which joins the geometry that a function makes of each of some numbers."""
        start, end = self.node("GeometryNodeRepeatInput"), self.node("GeometryNodeRepeatOutput")
        start.pair_with_output(end)
        end.repeat_items.new("FLOAT", "Count")
        self.feed(start.inputs["Iterations"], count)
        self.feed(start.inputs["Count"], first)
        number = start.outputs["Count"]
        self.feed(end.inputs["Geometry"], self.join([start.outputs["Geometry"], each(number)]))
        self.feed(end.inputs["Count"], self.math("ADD", number, 1))
        return end.outputs["Geometry"]
