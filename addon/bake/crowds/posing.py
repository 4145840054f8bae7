"""The nodes that turn a model and its snapshots into one instance for each pose.

Nothing here depends on the frame, so Blender works it out once and keeps the result. The poses
share the model's faces, materials and UVs, and only the snapshots are saved in the file.
"""

from typing import Any

import numpy as np

from ....core.perform.pose_cache import Library
from ....core.world.arrays import Floats
from ...baked.crowd_data import Store
from .graphs import GeometryGraph, Inputs

POSES_IN_A_BATCH = 32  # in the inner of two repeat zones
"""Joining compares every instance with every other, so poses are gathered in batches."""


def posed_model(store: Store, model: Any, snapshots: Floats, library: Library) -> Any:
    """An object whose instances are the library's poses, in order."""
    vertices = snapshots.shape[1]
    points = store.table("Snapshots", position=snapshots.reshape(-1, 3))
    starts = (library.terms * vertices).astype(np.float32)
    mixes = store.table("Mixes", position=starts, weights=library.weights, rises=library.rises)

    graph = GeometryGraph(store.tree("Poses"), Model="Geometry")
    tables = graph.geometry_of(points), graph.geometry_of(mixes)
    batches, batches_end = graph.repeat(-(-len(starts) // POSES_IN_A_BATCH))
    left = graph.math("SUBTRACT", len(starts), batches.outputs["Count"])
    poses, poses_end = graph.repeat(graph.math("MINIMUM", left, POSES_IN_A_BATCH))
    graph.feed(poses.inputs["Count"], batches.outputs["Count"])
    number = poses.outputs["Count"]
    inputs: Inputs = {0: graph.given[0], "Position": _mixed(graph, *tables, number)}
    pose = graph.value("GeometryNodeSetPosition", inputs)
    pose = graph.value("GeometryNodeGeometryToInstance", {0: pose})
    graph.feed(poses_end.inputs["Geometry"], graph.join([poses.outputs["Geometry"], pose]))
    graph.feed(poses_end.inputs["Count"], graph.math("ADD", number, 1))
    gathered = graph.join([batches.outputs["Geometry"], poses_end.outputs["Geometry"]])
    graph.feed(batches_end.inputs["Geometry"], gathered)
    graph.feed(batches_end.inputs["Count"], poses_end.outputs["Count"])
    graph.give(batches_end.outputs["Geometry"])

    holder = store.holder(model)
    holder.modifiers.new("Poses", "NODES").node_group = graph.tree
    return holder


def _mixed(graph: GeometryGraph, points: Any, mixes: Any, pose: Any) -> Any:
    starts, weights, rises = (
        graph.parts(graph.look_up(mixes, name, "FLOAT_VECTOR", pose))
        for name in ("position", "weights", "rises")
    )
    vertex = graph.value("GeometryNodeInputIndex")
    total: Any = (0, 0, 0)
    for start, weight, rise in zip(starts, weights, rises, strict=True):
        point = graph.look_up(points, "position", "FLOAT_VECTOR", graph.math("ADD", start, vertex))
        by_axis = graph.value("ShaderNodeCombineXYZ", {0: weight, 1: weight, 2: rise})
        total = graph.vector("MULTIPLY_ADD", point, by_axis, total)
    return total
