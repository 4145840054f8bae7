"""The model that stands in for each noun. Any other noun has that of the nearest of its kinds."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from . import furniture, household, interiors, outdoors, shells, things

Builder = Callable[[], Any]
_FURNISHINGS: dict[str, Builder] = {
    "sofa": partial(furniture.sofa, "Clay", 2),
    "armchair throne": partial(furniture.sofa, "Pine", 1),
    "rockingchair": household.rocking_chair,
    "stool": household.stool,
    "bench": household.bench,
    "seat": interiors.chair,
    "counter": partial(interiors.worktop, 2.0),
    "workbench altar": partial(interiors.table, "Oak", 1.4, 0.6),
    "desk": household.desk,
    "nightstand": partial(household.cabinet, "Oak", 0.5, 0.4, 0.62, (1, 2)),
    "table": partial(interiors.table, "Oak", 1.2, 0.7),
    "dresser": partial(household.cabinet, "Walnut", 1.4, 0.46, 0.88, (2, 3)),
    "wardrobe closet": partial(household.cabinet, "Oak", 1.1, 0.55, 1.95, (2, 1)),
    "fridge": partial(household.cabinet, "Ivory", 0.7, 0.62, 1.7, (1, 2)),
    "safe": partial(household.cabinet, "Steel", 0.65, 0.55, 0.9, (1, 1)),
    "cupboard": interiors.cupboard,
    "shelf": household.shelves,
    "bed": household.bed,
    "piano": household.piano,
    "stand": household.hatstand,
    "furniture fixture": partial(things.block, "Furniture", "Oak", 1.2, 0.5, 0.9),
    "stove": household.stove,
    "campfire": household.campfire,
    "fire": household.fireplace,
    "sink": household.sink,
    "bath": household.bath,
    "stairs": household.stairs,
    "door": interiors.door_leaf,
    "doorway": shells.doorway,
    "window": partial(interiors.window, 1.2),
    "curtain": household.curtain,
    "picture": household.portrait,
    "mirror": partial(household.framed, "Brass", "Steel", 0.55, 0.85),
    "hanging": partial(household.framed, "Clay", "Ivory", 0.4, 0.5),
    "clock": household.wall_clock,
    "board": interiors.noticeboard,
    "rug": partial(furniture.rug, 2.4, 1.6, "Clay", "Ochre"),
    "floorlamp": furniture.floor_lamp,
    "plant": interiors.pot_plant,
    "monitor computer television": interiors.monitor,
    "radio typewriter gramophone microwave": partial(
        household.cabinet, "Walnut", 0.36, 0.22, 0.24, (2, 1)
    ),
    "machine": interiors.copier,
    "chest": partial(household.cabinet, "Walnut", 0.95, 0.5, 0.5, (1, 1)),
    "barrel": partial(things.lathed, "Oak", (0.24, 0), (0.3, 0.4), (0.24, 0.8)),
    "container": partial(interiors.open_box, "Box", "Ochre", 0.4, 0.45),
}
_OUTDOORS: dict[str, Builder] = {
    "tree": outdoors.tree,
    "bush": partial(outdoors.clump, "Leaf", 0.5),
    "rock": partial(outdoors.clump, "Paving", 0.25),
    "fence": outdoors.fence,
    "pillar statue": partial(outdoors.post, "Marble", 0.2, "Marble"),
    "streetlamp": partial(outdoors.post, "Iron", 0.05, "Lamplight"),
    "fountain": outdoors.fountain,
    "truck bus": partial(outdoors.car, "Ivory", 5.0, 2.2),
    "bicycle motorcycle": outdoors.bicycle,
    "cart": furniture.luggage_cart,
    "boat": outdoors.boat,
    "vehicle": partial(outdoors.car, "Red", 4.0, 1.45),
}
_HAND_PROPS: dict[str, Builder] = {
    "cup": things.cup,
    "teapot kettle coffeepot jug": things.teapot,
    "can": things.watering_can,
    "glass": partial(things.lathed, "Glass", (0.028, 0), (0.036, 0.11)),
    "jar": partial(things.lathed, "Red", (0.05, 0), (0.05, 0.11), (0.035, 0.12), (0.035, 0.14)),
    "vase": partial(things.lathed, "Blue", (0.045, 0), (0.075, 0.1), (0.03, 0.2), (0.045, 0.25)),
    "pot": things.pan,
    "vessel": things.bottle,
    "bowl": partial(things.lathed, "Ivory", (0.05, 0), (0.1, 0.04), (0.115, 0.08)),
    "tray": partial(things.block, "Tray", "Steel", 0.38, 0.28, 0.02),
    "dish": things.plate,
    "bucket bin": partial(interiors.open_box, "Bucket", "Steel", 0.28, 0.32),
    "banana": things.banana,
    "fruit vegetable": partial(things.ball, "Fruit", "Red", 0.04),
    "bread": partial(things.soft, "Ochre", 0.22, 0.1, 0.09),
    "sandwich": partial(things.soft, "Linen", 0.1, 0.08, 0.035),
    "food": things.cake,
    "ball": partial(things.ball, "Ball", "Blue", 0.1),
    "book": things.book,
    "mail card note ticket money photo": partial(things.block, "Letter", "Ivory", 0.2, 0.11, 0.01),
    "paper menu": partial(things.block, "Paper", "Ivory", 0.21, 0.29, 0.012),
    "parcel package box": partial(things.block, "Box", "Ochre", 0.2, 0.14, 0.1),
    "case wallet matchbox cellphone": partial(things.block, "Case", "Steel", 0.12, 0.08, 0.025),
    "poster": things.poster,
    "suitcase": partial(things.case, "Walnut", 0.6, 0.18, 0.42),
    "basket": partial(things.case, "Ochre", 0.32, 0.22, 0.16),
    "bag": partial(things.case, "Walnut", 0.32, 0.12, 0.22),
    "cage": things.cage,
    "hat": things.hat,
    "garment quilt blanket": partial(things.soft, "Blue", 0.32, 0.24, 0.06),
    "cloth glove": partial(things.soft, "Ivory", 0.2, 0.14, 0.025),
    "cushion": partial(things.soft, "Ochre", 0.34, 0.34, 0.1),
    "gun": things.gun,
    "knife dagger scissors": partial(things.implement, "Iron", 0.24, "Steel", (0.13, 0.025)),
    "cutlery key": partial(things.implement, "Steel", 0.15, "Steel", (0.04, 0.03)),
    "pen cigarette pipe needle": partial(things.implement, "Ivory", 0.13, "Iron", (0.02, 0.012)),
    "tool": partial(things.implement, "Oak", 0.3, "Iron", (0.05, 0.1)),
    "stick sword poker rifle shotgun": partial(things.staff, "Walnut", 0.9, 0.014),
    "umbrella": partial(things.staff, "Iron", 0.9, 0.04),
    "broom mop spade rake": partial(things.staff, "Ochre", 1.15, 0.11),
    "candle": partial(things.lit, "Ivory", 0.24, 0.014),
    "lamp": partial(things.lit, "Brass", 0.42, 0.12),
    "flower": things.flowers,
    "phone": things.telephone,
    "bell": partial(things.lathed, "Brass", (0.05, 0), (0.03, 0.06), (0.008, 0.08), (0.01, 0.15)),
    "jewel coin": partial(things.lathed, "Brass", (0.025, 0), (0.025, 0.015)),
}
_BUILDERS = {
    noun: builder
    for nouns, builder in (_FURNISHINGS | _OUTDOORS | _HAND_PROPS).items()
    for noun in nouns.split()
}
_BOX = partial(things.block, "Stand-In", "Ochre", 0.15, 0.15, 0.15)


def mesh_for(kinds: Sequence[str]) -> Any:
    """`kinds` are a noun's, the nearest first."""
    return next((_BUILDERS[kind] for kind in kinds if kind in _BUILDERS), _BOX)()
