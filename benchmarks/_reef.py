"""The reef of the Undersea sample, laid side by side as often as a shoal of mermen needs."""

from itertools import product
from typing import Any

import bpy

from offbook.addon.cast import build_character
from offbook.addon.models.model import about, box
from offbook.sample_scenes import undersea
from offbook.sample_scenes.kit import wilds
from offbook.sample_scenes.kit.layout import Layout

TILE = 34.0  # metres
PREY, SHARKS = 10, 2  # to a tile
DEPTHS = (1.5, 2.8)  # between which all start
SHARK = """,Prowl,Strike,Digest
always,1,,
"see(merman, 15)",,2,
event(consumed),,,3
Style,wander,chase,wander
Speed,,run,
Consumes,,merman,
Least duration,,,4
Interrupts,,,yes
"""


def build(across: int, along: int, seconds: float) -> Any:
    """Returns the crowd of mermen, which has no table yet."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene: Any = bpy.context.scene
    scene.frame_end = round(seconds * scene.render.fps)
    x, y, layout = about(across * TILE), about(along * TILE), Layout(scene, "Reef")
    layout.put(wilds.ground("Sand", "Linen", x, y))
    water = wilds.zone(layout, "Water", x, y, (0, wilds.SEA_DEPTH))
    for seed, (east, north, radius) in enumerate(undersea.ROCKS):
        rock = wilds.rock(radius, 1.15 * wilds.SEA_DEPTH, seed, "Travertine")
        for column, row in product(range(across), range(along)):
            middle = x[0] + (column + 0.5) * TILE, y[0] + (row + 0.5) * TILE
            layout.put(rock, (middle[0] + east, middle[1] + north))

    def crowd(name: str, kind: str, each: int) -> Any:
        models = bpy.data.collections.new(f"{name} Models")
        scene.collection.children.link(models)
        build_character(kind, models, 0)
        area = layout.put(box(name, "Cyan", x, y, DEPTHS))
        area.display_type, area.hide_render = "WIRE", True
        settings = area.offbook
        settings.role, settings.count, settings.cast = "CROWD", each * across * along, models
        settings.locomotion, settings.volume, settings.noun = {"SWIM"}, water, kind.lower()
        settings.size_variation = settings.pace_variation = 0
        return area

    crowd("Sharks", "SHARK", SHARKS).offbook.table = wilds.table_text("Shark", SHARK)
    return crowd("Shoal", "MERMAN", PREY)
