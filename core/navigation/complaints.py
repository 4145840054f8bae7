"""Puts into words why an order cannot be carried out, with the remedy."""

from dataclasses import replace

import numpy as np

from ..nav.diagnosis import Cause, Diagnosis, diagnose
from ..nav.router import Request
from ..nav.walls import LEDGE
from ..orders.order import Status, Verb
from ..orders.view import Situation
from ..world.arrays import Floats, Ints
from ..world.messages import Fix, Level, Remedy
from ..world.work import Work


def cannot_reach(situation: Situation, row: int, request: Request, nearest: Floats) -> Work[None]:
    if situation.is_only_trying(row):
        return
    topic = "unreachable", situation.target_name(row)
    if (topic, int(situation.stage.casting[row])) in situation.messages:
        return
    question = request.walker, request.spots.tobytes(), tuple(nearest.round().tolist())
    if question not in situation.diagnoses:
        scenery, from_nearest = situation.stage.scenery, replace(request, start=nearest)
        situation.diagnoses[question] = yield from diagnose(situation.router, scenery, from_nearest)
    diagnosis = situation.diagnoses[question]
    name, reason = situation.name(row), _reason(situation, row, diagnosis)
    fix = Fix(Remedy.ADD_PASSAGE, diagnosis.passage) if diagnosis.passage else None
    situation.say(topic, Level.WARNING, row, f"{name} cannot reach {topic[1]}: {reason}", fix)


def give_up_at(situation: Situation, rows: Ints, zones: Ints) -> None:
    """End the errands of those whose only way is over ground that is forbidden for good."""
    if not len(rows) or (ground := situation.wayfinders.ground) is None:
        return
    rows = rows[situation.orders.running(Verb.GO_TO, Verb.FOLLOW_PATH)[rows]]
    for row in rows[np.unique(situation.stage.casting[rows], return_index=True)[1]].tolist():
        target = situation.target_name(row)
        text = (
            f'{situation.name(row)} cannot reach {target}: "{ground.name(zones[row])}" is '
            "forbidden ground, and there is no way round. Lay a Place across it with its Ground "
            "set to Avoided."
        )
        situation.say(("forbidden", target), Level.WARNING, row, text)
    situation.end_orders(rows, Status.FAILED)


def too_late(situation: Situation, row: int, earliest: float) -> None:
    order, clock = situation.orders.book[situation.orders.index[row]], situation.stage.clock
    frame = clock.frame_by(earliest)
    text = (
        f"{situation.name(row)} cannot reach {situation.target_name(row)} by frame "
        f"{clock.frame_by(order['arrive'])}: the earliest is frame {frame}. "
        "Ask for that frame, raise its Speed or start it nearer."
    )
    fix = Fix(Remedy.SET_ARRIVAL, (int(order["label"]), frame))
    situation.say(("late", int(order["label"])), Level.WARNING, row, text, fix)


def _reason(situation: Situation, row: int, diagnosis: Diagnosis) -> str:
    parts, size = situation.stage.scenery.parts, diagnosis.size
    part = "the edge" if diagnosis.part == LEDGE else f'"{parts[diagnosis.part].name}"'
    bodies = situation.bodies
    width = max(2 * bodies.radius[row], 2 * bodies.route_radius[row] + 0.02)
    step = situation.surface.step[bodies.profile[row]]
    return {
        Cause.MOVER: f"{part} blocks the way and never moves again. Key it to open.",
        Cause.NARROW: f"the gap near {part} is {size:.2f} m wide and it needs {width:.2f} m. "
        "Widen the gap or lower its Radius.",
        Cause.LOW: f"there is {size:.2f} m of headroom under {part} and it needs "
        f"{bodies.height[row]:.2f} m. Raise that or lower its Height.",
        Cause.DOOR: f"{part} is shut across the way. Put a Passage there, or key it to open.",
        Cause.WALL: f"{part} closes off every way there. If a door is modelled shut, "
        "put a Passage over it.",
        Cause.NO_GROUND: "there is no room to stand there. Move the goal onto open floor.",
        Cause.OTHER_LEVEL: f"it is {abs(size):.2f} m {'above' if size > 0 else 'below'}, with no "
        f"ramp or stairs that can be walked (steps of {step:.2f} m at most). Add some, or raise "
        "its Step Height or Max Slope.",
        Cause.CUT_OFF: "the floor ends before it. Bridge the gap or move the goal.",
    }[diagnosis.cause]
