"""The nodes that mix a model's snapshots into poses, and skin its looks with those.

For the shared poses, nothing depends on the frame, so Blender works them out once and keeps them.
They share their look's faces, materials and UVs, and only the snapshots' cages are in the file.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....core.perform.crowd.cages import CORNERS, NECK_PIVOT, WAIST_PIVOT
from ...baked.crowd_data import Store
from .graphs import GeometryGraph, Inputs

HANDLE, SHARE, SLOT = "offbook_handle_{}", "offbook_share_{}", "offbook_slot"
"""On a look's vertices."""
POSES_IN_A_BATCH = 32  # in the inner of two repeat zones
"""Joining compares every instance with every other, so poses are gathered in batches."""


@dataclass(frozen=True, eq=False)
class Posing:
    """The tables of a crowd's poses, and the node groups that read them."""

    store: Store
    looks: list[Any]
    """Objects whose meshes are as they were bound."""
    cages: Any
    traits: Any
    """By troupe, for each point of a cage."""
    corrections: Any
    """None if the bones account for everything."""
    mixes: Any
    """By pose: where its three snapshots' cages and `corrections` start, their `weights` and
    `rises`, and its own `glance` aside. `about` has the height of its head, how free that is to
    turn, and where its traits start."""
    size: int
    """The points of a cage."""
    influences: int
    turns_heads: bool

    def banks(self, poses: Any, banks: list[Any]) -> None:
        """Give tables of one row, as in `Banks`, the modifier that turns each into its poses."""
        graph = GeometryGraph(self.store.tree("Poses"), Bank="Geometry")
        first, count, look = graph.parts(graph.row(graph.given[0], 0))
        table = graph.geometry_of(poses)
        owner, point = self.cage_points(graph)
        pose, yaw, pitch = graph.parts(graph.row(table, graph.math("ADD", first, owner)))
        interest = graph.math("GREATER_THAN", graph.vector("LENGTH", graph.joined(yaw, pitch)), 0)
        cages = graph.points(
            graph.math("MULTIPLY", count, self.size), graph.call(self.mixed, pose, point)[0]
        )
        handles = graph.call(self.handles, cages, count, pose, graph.joined(yaw, pitch, interest))[
            0
        ]
        (mesh,) = graph.call(self.look, look)

        def skinned(number: Any) -> Any:
            own = graph.parts(graph.row(table, graph.math("ADD", first, number)))[0]
            return self.skinned(graph, mesh, handles, number, own)

        def batch(number: Any) -> Any:
            start = graph.math("MULTIPLY", number, POSES_IN_A_BATCH)
            left = graph.math("MINIMUM", graph.math("SUBTRACT", count, start), POSES_IN_A_BATCH)
            return graph.gather(left, skinned, start)

        batches = graph.math("CEIL", graph.math("DIVIDE", count, POSES_IN_A_BATCH))
        tree = graph.give(Poses=graph.gather(batches, batch))
        for bank in banks:
            bank.modifiers.new("Poses", "NODES").node_group = tree

    def cage_points(self, graph: GeometryGraph) -> tuple[Any, Any]:
        """Among cages laid end to end: which a point is of, and its place in that one."""
        index = graph.index()
        owner = graph.math("FLOOR", graph.math("DIVIDE", graph.math("ADD", index, 0.5), self.size))
        return owner, graph.math("MULTIPLY_ADD", owner, -self.size, index)

    def about(self, graph: GeometryGraph, pose: Any) -> list[Any]:
        return graph.parts(graph.row(graph.geometry_of(self.mixes), pose, "about"))

    def traits_of(self, graph: GeometryGraph, first: Any, point: Any) -> list[Any]:
        table = graph.geometry_of(self.traits)
        return graph.parts(graph.row(table, graph.math("ADD", first, point)))

    def skinned(self, graph: GeometryGraph, mesh: Any, handles: Any, cage: Any, pose: Any) -> Any:
        """An instance of a look, as one of some cages has it."""
        first = graph.math("MULTIPLY", cage, self.size // CORNERS)
        bound, total = graph.attribute("position", "FLOAT_VECTOR"), (0, 0, 0)
        if self.corrections:
            (total,) = graph.call(self._corrected, pose, graph.attribute(SLOT, "FLOAT"))
        for influence in range(self.influences):
            handle = graph.math("ADD", first, graph.attribute(HANDLE.format(influence), "FLOAT"))
            matrix = graph.look_up(handles, "matrix", "FLOAT4X4", handle)
            point = graph.value("FunctionNodeTransformPoint", {0: bound, 1: matrix})
            if self.influences > 1 or self.corrections:
                share = graph.attribute(SHARE.format(influence), "FLOAT")
                point = graph.vector("MULTIPLY_ADD", point, share, total)
            total = point
        return graph.instanced(graph.moved(mesh, total))

    @cached_property
    def look(self) -> Any:
        """It is a tree of its own because each new node takes longer to add to a larger one."""
        graph = GeometryGraph(self.store.tree("Looks"), Look="Int")
        return graph.give(Mesh=graph.one_of(self.looks, graph.given[0]))

    @cached_property
    def mixed(self) -> Any:
        return self._mixing(self.cages, "position")

    @cached_property
    def _corrected(self) -> Any:
        return self._mixing(self.corrections, "corrections")

    @cached_property
    def handles(self) -> Any:
        """From some cages, a point with a `matrix` for each handle, once the heads are turned."""
        inputs = {"Cages": "Geometry", "Count": "Float", "Pose": "Float", "Turn": "Vector"}
        graph = GeometryGraph(self.store.tree("Handles"), **inputs)
        cages, count, pose, turn = graph.given[:4]
        if self.turns_heads:
            cages = graph.moved(cages, self._turned(graph, cages, pose, turn))
        first = graph.math("MULTIPLY", graph.index(), CORNERS)
        origin, *tips = (graph.row(cages, graph.math("ADD", first, k)) for k in range(CORNERS))
        columns = [*(graph.vector("SUBTRACT", tip, origin) for tip in tips), origin]
        cells = {
            (column, row): cell
            for column, vector in enumerate(columns)
            for row, cell in enumerate(graph.parts(vector))
        }
        points = graph.points(graph.math("MULTIPLY", count, self.size // CORNERS))
        stored: Inputs = {0: points, "Name": "matrix", "Value": graph.matrix(cells)}
        return graph.give(
            Handles=graph.value("GeometryNodeStoreNamedAttribute", stored, data_type="FLOAT4X4")
        )

    def _turned(self, graph: GeometryGraph, cages: Any, pose: Any, turn: Any) -> Any:
        owner, own = self.cage_points(graph)
        _, freedom, first = self.about(graph, pose)
        yaw, pitch, interest = graph.parts(graph.vector("MULTIPLY", turn, freedom))
        glance = graph.look_up(graph.geometry_of(self.mixes), "glance", "FLOAT", pose)
        yaw = graph.math("SUBTRACT", yaw, graph.math("MULTIPLY", glance, interest))
        angles = graph.joined(0, graph.math("MULTIPLY", pitch, -1), yaw)
        point, shares = (
            graph.attribute("position", "FLOAT_VECTOR"),
            self.traits_of(graph, first, own),
        )
        for pivot, share in zip((NECK_PIVOT, WAIST_PIVOT), shares, strict=False):
            inputs: Inputs = {
                "Vector": point,
                "Center": graph.row(cages, graph.math("MULTIPLY_ADD", owner, self.size, pivot)),
                "Rotation": graph.vector("MULTIPLY", angles, share),
            }
            point = graph.value("ShaderNodeVectorRotate", inputs, rotation_type="EULER_XYZ")
        return point

    def _mixing(self, table: Any, column: str) -> Any:
        graph = GeometryGraph(self.store.tree("Mix"), Pose="Int", Point="Float")
        mixes, points = graph.geometry_of(self.mixes), graph.geometry_of(table)
        starts, weights, rises = (
            graph.parts(graph.row(mixes, graph.given[0], name))
            for name in (column, "weights", "rises")
        )
        total: Any = (0, 0, 0)
        for start, weight, rise in zip(starts, weights, rises, strict=True):
            point = graph.row(points, graph.math("ADD", start, graph.given[1]))
            total = graph.vector("MULTIPLY_ADD", point, graph.joined(weight, weight, rise), total)
        return graph.give(Point=total)
