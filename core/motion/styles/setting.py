"""All that the styles read and remember, by the row of each body."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...nav.ground import Ground
from ...nav.surface import Surface
from ...world.arrays import Floats, Ints, Mask
from ...world.chance import draw
from ...world.interactions import Use
from ...world.sight import Sight
from ...world.stage import Stage
from ..bodies import Bodies
from ..flight.flight import FLOCK_SIZES, STRIDES
from .mates import LARGE, Flocks

QUIRKS = 6
ASK_EVERY = (2, 4, STRIDES[-1])  # steps a wish holds: usually, in a large crowd, a huge flock


class Focus(NamedTuple):
    """What each agent's style is about. With no target, it is the point where the style began."""

    position: Floats
    """The middle of its underside."""
    velocity: Floats
    forward: Floats
    radius: Floats
    height: Floats
    solid: Mask
    """Whether it is gone up to, and not into."""
    known: Mask
    """Whether there is a target."""
    number: Ints
    """Among the Stage's targets, or -1 for a character or for none."""


@dataclass(eq=False)
class Setting:
    stage: Stage
    bodies: Bodies
    surface: Surface
    focus_of: Callable[[Ints, Ints], Focus]
    """Given rows, and the entity that each is about."""
    kinds: Ints
    """A number for each body's noun."""
    ground: Ground | None = None
    uses: Sequence[Use] = ()
    step: int = 0
    memory: dict[str, Floats] = field(default_factory=dict)
    """By topic. NaN is nothing remembered."""

    def __post_init__(self) -> None:
        count = len(self.bodies)
        self.began = np.zeros(count, dtype=int)
        self.origin = self.bodies.position.copy()
        self.entity = np.full(count, -1)
        """What its style is about, or -1."""
        self.distance = np.zeros(count)
        self.speed = self.bodies.speed.copy()
        self.top_speed = self.bodies.top_speed.copy()
        self.resting = np.zeros(count, dtype=bool)
        """It is as near to its spot as it can get."""
        self.quirks = draw(self.stage.seed, self.bodies.identity, "quirks", QUIRKS)
        self._bounds = np.array([_bounds(each.volume) for each in self.stage.directed])
        sizes = np.bincount(self.stage.casting)[self.stage.casting]
        in_huge_flock = (sizes >= FLOCK_SIZES[-1]) & self.bodies.aloft
        self.ask_every = np.select([in_huge_flock, sizes >= LARGE], ASK_EVERY[:0:-1], ASK_EVERY[0])
        self.flocks = Flocks()

    @property
    def bounds(self) -> Floats:
        """By casting: the least and the greatest corner of the box round its volume."""
        for casting, each in enumerate(self.stage.directed):
            if each.volume_track:
                self._bounds[casting] = _bounds(each.volume_at(self.step))
        return self._bounds

    @property
    def sight(self) -> Sight:
        return Sight(self.stage, self.surface.solids.opaque, self.uses, self.step)

    def begin(self, rows: Ints, distance: Floats) -> None:
        """Start some rows on a style."""
        self.began[rows], self.distance[rows] = self.step, distance
        self.origin[rows] = self.bodies.position[rows]

    def forget(self, rows: Ints) -> None:
        for remembered in self.memory.values():
            remembered[rows] = np.nan


def _bounds(volume: Floats | None) -> Floats:
    if volume is None:
        return np.array([[-np.inf] * 3, [np.inf] * 3])
    return np.array([volume.min(axis=(0, 1)), volume.max(axis=(0, 1))])
