"""Runs a program once, and notes what it met and did. A worker does this, with no Blender."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...nav.router import Router
from ...navigation.open_spots import open_spots
from ...orders.arbitration import Rank
from ...orders.verbs import VERBS
from ...orders.view import View
from ...sim.state import begin
from ...sim.step import step
from ...world.chance import draw
from ...world.clock import STEPS_PER_SECOND
from ...world.stage import THINK_EVERY, Stage
from ...world.take import Happened
from ...world.work import Progress, Work
from .deeds import Deed, deeds_like
from .noticing import notice
from .syllabus import Syllabus


class Observations(NamedTuple):
    """Of one trial. The lists have an entry for each time that a table would have chosen."""

    seed: int
    noticed: list[dict[str, float]]
    deeds: list[dict[Deed, float]]
    eaten: set[str]
    """The topics of which it consumed something."""
    unsaid: Counter[str]
    """By verb: at how many of those times it was doing what no table can."""


def observe(stage: Stage, syllabus: Syllabus, router: Router) -> Work[Observations]:
    """Only the moments count at which the program is in charge."""
    stage = _stirred((yield from begin(stage, router)).view)
    state = yield from begin(stage, router)
    view, row = state.view, syllabus.row
    seen = Observations(stage.seed, [], [], set(), Counter())
    steps = min(stage.clock.steps - 1, round(syllabus.seconds * STEPS_PER_SECOND))
    for done in range(steps):
        yield Progress("Watching the program", done / steps)
        yield from step(state)
        if np.isfinite(view.things.destroyed_at[row]):
            break
        is_in_charge = view.arbiter.holder[row] == Rank.PROGRAM and view.orders.is_running[row]
        # A program acts on the step after it looks, so this is its answer to what is there now.
        if done % THINK_EVERY == 0 and is_in_charge and view.bodies.present[row]:
            _note(view, syllabus, seen)
    seen.eaten.update(_eaten(view, syllabus))
    return seen


def _note(view: View, syllabus: Syllabus, seen: Observations) -> None:
    moment, verb = view.moment(), VERBS[view.orders[syllabus.row].verb]
    seen.noticed.append(notice(moment, syllabus))
    seen.deeds.append(deeds_like(view, moment, syllabus))
    if verb.interaction and not seen.deeds[-1]:
        seen.unsaid[verb.name] += 1


def _eaten(view: View, syllabus: Syllabus) -> list[str]:
    things = view.things
    own = (event for event in view.log.events if event.character == syllabus.row)
    names = {event.target for event in own if event.kind == Happened.CONSUMED}
    gone = np.flatnonzero(np.isfinite(things.destroyed_at)).tolist()
    meals = [entity for entity in gone if things.name(entity) in names]
    return [word for word, *_ in syllabus.topics if things.called(word)[meals].any()]


def _stirred(view: View) -> Stage:
    """All who are free to start somewhere that they could go straight to, facing any way."""
    stage, characters = view.stage, list(view.stage.characters)
    is_free = np.array([each.track is None and each.part is None for each in characters])
    rows = np.flatnonzero(is_free)
    rows = rows[view.bodies.present[rows] & ~view.interactions.seated[rows]]
    for mine, spots, _ in open_spots(view.navigation, rows, np.full(len(rows), np.inf)):
        chances = draw(stage.seed, view.bodies.identity[rows[mine]], "trial", 2)
        for row, own, (which, turn) in zip(rows[mine].tolist(), spots, chances, strict=True):
            shift = own[int(which * len(own))] - view.navigation.centre(np.array([row]))[0]
            position = view.bodies.position[row] + shift
            characters[row] = replace(
                characters[row], position=position, heading=2 * np.pi * turn, shift=None
            )
    return replace(stage, characters=tuple(characters))
