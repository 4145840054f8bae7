"""Props for crowds to carry. Each has its origin where it is held, and its front to -Y."""

from collections.abc import Callable
from typing import Any

import bpy

from . import things
from .model import Model, about, circle

CLOTH = "Blue"  # which a team's colour replaces


def spear() -> Any:
    model = Model("Spear")
    model.turned("Oak", [(0.014, -0.8), (0.014, 1.15)], sides=6)
    model.turned("Steel", [(0.014, 1.15), (0.036, 1.22), (0.002, 1.42)], sides=4)
    return model.mesh()


def sword() -> Any:
    model = Model("Sword")
    model.turned("Walnut", [(0.022, -0.09), (0.015, -0.06), (0.015, 0.06)], sides=6)
    model.box("Brass", about(0.16), about(0.03), (0.06, 0.08))
    blade = [(-0.025, 0.08), (0.025, 0.08), (0.022, 0.68), (0, 0.76), (-0.022, 0.68)]
    model.prism("Steel", [(x, -0.004, z) for x, z in blade], (0, 0.008, 0))
    return model.mesh()


def shield() -> Any:
    model = Model("Shield")
    for paint, radius, front in (
        ("Brass", 0.31, 0),
        (CLOTH, 0.285, -0.012),
        ("Brass", 0.06, -0.04),
    ):
        model.prism(paint, [(x, front, z) for x, z in circle(radius, 14)], (0, 0.02 - front / 2, 0))
    return model.mesh()


def flag() -> Any:
    model = Model("Flag")
    model.turned("Oak", [(0.014, -0.5), (0.014, 1.75)], sides=6)
    folds = [(-0.014 - 0.14 * k, 0.035 * (k % 2) * (-1) ** (k // 2)) for k in range(7)]
    outline = [
        *((x, y - 0.003, 1.15) for x, y in folds),
        *((x, y + 0.003, 1.15) for x, y in folds[::-1]),
    ]
    model.prism(CLOTH, outline, (0, 0, 0.56))
    return model.mesh()


def bag() -> Any:
    return things.case("Walnut", 0.36, 0.11, 0.26)


def backpack() -> Any:
    model = Model("Backpack")
    model.cushion("Pine", about(0.3), about(0.16), about(0.42), 0.04)
    model.cushion("Ochre", about(0.2), (-0.12, -0.06), (-0.17, 0.02), 0.02)
    return model.mesh()


PROPS: dict[str, Callable[[], Any]] = {
    each.__name__.upper(): each for each in (spear, sword, shield, flag, bag, backpack)
}
"""The order is stored in users' files."""


def add_props(crowd: Any, *kinds: str, metres_per_unit: float = 1.0) -> list[Any]:
    """Put some in a crowd's Props. If it has none, it gets a collection that is not shown."""
    settings = crowd.offbook
    if settings.props is None:
        settings.props = bpy.data.collections.new(f"{crowd.name} Props")
        settings.props.hide_viewport = settings.props.hide_render = True
        crowd.users_scene[0].collection.children.link(settings.props)
    made = [bpy.data.objects.new(kind.title(), PROPS[kind]()) for kind in kinds]
    for prop in made:
        prop.scale = (1 / metres_per_unit,) * 3
        settings.props.objects.link(prop)
    return made
