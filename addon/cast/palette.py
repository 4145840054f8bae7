"""The cast's one palette, and the materials that characters share."""

from itertools import chain
from typing import Any

import bpy
from mathutils import Color

TAG = "offbook_cast_colour"
ROUGHNESS = 0.8

# sRGB, as a colour picker shows it.
COLOURS = {
    "Porcelain": "f0c8a8",
    "Honey": "d9a273",
    "Bronze": "ad7449",
    "Umber": "7a4c32",
    "Ink": "1d1c22",
    "Charcoal": "3b3d46",
    "Slate": "667184",
    "Dove": "a3acba",
    "Chalk": "f2efe6",
    "Cream": "e6d5ae",
    "Sand": "c2a275",
    "Mustard": "e0a93b",
    "Orange": "e57a35",
    "Rust": "ad532e",
    "Cocoa": "553727",
    "Brick": "c2453c",
    "Rose": "dd8a88",
    "Wine": "722b38",
    "Plum": "76507e",
    "Navy": "2c3e63",
    "Denim": "49709e",
    "Sky": "86b6d4",
    "Teal": "2c8c88",
    "Mint": "8fcbb0",
    "Olive": "7b8648",
    "Moss": "46583a",
    "Pine": "2f6b4f",
    "Lime": "b4c46a",
    "Lilac": "b3a0cf",
    "Berry": "a3336b",
    "Coral": "d4796c",
    "Clay": "b9665a",
    "Russet": "8c4036",
    "Maroon": "3a1018",
    "Espresso": "4a2c18",
    "Ink Black": "16131a",
}
# Solid shading puts a grey sheen on all but metal, which would hide these on a dark face.
WITHOUT_SHEEN = ("Maroon", "Espresso", "Ink Black")


def material(colour: str) -> Any:
    """The material of a palette colour, made the first time it is asked for."""
    name = f"Cast {colour}"
    usual: Any = bpy.data.materials.get(name)
    for existing in chain(filter(None, [usual]), bpy.data.materials):
        # A copy has the tag too, and a crowd's copy shifts the colour.
        is_original = existing.name.rstrip(".0123456789") == name
        if is_original and existing.get(TAG) == colour and existing.library is None:
            return existing
    srgb = Color([channel / 255 for channel in bytes.fromhex(COLOURS[colour])])
    rgba = (*srgb.from_srgb_to_scene_linear(), 1.0)
    made: Any = bpy.data.materials.new(name)
    made[TAG] = colour
    made.diffuse_color = rgba
    made.roughness = ROUGHNESS
    made.metallic = float(colour in WITHOUT_SHEEN)
    if made.node_tree is None:
        made.use_nodes = True
    shader = next(node for node in made.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = rgba
    shader.inputs["Roughness"].default_value = ROUGHNESS
    if colour in WITHOUT_SHEEN:
        shader.inputs["Specular IOR Level"].default_value = 0
    return made
