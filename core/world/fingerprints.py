"""A Stage in a few numbers for each named thing in it, to tell later which of them differ.

The walk knows dataclasses, containers and arrays, so a new field counts from the day it is added.
Stored takes have fingerprints, so a field that is added after a release goes in `_ONLY_IF_SET`.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .arrays import Floats
from .chance import draw
from .crowds import Model
from .ground import Zone
from .groups import Audience, Cue, Group, Plan, Reaction
from .messages import Message
from .scenery import Scenery
from .semantics import Sort, Thing
from .spelling import plain
from .stage import Character, Goal, Shape, Stage, Target, Text

SHOT, NOTES, SET, MARKERS = "the scene's settings", "the notes", "the set", "the markers"
BLOCK = 4096  # numbers that are summed together
SAME, SAME_SHARE = 1e-4, 1e-6  # Blender's own numbers have seven digits

# Indices shift when another thing comes or goes, so they count as the names that they stand for.
_TARGET_INDICES = {
    Goal: ("targets",),
    Group: ("origin", "stops", "leader", "attraction", "repulsion"),
    Plan: ("places", "entrances", "exits", "curve"),
    Audience: ("watches",),
    Reaction: ("targets",),
    Cue: ("source",),
}
_ONLY_IF_SET = {
    Character: ("seats", "chassis", "mount"),
    Model: ("seats", "chassis"),
    Goal: ("terms",),
    Group: ("colour",),
    Plan: ("audience", "formation", "front", "in_step", "colour", "wearing"),
    Reaction: ("laps", "formation"),
    Zone: ("is_road", "is_crossing"),
}
_ANGLES = {"heading", "front"}


class Fingerprint(NamedTuple):
    digest: int
    """Of words, whole numbers and shapes."""
    sums: Sequence[Sequence[float]] = ()
    """Two random projections of each block of real numbers, and its norm.

    A hash would not do for these: whatever they are rounded to, some lie on the boundary.
    """

    def matches(self, other: "Fingerprint") -> bool:
        if self.digest != other.digest or len(self.sums) != len(other.sums):
            return False
        return all(
            abs(own - others) <= SAME + SAME_SHARE * block[-1]
            for block, other_block in zip(self.sums, other.sums, strict=True)
            for own, others in zip(block, other_block, strict=True)
        )


Fingerprints = dict[str, Fingerprint]


def fingerprints_of(stage: Stage) -> Fingerprints:
    """By name, with causes before their likely effects."""
    walk = _Walk(stage)
    walk.add(SHOT, (stage.clock, stage.seed))
    for name, triangles in triangles_by_name(stage.scenery):
        walk.add(name, triangles)
    empty = Scenery()
    walk.add(SET, replace(stage.scenery, triangles=empty.triangles, part_of=empty.part_of))
    walk.add(SHOT, replace(stage, scenery=empty, notes=(), pins=(), markers=()))
    walk.add(NOTES, (*stage.notes, *stage.pins))
    walk.add(MARKERS, _mentioned_markers(stage, walk))
    return {name: part.fingerprint() for name, part in walk.parts.items()}


def fingerprint_of(value: object) -> Fingerprint:
    """Of plain data."""
    walk = _Walk(Stage(Scenery(), ()))
    walk.add("", value)
    return walk.parts[""].fingerprint()


def fingerprints_by_key(stage: Stage, values: dict[str, Any]) -> Fingerprints:
    """Of some of a Stage's parts, each as a whole, and of the markers that they mention."""
    walk = _Walk(stage, by_name=False)
    for key, value in values.items():
        walk.add(key, value)
    walk.add(MARKERS, _mentioned_markers(stage, walk))
    return {key: part.fingerprint() for key, part in walk.parts.items()}


def _mentioned_markers(stage: Stage, walk: "_Walk") -> list[tuple[str, float]]:
    """One that nothing mentions is a bookmark, or one of the director's cuts."""
    mentions = plain(" ".join([*walk.texts, *(cue.marker for cue in stage.cues)]))
    return sorted(each for each in stage.markers if plain(each[0]) in mentions)


def differing(before: Fingerprints, now: Fingerprints) -> Iterator[str]:
    for name in now | before:
        if name not in before or name not in now or not before[name].matches(now[name]):
            yield name


class _Part:
    def __init__(self) -> None:
        self.words: list[object] = []
        self.numbers: list[float] = []
        self.sums: list[list[float]] = []

    def fingerprint(self) -> Fingerprint:
        digest, sums = _of_array(np.array(self.numbers, dtype=float))
        return Fingerprint(zlib.crc32(repr(self.words).encode(), digest), [*sums, *self.sums])


class _Walk:
    """Whatever has a name goes under that name, and all else under its owner's."""

    def __init__(self, stage: Stage, by_name: bool = True) -> None:
        self._by_name = by_name
        self.parts: dict[str, _Part] = defaultdict(_Part)
        self.texts: set[str] = set()
        self._stage = stage
        self._arrays: dict[int, tuple[Any, Fingerprint]] = {}  # copies of a rig share theirs

    def add(self, owner: str, value: Any) -> None:
        part = self.parts[owner]
        if isinstance(value, np.ndarray):
            if id(value) not in self._arrays:
                self._arrays[id(value)] = value, _of_array(value)
            digest, sums = self._arrays[id(value)][1]
            part.words.append(digest)
            part.sums += map(list, sums)
        elif isinstance(value, np.generic):
            self.add(owner, value.item())
        elif isinstance(value, float):
            part.numbers.append(value)
        elif isinstance(value, str | bytes | int | range | Enum | None):
            part.words.append(value.value if isinstance(value, Enum) else value)
        elif not isinstance(value, Message):
            self._add_whole((self._by_name and self._name_of(value)) or owner, value)

    def _add_whole(self, owner: str, value: Any) -> None:
        if isinstance(value, Text):
            self.texts.add(value.body)
        for member in self._members(value):
            self.add(owner, member)

    def _name_of(self, value: Any) -> str:
        if isinstance(index := getattr(value, "part", None), int):
            return self._stage.scenery.parts[index].name
        return str(getattr(value, "name", ""))

    def _members(self, value: Any) -> Iterator[Any]:
        if is_dataclass(value):
            optional = _ONLY_IF_SET.get(type(value), ())
            for field in fields(value):
                if field.name not in optional:
                    yield self._field(value, field.name)
                elif getattr(value, field.name) != field.default:
                    yield field.name, self._field(value, field.name)
        elif isinstance(value, dict):
            yield from value.items()
        else:
            yield from sorted(value) if isinstance(value, set | frozenset) else value

    def _field(self, owner: Any, name: str) -> Any:
        value = getattr(owner, name)
        if name in _TARGET_INDICES.get(type(owner), ()):
            indices = value if isinstance(value, tuple) else (value,)
            return repr([self._stage.targets[k].name if k >= 0 else k for k in indices])
        if name == "seats" and value is None:  # stored takes have it as a list of targets
            return repr([])
        if name in _ANGLES and isinstance(value, float):
            return math.cos(value), math.sin(value)
        if name == "part" and isinstance(owner, Character):  # only large polish matters to others
            return value.departs_at if value else math.inf
        # A mover's part is its name.
        return None if name == "part" or name in _said_elsewhere(owner) else value


def _said_elsewhere(value: Any) -> tuple[str, ...]:
    """A character's own entry says these. Here they vary with the pose that a bake gave it."""
    if isinstance(value, Target) and value.shape == Shape.CHARACTER:
        return "character", "heading"
    if isinstance(value, Thing) and value.sort == Sort.CHARACTER:
        return "centre", "half"
    return ()


def triangles_by_name(scenery: Scenery) -> Iterator[tuple[str, Floats]]:
    """Instances share a name, and so are taken together."""
    names, name_of_part = np.unique([part.name for part in scenery.parts], return_inverse=True)
    name_of = name_of_part[scenery.part_of]
    order = np.argsort(name_of, kind="stable")
    ends = np.cumsum(np.bincount(name_of, minlength=len(names)))
    for name, rows in zip(names.tolist(), np.split(order, ends)[:-1], strict=True):
        yield name, scenery.triangles.take(rows, axis=0)


def _of_array(array: Any) -> Fingerprint:
    digest = zlib.crc32(repr(array.shape).encode())
    if array.dtype.kind != "f":
        # At one width, since that of NumPy's usual integer depends on the system.
        return Fingerprint(zlib.crc32(array.astype(np.int64).tobytes(), digest))
    values = np.asarray(array, dtype=float).ravel()
    if not (finite := np.isfinite(values)).all():
        digest = zlib.crc32(finite.tobytes(), digest)
        values = np.where(finite, values, 0)
    blocks = (values[first : first + BLOCK] for first in range(0, len(values), BLOCK))
    sums = [
        [*(block @ _weights()[: len(block)]).tolist(), float(block @ block) ** 0.5]
        for block in blocks
    ]
    return Fingerprint(digest, sums)


@cache
def _weights() -> Floats:
    """Of either sign, and none so small that its number would not count."""
    chance = draw(0, np.arange(BLOCK), "fingerprint", 2) * 2 - 1
    return chance + np.copysign(0.5, chance)
