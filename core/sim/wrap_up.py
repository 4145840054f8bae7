"""What there is to say once the last step is done: who is stuck, late or still waiting."""

from dataclasses import replace

import numpy as np

from ..minds.story.mind import Stories
from ..orders.finishing import one_of_each_cast, too_late
from ..orders.view import View
from ..world.arrays import length
from ..world.messages import Level, Message
from ..world.naming import message_about
from ..world.parts import track_of
from .state import State

STUCK = 5.0  # seconds
IN_THE_WAY = 3.0  # times the two radii
STOPPING = 0.5  # seconds that it costs to come to rest


def wrap_up(state: State) -> list[Message]:
    view = state.view
    for row, message in beyond_help(view).items():
        view.log.say(("beyond help", row), message)
    paths, deadline = view.paths, view.navigation.aims.deadline
    rows = np.flatnonzero(paths.started_late & ~np.isnan(deadline) & paths.reaches)
    rows = rows[np.argsort(-paths.remaining[rows], kind="stable")]
    for row in one_of_each_cast(view, rows):
        speed = view.orders[row].speed or view.bodies.top_speed[row]
        if (earliest := view.now + paths.remaining[row] / speed + STOPPING) > deadline[
            row
        ] + STOPPING:
            too_late(view, row, earliest)
    for line, owner, awaits, *_ in state.mind(Stories).unfinished():
        if awaits:
            text = f"the shot ends while it still waits for '{awaits}'. Check that it can."
            message = line.message(Level.WARNING, text, owner)
            view.log.say(message.text, replace(message, frame=view.stage.clock.frame_by(view.now)))
    return list(view.log.messages.values())


def beyond_help(view: View) -> dict[int, Message]:
    """By row: what is wrong with each single character whom more time would not help."""
    rows = [row for row, each in enumerate(view.stage.characters) if not track_of(each)]
    return {
        row: message_about(view.stage, row, view.step, _why_stuck(view, row))
        for row in rows
        if view.bodies.stalled[row] > STUCK
    }


def _why_stuck(view: View, row: int) -> str:
    bodies = view.bodies
    apart = length(bodies.position - bodies.position[row]) / (bodies.radius + bodies.radius[row])
    apart[~(bodies.kinematic & bodies.present)] = np.inf
    if apart.min() < IN_THE_WAY:
        other = view.name(int(apart.argmin()))
        return f"is stuck behind {other}, who cannot be asked to move. Move {other} aside."
    return "is stuck behind others as the shot ends. Make room, or stagger their Start Frames."
