"""Rigs and takes as exporters and capture stages leave them."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from rigs.rig_baking import bake, send
from rigs.rig_making import armature, import_rig, person
from support.staging import ground

from offbook.addon import actions

GOAL = (5, 0, 0)
LEG = [(0.09, 0, 0.92), (0.09, -0.02, 0.5), (0.09, 0, 0.08), (0.09, -0.12, 0.02)]
ARM = [(0.18, 0, 1.4), (0.4, 0.01, 1.22), (0.6, 0, 1.05), (0.7, 0, 0.97)]


def humanoid(name="{part}.{side}", pieces=1, head="Head"):
    """With no clips. Each long bone is in so many pieces."""
    bones = [
        ("Hips", "", (0, 0, 0.95), (0, 0, 1.2)),
        ("Chest", "Hips", (0, 0, 1.2), (0, 0, 1.45)),
        ("Neck", "Chest", (0, 0, 1.45), (0, 0, 1.55)),
        (head, "Neck", (0, 0, 1.55), (0, 0, 1.75)),
    ]
    limbs = ("Hips", ("Thigh", "Shin", "Foot"), LEG), ("Chest", ("Arm", "Forearm", "Hand"), ARM)
    for side, mirror in (("L", (1, 1, 1)), ("R", (-1, 1, 1))):
        for parent, parts, joints in limbs:
            joints = np.array(joints) * mirror
            for number, part in enumerate(parts):
                count = pieces if number < 2 else 1
                ends = np.linspace(joints[number], joints[number + 1], count + 1)
                for piece in range(count):
                    own = name.format(part=f"{part}{piece + 1}" if count > 1 else part, side=side)
                    bones.append((own, parent, ends[piece], ends[piece + 1]))
                    parent = own
    return armature("Figure", bones)


def walked(root, rig, *bones, frames=170):
    """Where some bones are on each frame of a walk to the goal."""
    ground()
    send(root, GOAL)
    assert "glides" not in bake(frames)
    scene, places = bpy.context.scene, []
    for frame in range(1, frames + 1):
        scene.frame_set(frame)
        places.append([rig.matrix_world @ rig.pose.bones[bone].head for bone in bones])
    return np.array(places)


def assert_walks_forward(thighs, feet):
    across = (thighs[:, 0] - thighs[:, 1])[48:72].mean(axis=0)
    assert Vector(across).cross(Vector((0, 0, 1))).angle(Vector(GOAL)) < np.radians(15)
    assert np.linalg.norm(thighs[-1].mean(axis=0)[:2] - GOAL[:2]) < 0.25
    assert np.ptp((feet[:, 0] - feet[:, 1])[48:96, 0]) > 0.6, "its legs do not swing"


def assert_humanoid_walks(root, rig, thigh, foot, sides="LR"):
    places = walked(root, rig, *(each.format(side) for each in (thigh, foot) for side in sides))
    assert_walks_forward(places[:, :2], places[:, 2:])


@pytest.mark.parametrize("name", ["{side}_{part}_jnt", "{side} {part}Bone"])
def test_a_word_that_every_bone_has_hides_no_hand_or_foot(scene, name):
    rig = humanoid(name)
    thigh, foot = (name.format(part=part, side="{}") for part in ("Thigh", "Foot"))
    assert_humanoid_walks(rig, rig, thigh, foot)


def test_a_joint_limit_and_a_head_with_no_name_stop_no_walk(scene):
    rig = humanoid(head="spine.006")
    rig.pose.bones["Forearm.L"].constraints.new("LIMIT_ROTATION")
    assert_humanoid_walks(rig, rig, "Thigh.{}", "Foot.{}")


def test_limbs_of_two_bones_each_bend_at_the_knee_and_the_elbow(scene):
    rig = humanoid(pieces=2)
    assert_humanoid_walks(rig, rig, "Thigh1.{}", "Foot.{}")
    scene.frame_set(60)
    for part in ("Thigh", "Shin", "Arm", "Forearm"):
        upper, lower = (rig.pose.bones[f"{part}{piece}.L"] for piece in (1, 2))
        assert upper.vector.angle(lower.vector) < 0.01


def test_a_long_bone_past_the_toe_is_not_the_sole(scene):
    rig = person()
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for side in "LR":
        tip = rig.data.edit_bones.new(f"Toe.{side}_end")
        tip.parent = rig.data.edit_bones[f"Toe.{side}"]
        tip.head = tip.parent.head + Vector((0, -0.25, 0))
        tip.tail = tip.head + Vector((0, -0.05, 0))
    bpy.ops.object.mode_set(mode="OBJECT")
    assert_humanoid_walks(rig, rig, "Thigh.{}", "Foot.{}")


def test_a_rig_walks_forward_after_a_round_trip_through_fbx(scene, outside_data, tmp_path):
    import_rig(outside_data, "mannequin")
    for action in [each for each in bpy.data.actions if "Walk_Loop" not in each.name]:
        bpy.data.actions.remove(action)
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "rig.fbx"))
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "rig.fbx"))
    rig = next(each for each in scene.objects if each.type == "ARMATURE")
    bpy.data.batch_remove([each for each in scene.objects if not (each.parent or each.children)])
    assert_humanoid_walks(rig.parent or rig, rig, "DEF-thigh.{}", "DEF-foot.{}")


# Blender's importer leaves the file open.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", ["02_01", "07_01"])
def test_a_raw_take_of_several_strides_is_walked_with(scene, outside_data, name):
    take = outside_data / "motion" / "cmu" / "walk" / f"{name}.bvh"
    bpy.ops.import_anim.bvh(filepath=str(take), use_fps_scale=True)
    rig = bpy.context.object
    rig.animation_data.action.name = "Walk"
    parts = "UpLeg", "Foot", "Hand", "Leg"
    places = walked(rig, rig, *(side + part for part in parts for side in ("Left", "Right")))
    assert np.abs(places[24:96, 6, 1] - places[24:96, 7, 1]).max() < 0.3, "its knees splay"
    assert_walks_forward(places[:, :2], places[:, 2:4])
    assert np.abs(places[48:96, 4, 1] - places[48:96, 5, 1]).max() < 0.8
    lower_ankle = places[:, 2:4, 2].min(axis=1)
    assert lower_ankle.min() > 0 and lower_ankle.max() < 0.18


def test_a_walk_that_opens_with_a_rest_frame_and_far_from_the_origin(scene):
    rig = person()
    walk = next(each for each in bpy.data.actions if each.name == "Person Walk")
    bpy.data.batch_remove([each for each in bpy.data.actions if each != walk])
    shift = rig.data.bones["Hips"].matrix_local.to_3x3().inverted() @ Vector((0, 2.5, 0))
    for curve in actions.fcurves(walk):
        if curve.data_path == 'pose.bones["Hips"].location':
            for key in curve.keyframe_points:
                for point in (key.co, key.handle_left, key.handle_right):
                    point.y += shift[curve.array_index]
        elif "UpperArm" in curve.data_path and "rotation" in curve.data_path:
            first = curve.keyframe_points[0].co
            curve.keyframe_points.insert(first.x - 1, first.y + 0.6).interpolation = "LINEAR"
    walk.frame_start -= 1

    bones = (f"{part}.{side}" for part in ("Thigh", "Foot", "Hand") for side in "LR")
    places = walked(rig, rig, *bones)
    assert_walks_forward(places[:, :2], places[:, 2:4])
    assert np.abs(places[48:96, 4, 1] - places[48:96, 5, 1]).max() < 0.6
