"""The nodes that put a pose on each member at the current frame.

A chunk holds one point for each member at each of a run of steps. Chunks are short enough for
math nodes to index exactly, and each ends with the step that the next begins with.
"""

from dataclasses import dataclass
from typing import Any

from ....core.perform.pose_cache import ABSENT
from ....core.world.clock import STEPS_PER_SECOND, Clock
from ...baked.crowd_data import Store
from .graphs import GeometryGraph, Inputs

TINT = "offbook_tint"
NUDGE = 1e-3  # of a step, so that a frame that falls on one is not rounded to the one before


@dataclass(frozen=True)
class Stored:
    """The objects that hold a crowd."""

    members: Any
    """For each: `id`, `model`, `look`, `size`, `radius`, `height`, a tint, its first cycle,
    and its `holder` among the looks."""
    cycles: Any
    """For each: its `first` pose, and how many `poses` it has."""
    looks: list[Any]
    """Each has its poses as instances."""
    chunks: list[Any]
    chunk_steps: int
    tilts: bool


def playback_tree(store: Store, stored: Stored, clock: Clock) -> Any:
    graph = GeometryGraph(store.tree("Playback"))
    looks, looks_end = graph.repeat(len(stored.looks))
    look = looks.outputs["Count"]
    poses = graph.value("GeometryNodeGroup", {0: look}, node_tree=_looks_tree(store, stored))
    inputs: Inputs = {
        "Points": _placed(graph, stored, _Member(graph, stored, clock)),
        "Selection": graph.math("COMPARE", graph.attribute("shown", "INT"), look, 0.5),
        "Instance": poses,
        "Pick Instance": True,
        "Instance Index": graph.attribute("pose", "INT"),
        "Rotation": graph.attribute("turn", "QUATERNION"),
        "Scale": graph.attribute("size", "FLOAT"),
    }
    played = graph.value("GeometryNodeInstanceOnPoints", inputs)
    # Nested, since a plain join would compare every look's poses with every other's.
    played = graph.value("GeometryNodeGeometryToInstance", {0: played})
    graph.feed(looks_end.inputs["Geometry"], graph.join([looks.outputs["Geometry"], played]))
    graph.feed(looks_end.inputs["Count"], graph.math("ADD", look, 1))
    graph.give(looks_end.outputs["Geometry"])

    # Blender surveys every pose on every socket of the outermost tree, for its tooltips.
    outer = GeometryGraph(store.tree("Crowd"))
    outer.give(outer.value("GeometryNodeGroup", node_tree=graph.tree))
    return outer.tree


def _looks_tree(store: Store, stored: Stored) -> Any:
    """It is a tree of its own because each new node takes longer to add to a larger one."""
    graph = GeometryGraph(store.tree("Looks"), Look="Int")
    graph.give(graph.one_of(stored.looks, graph.given[0]))
    return graph.tree


def _placed(graph: GeometryGraph, stored: Stored, member: "_Member") -> Any:
    """The members' points, moved to where they now are, with how each is turned and posed."""
    angles: Inputs = {2: member.angle("heading")}
    if stored.tilts:
        angles[0] = graph.math("MULTIPLY", member.angle("bank"), -1)
        angles[1] = graph.math("MULTIPLY", member.angle("pitch"), -1)
    turn = graph.value(
        "FunctionNodeEulerToRotation", {0: graph.value("ShaderNodeCombineXYZ", angles)}
    )
    is_there = graph.math("GREATER_THAN", member.cycle, ABSENT)
    columns = (
        ("turn", "QUATERNION", turn),
        ("pose", "INT", member.pose(graph.geometry_of(stored.cycles))),
        ("shown", "INT", graph.mix(ABSENT, graph.attribute("holder", "INT"), is_there)),
    )
    points = member.table
    for name, kind, value in columns:
        inputs: Inputs = {0: points, "Name": name, "Value": value}
        points = graph.value("GeometryNodeStoreNamedAttribute", inputs, data_type=kind)

    position = member.position()
    if stored.tilts:  # about its middle, and not its feet
        middle = graph.vector("MULTIPLY", graph.attribute("height", "FLOAT"), (0, 0, 0.5))
        turn = graph.attribute("turn", "QUATERNION")
        tilted = graph.value("FunctionNodeRotateVector", {0: middle, 1: turn})
        position = graph.vector("ADD", position, graph.vector("SUBTRACT", middle, tilted))
    return graph.value("GeometryNodeSetPosition", {0: points, "Position": position})


class _Member:
    """Fields that read a member from its chunk, between the steps either side of the frame."""

    def __init__(self, graph: GeometryGraph, stored: Stored, clock: Clock) -> None:
        self._graph, self.table = graph, graph.geometry_of(stored.members)
        step, share = _moment(graph, clock)
        chunk = graph.math("DIVIDE", graph.math("ADD", step, 0.5), stored.chunk_steps)
        chunk = graph.math("FLOOR", chunk)
        self._chunk = graph.one_of(stored.chunks, chunk)
        step = graph.math("MULTIPLY_ADD", chunk, -stored.chunk_steps, step)

        count = len(stored.members.data.vertices)
        before = graph.math("MULTIPLY_ADD", step, count, graph.value("GeometryNodeInputIndex"))
        self._points = before, graph.math("ADD", before, count)
        cycles, is_late = self._ends("reel", "INT"), graph.math("GREATER_THAN", share, 0.5)
        self.cycle = graph.mix(*cycles, is_late)
        # One who enters or leaves between the steps must not streak from where it was parked.
        stays = graph.math("GREATER_THAN", graph.math("MINIMUM", *cycles), ABSENT)
        self._share = graph.mix(is_late, share, stays)

    def position(self) -> Any:
        start, end = self._ends("position", "FLOAT_VECTOR")
        span = self._graph.vector("SUBTRACT", end, start)
        return self._graph.vector("MULTIPLY_ADD", span, self._share, start)

    def angle(self, name: str) -> Any:
        return self._graph.mix(*self._ends(name, "FLOAT"), self._share)

    def pose(self, cycles: Any) -> Any:
        """The phase runs on between steps, or feet would slip at other frame rates."""
        graph = self._graph
        start, end = self._ends("phase", "FLOAT")
        advance = graph.math("WRAP", graph.math("SUBTRACT", end, start), 0.5, -0.5)
        phase = graph.math("FRACT", graph.math("MULTIPLY_ADD", advance, self._share, start))
        cycle = graph.math("ADD", graph.attribute("reels", "INT"), self.cycle)
        first, poses = (graph.look_up(cycles, name, "INT", cycle) for name in ("first", "poses"))
        within = graph.math("FLOOR", graph.math("MULTIPLY", phase, poses))
        within = graph.math("MINIMUM", within, graph.math("SUBTRACT", poses, 1))
        return graph.math("ADD", first, within)

    def _ends(self, name: str, kind: str) -> tuple[Any, Any]:
        start, end = (self._graph.look_up(self._chunk, name, kind, at) for at in self._points)
        return start, end


def _moment(graph: GeometryGraph, clock: Clock) -> tuple[Any, Any]:
    """The step before the current frame, and the share of the way to the next."""
    frame = graph.node("GeometryNodeInputSceneTime").outputs["Frame"]
    since = graph.math("SUBTRACT", frame, clock.first_frame)
    moment = graph.math("MULTIPLY", since, STEPS_PER_SECOND / clock.fps)
    moment = graph.math("MINIMUM", graph.math("MAXIMUM", moment, 0), clock.steps - 1)
    step = graph.math("FLOOR", graph.math("ADD", moment, NUDGE))
    step = graph.math("MINIMUM", step, clock.steps - 2)
    return step, graph.math("MAXIMUM", graph.math("SUBTRACT", moment, step), 0)
