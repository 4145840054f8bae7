"""Renders the picture of members up close for docs/crowds.md with Cycles."""

import math
from pathlib import Path
from typing import Any

import bpy
from crowds import add
from lobby import render

import offbook

PICTURE = Path(__file__).resolve().parents[1] / "images" / "members.jpg"
FRAME, STAIRS, TREAD, RISER = 84, 12, 0.32, 0.16


def build(scene: Any) -> None:
    add("plane", (0.42, 0.39, 0.35), size=400)
    for step in range(STAIRS):
        place = 5 + TREAD * step, 2, RISER * (step + 0.5)
        add("cube", (0.6, 0.57, 0.5), size=1, location=place).scale = 10, 7, RISER
    bpy.ops.object.empty_add(location=(9, 2, RISER * STAIRS))
    top = bpy.context.object
    for y, count, kinds in ((0.5, 7, ("SPEAR", "SHIELD")), (3.5, 6, ("FLAG", "BAG", "BACKPACK"))):
        crowd = add("plane", size=3, location=(-1.8, y, 0)).offbook
        crowd.role, crowd.count = "CROWD", count
        crowd.goals.add().target = top
        for kind in kinds:
            bpy.ops.offbook.add_crowd_prop(kind=kind)

    bpy.ops.object.camera_add(location=(-2.2, -6.4, 2.8), rotation=(math.radians(81), 0, -0.38))
    scene.camera = bpy.context.object
    scene.camera.data.lens = 38
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(42), 0, math.radians(55)))
    bpy.context.object.data.energy = 3.5
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.5, 0.6, 0.75, 1)
    scene.frame_end = FRAME + 12


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    build(scene)
    bpy.ops.offbook.bake()
    scene.frame_set(FRAME)
    render(scene, PICTURE, 900, 8)


if __name__ == "__main__":
    main()
