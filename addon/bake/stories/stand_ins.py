"""Stand-ins for what a story declares and the scene lacks."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ....core.vocabulary.nouns import Nouns
from ...cast import build_character
from ...models import furniture, interiors, things

CAST = {"child": "CHILD", "dog": "DOG", "bird": "BIRD", "shark": "SHARK", "fish": "FISH"}
CAST |= {"merman": "MERMAN", "trex": "TREX", "dinosaur": "RAPTOR", "animal": "DOG"}
CAST |= {"character": "HUMAN"}
MODELS: dict[str, Callable[[], Any]] = {
    "cup": things.cup,
    "teapot": things.teapot,
    "can": things.watering_can,
    "vessel": things.bottle,
    "dish": things.plate,
    "banana": things.banana,
    "fruit": partial(things.ball, "Fruit", "Red", 0.04),
    "food": things.cake,
    "ball": partial(things.ball, "Ball", "Blue", 0.1),
    "book": things.book,
    "mail": partial(things.block, "Letter", "Ivory", 0.2, 0.11, 0.01),
    "picture": things.poster,
    "sofa": partial(furniture.sofa, "Clay", 2),
    "seat": interiors.chair,
    "counter": partial(interiors.worktop, 2.0),
    "table": partial(interiors.table, "Oak", 1.2, 0.7),
    "cupboard": interiors.cupboard,
    "furniture": partial(things.block, "Furniture", "Oak", 1.2, 0.5, 0.9),
    "container": partial(interiors.open_box, "Box", "Ochre", 0.4, 0.45),
    "board": interiors.noticeboard,
    "plant": interiors.pot_plant,
    "door": interiors.door_leaf,
    "monitor": interiors.monitor,
    "machine": interiors.copier,
}
BOX = partial(things.block, "Stand-In", "Ochre", 0.15, 0.15, 0.15)


def new_character(noun: str, nouns: Nouns, collection: Any, variant: int) -> Any:
    """None if the noun is not a character's."""
    kind = next((CAST[each] for each in nouns.kinds_of(noun) if each in CAST), None)
    return kind and build_character(kind, collection, variant)


def new_mesh(noun: str, nouns: Nouns) -> Any:
    return next((MODELS[each] for each in nouns.kinds_of(noun) if each in MODELS), BOX)()


def new_floor(name: str, width: float, depth: float) -> Any:
    return interiors.outline(name, (0, width), (0, depth))
