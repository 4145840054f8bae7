"""The action, frame by frame of the film. Frames here count from the film's first."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..acting.stances import is_seated
from ..world.arrays import UP, Floats, Ints, Mask, angle_of, length, unit
from ..world.clock import STEP
from ..world.feelings import Feeling
from ..world.interactions import SIT
from ..world.naming import entity_name
from ..world.smoothing import resampled, smoothed
from ..world.stage import ADULT_HEIGHT, Stage, Target
from ..world.stretches import as_slice, runs
from ..world.take import Take
from .brief import Brief
from .figures import Figure, estimated, still_life
from .optics import Views
from .sizes import fields_of

AIM_STEADINESS, DOLLY_STEADINESS = 0.25, 0.5  # seconds
ADULT_PACE = 1.34
LOOKS_A_SECOND = 4  # at what changes no faster than a character walks
STIRRING = 0.2  # of its natural pace, above which a character is on the move
SHORTEST_MOVE, SHORTEST_PAUSE = 0.4, 1.0  # seconds
MOST_FEATURED, A_FLOCK, ALWAYS_A_FLOCK = 24, 5, 12
CHEST, SEATED_DROP = 0.7, 0.24  # of a height
IN_HAND = 0.1  # metres about a prop, within which a hand does not hide it
MOST_EXTRAS = 400
TOGETHER = 3.0  # spans, or metres for the small, within which most of a flock are


@dataclass(frozen=True, eq=False)
class Bearing:
    """A figure's movement, less the bob and sway that no operator would follow."""

    eyes: Floats
    path: Floats
    """The eyes again, as slowly as a dolly goes."""
    rear: Floats
    """As far behind the middle of the body as the path is ahead of it. Flat."""
    facing: Floats
    velocity: Floats
    courses: Floats
    """By frame: the flat velocities of its trunk and of its root, which differ in a sharp turn."""
    pace: float
    """A natural walking speed for its size."""
    moving: Mask
    fields: Floats
    """For each Size."""


class Faces(NamedTuple):
    """Those of the featured, by character and frame."""

    eyes: Floats
    facing: Floats
    present: Mask
    height: Floats


def _is_in_a_seat(purpose: str) -> bool:
    return purpose == SIT or is_seated(purpose)


class Footage:
    def __init__(self, stage: Stage, take: Take, brief: Brief) -> None:
        self.stage, self.take, self.brief = stage, take, brief
        self.gate, self.fps = brief.gate, take.clock.fps
        self.closeness = brief.taste.closeness + brief.handling.closer
        self.first = take.clock.first_frame
        self.count = take.clock.last_frame - self.first + 1
        self.whole = range(self.count)
        self._moments = np.arange(self.count) / self.fps / STEP
        self.steps = np.minimum(np.rint(self._moments).astype(int), len(take.position) - 1)
        self.singles = len(stage.characters)
        self.radius = np.array([each.radius for each in stage.directed])[stage.casting]
        self.height = np.array([each.height for each in stage.directed])[stage.casting]
        if brief.member_sizes is not None:
            self.radius[self.singles :], self.height[self.singles :] = brief.member_sizes.T
        self._figures = dict(brief.figures)
        self._bearings: dict[int, Bearing] = {}

    def frames(self, seconds: float) -> int:
        return max(round(seconds * self.fps), 1)

    def frame_at(self, seconds: float) -> int:
        """From the Take's own time. Pre-roll comes out negative."""
        return round(self.take.clock.frame(seconds)) - self.first

    def during(self, start: int, end: int) -> range:
        """The frames between two steps."""
        return self.around(range(self.frame_at(start * STEP), self.frame_at(end * STEP)), 0, 0)

    def around(self, frames: range, before: float, after: float) -> range:
        """Longer by some seconds at each end, as far as the film goes."""
        start, stop = frames.start - round(before * self.fps), frames.stop + round(after * self.fps)
        return range(max(start, 0), min(stop, self.count))

    def own_frames(self, frames: range) -> range:
        """From the timeline's, as far as the film goes."""
        start = min(max(frames.start - self.first, 0), self.count)
        return range(start, min(max(frames.stop - self.first, start), self.count))

    def feet(self, frames: Ints, rows: Ints) -> Floats:
        return self.take.position[self.steps[frames, None], rows]

    def chests(self, frames: Ints, rows: Ints) -> Floats:
        return self.feet(frames, rows) + np.outer(CHEST * self.height[rows], UP)

    def present(self, frames: Ints, rows: Ints) -> Mask:
        if self.take.present is None:
            return np.ones((len(frames), len(rows)), dtype=bool)
        return self.take.present[self.steps[frames, None], rows]

    def plays(self, frames: Ints, rows: Ints, is_such: Callable[[str], bool]) -> Mask:
        """By frame and row: whether the clip that it is asked for is of some kind."""
        if self.take.clip is None:
            return np.zeros((len(frames), len(rows)), dtype=bool)
        such = np.array([*map(is_such, self.take.purposes), False])  # the last is for no clip
        return np.asarray(such[self.take.clip[self.steps[frames, None], rows]])

    def is_thing(self, row: int) -> bool:
        """Past the last body's row come the Stage's targets, which can be filmed too."""
        return row >= len(self.radius)

    def depth(self, row: int) -> float:
        """From the middle of a head to its outside. A thing in the set must not hide itself."""
        build = self.figure(row).build
        if self.is_thing(row):
            return math.hypot(build.height, build.length) / 2 + IN_HAND
        return build.head_height / 2

    def surface(self, row: int, points: Floats, views: Views) -> Floats:
        """From points within a head or a thing, to its side that each camera sees."""
        return points + unit(views.position - points) * self.depth(row)

    def is_aloft(self, row: int, frames: range) -> bool:
        if self.take.aloft is None or self.is_thing(row):
            return False
        return bool(self.take.aloft[self.steps[as_slice(frames)], row].any())

    def name(self, row: int) -> str:
        return entity_name(self.stage, row)

    def row_named(self, name: str) -> int | None:
        """The opposite of `name`."""
        whole, _, number = name.rpartition(" #")
        for index, character in enumerate(self.stage.directed):
            if index < self.singles and character.name == name:
                return index
            rows = np.flatnonzero(self.stage.casting == index) if character.name == whole else ()
            if number.isdecimal() and 0 < int(number) <= len(rows):
                return int(rows[int(number) - 1])
        things = enumerate(self.stage.targets, start=len(self.radius))
        return next((row for row, target in things if target.name == name), None)

    @cached_property
    def flocks(self) -> dict[str, Ints]:
        """By noun: the kinds of single character that are many, and keep together."""
        kinds: dict[str, list[int]] = {}
        for row, character in enumerate(self.stage.characters):
            kinds.setdefault(character.noun, []).append(row)
        many = {noun: np.array(rows) for noun, rows in kinds.items() if len(rows) >= A_FLOCK}
        return {noun: rows for noun, rows in many.items() if self._keep_together(rows)}

    @cached_property
    def parties(self) -> Ints:
        """By row: a number that is the same for all of one flock or crowd."""
        parties = np.array(self.stage.casting)
        for rows in self.flocks.values():
            parties[rows] = rows[0]
        return parties

    def are_flock_mates(self, one: int, other: int) -> bool:
        return one != other and bool(self.parties[one] == self.parties[other])

    def unlike(self, row: int) -> list[int]:
        """The featured who are of another kind."""
        noun = self.stage.character_at(row).noun
        return [other for other in self.featured if self.stage.characters[other].noun != noun]

    def _keep_together(self, rows: Ints) -> bool:
        if len(rows) > ALWAYS_A_FLOCK:
            return True
        feet = self.feet(np.arange(0, self.count, self.frames(1)), rows)
        gaps = np.sort(length(feet[:, :, None] - feet[:, None]), axis=2)[..., len(rows) // 2 + 1]
        return bool(np.median(gaps) < TOGETHER * max(self.figure(int(rows[0])).build.span, 1.0))

    @cached_property
    def principals(self) -> list[int]:
        """The featured who are more than one of a flock."""
        flocking = {row for rows in self.flocks.values() for row in rows.tolist()}
        return [row for row in self.featured if self.importance(row) > 1 or row not in flocking]

    @cached_property
    def extras(self) -> Ints:
        """A fair sample of the members of the crowds that matter."""
        crowds = range(self.singles, len(self.stage.directed))
        wanted = [index for index in crowds if self.brief.importance.get(index, 1.0) > 0]
        rows = np.flatnonzero(np.isin(self.stage.casting, wanted))
        return rows[:: len(rows) // MOST_EXTRAS + 1]

    def feelings_of(self, row: int) -> list[Feeling]:
        return [each for each in self.take.feelings if each.character == row]

    def importance(self, row: int) -> float:
        return self.brief.importance.get(int(self.stage.casting[row]), 1.0)

    @cached_property
    def featured(self) -> list[int]:
        """The single characters whose doings are worth a look: those who matter or do the most."""
        take = self.take
        doers = [each.character for each in take.events if each.character >= 0]
        doers += [each.speaker for each in take.speeches]
        deeds = np.bincount(np.array(doers, dtype=int), minlength=self.singles)
        rows = [row for row in range(self.singles) if self.importance(row) > 0]
        rows.sort(key=lambda row: (-self.importance(row), -deeds[row]))
        return rows[:MOST_FEATURED]

    @cached_property
    def faces(self) -> Faces:
        figures = map(self.figure, self.featured)
        tracks = [(f.eyes, f.facing, f.present, f.build.head_height) for f in figures]
        return Faces(*(np.array([own[k] for own in tracks]) for k in range(len(Faces._fields))))

    def figure(self, row: int) -> Figure:
        if row not in self._figures and self.is_thing(row):
            self._figures[row] = self._thing(self.stage.targets[row - len(self.radius)])
        elif row not in self._figures:
            steps = np.arange(len(self.take.position), dtype=float)
            feet = resampled(self.take.position[:, row], steps, self._moments)
            sits = self.plays(np.arange(self.count), np.array([row]), _is_in_a_seat)[:, 0]
            lower = smoothed(sits * SEATED_DROP * self.height[row], self.fps * AIM_STEADINESS)
            feet = feet - np.outer(lower, UP)
            heading = resampled(np.unwrap(self.take.heading[:, row]), steps, self._moments)
            present = self.present(np.arange(self.count), np.array([row]))[:, 0]
            self._figures[row] = estimated(
                self.radius[row], self.height[row], feet, heading, present
            )
        return self._figures[row]

    def bearing(self, row: int) -> Bearing:
        if row not in self._bearings:
            self._bearings[row] = self._steadied(self.figure(row))
        return self._bearings[row]

    def _thing(self, target: Target) -> Figure:
        """Its front is the side that the nearest character is on."""
        base = np.tile(target.position, (self.count, 1))
        if target.track is not None:
            base = resampled(target.track, np.arange(float(len(target.track))), self._moments)
        ways = self.take.position[self.steps, : max(self.singles, 1)] - base[:, None]
        nearest = ways[np.arange(self.count), length(ways).argmin(axis=1)]
        return still_life(target, base, np.unwrap(angle_of(nearest)))

    def _steadied(self, figure: Figure) -> Bearing:
        hand = AIM_STEADINESS * self.fps
        eyes = smoothed(figure.eyes, hand)
        velocity = np.gradient(smoothed(figure.feet, hand), axis=0) * self.fps
        # Legs swing like pendulums, so a natural speed goes with the root of the size.
        pace = ADULT_PACE * float(np.sqrt(figure.build.height / ADULT_HEIGHT))
        moving = np.zeros(self.count, dtype=bool)
        stirs = length(velocity) > STIRRING * pace
        for move in runs(stirs, self.frames(SHORTEST_MOVE), self.frames(SHORTEST_PAUSE)):
            moving[as_slice(move)] = True
        dolly, ends = DOLLY_STEADINESS * self.fps, figure.limbs[..., :2]
        middle = (ends.min(axis=(1, 2)) + ends.max(axis=(1, 2))) / 2
        middle = figure.feet[:, :2] + middle[figure.nearest_pose(np.arange(self.count))]
        path, of_root = smoothed(figure.eyes, dolly), np.gradient(figure.root, axis=0) * self.fps
        return Bearing(
            eyes,
            path,
            2 * smoothed(middle, dolly) - path[:, :2],
            smoothed(figure.facing, dolly),
            velocity,
            np.stack([velocity, of_root], axis=1)[..., :2],
            pace,
            moving,
            fields_of(figure.build, self.gate.aspect),
        )
