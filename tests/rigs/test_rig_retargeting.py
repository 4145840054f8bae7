"""Any clip on any humanoid: files of every kind, control rigs, the library and motion matching."""

import shutil

import bpy
import numpy as np
import pytest
from rigs import rig_making as making
from rigs.rig_baking import activate, bake, reload, send
from rigs.rig_driving import figure_of
from rigs.rig_watching import drift, snapshot, watch
from support.staging import ground

from offbook.addon import actions
from offbook.addon.rigs import add_clips
from offbook.addon.rigs.library import ADD_ON, preferences
from offbook.addon.rigs.skeleton_map import setting_of
from offbook.core.perform.library.bvh import read_bvh
from offbook.core.perform.library.cleaning import humanoid_in
from offbook.core.world.arrays import unit

LIMBS = [f"{part}.{side}" for side in "LR" for part in ("Thigh", "Shin", "Foot")]
LIMBS += [f"{part}.{side}" for side in "LR" for part in ("UpperArm", "Forearm", "Hand")]
LOCOMOTION = ["A1_Stand", "B3_Walk", "B1_StandToWalk", "B2_WalkToStand", "B9_WalkToTurnLeft90"]
LOCOMOTION += ["B10_WalkTurnLeft45", "B15_WalkTurnAround", "B22_SideStepLeft", "A11_CrawlForward"]
MATCHED = "Offbook Starts, Stops and Turns"


def bones_of(rig, slots):
    return [getattr(rig.offbook.skeleton, setting_of(slot)) for slot in slots]


def body(name, outside_data):
    if name == "rocketbox":
        root = making.imported(outside_data / "motion/rocketbox/Male_Adult_01.fbx")
        bpy.context.scene.render.fps = 24
    else:
        root = {"person": making.person, "mixamo": making.mixamo}.get(name, making.rigify)()
    for bone in root.pose.bones if name == "rigify in FK" else ():
        if "IK_FK" in bone:
            bone["IK_FK"] = 1.0
    root.offbook.role = "AGENT"
    activate(root)
    return root


def limb_directions(joints):
    """As seen from the hips: (frames, limbs, parts, 3)."""
    left = unit((joints[:, 0] - joints[:, 3]) * (1, 1, 0))
    axes = np.stack([np.cross(left, (0, 0, 1)), left, np.tile((0, 0, 1), (len(left), 1))], axis=2)
    return unit(np.diff(joints.reshape(-1, 4, 3, 3), axis=2)) @ axes[:, None]


@pytest.fixture
def takes(outside_data, tmp_path):
    folder = tmp_path / "takes"
    folder.mkdir()
    for name in LOCOMOTION:
        shutil.copy(outside_data / "motion/accad" / f"Male1_{name}.bvh", folder)
    return folder


@pytest.fixture
def library(scene):
    addon = bpy.context.preferences.addons.new()
    addon.module = ADD_ON
    yield preferences()
    bpy.context.preferences.addons.remove(addon)


@pytest.mark.parametrize("take", ["accad/Male1_A5_PickUpBox", "cmu/drink/14_37"])
@pytest.mark.parametrize("name", ["mixamo", "rocketbox", "rigify", "rigify in FK"])
def test_limbs_point_as_the_actors_did(scene, outside_data, name, take):
    file, rig = outside_data / "motion" / f"{take}.bvh", body(name, outside_data)
    bpy.ops.offbook.find_bones()
    (choice,) = add_clips(rig, [file])
    actions.assign(rig.animation_data, choice.action)
    recording = read_bvh(file.read_text(), take)
    slots, last = humanoid_in(recording), int(choice.action.frame_range[1])
    played = watch(rig, bones_of(rig, LIMBS), per_frame=1, first=0, last=last)
    frames = np.linspace(0, len(recording.heads) - 1, len(played)).round().astype(int)
    captured = recording.heads[frames][:, [slots[slot] for slot in LIMBS]]
    assert last / 24 == pytest.approx(recording.seconds, abs=0.1)
    cosines = (limb_directions(played) * limb_directions(captured)).sum(axis=-1)
    errors = np.degrees(np.arccos(np.clip(cosines, -1, 1)))[2:]
    assert errors.mean(axis=0).max() < (12 if name == "rigify" else 4), errors.mean(axis=0)


def test_a_control_rig_is_keyed_on_its_controls(scene):
    rig = making.rigify()
    ground()
    send(rig, (3, -3, 0))
    before = snapshot()
    assert "borrows" in bake(100)
    strips = [strip for track in rig.animation_data.nla_tracks for strip in track.strips]
    keyed = {curve.group.name for strip in strips for curve in actions.fcurves(strip.action)}
    assert keyed >= {"torso", "head", "foot_ik.L", "foot_ik.R", "hand_ik.L", "hand_ik.R"}
    assert not any(name.startswith(("DEF", "ORG", "MCH")) or "tweak" in name for name in keyed)
    assert drift(watch(rig, ["DEF-toe.L", "DEF-toe.R"], per_frame=1)) < 0.03
    bpy.ops.offbook.clear()
    assert snapshot() == before


@pytest.mark.parametrize("name", ["person", "rocketbox", "rigify"])
def test_captured_starts_stops_and_turns_are_matched_to_the_path(scene, outside_data, takes, name):
    rig = body(name, outside_data)
    bpy.ops.offbook.add_clips(directory=str(takes))
    purposes = {clip.action.name.split("_")[1]: clip.purpose for clip in rig.offbook.clips[-9:]}
    assert purposes.items() >= {"B1": "start", "B2": "stop", "B15": "turn", "B3": "walk"}.items()
    assert (purposes["A1"], purposes["B22"], purposes["A11"]) == ("idle", "step", "crawl")
    ground()
    send(rig, (0, -4, 0)).start_frame = 24
    send(rig, (3, -4, 0))
    bake(280)
    influence = rig.animation_data.nla_tracks[MATCHED].strips[0].fcurves.find("influence")
    assert np.mean([influence.evaluate(frame) for frame in range(24, 220)]) > 0.85
    joints = watch(rig, bones_of(rig, ["Toe.L", "Toe.R", "Head", "Hand.L"]), per_frame=1)
    assert drift(joints[:, :2]) < 0.03
    assert np.linalg.norm(np.diff(joints[:, 2:], 2, axis=0), axis=-1).max() < 0.035, "it pops"
    assert joints[-1, 2, :2] == pytest.approx((3, -4), abs=0.2)


def test_a_class_that_is_corrected_is_played(scene, outside_data, takes):
    rig = body("mixamo", outside_data)
    chosen = [{"name": f"Male1_{name}.bvh"} for name in ("B3_Walk", "B1_StandToWalk")]
    bpy.ops.offbook.add_clips(directory=str(takes), files=chosen)
    assert [clip.purpose for clip in rig.offbook.clips] == ["walk", "start"]
    rig.offbook.active_clip = 1
    bpy.ops.offbook.set_clip_class(kind="WALK")
    first = rig.offbook.clips[0]
    assert (first.purpose, first.action.name) == ("walk", "Male1_B1_StandToWalk")
    assert first.action.frame_range[1] < 40, "it is not cut to a stride"
    ground()
    send(rig, (0, -4, 0))
    bake(100)
    assert MATCHED not in rig.animation_data.nla_tracks
    assert drift(watch(rig, making.MIXAMO_FEET)) < 0.03


def test_the_library_serves_every_humanoid_and_survives_a_bad_file(library, takes):
    (takes / "Broken.bvh").write_text("HIERARCHY")
    library.library = str(takes)
    rigs = [making.person(), making.mixamo()]
    ground()
    for number, rig in enumerate(rigs):
        rig.location.x = 3 * number
        send(rig, (3 * number, -4, 0)).start_frame = 20
    bake(140)
    assert all(MATCHED in rig.animation_data.nla_tracks for rig in rigs)
    assert "Broken.bvh" in library.clips["Broken"].problem
    assert figure_of(rigs[1]).clip_set.clip("crawl")

    library.clips["Male1_A11_CrawlForward"].purpose = "grovel"
    (takes / "Broken.bvh").unlink()
    bpy.ops.offbook.index_library()
    assert "Broken" not in library.clips
    assert figure_of(rigs[1]).clip_set.clip("grovel")
    takes.rename(takes.with_name("unplugged"))
    assert "is not there" in bake()
    assert MATCHED in rigs[0].animation_data.nla_tracks


def test_clips_come_from_a_blend_file_at_its_own_rate(scene, tmp_path):
    scene.render.fps = 48
    making.mixamo_walk(making.mixamo(), name="Walk")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "Stroll.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = making.person()
    before = snapshot()
    (choice,) = add_clips(rig, [tmp_path / "Stroll.blend"])
    assert choice.purpose == "walk"
    assert choice.action.frame_range[1] == pytest.approx(12, abs=0.6)
    assert all(snapshot()[kind] == before[kind] for kind in ("objects", "scenes", "armatures"))
    assert not bpy.data.libraries


def test_a_seated_fbx_take_with_fingers_plays_on_another_skeleton(scene, outside_data):
    rig = making.imported(outside_data / "motion/mesh2motion/human-male.glb")
    armature = next(each for each in (rig, *rig.children_recursive) if each.pose)
    (choice,) = add_clips(
        rig, [outside_data / "motion/rocketbox/f_sit_table_idle_neutral_02.max.fbx"]
    )
    assert choice.purpose == "sit"
    assert "index_02_l" in {curve.group.name for curve in actions.fcurves(choice.action)}
    actions.assign(armature.animation_data, choice.action)
    hip, knee, ankle = watch(armature, ["thigh_l", "calf_l", "foot_l"], first=5, last=5)[0]
    assert hip[2] == pytest.approx(knee[2], abs=0.12)
    assert knee[1] < hip[1] - 0.3 and ankle[2] < 0.2


def test_a_bone_picked_by_hand_is_used_and_kept(scene, tmp_path):
    rig = making.mixamo()
    send(rig, (0, -3, 0))
    activate(rig)
    bpy.ops.offbook.find_bones()
    assert rig.offbook.skeleton.spine == "mixamorig1:Spine"
    rig.offbook.skeleton.spine = "mixamorig1:Spine1"
    bake(24)
    rig = reload(tmp_path).objects["Armature"]
    bake()
    assert figure_of(rig).study.humanoid.bones["Spine"] == "mixamorig1:Spine1"
    for name, reason in (("", "no bone for its Left Hand"), ("mixamorig1:Head", "is both its")):
        rig.offbook.skeleton.hand_l = name
        with pytest.raises(RuntimeError, match=reason):
            bake()
    bpy.ops.offbook.find_bones()
    assert rig.offbook.skeleton.hand_l == "mixamorig1:LeftHand"


def test_a_rig_is_measured_once_until_it_changes(scene):
    rig = making.mixamo()
    first = figure_of(rig).study.clip_set
    send(rig, (0, -3, 0))
    bake(24)
    assert figure_of(rig).study.clip_set is first
    rig.pose.bones[0].scale = (1.2, 1.2, 1.2)
    assert figure_of(rig).height > 2
