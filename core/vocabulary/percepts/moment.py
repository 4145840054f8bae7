"""One instant of a simulation or of a finished Take, as percepts read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ...world.arrays import UP, Floats, Ints, Mask, direction_of
from ...world.clock import STEP
from ...world.interactions import Use
from ...world.sight import Sight
from ...world.spelling import plain
from ...world.stage import Stage
from ...world.take import EVERYONE, Event, Speech
from ...world.triangles import TriangleTree
from ..drives import Drives
from ..things import Things

ECHO = 0.5  # seconds for which a sound is still heard
_HALF_SIZES: WeakKeyDictionary[Stage, Floats] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Moment:
    """Its arrays are by entity, bodies first, unless they say by row. Make one for each step."""

    things: Things
    step: int
    scenery: TriangleTree
    row_heading: Floats
    row_aloft: Mask
    row_clip: Ints
    purposes: Sequence[str]
    drives: Drives
    events: Sequence[Event]
    speeches: Sequence[Speech]
    uses: Sequence[Use]

    @property
    def stage(self) -> Stage:
        return self.things.stage

    @property
    def now(self) -> float:
        """In seconds."""
        return self.step * STEP

    @property
    def bodies(self) -> int:
        """How many of the entities are bodies."""
        return self.things.first_target

    @property
    def position(self) -> Floats:
        """Of the feet, or of the middle of the underside."""
        return self.things.position

    @property
    def velocity(self) -> Floats:
        return self.things.velocity

    @property
    def present(self) -> Mask:
        return self.things.present

    @cached_property
    def heading(self) -> Floats:
        """NaN for what is not a body."""
        return self.of_bodies(self.row_heading, np.nan)

    @cached_property
    def forward(self) -> Floats:
        return direction_of(self.heading)

    @cached_property
    def half(self) -> Floats:
        """Half the sides of each one's box. A body's is an upright line, with `rounding`."""
        half = np.concatenate([np.zeros((self.bodies, 3)), _half_sizes(self.stage)])
        half[:, 2] = self.things.height / 2
        return half

    @cached_property
    def rounding(self) -> Floats:
        return self.of_bodies(self.things.radius[: self.bodies])

    @cached_property
    def middle(self) -> Floats:
        return self.position + self.half * UP

    @cached_property
    def noisy(self) -> Mask:
        noisy: Mask = self.of_bodies(self.drives.sounded_at > self.now - ECHO)
        noisy[[each.speaker for each in self.speeches if each.start <= self.step < each.end]] = True
        return noisy

    @cached_property
    def sight(self) -> Sight:
        return Sight(self.stage, self.scenery, self.uses, self.step)

    def of_bodies(self, by_row: NDArray[Any], otherwise: float = 0) -> NDArray[Any]:
        """An array by row, made up to one by entity."""
        rest = np.full(len(self.things) - self.bodies, otherwise, dtype=by_row.dtype)
        return np.concatenate([by_row, rest])

    def called(self, word: str) -> Mask:
        """Those that a word stands for, such as `Rex`, `dogs`, `animal` or `dog or child`."""
        return self.things.called(word)

    def since(self, name: str) -> Floats:
        """Seconds since a marker or an event of this name last came for each, or inf.

        An event's name may be followed by that of what it was about, as in `hug Tom`.
        """
        name, now = plain(name), self.now + STEP / 2
        shared = [at for marker, at in self.stage.markers if at <= now and plain(marker) == name]
        latest = np.full(len(self.things), max(shared, default=-np.inf))
        named = {
            (kind, about)
            for kind, about in {event[2:] for event in self.events}
            if name in (plain(kind), plain(f"{kind} {about}"))
        }
        for event in self.events if named else ():
            if event[2:] in named and event.seconds <= now:
                whom = slice(None) if event.character == EVERYONE else event.character
                latest[whom] = np.maximum(latest[whom], event.seconds)
        return self.now - latest


def _half_sizes(stage: Stage) -> Floats:
    if stage not in _HALF_SIZES:
        reaches = [np.abs(each.triangles - each.position) for each in stage.targets]
        halves = [each.max(axis=(0, 1), initial=0) for each in reaches]
        _HALF_SIZES[stage] = np.array(halves).reshape(-1, 3)
    return _HALF_SIZES[stage]
