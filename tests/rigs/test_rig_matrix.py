"""Outside rigs walk, turn, climb, pick up, give and sit, before and after a trip through FBX."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from props.props_staging import bake, chair, cup, floor, frames_of, goal, solid
from rigs import rig_making as making
from rigs.rig_driving import figure_of
from support.shapes import block
from support.staging import empty

from offbook.addon.baked.store import stored_take
from offbook.addon.rigs import find_clips
from offbook.addon.rigs.skeleton_map import main_armature, setting_of
from offbook.addon.spatial.geometry import mesh_triangles
from offbook.core.world.stretches import runs

FILES = {
    "mannequin": "rigs/AnimationLibrary_Godot_Standard.gltf",
    "robot": "rigs/RobotExpressive.glb",
    "mage": "rigs/Mage.glb",
    "quaternius man": "motion/mesh2motion/human-male.glb",
    "quaternius woman": "motion/mesh2motion/human-female.glb",
    "rocketbox man": "motion/rocketbox/Male_Adult_01.fbx",
    "rocketbox woman": "motion/rocketbox/Female_Adult_05_facial.fbx",
    "rocketbox child": "motion/rocketbox/Female_Child_01.fbx",
}
CREATURES = {"fox": "rigs/Fox.glb", "horse": "rigs/Horse.glb", "blocks": "rigs/character.glb"}
HEIGHTS = {"fox": 0.6, "horse": 1.3, "blocks": 1.4, "robot": 1.7, "mage": 1.7}
PLAYED = ("idle", "walk", "run", "sit", "sit down", "stand up")
RISER, TREAD, TREADS = 0.15, 0.3, 3
UPSTAIRS = RISER * TREADS
MOST_ASTRAY, MOST_TIP, MOST_OFF_THE_FLOOR = np.radians(15), np.radians(25), 0.03


def character(name, outside_data, through_fbx, folder):
    if name == "rigify":
        root = making.rigify()
    elif name == "makehuman":
        root = making.makehuman(outside_data)
    else:
        root = making.imported(outside_data / (FILES | CREATURES)[name])
    if through_fbx:
        # The exporter bakes every action for every object, which would take minutes.
        kept = {each.action for each in find_clips(root) if each.purpose in PLAYED}
        bpy.data.batch_remove(set(bpy.data.actions) - kept)
        bpy.ops.export_scene.fbx(filepath=str(folder / "rig.fbx"))
        bpy.ops.wm.read_homefile(use_empty=True)
        root = making.imported(folder / "rig.fbx")
    if name in HEIGHTS:
        root.scale *= HEIGHTS[name] / figure_of(root).height
    root.offbook.role, bpy.context.scene.render.fps = "AGENT", 24
    bpy.context.view_layer.update()
    return root


def stage(root, is_humanoid):
    """Away, about, and up some stairs to a landing with a cup, a friend and a chair."""
    floor()
    rises = [block(-3, 1.5 + k * TREAD, 3, 6, k * RISER, (k + 1) * RISER) for k in range(TREADS)]
    solid("Stairs", (0, 0), *rises)
    goal(root, "GO_TO", empty((0, -2.5, 0)), start_frame=8)
    goal(root, "GO_TO", empty((0, 3.4, UPSTAIRS)))
    goal(root, "WAIT", duration=18)
    if not is_humanoid:
        return None
    reach = 0.5 * figure_of(root).height
    solid("Stand", (0, 4.5, UPSTAIRS), block(-0.1, -0.1, 0.1, 0.1, 0, reach))
    mug, friend = cup((0, 4.5, UPSTAIRS + reach)), making.person()
    friend.location, friend.offbook.role = (1.6, 3.6, UPSTAIRS), "AGENT"
    goal(root, "PICK_UP", mug)
    goal(root, "GIVE", friend)
    goal(root, "SIT", chair((-1.2, 4.2, UPSTAIRS), height=0.4))
    return mug


def lowest_point(root):
    depsgraph, lows = bpy.context.evaluated_depsgraph_get(), []
    for part in (each.evaluated_get(depsgraph) for each in root.children_recursive):
        # It is the feet that stand, and a long arm or a staff may hang lower.
        if part.type == "MESH" and "hand" not in (part.name + part.parent_bone).lower():
            corners = mesh_triangles(part.data).reshape(-1, 3)
            lows.append(
                (corners @ np.array(part.matrix_world)[2, :3]).min() + part.matrix_world[2][3]
            )
    return min(lows)


def joints(armature, frames, slots):
    bones = [getattr(armature.offbook.skeleton, setting_of(slot)) for slot in slots]
    rows = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame))
        rows.append([armature.matrix_world @ armature.pose.bones[bone].head for bone in bones])
    return np.array(rows)


def angles(one, other):
    return np.array([Vector(a).angle(b) for a, b in zip(one.tolist(), other.tolist(), strict=True)])


def assert_on_the_floor(root, take, row, walking=True):
    """As it stands at the start, at its lowest on its first walk, and on the landing."""
    arrivals = [
        take.clock.frame_by(e.seconds)
        for e in take.events
        if e.kind == "arrived" and e.character == row
    ]
    walk = [range(10, arrivals[0], arrivals[0] // 10 + 1)] * walking
    for frames in ([2], *walk, [arrivals[1] + 16]):
        heights = []
        for frame in frames:
            bpy.context.scene.frame_set(frame)
            heights.append(lowest_point(root) - take.position[frame - 1, row, 2])
        assert abs(min(heights)) < MOST_OFF_THE_FLOOR, f"on frames {frames}: {heights}"


@pytest.mark.parametrize("through_fbx", [False, True], ids=["as it came", "through FBX"])
@pytest.mark.parametrize("name", [*FILES, "makehuman", "rigify"])
def test_a_humanoid_does_it_all(scene, outside_data, tmp_path, name, through_fbx):
    root = character(name, outside_data, through_fbx, tmp_path)
    mug = stage(root, is_humanoid=True)
    speed = figure_of(root).clip_set.walk_speed
    assert not bake(round(24 * (22 + 15 / speed)))
    take, armature = stored_take(bpy.context.scene), main_armature([root, *root.children_recursive])
    row = take.identities.index(root.offbook.identity)
    assert_on_the_floor(root, take, row)
    for skin in (each for obj in bpy.data.objects for each in obj.modifiers):
        skin.show_viewport = False

    for frame in (*frames_of("picked up"), *frames_of("gave")):
        hands = joints(armature, [frame], ["Hand.L", "Hand.R"])[0]
        assert np.linalg.norm(hands - mug.matrix_world @ Vector((0, 0, 0.06)), axis=1).min() < 0.25
    (sat,) = frames_of("sat down")
    frames = np.arange(1, min(sat + 40, take.clock.steps), 3)
    slots = "Thigh.L", "Thigh.R", "UpperArm.L", "UpperArm.R", "Shin.L", "Foot.L", "Shin.R", "Foot.R"
    played = joints(armature, frames, slots)
    left, right, _, _, *legs = played.swapaxes(0, 1)
    assert (left + right)[-1, 2] / 2 - UPSTAIRS == pytest.approx(0.47, abs=0.07)
    sitting = (left + right)[frames > sat, 2] / 2
    # One with short legs hops up first.
    assert (np.diff(sitting[sitting.argmax() :]) < 0.03).all(), "it bobs up from the seat"
    for hip, knee, ankle in ((left, *legs[:2]), (right, *legs[2:])):
        assert angles(knee - hip, ankle - knee).max() < np.radians(155)

    way = np.gradient(take.position[:, row], axis=0)[frames - 1] * (24, 24, 0)
    walking = np.linalg.norm(way, axis=1) > 0.6 * speed
    ahead = np.cross(left - right, (0, 0, 1))
    # The hips swing with each step, so they are taken over about a stride at a time.
    strides = [each[k : k + 8] for each in runs(walking) for k in range(len(each) - 7)]
    assert strides
    for each in strides:
        assert Vector(ahead[each].mean(axis=0)).angle(way[each].mean(axis=0)) < MOST_ASTRAY

    for track in armature.animation_data.nla_tracks:
        track.mute |= track.strips[0].blend_type == "COMBINE"
    own = joints(armature, frames, slots[:4])
    tips = angles(*(each[:, 2:4].sum(axis=1) - each[:, :2].sum(axis=1) for each in (played, own)))
    assert tips.max() < MOST_TIP, f"it tips on frame {frames[tips.argmax()]}"


@pytest.mark.parametrize("through_fbx", [False, True], ids=["as it came", "through FBX"])
@pytest.mark.parametrize("name", CREATURES)
def test_a_creature_walks_turns_and_climbs(scene, outside_data, tmp_path, name, through_fbx):
    root = character(name, outside_data, through_fbx, tmp_path)
    root.offbook.step_height = 0.2
    stage(root, is_humanoid=False)
    figure = figure_of(root)
    assert figure.facing == pytest.approx(-np.pi / 2, abs=MOST_ASTRAY)
    assert not bake(round(24 * (7 + 9 / (figure.clip_set.walk_speed or 1))))
    # Blender's exporter gives the root of the blocks one leg's walk, which lifts the whole figure.
    is_spoilt = name == "blocks" and through_fbx
    assert_on_the_floor(root, stored_take(bpy.context.scene), 0, walking=not is_spoilt)
