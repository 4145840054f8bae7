"""The mind of every character that has a program."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from ...orders.view import View
from ...vocabulary.percepts import Moment, Scope
from ...vocabulary.percepts.nearby import within_scope
from ...world.arrays import Ints
from ...world.clock import STEP
from ...world.messages import Level, OffbookError
from ...world.stage import THINK_EVERY, Stage
from ...world.take import EVERYONE
from .briefing import Briefing
from .cast_list import CastList
from .doing import NO_INTENTION
from .knowledge import Knowledge, sighting
from .mental_map import MentalMap
from .senses import Senses
from .terrain import Terrain, girth
from .thinker import Thinker

MOST_THINKERS = 200


class Programs:
    """It follows the View's Stage, so a preview may swap programs between steps."""

    def __init__(self) -> None:
        self._stage: Stage | None = None
        self._thinkers: dict[int, Thinker] = {}
        self._terrain = Terrain()
        self._events_read = 0

    def decide(self, view: View) -> None:
        if view.stage is not self._stage:
            self._take_up_programs(view)
        thinkers = [each for row, each in self._thinkers.items() if view.bodies.present[row]]
        for gone in (each for row, each in self._thinkers.items() if not view.bodies.present[row]):
            gone.declare(NO_INTENTION)
        if thinkers and view.thinks:
            self._sense(view, thinkers)
        for thinker in thinkers:
            with _blaming(view, thinker.row):
                thinker.act(view.thinks)
        for caller in thinkers:
            _pass_on_calls(caller, thinkers)

    def look_about(self, view: View, row: int) -> Thinker:
        """One character's mind, once it has looked and before it has planned."""
        self._take_up_programs(view)
        self._sense(view, [self._thinkers[row]])
        return self._thinkers[row]

    def briefing_of(self, row: int) -> Briefing:
        return self._thinkers[row].briefing

    def _take_up_programs(self, view: View) -> None:
        stage, is_preview = view.stage, self._stage is not None
        self._stage = stage
        rows = [row for row, c in enumerate(stage.characters) if c.program and c.track is None]
        if len(rows) > MOST_THINKERS:
            raise OffbookError(
                f"{len(rows)} characters have programs, and the limit is {MOST_THINKERS}. "
                "Give the rest a behavior table instead."
            )
        for row, thinker in list(self._thinkers.items()):
            # Its types list their members, so it starts afresh when something has been dropped in.
            if row in rows and len(thinker.senses.cast.things) == len(view.things):
                thinker.senses.cast.follow(view.things)
            else:
                self._thinkers.pop(row).doer.let_go()
        cast = CastList(view.things) if rows else None
        for row in rows:
            if cast and not self._is_current(stage, row):
                try:
                    with _blaming(view, row):
                        self._thinkers[row] = self._thinker(view, cast, row)
                except OffbookError as error:
                    if not is_preview:
                        raise
                    view.log.retract(("program", row))
                    view.log.say(("program", row), replace(error.message, level=Level.WARNING))

    def _is_current(self, stage: Stage, row: int) -> bool:
        if row not in self._thinkers:
            return False
        had, has = self._thinkers[row].briefing.character, stage.characters[row]
        return (had.program, had.program_settings) == (has.program, has.program_settings)

    def _thinker(self, view: View, cast: CastList, row: int) -> Thinker:
        briefing, knowledge, moment = (
            Briefing(view, cast, row),
            Knowledge(row),
            view.moment(),
        )
        marks = np.flatnonzero(cast.is_mark & moment.present).tolist()
        for entity in (row, *marks, *briefing.landmarks):
            knowledge.sightings[entity] = sighting(moment, entity)
        mental_map = MentalMap(girth(view, row), self._terrain.grids(view, row))
        thinker = Thinker(briefing, Senses(view, moment, cast, knowledge, mental_map))
        mental_map.sight = briefing.sight.range or 0
        return thinker

    def _sense(self, view: View, thinkers: list[Thinker]) -> None:
        moment, cues = view.moment(), self._cues(view)
        for thinker, seen in _look(moment, thinkers):
            mental_map = thinker.senses.map
            mental_map.walls, mental_map.screens = self._terrain.grids(view, thinker.row)
            with _blaming(view, thinker.row):
                thinker.notice(moment, seen)
                for cue in cues:
                    thinker.cue(cue)

    def _cues(self, view: View) -> list[str]:
        """The markers and the scene's events since the last thought."""
        now, events = view.now + STEP / 2, view.log.events[self._events_read :]
        self._events_read = len(view.log.events)
        markers = [n for n, at in view.stage.markers if 0 <= now - at < THINK_EVERY * STEP]
        return markers + [event.kind for event in events if event.character == EVERYONE]


def _look(moment: Moment, thinkers: list[Thinker]) -> Iterator[tuple[Thinker, Ints]]:
    """What each can see of the things that it cares about. Those alike look in one batch."""
    alike: dict[tuple[Scope, bytes], list[Thinker]] = {}
    for thinker in thinkers:
        key = thinker.briefing.sight, thinker.briefing.interests.wanted.tobytes()
        alike.setdefault(key, []).append(thinker)
    for (scope, _), some in alike.items():
        is_mark, wanted = some[0].senses.cast.is_mark, some[0].briefing.interests.wanted
        wanted = wanted & moment.present
        rows = np.array([thinker.row for thinker in some])
        who, what = within_scope(moment, rows, wanted & ~is_mark, scope)
        marks = np.flatnonzero(wanted & is_mark & some[0].senses.cast.may_move).tolist()
        for index, thinker in enumerate(some):
            for mark in marks:
                thinker.senses.knowledge.learn(mark, sighting(moment, mark))
            yield thinker, what[who == index]


def _pass_on_calls(caller: Thinker, thinkers: list[Thinker]) -> None:
    """Those of its own kind learn where the caller is, and what it knows of one other thing."""
    sightings = caller.senses.knowledge.sightings
    for word, about in caller.doer.calls:
        told = {entity: sightings[entity] for entity in (caller.row, about) if entity in sightings}
        for other in thinkers:
            is_kin = other.briefing.character.noun == caller.briefing.character.noun
            if is_kin and other is not caller:
                other.hear(caller.row, word, told)
    caller.doer.calls.clear()


@contextmanager
def _blaming(view: View, row: int) -> Iterator[None]:
    """A program's fault is shown as that of the character who ran into it."""
    try:
        yield
    except OffbookError as error:
        error.message = replace(error.message, subject=view.name(row))
        raise
