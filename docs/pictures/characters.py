"""Renders the pictures for "Use your own character" and "Walking".

python docs/pictures/characters.py     needs `bpy` and `offbook`
"""

import math
from functools import partial
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

import offbook
from offbook.core.world.walks import WALKS

IMAGES = Path(__file__).resolve().parents[1] / "images"
PAPER, STONE = (0.46, 0.455, 0.44), (0.55, 0.52, 0.47, 1)
RISER, TREAD, STEPS = 0.17, 0.28, 6
FIRST_RISER, LANDING_END, GOAL = 2.6, 7.0, 6.3  # metres along X
WALKED_FOR = 110  # frames
MOMENTS = (1, 30, 47, 68, 104, 140, 172, 250)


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
    person.rotation_euler.z = math.pi / 2
    bpy.ops.offbook.walk_here(location=(GOAL, 0, STEPS * RISER))
    scene.frame_end = MOMENTS[-1]
    bpy.ops.offbook.bake()
    return person.children[0]


def freeze(scene: Any, skin: Any) -> Any:
    posed = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
    still = bpy.data.objects.new("Moment", bpy.data.meshes.new_from_object(posed))
    still.matrix_world = posed.matrix_world
    scene.collection.objects.link(still)
    return still


def freeze_moments(scene: Any, skin: Any) -> None:
    for frame in MOMENTS:
        scene.frame_set(frame)
        freeze(scene, skin)
    skin.hide_render = True


def bake_every_manner(scene: Any) -> None:
    """Each is frozen at its widest stride, and put in a row."""
    add_block(-30, 30, -RISER, 0, bpy.data.materials.new("Stone"))
    bpy.context.object.scale.y, people, scene.frame_end = 60, [], WALKED_FOR
    for number, walk in enumerate(WALKS):
        bpy.ops.offbook.add_character(kind="HUMAN", variant=number)
        people.append(person := bpy.context.object)
        person.location, person.rotation_euler.z = (0, 3 * number, 0), math.pi / 2
        person.offbook.walk, person.offbook.identity = walk.upper(), number + 1
        bpy.ops.offbook.walk_here(location=(25, 3 * number, 0))
    bpy.ops.offbook.bake()
    for number, person in enumerate(people):
        scene.frame_set(max(range(WALKED_FOR - 30, WALKED_FOR), key=partial(stride_of, person)))
        freeze(scene, person.children[0]).location += (
            Vector((number * 1.15 - 0.3, 0, 0)) - person.matrix_world.translation
        )
    for each in scene.objects:
        each.hide_render = not each.name.startswith("Moment")


def stride_of(person: Any, frame: int) -> float:
    bpy.context.scene.frame_set(frame)
    return person.pose.bones["Foot.L"].head.y - person.pose.bones["Foot.R"].head.y


def render(scene: Any, name: str, height: float, pixels: int) -> None:
    bpy.ops.object.camera_add(location=(3.15, -20, height), rotation=(math.radians(84), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 8.2
    scene.render.engine = "BLENDER_WORKBENCH"
    scene.display.shading.studio_light = "outdoor.sl"
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", 0.9
    scene.world = bpy.data.worlds.new("Paper")
    scene.world.color = PAPER
    scene.render.resolution_x, scene.render.resolution_y = 1400, pixels
    scene.render.image_settings.file_format = "JPEG"
    scene.render.filepath = str(IMAGES / name)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    freeze_moments(bpy.context.scene, bake_a_climb(bpy.context.scene))
    render(bpy.context.scene, "characters.jpg", 3.4, 600)
    bpy.ops.wm.read_homefile(use_empty=True)
    bake_every_manner(bpy.context.scene)
    render(bpy.context.scene, "walks.jpg", 3.0, 380)
