"""Builds node trees in few words, the same way on every version of Blender."""

from typing import Any

import bpy

COLUMN_WIDTH, ROW_HEIGHT = 220, 260  # in the node editor's units
ROWS = 6

Inputs = dict[str | int, Any]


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

    def parts(self, vector: Any) -> list[Any]:
        return list(self.node("ShaderNodeSeparateXYZ", {0: vector}).outputs)


class GeometryGraph(Graph):
    """A node group that gives one geometry."""

    def __init__(self, tree: Any, **inputs: str) -> None:
        """Inputs are given by name, each with its type, such as `Float`."""
        super().__init__(tree)
        tree.interface.new_socket("Result", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        for name, kind in inputs.items():
            tree.interface.new_socket(name, in_out="INPUT", socket_type=f"NodeSocket{kind}")
        self.given = self.node("NodeGroupInput").outputs

    def give(self, geometry: Any) -> None:
        self.node("NodeGroupOutput", {0: geometry})

    def geometry_of(self, obj: Any) -> Any:
        return self.node("GeometryNodeObjectInfo", {"Object": obj}).outputs["Geometry"]

    def attribute(self, name: str, kind: str) -> Any:
        return self.value("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)

    def look_up(self, table: Any, name: str, kind: str, index: Any) -> Any:
        """An attribute of one of a table's points."""
        inputs: Inputs = {"Geometry": table, "Value": self.attribute(name, kind), "Index": index}
        return self.value("GeometryNodeSampleIndex", inputs, data_type=kind)

    def one_of(self, objects: list[Any], index: Any) -> Any:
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

    def repeat(self, times: Any) -> tuple[Any, Any]:
        """The two ends of a zone that carries a geometry and a `Count`."""
        start, end = self.node("GeometryNodeRepeatInput"), self.node("GeometryNodeRepeatOutput")
        start.pair_with_output(end)
        end.repeat_items.new("FLOAT", "Count")
        self.feed(start.inputs["Iterations"], times)
        return start, end
