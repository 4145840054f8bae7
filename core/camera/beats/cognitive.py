"""The cognitive camera: a CML program chooses the shots of a conversation, tick by tick."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ...minds.cml.language import Action, Host, Program, Reasoner, parse
from ...world.messages import OffbookError
from ...world.stage import Text
from ..footage import Footage
from ..vocabulary import Framing, Placement, Size
from .beat import Beat
from .talk import Line

THOUGHT_SECONDS = 0.1
PROGRAMMED, INSTEAD = 4.5, 3.7
NO_SHOULDER = Framing(Size.MEDIUM_SHOT, Placement.INTERNAL)
SITUATIONS_A_TICK, LEAST_BUDGET = 200, 20_000
SHOTS = {
    "external": Framing(Size.MEDIUM_CLOSE_UP, Placement.EXTERNAL),
    "internal": Framing(Size.CLOSE_UP, Placement.INTERNAL),
    "apex": Framing(Size.FULL_SHOT, Placement.APEX),
    "parallel": Framing(Size.MEDIUM_SHOT, Placement.PARALLEL),
    "pov": Framing(Size.MEDIUM_CLOSE_UP, Placement.POINT_OF_VIEW),
}
"""The primitive actions. Each takes the one who is filmed, and then the other."""


def program_beats(footage: Footage, text: Text, talks: list[list[Line]]) -> Iterator[Beat]:
    """The program is run from the first line, and again from any line that it stopped short of."""
    program = parse(text.body, text.name)
    for talk in talks:
        lines, done = [line for line in talk if line.listener is not None], 0
        for line in lines:
            if line.frames.stop > done:
                run = _Run(footage, lines, max(line.frames.start, done))
                beats = run.beats(run.plan(program, text.name))
                done = max([line.frames.stop, *(beat.frames.stop for beat in beats)])
                yield from beats


class _Run:
    def __init__(self, footage: Footage, lines: list[Line], start: int) -> None:
        self._footage, self._lines, self._start = footage, lines, start
        parties = (row for line in lines for row in (line.speaker, line.listener))
        self._rows = {footage.name(row): row for row in parties if row is not None}

    def plan(self, program: Program, source: str) -> tuple[Action, ...]:
        host = Host(
            types={"Actor": list(self._rows)},
            constants={"nobody": ""},
            senses={"speaks": self._speaks},
            actions={"tick": 0, "setCount": 0, **dict.fromkeys(SHOTS, 2)},
        )
        ticks = (self._lines[-1].frames.stop - self._start) / self._footage.fps / THOUGHT_SECONDS
        outcome = Reasoner(program, host).plan(budget=LEAST_BUDGET + int(SITUATIONS_A_TICK * ticks))
        if outcome.plan is None:
            raise OffbookError(
                f'"{source}" finds no way to film the talk that begins on frame '
                f"{self._footage.first + self._start}. {outcome.why}",
                source=source,
                line=outcome.place.line if outcome.place else 0,
            )
        return tuple(outcome.plan)

    def beats(self, plan: tuple[Action, ...]) -> list[Beat]:
        footage, shot, by_tick = self._footage, None, []
        for action in plan:
            if action.name in SHOTS:
                shot = action
            elif action.name == "tick":
                by_tick.append(shot)
        scene = footage.whole[self._start : self._frame(len(by_tick))]
        beats, tick = [], 0
        for shot, ticks in groupby(by_tick):
            first, tick = tick, tick + len(list(ticks))
            if shot and (frames := footage.whole[self._frame(first) : self._frame(tick)]):
                beats.append(self._beat(shot, frames, scene, (first + tick) // 2))
                if shot.name == "external":  # a huge shoulder leaves no lens long enough
                    beats.append(beats[-1]._replace(occasion=NO_SHOULDER, weight=INSTEAD))
        return beats

    def _beat(self, shot: Action, frames: range, scene: range, tick: int) -> Beat:
        one, other = shot.arguments
        rows = [self._rows.get(str(name)) for name in (one, other)]
        if rows[0] is None or rows[0] == rows[1]:
            raise OffbookError(f"The camera's program must give {shot.name} two different actors.")
        doing = "speaks" if self._speaks(one, other, tick) else "reacts"
        reason = f"{one} {doing}: {shot.name}({one}, {other})"
        return Beat(SHOTS[shot.name], frames, PROGRAMMED, reason, rows[0], rows[1], (), scene)

    def _frame(self, tick: float) -> int:
        return self._start + round(tick * THOUGHT_SECONDS * self._footage.fps)

    def _speaks(self, speaker: Any, listener: Any, tick: Any) -> bool:
        pair, frame = (self._rows.get(speaker), self._rows.get(listener)), self._frame(tick)
        return any(line[:2] == pair and frame in line.frames for line in self._lines)
