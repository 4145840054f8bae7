"""The nodes that put a pose on each member at the current frame."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ....core.perform.crowd.showing import NO_BANK
from ....core.perform.crowd.storing import SLOPES
from ....core.perform.crowd.watching import EITHER_WAY, SPACING, TURNS
from ....core.world.clock import STEPS_PER_SECOND, Clock
from ...baked.crowd_data import Store
from .close_ups import Bends, close_up_tree
from .following import Sights, gaze_tree, play_tree, rows_in, travel_tree
from .graphs import GeometryGraph, Inputs
from .posing import Posing

NUDGE = 1e-3  # of a step, so that a frame that falls on one is not rounded to the one before
CLOSE_UP = NO_BANK - 1
"""In place of a bank."""


class Searched(NamedTuple):
    """Tables in members' order, one for each chunk or one for the whole shot."""

    tables: list[Any]
    most: int
    """The most rows that a member has in one."""


@dataclass(frozen=True)
class Stored:
    """The objects that hold a crowd."""

    members: Any
    """For each, its `height` and the `outfit` that it wears, among others."""
    points: Any
    """For each: its size, its first rows among the cycles and the shown, its `id` and its tint."""
    firsts: list[int]
    """The step with which each chunk begins."""
    indexes: list[Any]
    """For each chunk, where each member's keys and plays begin."""
    keys: Searched
    columns: set[str]
    plays: Searched
    index: Any
    """The same for its gazes and its close-ups, if there are any."""
    gazes: Searched | None
    sights: Sights | None
    close_ups: Searched | None
    """Each event says whether it is in one, whether it is bent, and its row less the step."""
    bends: Bends | None
    cycles: Any
    """For each: its first pose, how many it has, and its last phase, which is huge if it loops."""
    shown: Any
    banks: list[Any]
    """Each has its poses as instances."""
    posing: Posing
    scale: float
    tilts_about_middle: bool


def playback_tree(store: Store, stored: Stored, clock: Clock) -> Any:
    graph = GeometryGraph(store.tree("Playback"))
    moment = graph.call(_moment_tree(store, clock))
    fields = graph.call(_member_tree(store, stored), *moment)
    own = graph.captured(graph.geometry_of(stored.points), {each.name: each for each in fields})
    points, played = graph.moved(own[0], own["Position"]), []

    def placed(chosen: Any, poses: Any, settings: Inputs) -> Any:
        inputs: Inputs = {"Points": chosen, "Instance": poses, "Pick Instance": True, **settings}
        inputs |= {"Rotation": own["Rotation"], "Scale": own["Size"]}
        instances = graph.value("GeometryNodeInstanceOnPoints", inputs)
        if "Slope" in own:
            instances = _sheared(graph, instances, own["Slope"])
        # Nested, since a plain join would compare every bank's poses with every other's.
        return graph.instanced(instances)

    def is_in(bank: Any) -> Any:
        return graph.math("COMPARE", own["Bank"], bank, 0.5)

    def shared(bank: Any) -> Any:
        chosen: Inputs = {"Selection": is_in(bank), "Instance Index": own["Pose"]}
        return placed(points, graph.call(_banks_tree(store, stored), bank)[0], chosen)

    if stored.banks:
        played.append(graph.gather(len(stored.banks), shared))
    if stored.close_ups:
        near = graph.value("GeometryNodeSeparateGeometry", {0: points, 1: is_in(CLOSE_UP)})
        given = (own[name] for name in ("Outfit", "Cycle", "Phase", "Turn", "Row"))
        poses = graph.call(close_up_tree(stored.posing, stored.bends), near, moment[1], *given)
        played.append(placed(near, poses[0], {"Instance Index": graph.index()}))
    inner = graph.give(Members=graph.join(played))

    # Blender surveys every pose on every socket of the outermost tree, for its tooltips.
    outer = GeometryGraph(store.tree("Crowd"))
    return outer.give(Members=outer.call(inner)[0])


def _banks_tree(store: Store, stored: Stored) -> Any:
    graph = GeometryGraph(store.tree("Banks"), Bank="Int")
    return graph.give(Poses=graph.one_of(stored.banks, graph.given[0]))


def _member_tree(store: Store, stored: Stored) -> Any:
    """All that is worked out for each member."""
    graph = GeometryGraph(store.tree("Member"), Step="Float", Share="Float")
    moment, members = graph.given[:2], graph.geometry_of(stored.members)
    size, first_cycle, first_shown = graph.parts(graph.attribute("position", "FLOAT_VECTOR"))
    index, keys, plays = graph.call(_chunk_tree(store, stored), moment[0])
    key_rows, play_rows, _ = rows_in(graph, index)
    moving = graph.call(
        travel_tree(store, stored.columns, stored.keys.most), *moment, keys, *key_rows
    )
    travel = {each.name: each for each in moving}
    playing = play_tree(store, stored.cycles, stored.plays.most)
    given = *moment, plays, *play_rows, travel.get("odometer", 0), first_cycle
    number, cycle, phase = graph.call(playing, *given)
    if stored.index:
        gaze_rows, close_up_rows, _ = rows_in(graph, graph.geometry_of(stored.index))

    position, turn = travel["position"], graph.joined()
    if stored.gazes and stored.sights:
        height = stored.posing.about(graph, _pose_at(graph, cycle, phase))[0]
        eyes = graph.vector("MULTIPLY_ADD", graph.joined(0, 0, height), size, position)
        given = *moment, graph.geometry_of(stored.gazes.tables[0]), *gaze_rows, eyes
        gazing = gaze_tree(store, stored.sights, stored.gazes.most)
        (turn,) = graph.call(gazing, *given, travel.get("heading", 0))
        number = graph.math("MULTIPLY_ADD", number, len(TURNS), _nearest_turn(graph, turn))
    shown = graph.row(graph.geometry_of(stored.shown), graph.math("ADD", first_shown, number))
    bank = graph.parts(shown)[2]
    fields = {"Pose": _pose_at(graph, shown, phase), "Bank": bank}
    if stored.close_ups:
        table = graph.geometry_of(stored.close_ups.tables[0])
        event = graph.latest(table, *close_up_rows, moment[0], stored.close_ups.most)
        is_near, is_bent, row = graph.parts(graph.row(table, event))
        is_near = graph.math("MINIMUM", is_near, graph.parts(cycle)[1])  # the absent have no poses
        fields |= {
            "Bank": graph.either(is_near, bank, CLOSE_UP),
            "Row": graph.mix(-1, graph.math("ADD", row, moment[0]), is_bent),
            "Outfit": graph.look_up(members, "outfit", "FLOAT", graph.index()),
            **{"Cycle": cycle, "Phase": phase, "Turn": turn},
        }
    if travel.keys() & SLOPES:
        fields["Slope"] = graph.joined(*(travel.get(name, 0) for name in SLOPES))

    angles = graph.joined(*(travel.get(name, 0) for name in ("bank", "pitch", "heading")))
    if travel.keys() & {"bank", "pitch"}:
        angles = graph.vector("MULTIPLY", angles, (-1, -1, 1))
    rotation = graph.value("FunctionNodeEulerToRotation", {0: angles})
    if stored.scale != 1:
        position = graph.vector("DIVIDE", position, (stored.scale,) * 3)
        size = graph.math("DIVIDE", size, stored.scale)
    if stored.tilts_about_middle:
        height = graph.look_up(members, "height", "FLOAT", graph.index())
        middle = graph.vector("MULTIPLY", height, (0, 0, 0.5))
        tilted = graph.value("FunctionNodeRotateVector", {0: middle, 1: rotation})
        position = graph.vector("ADD", position, graph.vector("SUBTRACT", middle, tilted))
    return graph.give(Position=position, Rotation=rotation, Size=size, **fields)


def _chunk_tree(store: Store, stored: Stored) -> Any:
    graph = GeometryGraph(store.tree("Chunk"), Step="Float")
    chunk: Any = 0
    for first in stored.firsts[1:]:
        chunk = graph.math("ADD", chunk, graph.math("GREATER_THAN", graph.given[0], first - 0.5))
    tables = {"Index": stored.indexes, "Keys": stored.keys.tables, "Plays": stored.plays.tables}
    return graph.give(**{name: graph.one_of(each, chunk) for name, each in tables.items()})


def _pose_at(graph: GeometryGraph, cycle: Any, phase: Any) -> Any:
    first, count, _ = graph.parts(cycle)
    return graph.math("ADD", first, graph.math("FLOOR", graph.math("MULTIPLY", phase, count)))


def _nearest_turn(graph: GeometryGraph, turn: Any) -> Any:
    """Its place among TURNS."""
    steps = graph.vector("MULTIPLY_ADD", turn, (*(1 / SPACING), 0), (*(EITHER_WAY + 0.5), 0))
    return graph.vector("DOT_PRODUCT", graph.vector("FLOOR", steps), (2 * EITHER_WAY[1] + 1, 1, 0))


def _sheared(graph: GeometryGraph, instances: Any, slope: Any) -> Any:
    ahead, left, _ = graph.parts(slope)
    own, shear = (
        graph.value("GeometryNodeInstanceTransform"),
        graph.matrix({(0, 2): ahead, (1, 2): left}),
    )
    both = graph.value("FunctionNodeMatrixMultiply", {0: own, 1: shear})
    return graph.value("GeometryNodeSetInstanceTransform", {0: instances, "Transform": both})


def _moment_tree(store: Store, clock: Clock) -> Any:
    """The step before the current frame, and the share of the way to the next."""
    graph = GeometryGraph(store.tree("Moment"))
    frame = graph.node("GeometryNodeInputSceneTime").outputs["Frame"]
    since = graph.math("SUBTRACT", frame, clock.first_frame)
    moment = graph.math("MULTIPLY", since, STEPS_PER_SECOND / clock.fps)
    moment = graph.clamp(moment, 0, clock.steps - 1)
    step = graph.math("FLOOR", graph.math("ADD", moment, NUDGE))
    step = graph.math("MINIMUM", step, clock.steps - 2)
    share = graph.math("MAXIMUM", graph.math("SUBTRACT", moment, step), 0)
    return graph.give(Step=step, Share=share)
