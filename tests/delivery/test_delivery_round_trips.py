"""What comes back from a fresh import of each format."""

import json
import os
import shutil
import subprocess

import bpy
import pytest
from crowds.crowd_staging import surfaces
from delivery_watching import (
    ENDINGS,
    bodies,
    census,
    export,
    gap,
    import_afresh,
    skip_gltf_on_the_oldest,
    views,
)
from support.shapes import block, floor
from support.staging import agent, bake, empty, goal, ground, key, mesh_object, wall

from offbook.addon.cast import build_character
from offbook.addon.cast.bodies.hands import FINGERS
from offbook.addon.models.arms import add_props

pytestmark = pytest.mark.sweep

FRAMES = (1, 9, 17, 26, 72)
VALIDATE = """
const bytes = new Uint8Array(require('fs').readFileSync(process.argv[1]));
require('gltf-validator').validateBytes(bytes).then(r => console.log(JSON.stringify(r.issues)));
"""


def camera(scale=1):
    obj = bpy.data.objects.new("Lens", bpy.data.cameras.new("Lens"))
    bpy.context.scene.collection.objects.link(obj)
    obj.data.lens = 35
    key(obj, "location", {1: (0, -6 * scale, 2 * scale), 36: (2 * scale, -5 * scale, scale)})
    key(obj, "rotation_euler", {1: (1.4, 0, 0), 36: (1.5, 0.1, 0.5)})


@pytest.fixture(scope="module")
def shot(_addon, tmp_path_factory):
    """A person who takes a cup, a crowd of two, a box that comes and goes, and a camera."""
    skip_gltf_on_the_oldest()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, folder = bpy.context.scene, tmp_path_factory.mktemp("exports")
    ground(5)
    wall(-0.3, -1.0, 0.3, -0.4, 0, 0.9, name="Table")
    cup = mesh_object("Cup", block(-0.04, -0.52, 0.04, -0.44, 0.9, 1.02))
    mia = build_character("HUMAN", scene.collection)
    mia.name, mia.offbook.role = "Mia", "AGENT"
    goal(mia, "PICK_UP", cup)
    area = mesh_object("Crowd", floor(1), "CROWD")
    area.location = -3, 3, 0
    area.offbook.count = 2
    goal(area, "GO_TO", empty((4, 3)))
    key(agent((3, -3), name="Ghost", role="HERO"), "hide_render", {1: True, 5: False, 30: True})
    camera()
    bake(3)
    seen = {frame: (bodies(frame, {"Floor", "Table"}), views(frame)) for frame in FRAMES}
    assert cup.matrix_world.translation.length > 0.02, "the cup is carried"
    assert [len(seen[frame][0]) for frame in FRAMES] == [4, 5, 5, 5, 4]
    scene.frame_set(7)
    mia.select_set(True)
    bpy.context.view_layer.objects.active = mia
    bpy.ops.object.mode_set(mode="POSE")
    before = census()
    paths = {kind: export(folder, kind) for kind in ENDINGS}
    return seen, paths, before, census()


@pytest.mark.parametrize("kind", ENDINGS)
def test_everything_comes_back_within_a_centimetre(shot, kind):
    seen, paths, *_ = shot
    import_afresh(paths[kind])
    for frame, (meshes, cameras) in seen.items():
        assert gap(meshes, bodies(frame)) < 0.01
        assert gap(cameras, views(frame)) < 0.001
    assert {"Mia", "Cup", "Lens"} <= set(bpy.data.objects.keys())


@pytest.mark.parametrize("kind", ["GLTF", "FBX"])
def test_members_arrive_with_the_skeleton_and_colours_of_their_models(shot, kind):
    import_afresh(shot[1][kind])
    rigs = {obj.name: obj for obj in bpy.data.objects if obj.type == "ARMATURE"}
    assert set(rigs) == {"Mia", "Crowd 1", "Crowd 2"}
    without_fingers = {bone.name for bone in rigs["Mia"].data.bones} - set(FINGERS.bones)
    assert set(rigs["Crowd 1"].data.bones.keys()) == without_fingers
    [skin] = (each for each in rigs["Crowd 1"].children_recursive if each.type == "MESH")
    shaders = [each.node_tree.nodes["Principled BSDF"] for each in skin.data.materials]
    assert len({each.inputs["Base Color"].default_value[:] for each in shaders}) > 2


def test_members_who_are_alike_share_a_mesh_in_a_gltf_and_keep_their_props(scene, tmp_path):
    skip_gltf_on_the_oldest()
    ground(9)
    area = mesh_object("Crowd", floor(6.5), "CROWD")
    area.offbook.count = 301
    add_props(area, "SPEAR")
    goal(area, "GO_TO", empty((8, 0)))
    bake(0.5)
    seen = {frame: surfaces([frame]) for frame in (3, 12)}
    path = export(tmp_path, "GLTF", members=7)
    length = int.from_bytes(path.read_bytes()[12:16], "little")
    document = json.loads(path.read_bytes()[20 : 20 + length])
    assert len(document["meshes"]) < 7 and len(document["skins"]) == 7
    import_afresh(path)
    for frame, members in seen.items():
        first = [members[spawn][0] for spawn in sorted(members)[:7]]
        assert gap(first, bodies(frame)) < 0.01


def test_the_file_is_left_as_it_was(shot):
    *_, before, after = shot
    assert after == before


def test_the_khronos_validator_passes_the_gltf(shot):
    if not shutil.which("node"):
        pytest.skip("node is not installed")
    found = subprocess.run(["node", "-e", "require('gltf-validator')"], capture_output=True)
    if found.returncode and "NODE_PATH" not in os.environ:
        pytest.skip("install gltf-validator with npm, and put its node_modules in NODE_PATH")
    command = ["node", "-e", VALIDATE, str(shot[1]["GLTF"])]
    issues = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert issues["numErrors"] == 0, issues["messages"]


@pytest.mark.every_blender
@pytest.mark.parametrize("kind", ENDINGS)
def test_a_messy_scene_in_centimetres_comes_back_in_metres(scene, tmp_path, kind):
    if kind == "GLTF":
        skip_gltf_on_the_oldest()
    scene.unit_settings.scale_length, scene.render.fps, scene.frame_start = 0.01, 30, 9
    ground(500)
    walker = agent((0, 0), (300, 100), radius=22, height=175)
    hat = mesh_object("Hat", block(0, 0, 30, 20, 175, 190))
    hat.parent, hat.scale = walker, (-1, 1, 1)
    hat.shape_key_add()
    brim = hat.shape_key_add()
    brim.data[0].co.x -= 20
    key(brim, "value", {9: 0, 26: 1})
    stretched = empty((-300, 0))
    stretched.scale = (2, 1, 1)
    sheared = wall(0, 0, 50, 50, 0, 100)
    sheared.parent, sheared.rotation_euler.z = stretched, 0.6
    camera(100)
    bake(0.6)
    seen = {frame: bodies(frame) + views(frame) for frame in (9, 17, 26)}
    import_afresh(export(tmp_path, kind, with_set=True), fps=30, first_frame=9)
    for frame, points in seen.items():
        assert gap(points, bodies(frame) + views(frame)) < 0.01
