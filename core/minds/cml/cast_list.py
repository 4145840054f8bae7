"""The scene's things, by the names and types that a program uses for them."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...vocabulary.things import Things
from ...world.arrays import Mask
from ...world.naming import entity_name
from ...world.stage import Shape
from .language import Symbol


class CastList:
    """Names are given out as they are needed, since a crowd may have very many members."""

    def __init__(self, things: Things) -> None:
        self.things, stage = things, things.stage
        self._names: dict[int, Symbol] = {}
        self.entities: dict[str, int] = {}
        entities = things.of_targets(np.arange(len(stage.targets)))
        self._targets = {entity: index for index, entity in enumerate(entities.tolist())}
        for entity in [*range(len(stage.characters)), *self._targets]:
            self.name(entity)
        self.named = dict(zip(self.entities, self._names.values(), strict=True))
        """Every object of the scene."""
        is_body = np.arange(len(things)) < things.first_target
        shape = self._of_targets([target.shape for target in stage.targets], Shape.CHARACTER)
        self.is_prop = self._of_targets([t.is_prop or t.is_scattered for t in stage.targets], False)
        self.is_mark = np.isin(shape, (Shape.PLACE, Shape.POINT, Shape.CURVE)) & ~self.is_prop
        """There is nothing there to see, so a character is told where it is."""
        self.follow(things)
        nouns = [*things.names.kinds, *(each.noun for each in stage.directed)]
        nouns += [each.noun for each in stage.targets]
        self.kinds: dict[str, Mask | str] = {_type_name(noun): noun for noun in nouns}
        self.kinds |= {
            "Thing": is_body | (shape != Shape.CHARACTER),
            "Character": is_body,
            "Prop": self.is_prop,
            "Place": shape == Shape.PLACE,
        }

    def follow(self, things: Things) -> None:
        """The same things, once a preview has dragged some of them."""
        tracked = [target.track is not None for target in things.stage.targets]
        self.things, self.may_move = things, self._of_targets(tracked, True) | self.is_prop

    def name(self, entity: int) -> Symbol:
        if entity not in self._names:
            name = entity_name(self.things.stage, entity)
            if name in self.entities:
                name = f"{name} #{entity}"
            self._names[entity], self.entities[name] = Symbol(name), entity
        return self._names[entity]

    def entity(self, name: object) -> int:
        """Raises ValueError, as a sense does, for what is not a thing."""
        if name not in self.entities:
            raise ValueError
        return self.entities[name]

    def members(self, kind: Mask | str) -> Mask:
        """Of a type, or of words such as "shark or eel"."""
        return self.things.called(kind) if isinstance(kind, str) else kind

    def _of_targets(self, values: Sequence[int], for_bodies: int) -> Mask:
        return np.array([for_bodies] * self.things.first_target + list(values))


class Interests(Mapping[str, Sequence[Symbol]]):
    """One character's types. It looks out only for things of those that its program uses."""

    def __init__(self, cast: CastList, row: int) -> None:
        self._cast, self._row = cast, row
        self.wanted = np.zeros(len(cast.things), dtype=bool)

    def listed(self, kind: Mask | str) -> list[Symbol]:
        """Never the character itself."""
        members = self._cast.members(kind)
        self.wanted |= members
        return [self._cast.name(e) for e in np.flatnonzero(members).tolist() if e != self._row]

    def __getitem__(self, name: str) -> list[Symbol]:
        return self.listed(self._cast.kinds[name])

    def __contains__(self, name: object) -> bool:
        return name in self._cast.kinds

    def __iter__(self) -> Iterator[str]:
        return iter(self._cast.kinds)

    def __len__(self) -> int:
        return len(self._cast.kinds)


def _type_name(noun: str) -> str:
    """`t-rex` is TRex, and `coffee cup` is CoffeeCup."""
    return "".join(word.capitalize() for word in re.findall(r"\w+", noun))
