"""The scene as a camera's program senses it, tick by tick from where the program began."""

import math
from bisect import bisect_right
from functools import cached_property

import numpy as np

from ....minds.cml.language import Action, Host, Symbol, Value, Vector, show
from ....minds.cml.language.functions import compound
from ....world.arrays import Floats, direction_of, left_of, length, shifted
from ....world.messages import OffbookError
from ....world.stretches import mask_of
from ....world.take import EVERYONE
from ...footage import STIRRING, Footage
from ..talk import Line
from .dialect import LAMPS, SET_COUNT, SHOTS, TICK, Dialect

TICK_SECONDS = 0.1
BELOW_THE_EYES = {"head": 0.0, "shoulder": 1.0, "upperbody": 1.2}  # heights of the head
PARTS = (*BELOW_THE_EYES, "feet")
CENTROID = "centroid"
SHOULDER_ASIDE = 1.0  # heights of the head
FRONT = np.array([0.3, -1.0])  # askew, so that it parts those who face along either axis
WORDS = (*PARTS, CENTROID, *LAMPS)


class Watcher:
    def __init__(
        self, footage: Footage, dialect: Dialect, rows: list[int], lines: list[Line], start: int
    ) -> None:
        """`rows` are the actors, and `lines` what they say to each other."""
        self._footage, self._dialect, self._lines, self._start = footage, dialect, lines, start
        self._rows = {footage.name(row): row for row in rows}
        self._tracks: dict[tuple[int, str], Floats] = {}

    def host(self) -> Host:
        constants: dict[str, Value] = {"nobody": ""}
        if self._dialect.sees_the_scene:
            constants |= {word: Symbol(word) for word in (*self._named, *WORDS)}
            constants["up"] = Vector((0, 0, 1))
        return Host(
            types={"Actor": list(self._rows)},
            constants=constants,
            senses={
                "speaks": self.speaks,
                "_scene": self._scene,
                "_facing": self._facing,
                "_Moving": self._is_moving,
                "_Over": lambda tick: self.frame(tick) >= self._footage.count,
                "_due": lambda tick: bisect_right(self._news, tick, key=lambda each: each[0]),
                "_event": lambda number: self._news[number][1],
                "_rank": self._rank,
            },
            actions={TICK: 0, SET_COUNT: 0, **dict.fromkeys(SHOTS, 2)},
            events=self._dialect.events,
        )

    def frame(self, tick: float) -> int:
        return self._start + round(tick * TICK_SECONDS * self._footage.fps)

    def row(self, name: Value) -> int | None:
        return self._rows.get(name, self._named.get(name))

    def speaks(self, speaker: Value, listener: Value, tick: Value) -> bool:
        pair, frame = (self._rows.get(speaker), self._rows.get(listener)), self.frame(tick)
        return (
            0 <= frame < self._footage.count and pair in self._spoken and self._spoken[pair][frame]
        )

    @cached_property
    def _spoken(self) -> dict[tuple[int | None, int | None], list[bool]]:
        """By speaker and listener, and then by frame."""
        pairs = {(line.speaker, line.listener) for line in self._lines}
        own = {p: [line.frames for line in self._lines if line[:2] == p] for p in pairs}
        return {pair: mask_of(own[pair], self._footage.count).tolist() for pair in pairs}

    @cached_property
    def _named(self) -> dict[str, int]:
        footage = self._footage
        things = enumerate(footage.stage.targets, start=len(footage.radius))
        singles = {footage.name(row): row for row in range(footage.singles)}
        return {target.name: row for row, target in things} | singles | self._rows

    @cached_property
    def _parts(self) -> dict[str, tuple[int, str]]:
        """By what `Mia`, `Mia(head)` and `Mia(head, centroid)` come to."""
        parts = {name: (row, "") for name, row in self._named.items()}
        for name, row in self._named.items():
            for part in PARTS:
                parts[compound(name, part)] = parts[compound(name, part, CENTROID)] = row, part
        return parts

    @cached_property
    def _news(self) -> list[tuple[int, Action]]:
        """The exogenous actions that it heeds, each with its tick. Stops come before starts."""
        footage, name = self._footage, self._footage.name
        found: list[tuple[int, str, tuple[str, ...]]] = []
        talk = [
            (line.frames, (name(line.speaker), name(line.listener)))
            for line in self._lines
            if line.listener is not None and line.frames.stop > self._start
        ]
        for event in ("stopTalk", "stopTalking"):
            found += [(frames.stop, event, pair) for frames, pair in talk]
        found += [(max(frames.start, self._start), "startTalk", pair) for frames, pair in talk]
        for each in footage.take.events:
            frame = footage.frame_at(each.seconds)
            if each.character == EVERYONE:
                found.append((frame, "cue", (each.kind,)))
            elif name(each.character) in self._rows:
                found.append((frame, "did", (name(each.character), each.kind, each.target)))
        found += [(footage.frame_at(at), "cue", (word,)) for word, at in footage.stage.markers]
        a_tick = TICK_SECONDS * footage.fps
        return [
            (math.ceil((frame - self._start - 0.5) / a_tick), Action(event, (*map(Symbol, about),)))
            for frame, event, about in sorted(found, key=lambda each: each[0])
            if event in self._dialect.events and frame >= self._start
        ]

    def _rank(self, name: Value, tick: int) -> int:
        """Whoever spoke last comes first, and then the one spoken to."""
        begun = bisect_right(self._lines, self.frame(tick), key=lambda line: line.frames.start)
        pair = self._lines[begun - 1][:2] if begun else ()
        row = self._rows.get(name)
        return pair.index(row) if row is not None and row in pair else 2

    def _shown(self, tick: int) -> int:
        return min(self.frame(tick), self._footage.count - 1)

    def _part(self, name: Value) -> tuple[int, str]:
        if name not in self._parts:
            source = self._dialect.source
            problem = f"{show(name, 2)} is neither an object of the scene nor a part of one"
            advice = f"The parts are {', '.join(PARTS)}, as in scene(A(head))"
            raise OffbookError(f'"{source}": {problem}. {advice}.', source=source)
        return self._parts[name]

    def _scene(self, name: Value, tick: int) -> Vector:
        part = self._part(name)
        if part not in self._tracks:
            self._tracks[part] = self._track(*part)
        return Vector(self._tracks[part][self._shown(tick)].tolist())

    def _track(self, row: int, part: str) -> Floats:
        """By frame, less the bob and sway that no operator would follow."""
        figure, bearing = self._footage.figure(row), self._footage.bearing(row)
        if part == "feet":
            return figure.feet
        track, head = bearing.path.copy(), figure.build.head_height
        if self._footage.is_thing(row):
            return track
        if not part:
            track[:, 2] = (track[:, 2] + figure.feet[:, 2]) / 2
            return track
        track[:, 2] -= BELOW_THE_EYES[part] * head
        if part != "shoulder":
            return track
        # The one that is nearer the front, so that a shot and its reverse keep to one side.
        left = left_of(direction_of(bearing.facing))
        side = np.copysign(1, (left[self._start :] @ FRONT).sum())
        return shifted(track, side * SHOULDER_ASIDE * head * left)

    def _facing(self, name: Value, tick: int) -> Vector:
        angle = self._footage.bearing(self._part(name)[0]).facing[self._shown(tick)]
        return Vector((math.cos(angle), math.sin(angle), 0.0))

    def _is_moving(self, name: Value, tick: int) -> bool:
        """One who stoops or stops for a moment is not."""
        bearing, frame = self._footage.bearing(self._part(name)[0]), self._shown(tick)
        speed = length(bearing.courses[frame]).min()
        return bool(bearing.moving[frame] and speed > STIRRING * bearing.pace / 2)
