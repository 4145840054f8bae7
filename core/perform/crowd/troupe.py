"""Plays the members who share their clips through a Take, a block of steps at a time.

Most keep on with what they are doing, so only the rest are taken through each step.
"""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from ...acting.stances import is_seated
from ...world.arrays import Floats, Ints, Mask
from ...world.clips import NO_CLIP, ClipSet
from ...world.clock import STEP
from ...world.feelings import CALM, Mood
from ...world.interactions import SIT
from ...world.packing import among
from ...world.stage import Character
from ...world.take import Take
from ...world.tracks import Locomotion
from ..sitting import sitting_clips
from ..strokes import Strokes
from .driver import Driver
from .events import Events
from .player import Player
from .pose_cache import FADE_STEPS

FORESIGHT = FADE_STEPS + 1
"""Steps. A member leaves its clip this long before it sets off, so that its feet do not drag."""
BACKWARDS = 0.7  # the cosine within which travel is behind a body
COMES_ON = 3  # steps for which a mood shows at half its strength, coming or going
ABSENT = -1
"""The cycle of a member who is not there."""
ALOFT = Locomotion.FLY | Locomotion.SWIM


class Trace(NamedTuple):
    """What some members play, by step and member."""

    cycle: Ints
    phase: Floats
    level: Floats
    """Of the gait, or NaN."""
    mood: Ints

    def at(self, index: Any) -> "Trace":
        return Trace._make(each[index] for each in self)


class _Cues(NamedTuple):
    """By step and member."""

    travel: Floats
    """It and the turn go on for some steps beyond the rest."""
    turn: Floats
    asked: Ints
    aloft: Mask
    present: Mask
    rate: Floats | None

    def where(self, places: Ints) -> "_Cues":
        return _Cues._make(None if each is None else each.take(places, axis=1) for each in self)


class Troupe:
    """Its members are known by their places among its rows."""

    def __init__(
        self,
        take: Take,
        rows: Ints,
        character: Character,
        sizes: Floats,
        chance: Floats,
        beat: Floats | None = None,
    ) -> None:
        """The Take has their own motion, without that of whatever carries them.

        `beat` is the phase at each step, if they march in step.
        """
        self.beat = beat
        self.clip_set = clip_set = character.clip_set or ClipSet()
        self.rows, self.sizes, self._take = rows, sizes.astype(np.float32), take
        self._moods, moods = _changes_of_mood(take, rows) if clip_set.is_person else ({}, [])
        self._strokes = None
        if character.locomotion & ALOFT:
            self._strokes = Strokes(take, rows, character, clip_set, chance[:, 1])
        self.player = Player(clip_set, chance, moods, is_paced=self._strokes is not None)
        if character.chassis and clip_set.clips:
            self.player = Driver(clip_set, chance, character.chassis)
        self._own_clips = clip_set.indices(take.purposes).astype(np.int16)
        acts_seated = np.array([*map(is_seated, take.purposes), False])
        self._own_clips[acts_seated & (self._own_clips == NO_CLIP)] = clip_set.index(SIT)
        self._is_seated = np.array([*(is_seated(clip.purpose) for clip in clip_set.clips), False])
        self._sitters = np.flatnonzero(np.isin(rows, [each.character for each in take.sittings]))
        sitters = rows[self._sitters].tolist()
        self._sitting = sitting_clips(take, dict.fromkeys(sitters, clip_set))
        self.odometer = np.zeros(len(rows))
        self._cycle = np.full(len(rows), ABSENT - 1)
        self.follow(np.zeros(0, dtype=int))

    def follow(self, places: Ints) -> None:
        """Keep a `trace` of some members, who must be in order."""
        shape = self._take.clock.steps, len(places)
        self.traced = places
        self.trace = Trace(*(np.zeros(shape, dtype=each) for each in (int, float, float, int)))

    def play(self, steps: range, stirs: Mask) -> tuple[Ints, Floats, list[Events]]:
        """The next steps. One who `stirs` moves or is told something, within sight of them.

        It returns the places of those who may have advanced, their odometers by step, and an
        event for each change of cycle: the cycle, its phase, and its rate. At a rate of 0, the
        phase is what to add to the odometer.
        """
        is_particular = np.zeros(len(self.rows), dtype=bool)
        is_particular[[place for step in steps for place, _ in self._moods.get(step, ())]] = True
        is_particular[self.traced] = True
        is_particular |= stirs & (self.beat is not None)
        is_active = stirs | is_particular | ~self.player.is_settled | (self._strokes is not None)
        is_active[self._sitters] = True
        active = np.flatnonzero(is_active)
        cues, player = self._cues(steps, active), self.player.among(active)

        speed = np.abs(cues.travel)
        speeds = np.array([speed.min(axis=0), speed.max(axis=0)]) / STEP
        keeps_on = player.keeps_on(
            speeds, np.abs(cues.turn).max(axis=0), *(c[0] for c in cues[2:4])
        )
        for each in (cues.asked, cues.aloft):
            keeps_on &= (each == each[0]).all(axis=0)
        keeps_on &= cues.present.all(axis=0) & (self._cycle[active] >= 0) & ~is_particular[active]
        advance = player.odometers(cues.travel[: len(steps)], cues.rate)
        changing = np.flatnonzero(~keeps_on)
        places = active[changing]
        part = self.player.among(places)
        advance[:, changing], events = self._step(steps, places, part, cues.where(changing))

        whole = np.zeros(len(self.rows))
        whole[active] = advance.sum(axis=0)
        self.player.run_on(len(steps), whole)
        self.player.absorb(places, part)
        advance[0] += self.odometer[active]
        for step in range(1, len(steps)):  # several times quicker than a sum along this axis
            advance[step] += advance[step - 1]
        self.odometer[active] = advance[-1]
        return active, advance, events

    def _step(
        self, steps: range, places: Ints, player: Player, cues: _Cues
    ) -> tuple[Floats, list[Events]]:
        advance, events = np.zeros((len(steps), len(places))), []
        odometer, cycle = self.odometer[places], self._cycle[places]
        speed, traced = np.abs(cues.travel) / STEP, np.searchsorted(places, self.traced)
        for now, step in enumerate(steps if len(places) else ()):
            for place, mood in self._moods.get(step, ()):
                player.mood[np.searchsorted(places, place)] = mood
            travel, turn, asked, aloft, present = (each[now] for each in cues[:-1])
            soon = speed[now : now + FORESIGHT].max(axis=0)
            rate = None if cues.rate is None else cues.rate[now]
            beat = None if self.beat is None else (self.beat[max(step - 1, 0)], self.beat[step])
            shown = player.advance(travel, soon, turn, asked, aloft, present, rate, beat)
            advance[now] = shown.advance
            odometer += shown.advance
            before, cycle = cycle, np.where(present, shown.cycle, ABSENT)
            new = np.flatnonzero(cycle != before)
            rates, phase = shown.rate[new], shown.phase[new]
            phase = np.where(rates > 0, phase, (phase - odometer[new]) % 1)
            events.append(Events.of(places[new], step, cycle[new], phase, rates))
            if len(traced):
                now_shown = shown.cycle, shown.phase, player.gait_level, player.mood
                for column, values in zip(self.trace, now_shown, strict=True):
                    column[step] = values[traced]
        self._cycle[places] = cycle
        return advance, events

    def _cues(self, steps: range, active: Ints) -> _Cues:
        take, rows, when = self._take, self.rows[active], slice(steps.start, steps.stop)

        def column(array: Mask | Ints | None, usual: int) -> Any:
            if array is None:
                return np.full((len(steps), len(rows)), usual)
            return among(array[when], rows)

        asked, rate = self._own_clips.take(column(take.clip, NO_CLIP)), None
        sitters, sitting = np.searchsorted(active, self._sitters), self._sitting[when]
        asked[:, sitters] = np.where(
            (sitting == NO_CLIP) | self._is_seated[asked[:, sitters]], asked[:, sitters], sitting
        )
        if self._strokes:
            asked, rate = self._strokes.during(steps, asked)
        aloft, present = column(take.aloft, False), column(take.present, True)
        return _Cues(*self._moves(steps, active), asked, aloft, present, rate)

    def _moves(self, steps: range, active: Ints) -> tuple[Floats, Floats]:
        """The ground covered up to each step, in the model's metres, and the rate of turn."""
        take, rows = self._take, self.rows[active]
        # A shot may open and close on the move.
        ahead = np.arange(steps.start, steps.stop + FORESIGHT - 1).clip(1, take.clock.steps - 1)
        if self._strokes and not self.clip_set.walk_speed:  # a fish has no use for either
            return (np.zeros((len(ahead), len(rows)), dtype=np.float32),) * 2
        when = slice(ahead[0] - 1, ahead[-1] + 1)
        place, heading = (among(each[when], rows) for each in (take.position, take.heading))
        x, y = (np.diff(place[..., axis], axis=0) for axis in range(2))
        distance, turn = np.sqrt(x * x + y * y), np.diff(heading, axis=0) / STEP
        backs = x * np.cos(heading[1:]) + y * np.sin(heading[1:]) < -BACKWARDS * distance
        travel = np.where(backs, -distance, distance) / self.sizes[active]
        if take.present is not None and not (there := among(take.present[when], rows)).all():
            stays = there[1:] & there[:-1]
            travel, turn = travel * stays, turn * stays
        if len(travel) == len(ahead):
            return travel, turn
        return travel[ahead - ahead[0]], turn[ahead - ahead[0]]


def _changes_of_mood(take: Take, rows: Ints) -> tuple[dict[int, list[tuple[int, int]]], list[Mood]]:
    """By step: places among the rows, each with a mood's number from 1. And those moods."""
    places = {row: place for place, row in enumerate(rows.tolist())}
    changes, numbers, shown = defaultdict(list), dict[Mood, int](), dict[int, Mood]()

    def number(mood: Mood) -> int:
        return 0 if mood.feeling == CALM else numbers.setdefault(mood, len(numbers) + 1)

    for row, name, start, _, strength in (
        each for each in take.feelings if each.character in places
    ):
        mood, before = Mood(name, strength), shown.get(row)
        passing = before if name == CALM and before else mood
        if start > 1:  # or else it has felt so all along
            changes[start].append(
                (places[row], number(passing._replace(strength=passing.strength / 2)))
            )
        changes[start + COMES_ON if start > 1 else 0].append((places[row], number(mood)))
        shown[row] = mood
    return changes, list(numbers)
