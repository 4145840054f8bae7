"""The nodes that put a pose on each member at the current frame.

A spool holds one point for each member of one model at each of a run of steps. Spools are short
enough for math nodes to index exactly, and each ends with the step that the next begins with.
"""

from dataclasses import dataclass
from typing import Any

from ....core.perform.reels import ABSENT
from ....core.world.stage import STEPS_PER_SECOND, Clock
from .data import Store
from .graphs import GeometryGraph

TINT = "offbook_tint"
NUDGE = 1e-3  # of a step, so that a frame that falls on one is not rounded to the one before


@dataclass(frozen=True)
class Section:
    """The objects that hold all that is stored for the members who share a model."""

    poses: Any
    reels: Any
    """Where each begins among the poses, and how many it has."""
    members: Any
    """Their spawn numbers, sizes and tints."""
    spools: list[Any]


def playback_tree(store: Store, sections: list[Section], clock: Clock, spool_steps: int) -> Any:
    play = _play_tree(store)
    graph = GeometryGraph(store.tree("Playback"))
    frame = graph.node("GeometryNodeInputSceneTime").outputs["Frame"]
    since = graph.math("SUBTRACT", frame, clock.first_frame)
    moment = graph.math("MULTIPLY", since, STEPS_PER_SECOND / clock.fps)
    moment = graph.math("MINIMUM", graph.math("MAXIMUM", moment, 0), clock.steps - 1)
    step = graph.math("FLOOR", graph.math("ADD", moment, NUDGE))
    step = graph.math("MINIMUM", step, clock.steps - 2)
    spool = graph.math("FLOOR", graph.math("DIVIDE", graph.math("ADD", step, 0.5), spool_steps))
    timing: dict[str | int, Any] = {
        "Step": graph.math("MULTIPLY_ADD", spool, -spool_steps, step),
        "Share": graph.math("MAXIMUM", graph.math("SUBTRACT", moment, step), 0),
    }
    played = []
    for section in sections:
        tables: dict[str | int, Any] = {
            "Spool": _one_of(graph, section.spools, spool),
            "Members": graph.geometry_of(section.members),
            "Reels": graph.geometry_of(section.reels),
            "Poses": graph.geometry_of(section.poses),
        }
        played.append(graph.value("GeometryNodeGroup", tables | timing, node_tree=play))
    # Nested, since a plain join would compare every model's poses with every other's.
    graph.give(graph.join(played, "GeometryNodeGeometryToInstance"))
    # Blender surveys every pose on every socket of the outermost tree, for its tooltips.
    outer = GeometryGraph(store.tree("Members"))
    outer.give(outer.value("GeometryNodeGroup", node_tree=graph.tree))
    return outer.tree


def _one_of(graph: GeometryGraph, objects: list[Any], index: Any) -> Any:
    switch = graph.node("GeometryNodeIndexSwitch", {"Index": index}, data_type="GEOMETRY")
    for _ in objects[len(switch.index_switch_items) :]:
        switch.index_switch_items.new()
    for place, obj in enumerate(objects, start=1):
        graph.feed(switch.inputs[place], graph.geometry_of(obj))
    return switch.outputs[0]


def _play_tree(store: Store) -> Any:
    tables = dict.fromkeys(("Spool", "Members", "Reels", "Poses"), "Geometry")
    graph = GeometryGraph(store.tree("Play"), **tables, Step="Float", Share="Float")
    given = graph.given
    member = _Member(graph, given["Spool"], graph.size_of(given["Members"]))
    placed: dict[str | int, Any] = {0: given["Members"], "Position": member.position()}
    pitch = graph.math("MULTIPLY", member.angle("pitch"), -1)
    angles: dict[str | int, Any] = {0: member.angle("bank"), 1: pitch, 2: member.angle("heading")}
    inputs: dict[str | int, Any] = {
        "Points": graph.value("GeometryNodeSetPosition", placed),
        "Selection": graph.math("GREATER_THAN", member.reel, ABSENT),
        "Instance": given["Poses"],
        "Pick Instance": True,
        "Instance Index": member.pose(given["Reels"]),
        "Rotation": graph.value("ShaderNodeCombineXYZ", angles),
        "Scale": graph.value("GeometryNodeInputNamedAttribute", {"Name": "size"}),
    }
    graph.give(graph.value("GeometryNodeInstanceOnPoints", inputs))
    return graph.tree


class _Member:
    """Fields that read a member from a spool, between the steps either side of the frame."""

    def __init__(self, graph: GeometryGraph, spool: Any, count: Any) -> None:
        self._graph, self._spool = graph, spool
        step, share = graph.given["Step"], graph.given["Share"]
        before = graph.math("MULTIPLY_ADD", step, count, graph.value("GeometryNodeInputIndex"))
        self._points = before, graph.math("ADD", before, count)
        reels, is_late = self._ends("reel", "INT"), graph.math("GREATER_THAN", share, 0.5)
        self.reel = self._mix(*reels, is_late)
        # One who enters or leaves between the steps must not streak from where it was parked.
        stays = graph.math("GREATER_THAN", graph.math("MINIMUM", *reels), ABSENT)
        self._share = self._mix(is_late, share, stays)

    def position(self) -> Any:
        start, end = self._ends("position", "FLOAT_VECTOR")
        span = self._graph.vector("SUBTRACT", end, start)
        return self._graph.vector("MULTIPLY_ADD", span, self._share, start)

    def angle(self, name: str) -> Any:
        return self._mix(*self._ends(name, "FLOAT"), self._share)

    def pose(self, reels: Any) -> Any:
        """The phase runs on between steps, or feet would slip at other frame rates."""
        graph = self._graph
        start, end = self._ends("phase", "FLOAT")
        advance = graph.math("WRAP", graph.math("SUBTRACT", end, start), 0.5, -0.5)
        phase = graph.math("FRACT", graph.math("MULTIPLY_ADD", advance, self._share, start))
        first, poses = (graph.look_up(reels, name, "INT", self.reel) for name in ("first", "poses"))
        within = graph.math("FLOOR", graph.math("MULTIPLY", phase, poses))
        within = graph.math("MINIMUM", within, graph.math("SUBTRACT", poses, 1))
        return graph.math("ADD", first, within)

    def _ends(self, name: str, kind: str) -> tuple[Any, Any]:
        start, end = (self._graph.look_up(self._spool, name, kind, at) for at in self._points)
        return start, end

    def _mix(self, start: Any, end: Any, share: Any) -> Any:
        span = self._graph.math("SUBTRACT", end, start)
        return self._graph.math("MULTIPLY_ADD", span, share, start)
