"""Puts into words why there is no way, with the remedy."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from ..nav.air.airspace import NO_PART, VOLUME
from ..nav.air.routes import Barrier
from ..nav.diagnosis import Cause, Diagnosis, diagnose
from ..nav.router import Request
from ..nav.walls import LEDGE
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats
from ..world.messages import Fix, Remedy
from ..world.work import Work
from .state import Navigation

BLOCKED_FOR_GOOD = "{} blocks the way and never moves again. Key it to open."


def will_move(nav: Navigation, part: int) -> bool:
    movers = (each for each in nav.stage.scenery.movers if each.part == part)
    return any(np.ptp(mover.rest_began[nav.step :]) for mover in movers)


def explain_on_foot(nav: Navigation, row: int, request: Request, nearest: Floats) -> Work[None]:
    if not nav.aims.explains[row]:
        return
    question: Hashable = request.walker, request.spots.tobytes(), tuple(nearest.round().tolist())
    if NOTHING < nav.aims.target[row] < nav.things.first_target:  # it may never stand still
        question = request.walker, int(nav.aims.target[row])
    if question not in nav.diagnoses:
        from_nearest = replace(request, start=nearest)
        nav.diagnoses[question] = yield from diagnose(nav.router, nav.stage.scenery, from_nearest)
    diagnosis = nav.diagnoses[question]
    fix = Fix(Remedy.ADD_PASSAGE, diagnosis.passage) if diagnosis.passage else None
    nav.obstruct(row, _reason(nav, row, diagnosis), fix)


def _reason(nav: Navigation, row: int, diagnosis: Diagnosis) -> str:
    parts, size = nav.stage.scenery.parts, diagnosis.size
    part = "the edge" if diagnosis.part == LEDGE else f'"{parts[diagnosis.part].name}"'
    needs, step = diagnosis.needs, nav.surface.step[nav.bodies.profile[row]]
    return {
        Cause.MOVER: BLOCKED_FOR_GOOD.format(part),
        Cause.NARROW: f"the gap near {part} is {size:.2f} m wide and it needs {needs:.2f} m. "
        "Widen the gap or lower its Radius.",
        Cause.LOW: f"there is {size:.2f} m of headroom under {part} and it needs "
        f"{needs:.2f} m. Raise that or lower its Height.",
        Cause.TOO_WIDE: f"the way near {part} is too tight for it. Widen the way, or lower its "
        f"Radius to {size:g} m.",
        Cause.TOO_TALL: f"the way near {part} is too low for it. Raise what hangs over the way, "
        f"or lower its Height to {size:g} m.",
        Cause.DOOR: f"{part} is shut across the way. Put a Passage there, or key it to open.",
        Cause.WALL: f"{part} closes off every way there. If a door is modelled shut, "
        "put a Passage over it.",
        Cause.NO_GROUND: "there is no room to stand there. Move the goal onto open floor.",
        Cause.OTHER_LEVEL: f"it is {abs(size):.2f} m {'above' if size > 0 else 'below'}, with no "
        f"ramp or stairs that can be walked (steps of {step:.2f} m at most). Add some, or raise "
        "its Step Height or Max Slope.",
        Cause.CUT_OFF: "the floor ends before it. Bridge the gap or move the goal.",
    }[diagnosis.cause]


def reason_aloft(nav: Navigation, row: int, barrier: Barrier) -> str:
    scenery, width = nav.stage.scenery, 2 * nav.girth(np.array([row]))[0]
    part = f'"{scenery.parts[barrier.part].name}"' if barrier.part >= 0 else "its volume's edge"
    if any(mover.part == barrier.part for mover in scenery.movers):
        return BLOCKED_FOR_GOOD.format(part)
    if barrier.gap:
        return (
            f"the gap near {part} is about {min(barrier.gap, width):.2f} m wide and it needs "
            f"{1.05 * width:.2f} m. Widen the gap, or lower its Radius and Height."
        )
    if barrier.part == VOLUME:
        return "that is outside the volume that it stays in. Move the goal, or enlarge the volume."
    if barrier.part == NO_PART:
        return "there is no room for it there. Move the goal into the open."
    return (
        f"{part} closes off every way there. If it is glass or a shut window that "
        "should let it through, put a Passage over it."
    )
