"""Bakes a crowd on a square and renders the picture for docs/crowds.md with Cycles."""

import argparse
import math
from pathlib import Path
from typing import Any

import bpy
from lobby import render

import offbook

PICTURE = Path(__file__).resolve().parents[1] / "images" / "crowd.jpg"
FRAME = 60


def add(kind: str, colour: Any = None, **settings: Any) -> Any:
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**settings)
    obj = bpy.context.object
    if colour:
        material = bpy.data.materials.new("Stone")
        material.use_nodes = True
        material.node_tree.nodes["Principled BSDF"].inputs[0].default_value = (*colour, 1)
        obj.data.materials.append(material)
    return obj


def build(scene: Any) -> None:
    add("plane", (0.42, 0.39, 0.35), size=400)
    for x, y in ((-6, 4), (5, 9), (-4, 20), (9, 24)):
        add("cylinder", (0.6, 0.57, 0.5), radius=0.9, depth=7, location=(x, y, 3.5))
    for count, goal in ((600, (45, -10, 0)), (400, (-45, 5, 0)), (150, None)):
        crowd = add("plane", size=46, location=(0, 17, 0)).offbook
        crowd.role, crowd.count = "CROWD", count
        if goal:
            bpy.ops.object.empty_add(location=goal)
            crowd.goals.add().target = bpy.context.object

    bpy.ops.object.camera_add(location=(0, -12, 5.5), rotation=(math.radians(71), 0, 0))
    scene.camera = bpy.context.object
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(45), 0, math.radians(-40)))
    bpy.context.object.data.energy = 3.5
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.5, 0.6, 0.75, 1)
    scene.render.resolution_y, scene.frame_end = 860, FRAME + 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, default=PICTURE)
    parser.add_argument("--width", type=int, default=1100)
    parser.add_argument("--samples", type=int, default=12)
    options = parser.parse_args()

    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    build(scene)
    bpy.ops.offbook.bake()
    offbook.unregister()
    scene.frame_set(FRAME)
    render(scene, options.path, options.width, options.samples)


if __name__ == "__main__":
    main()
