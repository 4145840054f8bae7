"""The Stage: all that the engines need, as frozen data in metres and seconds, with Z up."""

import math
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, Mask, flat_distance
from .beats import Blocking, Pin
from .by_hand import HandRange
from .chance import draw
from .clips import ClipSet
from .clock import Clock
from .crowds import SPAWN_BITS, Model
from .feelings import Mood
from .ground import Zone
from .groups import Cue, Lens, Plan, Terms
from .handles import Handle, handle_in, marked_handle
from .interactions import Point
from .messages import Message
from .notes import Note
from .polish import Part
from .riding import Seat
from .scenery import Scenery
from .semantics import Semantics
from .shape_track import ShapeTrack
from .spelling import plain
from .take import Take
from .tracks import Locomotion, Track
from .triangles import TriangleTree
from .vehicles import Chassis, Lane

ADULT_HEIGHT = 1.75  # metres
CHEST_LEVEL = 0.7  # of the height
THINK_EVERY = 6  # steps between the decisions that need not be made at every one
GRAVITY = 9.81  # metres a second, each second
CARRY_HEIGHT = 0.6  # of the height
MUZZLE, JAW = 0.22, 0.03  # of the height: beyond the eyes, and below them


class Text(NamedTuple):
    """A table, a story or a program, as the user typed it."""

    name: str
    body: str


class Shape(IntEnum):
    POINT = 0
    SOLID = 1
    """Characters go up to it."""
    PLACE = 2
    """Characters go into it."""
    CURVE = 3
    CHARACTER = 4


@dataclass(frozen=True, eq=False)
class Target:
    """Something that a goal or a text refers to, as it is at the first step."""

    name: str
    shape: Shape
    position: Floats
    triangles: Floats = field(default_factory=lambda: np.zeros((0, 3, 3)))
    """Of a solid or a place."""
    line: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    """Of a curve. A closed one ends where it begins."""
    character: int = -1
    track: Floats | None = None
    """Its position at each step, when it is keyed to move."""
    is_prop: bool = False
    """It can be picked up. Its position is then the middle of its underside."""
    noun: str = ""
    is_scattered: bool = False
    """An emitter made it. It can be consumed, but not picked up."""
    appears: float = 0.0
    """In seconds."""
    heading: float = -math.pi / 2
    """Of its front, which is its -Y side."""
    identity: int = 0
    """What a stored Take knows it by. Scattered copies have their emitter's."""
    line_track: ShapeTrack | None = None
    """A curve's line at each step, if it changes."""
    handle_part: Floats | None = None
    """The triangles of a prop's child that is called Handle."""

    def line_at(self, step: int) -> Floats:
        return self.line_track.at(step) if self.line_track else self.line

    @cached_property
    def footprint(self) -> TriangleTree:
        return TriangleTree(self.triangles)

    @cached_property
    def handle(self) -> Handle | None:
        if self.handle_part is not None:
            return marked_handle(self.handle_part, self.position, self.radius)
        return handle_in(self.footprint, self.position)

    @cached_property
    def radius(self) -> float:
        return float(flat_distance(self.triangles, self.position).max(initial=0))

    @cached_property
    def height(self) -> float:
        return float((self.triangles[..., 2] - self.position[2]).max(initial=0))


@dataclass(frozen=True)
class Goal:
    kind: int
    """The number of a `GoalKind`."""
    targets: tuple[int, ...] = ()
    """Indices into the Stage's targets. Only a patrol has more than one."""
    start: float | None = None
    arrive: float | None = None
    duration: float | None = None
    distance: float = 0.0
    """How near to follow, how far to flee or wander. Zero is automatic."""
    speed: float = 0.0
    """Zero is the character's own."""
    laps: int = 1
    number: int = 0
    """Its place in the panel's list, for messages."""
    style: str = ""
    action: str = ""
    body_part: int = 0
    """For an action: a place in BODY_PARTS."""
    blocking: Blocking | None = None
    is_pinned: bool = False
    """Its times are a note's."""
    terms: Terms | None = None
    """Of a fight."""


@dataclass(frozen=True, eq=False)
class Character:
    identity: int
    name: str
    position: Floats
    """Of its feet."""
    heading: float = 0.0
    """Anticlockwise from +X."""
    radius: float = 0.22
    height: float = ADULT_HEIGHT
    speed: float = 1.34
    top_speed: float = 0.0
    """How fast it may go to be on time, or to chase or flee. Zero is its speed."""
    step_height: float = 0.0
    """Zero is automatic."""
    max_slope: float = math.radians(45)
    goals: tuple[Goal, ...] = ()
    track: Track | None = None
    clip_set: ClipSet | None = None
    noun: str = ""
    kind: str = ""
    """What a built-in character is, which it answers to whatever it has been named."""
    locomotion: Locomotion = Locomotion.WALK
    length: float = 0.0
    """Nose to tail. Zero is a ball, or on foot a disc."""
    air_speed: float = 0.0
    """Aloft, for one that also walks. Zero is its speed."""
    air_top_speed: float = 0.0
    volume: Floats | None = None
    """The triangles of a closed mesh that it flies or swims inside."""
    table: Text | None = None
    story: Text | None = None
    program: Text | None = None
    program_settings: tuple[tuple[str, object], ...] = ()
    """Values for its program's parameters, by name."""
    by_hand: tuple[HandRange, ...] = ()
    stands_in: bool = False
    """It is not simulated: a note gives it another's part."""
    part: Part | None = None
    """What it was last baked doing, if that is locked or polished."""
    volume_track: ShapeTrack | None = None
    """Its volume at each step, if that changes."""
    walk: int = 0
    """Its usual manner of walking, as a place in WALKS."""
    individuality: float = 1.0
    mood: Mood = field(default_factory=Mood)
    delay: float = 0.0
    """Seconds by which a note puts off all that it does."""
    shift: Point | None = None
    """By which a note moves its start and its marks."""
    route: Floats | None = None
    """A line that a note has it keep to, between the things that it goes to."""
    seats: tuple[Seat, ...] = ()
    """Where it can be ridden. Whoever has the first gives it its orders."""
    chassis: Chassis | None = None
    """Of a vehicle."""
    mount: int | None = None
    """The row that it is parented to, and so begins on."""

    def volume_at(self, step: int) -> Floats | None:
        return self.volume_track.at(step) if self.volume_track else self.volume


@dataclass(frozen=True, eq=False)
class Crowd:
    """Many members who share one character's settings."""

    character: Character
    """The name, goals, table and sizes that apply to every member."""
    rows: int
    """How many members it has in all, whether or not they are there at the start."""
    triangles: Floats
    """Of the area or the volume that it fills."""
    spare: int = 0
    """How many of its last rows start absent, for those who enter later."""
    density: Floats | None = None
    """From 0 to 1, at each corner of each triangle."""
    cast: tuple[Model, ...] = ()
    """With none, all are like `character`."""
    size_variation: float = 0.0
    pace_variation: float = 0.0
    """Both are shares, either way."""
    radius: float = 0.0
    height: float = 0.0
    """Unless zero, these two are every member's, whatever its model and size."""
    kept: Take | None = None
    """The motion of a locked crowd, whose members are not simulated."""
    plan: Plan = field(default_factory=Plan)

    @property
    def models(self) -> tuple[Model, ...]:
        own = self.character
        plain = Model(own.radius, own.height, own.speed, own.top_speed, 1, own.clip_set, own.length)
        return self.cast or (replace(plain, seats=own.seats, chassis=own.chassis),)

    @property
    def identities(self) -> Ints:
        return (np.int64(self.character.identity) << SPAWN_BITS) + np.arange(self.rows)

    def sizes(self, seed: int) -> Floats:
        """What each member's model is scaled by."""
        return self._varied(seed, "size", self.size_variation)

    def paces(self, seed: int) -> Floats:
        return self._varied(seed, "pace", self.pace_variation)

    def _varied(self, seed: int, purpose: str, variation: float) -> Floats:
        """Most are near the middle, as people are."""
        return 1 + variation * (draw(seed, self.identities, purpose, 2).sum(axis=1) - 1)


@dataclass(frozen=True, eq=False)
class Stage:
    scenery: Scenery
    characters: tuple[Character, ...]
    targets: tuple[Target, ...] = ()
    clock: Clock = field(default_factory=Clock)
    seed: int = 0
    messages: tuple[Message, ...] = ()
    """What reading the scene had to say."""
    crowds: tuple[Crowd, ...] = ()
    notes: tuple[Note, ...] = ()
    ground: tuple[Zone, ...] = ()
    markers: tuple[tuple[str, float], ...] = ()
    """The timeline's: each one's name and second."""
    lanes: tuple[Lane, ...] = ()
    cues: tuple[Cue, ...] = ()
    lens: Lens | None = None
    modules: tuple[str, ...] = ()
    story: Text | None = None
    semantics: Semantics = field(default_factory=Semantics)
    """Filled in when the scene has a story."""
    pins: tuple[Pin, ...] = ()
    ends_with_its_story: bool = False
    """Its Take is then as long as the story is, whatever its clock says."""

    @cached_property
    def directed(self) -> tuple[Character, ...]:
        """The single characters, and then the one that each crowd's members share."""
        return (*self.characters, *(crowd.character for crowd in self.crowds))

    @cached_property
    def casting(self) -> Ints:
        """For each row, its place in `directed`. Single characters have the first rows."""
        counts = [1] * len(self.characters) + [crowd.rows for crowd in self.crowds]
        return np.repeat(np.arange(len(counts)), counts)

    @cached_property
    def starts_offstage(self) -> Mask:
        """By row."""
        offstage = [each.name in self.semantics.offstage for each in self.directed]
        return np.array(offstage, dtype=bool)[self.casting]

    @cached_property
    def groups(self) -> dict[str, range]:
        """The rows of the crowds' named groups, by name."""
        groups, first = {}, len(self.characters)
        for crowd in self.crowds:
            start, first = first, first + crowd.rows
            for group in crowd.plan.groups:
                groups[group.name] = range(start, min(start + group.size, first))
                start += group.size
        return groups

    def group_rows(self, name: str) -> Ints:
        """Empty if no group has the name."""
        named = (rows for each, rows in self.groups.items() if plain(each) == plain(name))
        return np.array(next(named, ()), dtype=int)

    def rows_meant_by(self, target: int) -> Ints:
        """A character's row, or a crowd's rows. Any other target has none."""
        if (meant := self.targets[target]).shape == Shape.CHARACTER:
            return np.array([meant.character])
        crowds = [crowd.character.identity for crowd in self.crowds]
        if meant.identity not in crowds:
            return np.zeros(0, dtype=int)
        return np.flatnonzero(self.casting == len(self.characters) + crowds.index(meant.identity))

    def character_at(self, row: int) -> Character:
        return self.directed[self.casting[row]]

    @cached_property
    def has_vehicles(self) -> bool:
        return any(each.chassis for each in self.directed)

    @cached_property
    def driven_curves(self) -> list[int]:
        """The targets that are curves, and that a vehicle has a goal about."""
        goals = (goal for each in self.directed if each.chassis for goal in each.goals)
        targets = {index for goal in goals for index in goal.targets}
        return sorted(index for index in targets if self.targets[index].shape == Shape.CURVE)

    @cached_property
    def movable_targets(self) -> list[int]:
        return [
            index
            for index, target in enumerate(self.targets)
            if target.shape == Shape.CHARACTER or target.track is not None
        ]

    @cached_property
    def furniture(self) -> dict[int, int]:
        """By target, of each prop that is slid about and walked round: its part of the set."""
        parts = {part.name: number for number, part in enumerate(self.scenery.parts)}
        props = ((index, each.name) for index, each in enumerate(self.targets) if each.is_prop)
        return {index: parts[name] for index, name in props if name in parts}

    @cached_property
    def changing_curves(self) -> dict[int, ShapeTrack]:
        """By target."""
        return {k: each.line_track for k, each in enumerate(self.targets) if each.line_track}

    def curves_to_replan(self, step: int) -> list[int]:
        return [k for k, track in self.changing_curves.items() if track.calls_for_new_plans(step)]

    @cached_property
    def tracks(self) -> dict[int, Track]:
        """By the character's row."""
        return {row: c.track for row, c in enumerate(self.characters) if c.track is not None}


def front_of(character: Character) -> Point:
    """Where it holds things if it has no hands, in its own space: at its mouth or its chest."""
    strides = character.clip_set and character.clip_set.strides
    if strides and strides.eyes[0] > character.radius / 2:
        ahead, _, above = strides.eyes.tolist()
        return ahead + MUZZLE * character.height, 0.0, above - JAW * character.height
    return character.radius, 0.0, CARRY_HEIGHT * character.height
