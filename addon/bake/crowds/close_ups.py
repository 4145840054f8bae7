"""The nodes that skin a few members one by one, on every frame."""

from typing import Any, NamedTuple

from ....core.perform.crowd.bending import SHIFTS_IN_A_STEP, STEPS_IN_A_TURN
from .graphs import GeometryGraph, Inputs
from .posing import Posing


class Bends(NamedTuple):
    """The tables of those who have performances of their own."""

    steps: Any
    """For each step of one: two poses, the share of the second, and its first `bend`."""
    bends: Any
    """By segment, as `Bent.packed` has them. The first rows do nothing."""
    finest: float


def close_up_tree(posing: Posing, bends: Bends | None) -> Any:
    """It gives an instance for each of some points. Its other inputs are fields on those.

    `Cycle` is a row of the table of cycles, and `Row` one of the table of steps, or is negative.
    """
    inputs = {
        "Look": "Float",
        "Cycle": "Vector",
        "Phase": "Float",
        "Turn": "Vector",
        "Row": "Float",
    }
    graph = GeometryGraph(
        posing.store.tree("Close-Ups"), Points="Geometry", Share="Float", **inputs
    )
    members, share, look, cycle, phase, turn, row = graph.given[:7]
    count = graph.node("GeometryNodeAttributeDomainSize", {0: members}).outputs["Point Count"]
    owner, point = posing.cage_points(graph)
    shared = _between_poses(graph, cycle, phase)
    pose = graph.parts(shared)[0]
    mix, own_pose = (graph.sample(members, each, owner) for each in (shared, pose))
    if bends:
        bent, own_row = _bent_tree(posing, bends), graph.sample(members, row, owner)
        before, after = (graph.call(bent, mix, own_row, later, point)[0] for later in range(2))
        position = graph.mix_vectors(before, after, share)
    else:
        position = _mixed(graph, posing, mix, point)
    cages = graph.points(graph.math("MULTIPLY", count, posing.size), position)
    handles = graph.call(posing.handles, cages, count, own_pose, graph.sample(members, turn, owner))
    own = graph.moved(members, graph.joined(look, pose))

    def skinned(number: Any) -> Any:
        own_look, shown, _ = graph.parts(graph.row(own, number))
        return posing.skinned(
            graph, graph.call(posing.look, own_look)[0], handles[0], number, shown
        )

    return graph.give(Instances=graph.gather(count, skinned))


def _between_poses(graph: GeometryGraph, cycle: Any, phase: Any) -> Any:
    """As `Library.around` has them."""
    first, count, last = graph.parts(cycle)
    moment = graph.math("MULTIPLY_ADD", phase, count, -0.5)
    before, loops, poses = graph.math("FLOOR", moment), graph.math("GREATER_THAN", last, 1), []
    for pose in (before, graph.math("ADD", before, 1)):
        held = graph.clamp(pose, 0, graph.math("SUBTRACT", count, 1))
        within = graph.either(loops, held, graph.math("FLOORED_MODULO", pose, count))
        poses.append(graph.math("ADD", first, within))
    return graph.joined(*poses, graph.math("FRACT", moment))


def _mixed(graph: GeometryGraph, posing: Posing, mix: Any, point: Any) -> Any:
    *poses, share = graph.parts(mix)
    one, other = (graph.call(posing.mixed, each, point)[0] for each in poses)
    return graph.mix_vectors(one, other, share)


def _bent_tree(posing: Posing, bends: Bends) -> Any:
    """A point of a cage, at the step before the frame or at the `Later` one."""
    inputs = {"Mix": "Vector", "Row": "Float", "Later": "Float", "Point": "Float"}
    graph = GeometryGraph(posing.store.tree("Bend"), **inputs)
    mix, row, later, point = graph.given[:4]
    steps, is_bent = graph.geometry_of(bends.steps), graph.math("GREATER_THAN", row, -1)
    row = graph.math("ADD", row, later)
    mix = graph.either(is_bent, mix, graph.row(steps, row))
    segment = posing.traits_of(graph, posing.about(graph, graph.parts(mix)[0])[2], point)[2]
    bend = graph.math("MULTIPLY_ADD", graph.look_up(steps, "bend", "FLOAT", row), is_bent, segment)
    packed = graph.row(graph.geometry_of(bends.bends), bend)
    turn = graph.vector("FLOOR", graph.vector("ADD", packed, (0.5,) * 3))
    turning: Inputs = {
        "Vector": _mixed(graph, posing, mix, point),
        "Axis": turn,
        "Angle": graph.math("DIVIDE", graph.vector("LENGTH", turn), STEPS_IN_A_TURN),
    }
    turned = graph.value("ShaderNodeVectorRotate", turning, rotation_type="AXIS_ANGLE")
    shift, scale = graph.vector("SUBTRACT", packed, turn), (SHIFTS_IN_A_STEP * bends.finest,) * 3
    return graph.give(Point=graph.vector("MULTIPLY_ADD", shift, scale, turned))
