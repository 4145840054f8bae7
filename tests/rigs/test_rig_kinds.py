"""The kinds of rig that animators bring."""

import math

import bpy
import numpy as np
import pytest
from rigs import rig_making as making
from rigs.rig_baking import ROUND_THE_CORNER, activate, add_corner, bake, reload, send
from rigs.rig_driving import figure_of
from rigs.rig_making import MIXAMO_FEET, PERSON_FEET, import_rig, mixamo, mixamo_walk, person
from rigs.rig_watching import drift, snapshot, watch
from support.staging import empty

from offbook.addon import actions
from offbook.addon.baked.store import stored_take
from offbook.addon.rigs import RigCache, find_clips, hips_of, make_copies, measure
from offbook.addon.rigs.record import performance_edited
from offbook.addon.scene.read import read_scene
from offbook.core.world.work import finish

MOST_DRIFT = 0.03
AHEAD = (0, -3, 0)


def purposes(root):
    return {choice.purpose: choice.action.name for choice in find_clips(root)}


@pytest.mark.parametrize(
    ("name", "expected", "hips"),
    [
        (
            "mannequin",
            {"idle": "Idle_Loop", "walk": "Walk_Loop", "run": "Jog_Fwd", "talk": "Idle_Talking"},
            "DEF-hips",
        ),
        ("robot", {"idle": "Idle", "walk": "Walking", "run": "Running", "wave": "Wave"}, "Hips"),
        ("fox", {"idle": "Survey", "walk": "Walk", "run": "Run"}, "b_Hip_01"),
        ("blocks", {"idle": "idle", "walk": "walk", "jump": "jump"}, None),
        ("fish", {"swim": "Armature|Swim"}, "Root"),
    ],
)
def test_outside_rigs_are_understood_and_left_as_they_were(
    scene, outside_data, name, expected, hips
):
    root, armature, _ = import_rig(outside_data, name)
    send(root, (1, -9, 0))
    scene.frame_set(1)
    before = snapshot()
    found = purposes(root)
    assert all(found[purpose].startswith(start) for purpose, start in expected.items())
    assert figure_of(root).facing == pytest.approx(-math.pi / 2)
    assert hips_of(root) == (hips and (armature, hips))
    assert snapshot() == before
    bake(24)
    scene.frame_set(12)
    bpy.ops.offbook.clear()
    scene.frame_set(1)
    assert snapshot() == before


@pytest.mark.parametrize("name", ["mannequin", "robot", "fox", "blocks"])
def test_it_is_all_the_same_whether_the_mesh_the_armature_or_the_root_is_the_agent(
    scene, outside_data, name
):
    root, armature, feet = import_rig(outside_data, name)
    mesh = [part for part in root.children_recursive if part.type == "MESH"][-1]
    goal, walks = empty((2, -9, 0)), []
    for clicked in dict.fromkeys([mesh, armature or root, root]):
        send(clicked, goal)
        clicked.offbook.identity = 1
        bake(36)
        walks.append(watch(armature, feet, per_frame=1))
        bpy.ops.offbook.clear()
        clicked.offbook.role = "AUTO"
    assert (walks[0][0] - walks[0][-1])[:, 1].mean() > 0.7
    assert np.ptp(walks[0][..., 2]) > 0.03
    assert np.ptp(walks, axis=0).max() < 1e-3


def test_an_adult_is_fitted_by_its_torso(scene, outside_data):
    for root in (import_rig(outside_data, "mannequin")[0], person(), mixamo()):
        figure = figure_of(root)
        assert 0.20 <= figure.radius <= 0.25
        assert 1.7 < figure.height < 1.85


@pytest.mark.every_blender
def test_a_character_of_separate_objects_swings_its_legs_and_holds_together(scene, outside_data):
    root, _, _ = import_rig(outside_data, "blocks")
    send(root, (0, -9, 0)).start_frame = 24
    bake(72)
    leg, torso = bpy.data.objects["leg-left"], bpy.data.objects["torso"]
    swings = []
    for frame in range(1, 73):
        scene.frame_set(frame)
        swings.append(leg.matrix_basis.to_euler().x)
        assert 0.1 < (leg.matrix_world.translation - torso.matrix_world.translation).length < 0.25
    assert np.ptp(swings[:20]) < 0.1 < 1 < np.ptp(swings[40:])


def test_facing_is_measured_from_the_motion(scene):
    rig = mixamo()
    mixamo_walk(rig)
    holder = bpy.data.objects.new("Holder", None)
    scene.collection.objects.link(holder)
    rig.parent, rig.rotation_euler.z, holder.rotation_euler.z = holder, math.pi / 2, 0.4
    assert figure_of(holder).facing == pytest.approx(0.4, abs=0.01)
    send(holder, AHEAD)
    bake(48)
    assert drift(watch(rig, MIXAMO_FEET)) < MOST_DRIFT


@pytest.mark.parametrize(("first", "cycles"), [(1, 1), (100, 1), (1, 3)])
def test_travelling_hips_neither_move_twice_nor_snap_back(scene, first, cycles):
    rig = mixamo()
    mixamo_walk(rig, first=first, cycles=cycles)
    assert figure_of(rig).clip_set.walk_speed == pytest.approx(1.2, rel=0.02)
    send(rig, (2, -9, 0))
    for rig.offbook.speed in (0.6, 1.2, 2.4):
        bake(72)
        positions = stored_take(scene).position[:, 0]
        hips = watch(rig, ["mixamorig1:Hips"], per_frame=1)[:, 0]
        assert np.abs(hips - positions)[:, :2].max() < 0.06
        assert drift(watch(rig, MIXAMO_FEET)) < MOST_DRIFT


def test_a_speed_can_be_overridden(scene):
    rig = mixamo()
    figure = measure(rig, [("walk", mixamo_walk(rig), 0.9)], metres_per_unit=2.0)
    assert figure.clip_set.walk_speed == pytest.approx(1.8)


@pytest.mark.parametrize("mode", ["QUATERNION", "XYZ"])
@pytest.mark.every_blender
def test_a_humanoid_in_a_t_pose_borrows_a_walk(scene, mode):
    rig = mixamo()
    for bone in rig.pose.bones:
        bone.rotation_mode = mode
    send(rig, (2, -9, 0))
    before = snapshot()
    for rig.offbook.speed in (0.7, 1.3, 3.3):
        assert "borrows" in bake(72)
        feet = watch(rig, MIXAMO_FEET)
        assert drift(feet) < MOST_DRIFT
        assert feet[..., 2].min() == pytest.approx(0.025, abs=0.015)
    assert watch(rig, ["mixamorig1:LeftHand"])[..., 2].mean() < 1.3
    bpy.ops.offbook.clear()
    assert snapshot() == before


def test_a_rigify_human_walks_on_its_controls_and_stands_with_only_a_walk(scene):
    rig = making.rigify_human()
    assert figure_of(rig).clip_set.walk_speed == pytest.approx(1.0, rel=0.03)
    feet = ["DEF-toe.L", "DEF-toe.R"]
    add_corner()
    rig.offbook.individuality = 0
    send(rig, ROUND_THE_CORNER)
    for rig.offbook.speed in (0.5, 1.0):
        bake(240)
        assert drift(watch(rig, feet, last=150)) < MOST_DRIFT
    standing = watch(rig, feet, first=230)
    assert np.ptp(standing, axis=0).max() < 0.001
    assert standing[..., 2].max() < rig.data.bones["DEF-toe.L"].head_local.z + 0.01


def link_person(tmp_path):
    collection = bpy.data.collections.new("Mia")
    rig = making.build_character("HUMAN", collection)
    actions.assign(rig.animation_data, bpy.data.actions["Person Wave"])
    bpy.data.libraries.write(str(tmp_path / "mia.blend"), {collection}, fake_user=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "mia.blend"), link=True) as (_, linked):
        linked.collections = ["Mia"]
    return linked.collections[0]


def test_a_linked_rig_without_an_override_says_how_to_make_one(scene, tmp_path):
    instance = linked_instance(tmp_path)
    scene, collection = bpy.context.scene, instance.instance_collection
    scene.collection.objects.link(instance)
    send(instance, AHEAD)
    with pytest.raises(RuntimeError, match="Library Override > Make"):
        bake()
    scene.collection.objects.unlink(instance)
    scene.collection.children.link(collection)
    scene.collection.offbook.role = "AGENT"
    with pytest.raises(RuntimeError, match="Library Override > Make"):
        bake()


def linked_instance(tmp_path):
    collection = link_person(tmp_path)
    instance = bpy.data.objects.new("Mia", None)
    instance.instance_type, instance.instance_collection = "COLLECTION", collection
    return instance


def test_make_override_keeps_a_linked_characters_place_name_and_goals(scene, tmp_path):
    instance, scene = linked_instance(tmp_path), bpy.context.scene
    scene.collection.objects.link(instance)
    instance.location = (2, 1, 0)
    send(instance, (2, -1, 0))
    with pytest.raises(RuntimeError, match="Make Override"):
        bake()
    assert bpy.ops.offbook.fix(index=0) == {"FINISHED"}
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    scene = bpy.context.scene
    scene.frame_end, rig = 72, scene.objects["Mia"]
    assert bpy.ops.offbook.bake() == {"FINISHED"}
    assert rig.type == "ARMATURE"
    for frame, place in ((1, (2, 1, 0)), (72, (2, -1, 0))):
        scene.frame_set(frame)
        assert rig.matrix_world.translation[:] == pytest.approx(place, abs=0.05)


def test_a_linked_character_walks_in_a_crowd_and_can_be_promoted(scene, tmp_path):
    instance, scene = linked_instance(tmp_path), bpy.context.scene
    cast = bpy.data.collections.new("Cast")
    cast.objects.link(instance)
    bpy.ops.mesh.primitive_plane_add(size=3)
    crowd, scene.frame_end = bpy.context.object, 12
    crowd.offbook.role, crowd.offbook.count, crowd.offbook.cast = "CROWD", 2, cast
    assert bpy.ops.offbook.bake() == {"FINISHED"}
    assert finish(read_scene(scene)).stage.crowds[0].models[0].clip_set.walk_speed > 1
    assert bpy.ops.offbook.add_note(kind="PROMOTE") == {"FINISHED"}
    assert bpy.ops.offbook.apply_notes() == {"FINISHED"}
    rig = scene.offbook.notes[0].stand_in
    assert rig.type == "ARMATURE" and rig.library is None
    assert rig.children[0].find_armature() == rig
    assert "Offbook Idle" in rig.animation_data.nla_tracks


def overridden_person(tmp_path):
    collection = link_person(tmp_path)
    context = bpy.context
    collection.override_hierarchy_create(context.scene, context.view_layer, do_fully_editable=True)
    return context.scene.objects["Person"]


def test_goals_clips_and_copies_of_an_override_survive_saving(scene, tmp_path):
    rig = overridden_person(tmp_path)
    activate(rig)
    bpy.ops.offbook.walk_here(location=AHEAD)
    for _ in range(3):
        rig.offbook.goals.add().kind = "WAIT"
    bpy.ops.offbook.guess_clips()
    rig.offbook.clips[1].speed = 1.1
    bpy.ops.offbook.remove_clip()
    bpy.ops.offbook.make_copies(count=1)
    clips = [(clip.purpose, clip.action.name, clip.speed) for clip in rig.offbook.clips]
    for _ in range(2):
        rigs = [each for each in reload(tmp_path).objects if each.type == "ARMATURE"]
        assert len(rigs) == 2
        for rig in rigs:
            goals = [(goal.kind, goal.target and goal.target.name) for goal in rig.offbook.goals]
            assert goals == [("GO_TO", "Person Goal"), *[("WAIT", None)] * 3]
            assert [(c.purpose, c.action.name, c.speed) for c in rig.offbook.clips] == clips
            assert rig.children[0].modifiers[0].object == rig
        bake(36)
        assert all(watch(rig, ["Head"])[-1, 0, 1] < -0.7 for rig in rigs)


@pytest.mark.every_blender
def test_a_bake_on_an_override_survives_saving_and_clears(scene, tmp_path):
    rig = overridden_person(tmp_path)
    send(rig, (3, -3, 0))
    tracks = [(track.name, track.mute) for track in rig.animation_data.nla_tracks]
    bones = [*PERSON_FEET, "Hand.R"]
    for speed in (2.0, 1.3):
        rig.offbook.speed = speed
        bake(48)
        baked = watch(rig, bones)
        rig = reload(tmp_path).objects["Person"]
        assert watch(rig, bones) == pytest.approx(baked, abs=1e-4)
        assert not performance_edited(rig)
    assert drift(baked[:, :2]) < MOST_DRIFT
    bpy.ops.offbook.clear()
    rig = reload(tmp_path).objects["Person"]
    assert rig.animation_data.action.name == "Person Wave"
    assert [(track.name, track.mute) for track in rig.animation_data.nla_tracks] == tracks


@pytest.mark.skipif(not actions.HAS_SLOTS, reason="slots came with Blender 4.4")
@pytest.mark.every_blender
def test_the_right_slot_of_an_action_is_played(scene):
    other = making.lamp()
    other.pose.bones["Arm"].keyframe_insert("location", frame=500)
    action = other.animation_data.action
    action.name = "Walk"
    rig = mixamo()
    walk = mixamo_walk(rig)
    slot = action.slots.new("OBJECT", "Somebody")
    bag = action.layers[0].strips[0].channelbag(slot, ensure=True)
    for curve in actions.fcurves(walk):
        keys = np.array([key.co for key in curve.keyframe_points])
        actions.set_keys(bag.fcurves.new(curve.data_path, index=curve.array_index), *keys.T)
    bpy.data.actions.remove(walk)
    assert purposes(rig) == {"walk": "Walk"}
    send(rig, AHEAD)
    bake(48)
    assert drift(watch(rig, MIXAMO_FEET)) < MOST_DRIFT


@pytest.mark.parametrize("name", ["Idle", "Walk"])
def test_a_clip_of_one_frame_is_a_held_pose(scene, name):
    rig = making.lamp()
    rig.pose.bones["Arm"].location.y = 0.5
    rig.pose.bones["Arm"].keyframe_insert("location", frame=7)
    rig.animation_data.action.name = name
    send(rig, AHEAD)
    bake(24)
    assert np.ptp(watch(rig, ["Arm"])[..., 2]) < 1e-5
    assert rig.pose.bones["Arm"].location.y == pytest.approx(0.5)


def test_a_rig_with_no_clips_that_is_no_humanoid_glides_with_a_note(scene):
    rig = making.lamp()
    send(rig, AHEAD)
    assert "glides" in bake(120)
    assert watch(rig, ["Arm"])[-1, 0] == pytest.approx(AHEAD, abs=0.05)
    assert not rig.animation_data.nla_tracks


def test_a_clip_that_does_not_fit_is_named(scene):
    walk = mixamo_walk(mixamo())
    figure = measure(person(), [("walk", walk, 0)])
    assert "does not fit" in figure.messages[0].text


def test_copies_are_measured_once_whatever_their_place_and_size(scene):
    rig = person()
    copy, giant = make_copies(rig, 2)
    copy.rotation_euler.z = 1.0
    giant.scale *= 2
    cache = RigCache()
    first, turned, large = (figure_of(each, cache) for each in (rig, copy, giant))
    assert first.study is turned.study is large.study
    assert turned.facing == pytest.approx(first.facing + 1.0)
    assert turned.ground == pytest.approx(np.array(copy.location), abs=1e-4)
    assert large.clip_set.walk_speed == pytest.approx(2 * first.clip_set.walk_speed)
    assert copy.children[0].modifiers[0].object == copy
