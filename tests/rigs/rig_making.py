"""The characters that the tests use."""

import atexit
import json
import math
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector

from offbook.addon import actions
from offbook.addon.cast import build_character

OUTSIDE = {
    "mannequin": ("AnimationLibrary_Godot_Standard.gltf", ["DEF-toe.L", "DEF-toe.R"]),
    "robot": ("RobotExpressive.glb", ["Foot.L", "Foot.R"]),
    "fox": (
        "Fox.glb",
        ["b_LeftHand_011", "b_RightHand_08", "b_LeftFoot02_018", "b_RightFoot02_022"],
    ),
    "blocks": ("character.glb", ["leg-left", "leg-right"]),
    "fish": ("Fish1.glb", []),
}
PERSON_FEET = ["Toe.L", "Toe.R"]
MIXAMO_FEET = ["mixamorig1:LeftToeBase", "mixamorig1:RightToeBase"]


def import_rig(outside_data, name):
    """The root, the armature if there is one, and the feet's bones."""
    file, feet = OUTSIDE[name]
    before = set(bpy.data.objects)
    bpy.ops.import_scene.gltf(filepath=str(outside_data / "rigs" / file), loglevel=50)
    new = set(bpy.data.objects) - before
    root = next(each for each in new if each.parent is None and each.children)
    return root, next((each for each in new if each.type == "ARMATURE"), None), feet


def person():
    return build_character("HUMAN", bpy.context.scene.collection)


def cast_member(kind):
    """The root, the armature and the feet's bones."""
    rig = build_character(kind, bpy.context.scene.collection)
    return (
        rig,
        rig,
        [bone.name for bone in rig.pose.bones if bone.name.startswith(("Toe", "Finger"))],
    )


def lamp():
    return armature("Lamp", [("Arm", "", (0, 0, 0), (0, 0, 1))])


def armature(name, bones):
    """From rows of name, parent, head and tail, with a box on each bone."""
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for bone_name, parent, head, tail in bones:
        bone = rig.data.edit_bones.new(bone_name)
        bone.head, bone.tail = head, tail
        bone.parent = rig.data.edit_bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")
    add_skin(rig)
    return rig


def add_skin(rig):
    bones = [bone for bone in rig.data.bones if bone.use_deform]
    thick = max(bone.head_local.length for bone in bones) * 0.015
    corners = [(x, y, z) for x in (-1, 1) for y in (0, 1) for z in (-1, 1)]
    sides = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    points = [
        bone.matrix_local @ Vector((x * thick, y * bone.length, z * thick))
        for bone in bones
        for x, y, z in corners
    ]
    faces = [[8 * index + at for at in side] for index in range(len(bones)) for side in sides]
    skin = bpy.data.objects.new(f"{rig.name} Skin", bpy.data.meshes.new(rig.name))
    skin.data.from_pydata(points, [], faces)
    for index, bone in enumerate(bones):
        skin.vertex_groups.new(name=bone.name).add(range(8 * index, 8 * index + 8), 1, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    skin.parent = rig
    bpy.context.scene.collection.objects.link(skin)


def mixamo(prefix="mixamorig1:"):
    """In a T-pose, in centimetres, with Y up and facing +Z, under a scale of 0.01."""
    bones = [
        ("Hips", "", (0, 100, 0), (0, 110, 0)),
        ("Spine", "Hips", (0, 110, 0), (0, 122, 0)),
        ("Spine1", "Spine", (0, 122, 0), (0, 135, 0)),
        ("Spine2", "Spine1", (0, 135, 0), (0, 150, 0)),
        ("Neck", "Spine2", (0, 150, 0), (0, 160, 0)),
        ("Head", "Neck", (0, 160, 0), (0, 180, 0)),
    ]
    for side, x in (("Left", 1), ("Right", -1)):
        bones += [
            (f"{side}Shoulder", "Spine2", (6 * x, 144, 0), (18 * x, 144, 0)),
            (f"{side}Arm", f"{side}Shoulder", (18 * x, 144, 0), (46 * x, 144, 0)),
            (f"{side}ForeArm", f"{side}Arm", (46 * x, 144, 0), (73 * x, 144, 0)),
            (f"{side}Hand", f"{side}ForeArm", (73 * x, 144, 0), (85 * x, 144, 0)),
            (f"{side}UpLeg", "Hips", (9 * x, 94, 0), (9 * x, 52, 0)),
            (f"{side}Leg", f"{side}UpLeg", (9 * x, 52, 0), (9 * x, 10, 0)),
            (f"{side}Foot", f"{side}Leg", (9 * x, 10, 0), (9 * x, 2.5, 13)),
            (f"{side}ToeBase", f"{side}Foot", (9 * x, 2.5, 13), (9 * x, 2.5, 21)),
        ]
    rig = armature("Armature", [(prefix + a, prefix + b, *ends) for a, b, *ends in bones])
    rig.scale, rig.rotation_euler = (0.01,) * 3, (math.pi / 2, 0, 0)
    return rig


def foot_path(phase, stride, lift):
    """Forward and up, for a foot that is down for the first 60% of the cycle."""
    phase %= 1
    if phase < 0.6:
        return stride * (0.3 - phase), 0.0
    swing = (phase - 0.6) / 0.4
    over_ground = swing - math.sin(math.tau * swing) / math.tau
    return stride * (0.3 - phase + over_ground), lift * math.sin(math.pi * swing)


def mixamo_walk(rig, name="Armature|mixamo.com|Layer0", first=1, prefix="mixamorig1:", cycles=1):
    """A walk of 1.2 m a second, whose hips travel forward. It becomes the active action."""
    action = rig.animation_data_create().action = bpy.data.actions.new(name)
    bones = rig.pose.bones
    for frame in range(24 * cycles + 1):
        phase = frame / 24
        turns = {}
        for side, lag, x in (("Left", 0, 1), ("Right", 0.5, -1)):
            forward, up = foot_path(phase + lag, 120, 12)
            down = 74 - up
            bend = math.acos(math.hypot(forward, down) / 84)
            swing = math.atan2(forward, down)
            angles = {"UpLeg": -swing - bend, "Leg": 2 * bend, "Foot": swing - bend}
            turns |= {side + bone: Matrix.Rotation(angle, 3, "X") for bone, angle in angles.items()}
            turns[f"{side}Arm"] = Matrix.Rotation(swing, 3, "X") @ Matrix.Rotation(-1.3 * x, 3, "Z")
        for bone_name, turn in turns.items():
            bone = bones[prefix + bone_name]
            rest = bone.bone.matrix_local.to_3x3()
            bone.rotation_quaternion = (rest.inverted() @ turn @ rest).to_quaternion()
            bone.keyframe_insert("rotation_quaternion", frame=first + frame)
        hips = bones[f"{prefix}Hips"]
        hips.location = hips.bone.matrix_local.to_3x3().inverted() @ Vector((0, -10, 120 * phase))
        hips.keyframe_insert("location", frame=first + frame)
    _make_linear(action)
    return action


# In a process of its own: Rigify leaves memory behind that stops the bpy module from exiting.
GENERATE_RIGIFY = """
import os, sys, bpy, addon_utils
addon_utils.enable("rigify", default_set=True)
bpy.ops.object.armature_basic_human_metarig_add()
bpy.ops.pose.rigify_generate()
bpy.ops.object.mode_set(mode="OBJECT")
bpy.data.libraries.write(sys.argv[1], {bpy.data.objects["rig"]})
os._exit(0)
"""


@cache
def _rigify_file():
    folder = tempfile.TemporaryDirectory()
    file = str(Path(folder.name) / "rigify.blend")
    subprocess.run([sys.executable, "-c", GENERATE_RIGIFY, file], check=True, timeout=120)
    atexit.register(folder.cleanup)
    return file


def rigify():
    """As Rigify generates it, with no clips."""
    with bpy.data.libraries.load(_rigify_file()) as (_, appended):
        appended.objects = ["rig"]
    rig = appended.objects[0]
    bpy.context.scene.collection.objects.link(rig)
    add_skin(rig)
    return rig


def makehuman(outside_data):
    bones = json.loads((outside_data / "motion/makehuman/rig.default.json").read_text())
    lift = (0, 0, 0.02 - min(bone["head"]["default_position"][2] for bone in bones.values()))

    def depth(name):
        return 1 + depth(bones[name]["parent"]) if name else 0

    ends = {
        n: [np.add(b[e]["default_position"], lift) for e in ("head", "tail")]
        for n, b in bones.items()
    }
    return armature(
        "Human", [(n, bones[n]["parent"] or "", *ends[n]) for n in sorted(bones, key=depth)]
    )


def imported(file):
    """The root of the one character in a glTF or FBX file."""
    before = set(bpy.data.objects)
    if file.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(file))
    else:
        bpy.ops.import_scene.gltf(filepath=str(file), loglevel=50)
    new = set(bpy.data.objects) - before
    root = max((each for each in new if not each.parent), key=lambda each: len(each.children))
    bpy.data.batch_remove(new - {root, *root.children_recursive})
    return root


def rigify_human():
    """With a walk of 1 m a second on its IK feet and its torso."""
    rig = rigify()
    action = rig.animation_data_create().action = bpy.data.actions.new("Walk")
    for frame in range(25):
        moves = {"torso": (0, 0, -0.07 + 0.01 * np.cos(frame / 12 * math.tau))}
        for side, lag in (("L", 0), ("R", 0.5)):
            forward, up = foot_path(frame / 24 + lag, 1.0, 0.12)
            moves[f"foot_ik.{side}"] = (0, -forward, up)
        for name, move in moves.items():
            bone = rig.pose.bones[name]
            bone.location = bone.bone.matrix_local.to_3x3().inverted() @ Vector(move)
            bone.keyframe_insert("location", frame=frame + 1)
    _make_linear(action)
    return rig


def _make_linear(action):
    for curve in actions.fcurves(action):
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"
