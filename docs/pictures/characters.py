"""Renders the picture for "Use your own character": moments of one bake, in one frame.

python docs/pictures/characters.py     needs `bpy` and `offbook`
"""

import math
from pathlib import Path
from typing import Any

import bpy

import offbook

PICTURE = Path(__file__).resolve().parents[1] / "images" / "characters.jpg"
PAPER, STONE = (0.46, 0.455, 0.44), (0.55, 0.52, 0.47, 1)
RISER, TREAD, STEPS = 0.17, 0.28, 6
FIRST_RISER, LANDING_END, GOAL = 2.6, 7.0, 6.3  # metres along X
MOMENTS = (1, 24, 41, 59, 77, 96, 116, 170)
CLIMBING_SPEED = 1.0


def add_block(start: float, end: float, bottom: float, top: float, material: Any) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=((start + end) / 2, 0, (bottom + top) / 2))
    bpy.context.object.scale = (end - start, 1.4, top - bottom)
    bpy.context.object.data.materials.append(material)


def bake_a_climb(scene: Any) -> Any:
    stone = bpy.data.materials.new("Stone")
    stone.diffuse_color = STONE
    add_block(-0.7, LANDING_END, -RISER, 0, stone)
    for step in range(STEPS):
        add_block(FIRST_RISER + step * TREAD, LANDING_END, step * RISER, (step + 1) * RISER, stone)
    bpy.ops.offbook.add_character(kind="HUMAN")
    person = bpy.context.object
    person.rotation_euler.z, person.offbook.speed = math.pi / 2, CLIMBING_SPEED
    bpy.ops.offbook.walk_here(location=(GOAL, 0, STEPS * RISER))
    scene.frame_end = MOMENTS[-1]
    bpy.ops.offbook.bake()
    return person.children[0]


def freeze_moments(scene: Any, skin: Any) -> None:
    for frame in MOMENTS:
        scene.frame_set(frame)
        posed = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
        still = bpy.data.objects.new("Moment", bpy.data.meshes.new_from_object(posed))
        still.matrix_world = posed.matrix_world
        scene.collection.objects.link(still)
    skin.hide_render = True


def render(scene: Any) -> None:
    bpy.ops.object.camera_add(location=(3.15, -20, 3.4), rotation=(math.radians(84), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 8.2
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.display.shading.studio_light = "outdoor.sl"
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.9
    scene.world = bpy.data.worlds.new("Paper")
    scene.world.color = PAPER
    scene.render.resolution_x, scene.render.resolution_y = 1400, 600
    scene.render.image_settings.file_format = "JPEG"
    scene.render.filepath = str(PICTURE)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    freeze_moments(bpy.context.scene, bake_a_climb(bpy.context.scene))
    render(bpy.context.scene)
