"""The sets' one palette. It is quieter than the cast's, so that the characters stand out."""

from typing import Any, NamedTuple

import bpy
from mathutils import Color

TAG = "offbook_set_paint"


class Paint(NamedTuple):
    colour: str
    """sRGB, as a colour picker shows it."""
    roughness: float = 0.7
    metallic: float = 0.0
    glow: float = 0.0


PAINTS = {
    "Plaster": Paint("ebdfc4", 0.9),
    "Ivory": Paint("f4eee2", 0.5),
    "Marble": Paint("ddd0ba", 0.22),
    "Travertine": Paint("b5a287", 0.22),
    "Paving": Paint("b9b5ac", 0.9),
    "Pine": Paint("33605a", 0.55),
    "Sage": Paint("8aa396", 0.95),
    "Clay": Paint("a4574a", 0.95),
    "Ochre": Paint("c79f5c", 0.95),
    "Linen": Paint("dfd2b8", 0.95),
    "Walnut": Paint("6b452e", 0.4),
    "Oak": Paint("ad8a66", 0.5),
    "Iron": Paint("25292b", 0.45),
    "Brass": Paint("dcb567", 0.35, metallic=0.85),
    "Leaf": Paint("3f7443", 0.55),
    "Shoot": Paint("6e9a4e", 0.55),
    "Red": Paint("d0342c", 0.4),
    "Yellow": Paint("f0cd2e", 0.5),
    "Green": Paint("58a83c", 0.5),
    "Cyan": Paint("3cc0c8", 0.5),
    "Blue": Paint("2f62c9", 0.4),
    "Steel": Paint("9a9da1", 0.35, metallic=0.6),
    "Boards": Paint("9c8468", 0.6),
    "Dark Boards": Paint("947c61", 0.6),
    "Lawn": Paint("7f9a62", 0.95),
    "Slate": Paint("77828f", 0.8),
    "Glass": Paint("c5dde0", 0.1),
    "Ember": Paint("f07a28", glow=3.0),
    "Lamplight": Paint("ffe2b0", glow=3.0),
}


def linear(colour: str) -> tuple[float, ...]:
    """An sRGB colour in hexadecimal, as the red, green and blue that Blender stores."""
    srgb = Color([channel / 255 for channel in bytes.fromhex(colour)])
    scene_linear = srgb.from_srgb_to_scene_linear()
    return scene_linear.r, scene_linear.g, scene_linear.b


def node_of(owner: Any, kind: str) -> Any:
    """The shader node of one type that a new material or world comes with."""
    if owner.node_tree is None:
        owner.use_nodes = True
    return next(node for node in owner.node_tree.nodes if node.type == kind)


def material(name: str) -> Any:
    """The material of a paint, made the first time it is asked for."""
    for existing in bpy.data.materials:
        if existing.get(TAG) == name and existing.library is None:
            return existing
    paint = PAINTS[name]
    rgba = (*linear(paint.colour), 1.0)
    made: Any = bpy.data.materials.new(f"Set {name}")
    made[TAG] = name
    made.diffuse_color, made.roughness = rgba, paint.roughness
    inputs = node_of(made, "BSDF_PRINCIPLED").inputs
    inputs["Base Color"].default_value = rgba
    inputs["Roughness"].default_value = paint.roughness
    inputs["Metallic"].default_value = paint.metallic
    inputs["Emission Color"].default_value = rgba
    inputs["Emission Strength"].default_value = paint.glow
    return made
