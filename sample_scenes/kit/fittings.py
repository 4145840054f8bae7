"""Things fixed to a wall. Their backs are at y = 0."""

import math
from typing import Any

import bpy
from mathutils import Matrix

from ...addon.models.model import Model, about, circle, spread
from ...addon.models.palette import material


def door() -> Any:
    model = Model("Door")
    model.box("Ivory", about(1.24), (-0.07, 0), (0, 2.27))
    model.box("Ivory", about(1.36), (-0.12, 0), (2.27, 2.35))
    model.box("Pine", about(0.98), (-0.08, 0), (0, 2.14))
    for panel in ((0.2, 0.85), (1.05, 1.95)):
        model.box("Pine", about(0.66), (-0.1, 0), panel)
    model.box("Brass", about(0.18), (-0.11, 0), (1.6, 1.7))
    model.ball("Brass", (0.4, -0.12, 1.0), 0.04)
    return model.mesh()


def lift() -> Any:
    model = Model("Lift")
    model.box("Ivory", about(1.6), (-0.09, 0), (0, 2.45))
    model.box("Iron", about(1.26), (-0.1, 0), (0, 2.23))
    for side in (-1, 1):
        model.box("Brass", about(0.58, side * 0.3), (-0.12, 0), (0.02, 2.2))
    model.box("Lamplight", about(0.4), (-0.1, 0), (2.3, 2.38))
    return model.mesh()


def picture(sky: str, sun: str, hills: str) -> Any:
    """A framed landscape in three paints, hung by its middle."""
    model = Model("Picture")
    model.box("Walnut", about(1.0), (-0.07, 0), about(1.25))
    model.box("Ivory", about(0.92), (-0.075, 0), about(1.17))
    model.box(sky, about(0.72), (-0.08, 0), about(0.96))
    model.prism(sun, [(x + 0.1, 0, z + 0.17) for x, z in circle(0.16, 20)], (0, -0.083, 0))
    skyline = [(-0.36, -0.48), (0.36, -0.48), (0.36, -0.1), (0.16, -0.24), (-0.14, 0.05)]
    model.prism(hills, [(x, 0, z) for x, z in [*skyline, (-0.36, -0.16)]], (0, -0.086, 0))
    return model.mesh()


def clock() -> Any:
    model = Model("Clock")
    model.rod("Brass", [(0, 0, 0), (0, -0.08, 0)], 0.62, sides=32)
    model.rod("Ivory", [(0, 0, 0), (0, -0.09, 0)], 0.55, sides=32)
    for x, z in circle(0.5, 12):
        model.rod("Iron", [(x * 0.82, -0.09, z * 0.82), (x, -0.09, z)], 0.016)
    model.rod("Iron", [(-0.24, -0.1, 0.16), (0, -0.1, 0), (0.34, -0.1, 0.22)], 0.02)
    return model.mesh()


def pigeonholes(width: float) -> Any:
    """A rack of room keys, over a cupboard."""
    model = Model("Pigeonholes")
    model.box("Walnut", about(width), (-0.35, 0), (0, 0.95))
    model.box("Walnut", about(width), (-0.08, 0), (0.95, 2.1))
    dividers, shelves = spread(*about(width - 0.03), round(width / 0.28)), spread(0.97, 2.1, 5)
    for x in dividers:
        model.box("Oak", about(0.03, x), (-0.22, 0), (0.95, 2.1))
    for row, z in enumerate(shelves):
        model.box("Oak", about(width + 0.02), (-0.23, 0), about(0.03, z))
        for x in dividers[row % 3 : -1 : 3] if row else ():
            model.box("Ivory", (x + 0.06, x + 0.22), (-0.2, -0.1), (z - 0.26, z - 0.12))
    return model.mesh()


def sconce() -> Any:
    model = Model("Sconce")
    model.box("Brass", about(0.09), (-0.07, 0), (-0.25, 0.0))
    model.rod("Brass", [(0, 0, -0.16), (0, -0.19, -0.16), (0, -0.19, 0)], 0.015)
    model.ball("Lamplight", (0, -0.19, 0.05), 0.11)
    return model.mesh()


def lettering(words: str, size: float, paint: str = "Brass") -> Any:
    """Raised letters, centred on the origin and standing upright."""
    text: Any = bpy.data.curves.new(words, "FONT")
    text.body, text.size, text.align_x = words, size, "CENTER"
    text.space_character, text.resolution_u = 1.3, 3
    text.extrude, text.offset = size / 20, size / 80
    flat: Any = bpy.data.objects.new(words, text)
    mesh: Any = bpy.data.meshes.new_from_object(flat)
    bpy.data.objects.remove(flat)
    bpy.data.curves.remove(text)
    mesh.transform(Matrix.Rotation(math.pi / 2, 4, "X"))
    mesh.materials.clear()
    mesh.materials.append(material(paint))
    return mesh
