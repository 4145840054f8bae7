"""Runs a camera's program, and reads its plan as shots."""

from bisect import insort
from itertools import groupby

import numpy as np

from ....minds.cml.language import Action, CmlError, Reasoner, Value, Vector, parse, show
from ....minds.cml.language.memory import State
from ....world.arrays import Floats
from ....world.messages import OffbookError
from ....world.stage import Text
from ...footage import Footage
from ...language import KNOWN_WORDS, parse_shot
from ...vocabulary import Framing, Placement, Size
from ..beat import Beat
from ..talk import Line
from .dialect import (
    IN_WORDS,
    LAMP_FLUENTS,
    LAMPS,
    LENS,
    LOOK_AT,
    LOOK_FROM,
    RELEASE,
    SHOTS,
    TICK,
    Dialect,
)
from .rigging import LampKey, Rig, Stand
from .watching import TICK_SECONDS, Watcher

PROGRAMMED, THROUGHOUT = 6.5, 9.0
"""Weights. A conversation's shots give way to an establishing shot, and a whole film's do not."""
INSTEAD = 0.8  # less, for a shot that stands in for another
SPEAKING = 1 / 3  # of a shot, since a speaker pauses
NO_SHOULDER = Framing(Size.MEDIUM_SHOT, Placement.INTERNAL)
SITUATIONS_A_TICK, LEAST_BUDGET = 200, 20_000
USUAL_LENS, SHORTEST_LENS, LONGEST_LENS = 35.0, 1.0, 5000.0  # millimetres
BRIGHTEST = 1000.0  # times a key light
FURTHEST = 1e5  # metres


def run_program(footage: Footage, text: Text, talks: list[list[Line]]) -> tuple[list[Beat], Rig]:
    """The shots that it asks of the director, and the cameras and lamps that it places."""
    dialect, beats, rig = Dialect(parse(text.body, text.name)), list[Beat](), Rig()
    talks = [[line for line in talk if line.listener is not None] for talk in talks]
    if dialect.whole_film:
        lines = sorted(
            (line for talk in talks for line in talk), key=lambda line: line.frames.start
        )
        actors = [*footage.featured, *_parties(lines)]
        watcher = Watcher(footage, dialect, actors, lines, 0)
        return _Run(footage, dialect, watcher, rig).film(footage.count), rig
    # It is run from the first line, and again from any line that it stopped short of.
    for lines in talks:
        done = 0
        for line in lines:
            if line.frames.stop > done:
                start = max(line.frames.start, done)
                watcher = Watcher(footage, dialect, _parties(lines), lines, start)
                run = _Run(footage, dialect, watcher, rig)
                beats += run.film(lines[-1].frames.stop)
                done = max(line.frames.stop, run.filmed_until)
    return beats, rig


def _parties(lines: list[Line]) -> list[int]:
    return [row for line in lines for row in (line.speaker, line.listener) if row is not None]


class _Run:
    def __init__(self, footage: Footage, dialect: Dialect, watcher: Watcher, rig: Rig) -> None:
        self._footage, self._dialect, self._watcher, self._rig = footage, dialect, watcher, rig
        self._reasoner = Reasoner(dialect.program, watcher.host())
        self.filmed_until = 0

    def film(self, until: int) -> list[Beat]:
        """Adds what it places to the rig. It is expected to stop at about the frame `until`."""
        state, shot, is_released = self._reasoner.start, None, False
        asked, stands = list[Action | None](), list[Stand]()
        for action in self._plan(until):
            if action.name == TICK:
                frames = self._frames(len(asked), len(asked) + 1)
                stand = None if is_released else self._stand(state, shot, frames)
                stands += [stand] if stand and frames else []
                asked.append(shot if not stand and shot and self._is_a_framing(shot) else None)
                self._note_lamps(state, frames)
                self.filmed_until = frames.stop if stand or asked[-1] else self.filmed_until
            elif action.name == RELEASE and RELEASE in self._dialect.offered:
                shot, is_released = None, True
            elif action.name in self._dialect.placing or self._is_a_framing(action):
                shot, is_released = action, False
            state = self._reasoner.after(state, action)
        self._rig.add_camera(self._footage, stands)
        return self._beats(asked)

    def _plan(self, until: int) -> tuple[Action, ...]:
        footage, start, source = self._footage, self._watcher.frame(0), self._dialect.source
        ticks = (until - start) / footage.fps / TICK_SECONDS
        budget = LEAST_BUDGET + int(SITUATIONS_A_TICK * ticks)
        outcome = self._reasoner.plan(budget=budget)
        if outcome.situations > budget and self._dialect.whole_film:
            advice = "End each loop with the film, as in: while (!Done && !Over) tick;"
            raise OffbookError(f'"{source}" does not come to an end. {advice}', source=source)
        if outcome.plan is None:
            what = "scene" if self._dialect.whole_film else "talk"
            raise OffbookError(
                f'"{source}" finds no way to film the {what} that begins on frame '
                f"{footage.first + start}. {outcome.why}",
                source=source,
                line=outcome.place.line if outcome.place else 0,
            )
        if self._dialect.sees_the_scene and Action(TICK) not in outcome.plan:
            advice = 'Hold a shot with "tick", as in: while (!Over) tick;'
            raise OffbookError(f'"{source}" lets no time pass. {advice}', source=source)
        return outcome.plan

    def _frames(self, first_tick: int, stop_tick: int) -> range:
        return self._footage.whole[self._watcher.frame(first_tick) : self._watcher.frame(stop_tick)]

    def _is_a_framing(self, action: Action) -> bool:
        return action.name in SHOTS or (
            action.name == IN_WORDS and IN_WORDS in self._dialect.offered
        )

    def _stand(self, state: State, shot: Action | None, frames: range) -> Stand | None:
        """Where the fluents put the camera, unless the director has been asked for a shot since."""
        if shot and shot.name not in self._dialect.placing:
            return None
        if self._value(state, LOOK_FROM) is None:
            return None
        look_from, look_at = self._point(state, LOOK_FROM), self._point(state, LOOK_AT)
        if np.array_equal(look_from, look_at):
            raise self._fault(LOOK_FROM, f"is the same point as {LOOK_AT}. Set them apart")
        lens = self._number(state, USUAL_LENS, SHORTEST_LENS, LONGEST_LENS, LENS)
        names = [each for each in shot.arguments if isinstance(each, str)] if shot else []
        reason = Action(shot.name if shot else LOOK_FROM, tuple(names))
        return Stand(frames, look_from, look_at, lens, f"The program places the camera: {reason}")

    def _note_lamps(self, state: State, frames: range) -> None:
        light_from, light_at, brightness = LAMP_FLUENTS
        for lamp in LAMPS:
            if frames and self._value(state, light_from, lamp) is not None:
                ends = self._point(state, light_from, lamp), self._point(state, light_at, lamp)
                level = self._number(state, 1, 0, BRIGHTEST, brightness, lamp)
                keys = self._rig.lamps.setdefault(lamp, [])
                insort(keys, LampKey(frames, *ends, level), key=lambda key: key.frames.start)

    def _value(self, state: State, fluent: str, *arguments: str) -> Value:
        if not self._reasoner.has(fluent):
            return None if arguments else self._reasoner.constant(fluent)
        return self._reasoner.value(state, fluent, *arguments)

    def _point(self, state: State, fluent: str, *arguments: str) -> Floats:
        value = self._value(state, fluent, *arguments)
        if isinstance(value, Vector) and all(
            _is_within(part, -FURTHEST, FURTHEST) for part in value
        ):
            return np.array(value, dtype=float)
        raise self._fault(fluent, f"is {show(value, 2)}. Give it a point, such as (0, -9, 2)")

    def _number(
        self, state: State, usual: float, least: float, most: float, fluent: str, *arguments: str
    ) -> float:
        value = self._value(state, fluent, *arguments)
        if value is None or _is_within(value, least, most):
            return usual if value is None else float(value)
        raise self._fault(fluent, f"is {show(value, 2)}. Give it from {least:g} to {most:,g}")

    def _fault(self, fluent: str, problem: str) -> CmlError:
        name = fluent if self._reasoner.has(fluent) else "main"
        procedures = {each.name: each.head.place for each in self._dialect.program.procedures}
        place = procedures.get(name) or self._reasoner.place_of(name)
        return CmlError(place, f'"{fluent}" {problem}.')

    def _beats(self, by_tick: list[Action | None]) -> list[Beat]:
        # A conversation is composed as a whole, so that its shots keep to a few cameras.
        scene = None if self._dialect.whole_film else self._frames(0, len(by_tick))
        beats, tick = [], 0
        for shot, ticks in groupby(by_tick):
            first, tick = tick, tick + len(list(ticks))
            if shot and (frames := self._frames(first, tick)):
                beats.append(self._beat(shot, frames, scene, range(first, tick)))
                if shot.name == "external":  # a huge shoulder leaves no lens long enough
                    weight = beats[-1].weight - INSTEAD
                    beats.append(beats[-1]._replace(occasion=NO_SHOULDER, weight=weight))
        return beats

    def _beat(self, shot: Action, frames: range, scene: range | None, ticks: range) -> Beat:
        one, other = shot.arguments[-2:]
        subject, partner = self._watcher.row(one), self._watcher.row(other)
        if subject is None or subject == partner:
            raise OffbookError(f"The camera's program must give {shot.name} two different actors.")
        if shot.name == IN_WORDS:
            framing, reason = self._framing(show(shot.arguments[0])), f"The program asks for {shot}"
        else:
            spoken = sum(self._watcher.speaks(one, other, tick) for tick in ticks)
            doing = "speaks" if spoken > SPEAKING * len(ticks) else "reacts"
            framing, reason = SHOTS[shot.name], f"{one} {doing}: {shot}"
        weight = THROUGHOUT if self._dialect.whole_film else PROGRAMMED
        return Beat(framing, frames, weight, reason, subject, partner, (), scene)

    def _framing(self, words: str) -> Framing:
        source = self._dialect.source
        try:
            framing, on, other = parse_shot(words)
        except OffbookError as error:
            raise OffbookError(f'"{source}": {error}', source=source) from None
        if unknown := [*on, *filter(None, [other])]:
            problem = f'"{unknown[0]}" is not a word for a shot. {KNOWN_WORDS}'
            raise OffbookError(f'"{source}": {problem}', source=source)
        return framing


def _is_within(value: Value, least: float, most: float) -> bool:
    return type(value) in (int, float) and least <= value <= most
