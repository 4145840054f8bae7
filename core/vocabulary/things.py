"""All that can be noticed, as arrays by entity: first the bodies, and then the Stage's targets."""

from functools import cached_property

import numpy as np

from ..motion.bodies import Bodies
from ..world.arrays import Floats, Ints, Mask, turned
from ..world.clock import STEP
from ..world.semantics import Sort
from ..world.stacks import Placing
from ..world.stage import Shape, Stage, Target
from .matcher import Label, NounMatcher, label_of
from .nouns import Nouns

NOTHING = -1
"""In place of an entity, a target or a story's thing."""
_SORTS = {Shape.POINT: Sort.MARK, Shape.PLACE: Sort.ROOM, Shape.CURVE: Sort.CURVE}


class Things:
    """A target that stands for a character is never present: its body is the entity."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.step = stage, 0
        self.first_target = len(stage.casting)
        count = self.first_target + len(stage.targets)
        self.position, self.velocity = np.zeros((2, count, 3))
        self.radius, self.height = np.zeros((2, count))
        self.present = np.zeros(count, dtype=bool)
        self.destroyed_at = np.full(count, np.inf)
        """In seconds."""
        self.displaced: dict[int, Floats] = {}
        """By target: how far a prop is from where it began, as of when it last changed hands."""
        self.turned: dict[int, float] = {}
        """The same for its turn about the vertical."""

        targets, own = stage.targets, slice(self.first_target, None)
        self._origins = np.array([target.position for target in targets]).reshape(-1, 3)
        self.position[own] = self._origins
        self.radius[own] = [target.radius for target in targets]
        self.height[own] = [target.height for target in targets]
        self._appears = np.array([_appearance(target) for target in targets])
        self._tracks = {k: t.track for k, t in enumerate(targets) if t.track is not None}
        stands_for = [t.character if t.shape == Shape.CHARACTER else NOTHING for t in targets]
        self._entities = np.append(np.arange(self.first_target, count), NOTHING)
        self._entities[:-1] = np.where(np.array(stands_for) >= 0, stands_for, self._entities[:-1])
        self.names = EntityNames(stage)

    def __len__(self) -> int:
        return len(self.present)

    def of_targets(self, targets: Ints) -> Ints:
        """The entity that each target is, or NOTHING for a negative one."""
        return self._entities[np.maximum(targets, -1)]

    def target(self, entity: int) -> Target | None:
        """None for a body, and for NOTHING."""
        return (
            self.stage.targets[entity - self.first_target] if entity >= self.first_target else None
        )

    def base_of(self, index: int) -> Floats:
        """Where a target stands now, or where it last changed hands."""
        target = self.stage.targets[index]
        start = target.position if target.track is None else target.track[self.step]
        return start + self.displaced.get(index, 0)

    def offset_of(self, index: int) -> Floats:
        """How far that is from where it began."""
        return self.base_of(index) - self.stage.targets[index].position

    def placing_of(self, index: int) -> Placing:
        return Placing(self.base_of(index), self.turned.get(index, 0.0))

    def placed(self, index: int, points: Floats) -> Floats:
        """Points of a target as it began, where they are now."""
        base, turn = self.placing_of(index)
        if not turn:
            return points + self.offset_of(index)
        return base + turned(points - self.stage.targets[index].position, turn)

    def move(self, index: int, placing: Placing) -> None:
        self.displaced[index] = placing.base - self.stage.targets[index].position
        self.turned[index] = placing.turn

    def restaged(self, stage: Stage) -> "Things":
        """For a Stage with the same things, and perhaps more."""
        things = Things(stage)
        things.destroyed_at[: len(self)], things.displaced = self.destroyed_at, self.displaced
        things.turned = self.turned
        return things

    def name(self, entity: int) -> str:
        if entity >= self.first_target:
            return self.stage.targets[entity - self.first_target].name
        return self.stage.character_at(entity).name

    def called(self, word: str) -> Mask:
        """The entities that a word stands for, whether or not they are present."""
        return self.names.called(word)

    def sense(self, bodies: Bodies, step: int) -> None:
        """Bring the arrays up to a step."""
        first = self.first_target
        self.position[:first] = bodies.position
        self.velocity[:first, :2], self.velocity[:first, 2] = bodies.velocity, bodies.climb
        self.radius[:first], self.height[:first] = bodies.radius, bodies.height
        self.present[:first] = bodies.present
        self.sense_targets(step, self.displaced)

    def sense_targets(self, step: int, displaced: dict[int, Floats]) -> None:
        first, now, self.step = self.first_target, step * STEP, step
        self.present[first:] = (self._appears <= now) & (self.destroyed_at[first:] > now)
        for index, track in self._tracks.items():
            here, soon = track[np.minimum([step, step + 1], len(track) - 1)]
            self.position[first + index], self.velocity[first + index] = here, (soon - here) / STEP
        for index, offset in displaced.items():
            self.position[first + index] = self._origins[index] + offset

    def destroy(self, entities: Ints | int, seconds: float) -> None:
        """Take things out of the scene for good, now or at a moment to come."""
        self.destroyed_at[entities] = np.minimum(self.destroyed_at[entities], seconds)
        self.present[entities] &= seconds > self.step * STEP

    def restore(self, entity: int) -> None:
        self.destroyed_at[entity] = np.inf


class EntityNames:
    """The matcher, for a Stage's entities."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._called: dict[tuple[str, bool], Mask] = {}

    @property
    def kinds(self) -> list[str]:
        """Every noun that something answers to."""
        return sorted(self._matcher.kinds)

    def called(self, word: str, by_kind: bool = True) -> Mask:
        if (word, by_kind) not in self._called:
            owners = [owner for _, owner in self._labels]
            found = np.zeros(len(self._stage.casting) + len(self._stage.targets), dtype=bool)
            for index in np.flatnonzero(self._matcher.called(word, by_kind)).tolist():
                found[owners[index]] = True
            self._called[word, by_kind] = found
        return self._called[word, by_kind]

    @cached_property
    def _matcher(self) -> NounMatcher:
        return NounMatcher([label for label, _ in self._labels], Nouns())

    @cached_property
    def _labels(self) -> list[tuple[Label, Ints | range | int]]:
        """Each with the entities that it is of."""
        stage = self._stage
        labels: list[tuple[Label, Ints | range | int]] = []
        for place, each in enumerate(stage.directed):
            sort = Sort.CHARACTER if place < len(stage.characters) else Sort.CROWD
            rows = np.flatnonzero(stage.casting == place)
            labels.append((label_of(each.name, sort, each.noun, each.kind), rows))
        labels += [(label_of(name, Sort.CROWD, name), rows) for name, rows in stage.groups.items()]
        for entity, target in enumerate(stage.targets, start=len(stage.casting)):
            if target.shape != Shape.CHARACTER:
                is_loose = target.is_prop or target.is_scattered
                sort = Sort.SOLID if is_loose else _SORTS.get(target.shape, Sort.SOLID)
                labels.append((label_of(target.name, sort, target.noun), entity))
        return labels


def _appearance(target: Target) -> float:
    return np.inf if target.shape == Shape.CHARACTER else target.appears
