"""The node groups that read where each member is, what it plays and where it looks.

Each finds a member's latest key or event by a binary search among its own rows of a table.
"""

from typing import Any, NamedTuple

import numpy as np

from ....core.perform.crowd.player import LAST_PHASE
from ....core.perform.crowd.storing import SLOPES, curve_of
from ....core.perform.crowd.watching import LIMITS, NO_SIGHT, TURNS_IN
from ....core.perform.gaze import GIVE_UP_FROM, GIVE_UP_OVER
from ....core.world.packing import BLOCK, HEADING, ODOMETER, PLACE, SHIFTS, SPANS, TILT, Channel
from ...baked.crowd_data import Store
from .graphs import GeometryGraph, Inputs

_MOMENT = {"Step": "Float", "Share": "Float"}
_ROWS = {"Table": "Geometry", "First": "Float", "End": "Float"}


class Sights(NamedTuple):
    table: Any
    """By step and sight."""
    number: int


def rows_in(graph: GeometryGraph, index: Any) -> list[tuple[Any, Any]]:
    """For each column of an index: a member's first row in a table, and the one after its last."""
    member = graph.index()
    firsts, ends = (graph.row(index, each) for each in (member, graph.math("ADD", member, 1)))
    return list(zip(graph.parts(firsts), graph.parts(ends), strict=True))


def travel_tree(store: Store, columns: set[str], most: int) -> Any:
    """It gives the position, the slope, and each other channel that is among some columns."""
    graph = GeometryGraph(store.tree("Travel"), **_MOMENT, **_ROWS)
    step, share, keys, first, end = graph.given[:5]
    key = graph.latest(keys, first, end, step, most)
    # Whole numbers, or each look-up would convert them again.
    pair = [
        graph.value("FunctionNodeFloatToInt", {0: each})
        for each in (key, graph.math("ADD", key, 1))
    ]
    start, finish = (graph.look_up(keys, "step", "FLOAT", each) for each in pair)
    since, span = graph.math("SUBTRACT", step, start), graph.math("SUBTRACT", finish, start)
    along = graph.math("DIVIDE", graph.math("ADD", since, share), span)
    # Keys that are more than a block apart have no curves, so any row will do for those.
    basis = graph.row(_bases(graph, share), graph.math("MULTIPLY_ADD", span, BLOCK, since))

    def curve(channel: Channel) -> Any:
        if curve_of(channel) not in columns:
            return 0
        packed = graph.look_up(keys, curve_of(channel), "FLOAT", pair[0])
        digits = graph.vector("FRACTION", graph.vector("MULTIPLY_ADD", packed, SHIFTS, (0.5,) * 3))
        return graph.vector("DOT_PRODUCT", graph.vector("SUBTRACT", digits, (0.5,) * 3), basis)

    def line(name: str) -> Any:
        at_key, at_next = (graph.look_up(keys, name, "FLOAT", each) for each in pair)
        return graph.mix(at_key, at_next, along)

    straight = graph.mix_vectors(graph.row(keys, pair[0]), graph.row(keys, pair[1]), along)
    quanta = [axis.quantum for axis in PLACE]
    position = graph.vector("MULTIPLY_ADD", graph.joined(*map(curve, PLACE)), quanta, straight)
    others = {
        channel.name: graph.math(
            "MULTIPLY_ADD", curve(channel), channel.quantum, line(channel.name)
        )
        for channel in (HEADING, *TILT, ODOMETER)
        if columns & {channel.name, curve_of(channel)}
    }
    slopes = {name: line(name) for name in SLOPES if name in columns}
    return graph.give(position=position, **others, **slopes)


def play_tree(store: Store, cycles: Any, most: int) -> Any:
    """It gives the cycle, counted from the absent's, with its row of a table, and the phase."""
    graph = GeometryGraph(store.tree("Play"), **_MOMENT, **_ROWS, Odometer="Float", Cycles="Float")
    step, share, plays, first, end, odometer, first_cycle = graph.given[:7]
    nearest = graph.math("ADD", step, graph.math("GREATER_THAN", share, 0.5))
    event = graph.latest(plays, first, end, nearest, most)
    cycle, phase, rate = graph.parts(graph.row(plays, event))
    since = graph.math("SUBTRACT", step, graph.look_up(plays, "step", "FLOAT", event))
    timed = graph.math("MULTIPLY", graph.math("ADD", since, share), rate)
    phase = graph.math("ADD", phase, graph.either(rate, odometer, timed))
    cycle = graph.math("ADD", cycle, 1)
    row = graph.row(graph.geometry_of(cycles), graph.math("ADD", first_cycle, cycle))
    last = graph.parts(row)[2]
    phase = graph.math("FRACT", graph.clamp(phase, graph.math("SUBTRACT", LAST_PHASE, last), last))
    return graph.give(Cycle=cycle, Row=row, Phase=graph.math("MINIMUM", phase, LAST_PHASE))


def gaze_tree(store: Store, sights: Sights, most: int) -> Any:
    """It gives the turn of the head: to the left, up, and how intent it is."""
    graph = GeometryGraph(store.tree("Gaze"), **_MOMENT, **_ROWS, Eyes="Vector", Heading="Float")
    step, share, gazes, first, end, eyes, heading = graph.given[:7]
    table = graph.geometry_of(sights.table)
    row = graph.math("MULTIPLY_ADD", step, sights.number, graph.index())
    here, there = (graph.row(table, each) for each in (row, graph.math("ADD", row, sights.number)))
    points = graph.points(sights.number, graph.mix_vectors(here, there, share))

    event, turning = graph.latest(gazes, first, end, step, most), _turning_tree(store)
    now, before = (
        graph.call(turning, points, sight, eyes, heading)[0]
        for sight in graph.parts(graph.row(gazes, event))[:2]
    )
    since = graph.math("SUBTRACT", step, graph.look_up(gazes, "step", "FLOAT", event))
    eased = graph.eased(graph.math("ADD", since, share), 0, TURNS_IN)
    return graph.give(Turn=graph.mix_vectors(before, now, eased))


def _turning_tree(store: Store) -> Any:
    inputs = {"Sights": "Geometry", "Sight": "Float", "Eyes": "Vector", "Heading": "Float"}
    graph = GeometryGraph(store.tree("Turn"), **inputs)
    points, sight, eyes, heading = graph.given[:4]
    line = graph.vector("SUBTRACT", graph.row(points, sight), eyes)
    x, y, z = graph.parts(line)
    yaw = graph.math(
        "WRAP", graph.math("SUBTRACT", graph.math("ARCTAN2", y, x), heading), np.pi, -np.pi
    )
    pitch = graph.math("ARCTAN2", z, graph.vector("LENGTH", graph.joined(x, y)))
    behind: Inputs = {
        0: graph.math("ABSOLUTE", yaw),
        1: GIVE_UP_FROM + GIVE_UP_OVER,
        2: GIVE_UP_FROM,
    }
    interest = graph.value("ShaderNodeMapRange", behind)
    interest = graph.math("MULTIPLY", interest, graph.math("GREATER_THAN", sight, NO_SIGHT))
    turn = (graph.clamp(each, -most, most) for each, most in zip((yaw, pitch), LIMITS, strict=True))
    return graph.give(Turn=graph.vector("MULTIPLY", graph.joined(*turn, 1), interest))


def _bases(graph: GeometryGraph, share: Any) -> Any:
    """What each coefficient now adds, as points by the steps between two keys and since the first.

    They go straight from step to step, since a curve might turn faster there than a body can.
    """
    index, ends = graph.index(), []
    span = graph.math("FLOOR", graph.math("DIVIDE", graph.math("ADD", index, 0.5), BLOCK))
    for later in range(2):
        since = graph.math("MULTIPLY_ADD", span, -BLOCK, graph.math("ADD", index, later))
        middle = graph.math("MULTIPLY_ADD", graph.math("DIVIDE", since, span), 2, -1)
        square = graph.math("MULTIPLY", middle, middle)
        bulge = graph.math("SUBTRACT", 1, square)
        ends.append(graph.vector("MULTIPLY", graph.joined(1, middle, square), bulge))
    bases = graph.vector("MULTIPLY", graph.mix_vectors(ends[0], ends[1], share), SPANS)
    return graph.points(BLOCK * (BLOCK + 1), bases)
