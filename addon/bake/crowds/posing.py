"""The nodes that turn the looks of a model and its snapshots into one instance for each pose.

Nothing here depends on the frame, so Blender works it out once and keeps the result. The poses
share the look's faces, materials and UVs, and only the snapshots are saved in the file.
"""

from typing import Any, NamedTuple

import numpy as np

from ....core.perform.pose_cache import Library
from ....core.world.arrays import Floats, Ints
from ...baked.crowd_data import Store
from .graphs import GeometryGraph, Inputs

VERTEX, FIRST, COUNT = "offbook_vertex", "offbook_first_pose", "offbook_poses"
POSES_IN_A_BATCH = 32  # in the inner of two repeat zones
"""Joining compares every instance with every other, so poses are gathered in batches."""


class Look(NamedTuple):
    mesh: Any
    vertices: Ints
    """Where each of its own is in a snapshot."""
    poses: Ints
    """Those of the library that it is seen in."""


def posed_looks(store: Store, looks: list[Look], snapshots: Floats, library: Library) -> list[Any]:
    """For each look, an object whose instances are its poses, in order."""
    worn = np.unique(np.concatenate([look.vertices for look in looks]))
    poses = np.concatenate([look.poses for look in looks])
    points = store.table("Snapshots", position=snapshots[:, worn].reshape(-1, 3))
    starts = (library.terms[poses] * len(worn)).astype(np.float32)
    weights, rises = library.weights[poses], library.rises[poses]
    mixes = store.table("Mixes", position=starts, weights=weights, rises=rises)
    tree, holders, first = _poses_tree(store, points, mixes), [], 0
    for mesh, vertices, own in looks:
        mesh.attributes["position"].data.foreach_set("vector", snapshots[0, vertices].ravel())
        # One tree serves all the looks, so each mesh says which rows of the tables are its own.
        columns = {VERTEX: np.searchsorted(worn, vertices), FIRST: first, COUNT: len(own)}
        for name, values in columns.items():
            column = np.full(len(vertices), values, dtype=np.int32)
            mesh.attributes.new(name, "INT", "POINT").data.foreach_set("value", column)
        holders.append(store.holder(mesh))
        holders[-1].modifiers.new("Poses", "NODES").node_group = tree
        first += len(own)
    return holders


def _poses_tree(store: Store, points: Any, mixes: Any) -> Any:
    graph = GeometryGraph(store.tree("Poses"), Model="Geometry")
    tables = graph.geometry_of(points), graph.geometry_of(mixes)
    first, count = (graph.look_up(graph.given[0], name, "INT", 0) for name in (FIRST, COUNT))
    batches, batches_end = graph.repeat(
        graph.math("CEIL", graph.math("DIVIDE", count, POSES_IN_A_BATCH))
    )
    left = graph.math("SUBTRACT", count, batches.outputs["Count"])
    poses, poses_end = graph.repeat(graph.math("MINIMUM", left, POSES_IN_A_BATCH))
    graph.feed(poses.inputs["Count"], batches.outputs["Count"])
    number = poses.outputs["Count"]
    position = _mixed(graph, *tables, graph.math("ADD", first, number))
    inputs: Inputs = {0: graph.given[0], "Position": position}
    pose = graph.value("GeometryNodeSetPosition", inputs)
    pose = graph.value("GeometryNodeGeometryToInstance", {0: pose})
    graph.feed(poses_end.inputs["Geometry"], graph.join([poses.outputs["Geometry"], pose]))
    graph.feed(poses_end.inputs["Count"], graph.math("ADD", number, 1))
    gathered = graph.join([batches.outputs["Geometry"], poses_end.outputs["Geometry"]])
    graph.feed(batches_end.inputs["Geometry"], gathered)
    graph.feed(batches_end.inputs["Count"], poses_end.outputs["Count"])
    graph.give(batches_end.outputs["Geometry"])
    return graph.tree


def _mixed(graph: GeometryGraph, points: Any, mixes: Any, pose: Any) -> Any:
    starts, weights, rises = (
        graph.parts(graph.look_up(mixes, name, "FLOAT_VECTOR", pose))
        for name in ("position", "weights", "rises")
    )
    vertex = graph.attribute(VERTEX, "INT")
    total: Any = (0, 0, 0)
    for start, weight, rise in zip(starts, weights, rises, strict=True):
        point = graph.look_up(points, "position", "FLOAT_VECTOR", graph.math("ADD", start, vertex))
        by_axis = graph.value("ShaderNodeCombineXYZ", {0: weight, 1: weight, 2: rise})
        total = graph.vector("MULTIPLY_ADD", point, by_axis, total)
    return total
