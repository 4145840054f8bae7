"""A performance can be rebaked, undone and cleared without a trace."""

import bpy
import pytest
from rigs.rig_baking import activate, bake, reload, send
from rigs.rig_driving import figure_of
from rigs.rig_making import MIXAMO_FEET, PERSON_FEET, mixamo, mixamo_walk, person
from rigs.rig_watching import drift, snapshot, watch

from offbook.addon import actions
from offbook.addon.bake.job import bake_scene
from offbook.addon.rigs import make_copies
from offbook.addon.rigs.record import performance_edited

GOAL = (2, -3, 0)
BONES = [*PERSON_FEET, "Hand.R", "Head"]


def busy_person():
    """With an active action and an unmuted track of the animator's own."""
    rig = person()
    actions.assign(rig.animation_data, bpy.data.actions["Person Wave"])
    rig.animation_data.nla_tracks["Person Sit"].mute = False
    bpy.context.scene.frame_set(1)
    send(rig, GOAL)
    return rig


@pytest.mark.every_blender
def test_five_bakes_and_a_clear_leave_nothing(scene):
    rig = busy_person()
    before = snapshot()
    for speed in (1.0, 3.0, 0.0, 2.0, 1.3):
        rig.offbook.speed = speed
        bake(24)
        scene.frame_set(9)
        tracks = rig.animation_data.nla_tracks
        named = [*bpy.data.actions, *tracks, *(strip for each in tracks for strip in each.strips)]
        assert not [each.name for each in named if ".00" in each.name or "Replaced" in each.name]
    bpy.ops.offbook.clear()
    scene.frame_set(1)
    assert snapshot() == before


def test_their_own_animation_does_not_show_through(scene):
    rig = person()
    send(rig, GOAL)
    bake(24)
    expected = watch(rig, BONES)
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = busy_person()
    bake(24)
    assert watch(rig, BONES) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("doing", "baked_before"),
    [("Measuring characters", False), ("Writing keys", False), ("Writing keys", True)],
)
def test_a_stopped_bake_leaves_the_file_as_it_was(scene, doing, baked_before):
    rig = busy_person()
    make_copies(rig, 1)
    scene.frame_end = 24
    if baked_before:
        bake()
    rig.offbook.speed = 3.0
    scene.frame_set(7)
    before = snapshot()
    work = bake_scene(scene)
    reports = (progress for progress in work if progress and progress.doing == doing)
    next(reports), next(reports)
    work.close()
    scene.frame_set(scene.frame_current)
    assert snapshot() == before
    assert not performance_edited(rig)


def test_a_bake_that_fails_while_writing_leaves_the_file_as_it_was(scene):
    rig = busy_person()
    make_copies(rig, 1)
    bake(24)
    before = snapshot()
    work = bake_scene(scene)
    reports = (progress for progress in work if progress and progress.doing == "Writing keys")
    next(reports), next(reports)
    with pytest.raises(MemoryError):
        work.throw(MemoryError)
    scene.frame_set(1)
    assert snapshot() == before


def test_measuring_ignores_a_bake(scene):
    rig = mixamo()
    mixamo_walk(rig)
    before = figure_of(rig)
    send(rig, GOAL)
    bake(24)
    scene.frame_set(10)
    after = figure_of(rig)
    assert after.clip_set.clips == before.clip_set.clips
    assert (after.radius, after.height) == pytest.approx((before.radius, before.height))


@pytest.mark.every_blender
def test_a_bake_survives_renaming_and_reloading_and_keeps_their_only_action(scene, tmp_path):
    rig = mixamo()
    mixamo_walk(rig, name="Stroll Walk")
    send(rig, GOAL)
    bake(48)
    rig.name = "Mia"
    rig.animation_data.nla_tracks[0].name = "Mine Now"
    rig = reload(tmp_path).objects["Mia"]
    assert drift(watch(rig, MIXAMO_FEET)) < 0.03
    assert not performance_edited(rig)
    bpy.ops.offbook.clear()
    assert rig.animation_data.action.name == "Stroll Walk"
    assert not rig.animation_data.nla_tracks


def duplicate(rig):
    """As Shift+D does it."""
    activate(rig)
    rig.children[0].select_set(True)
    bpy.ops.object.duplicate()
    bpy.context.object.location.x -= 20
    return bpy.context.object


def test_a_duplicate_of_a_baked_character_clears_by_itself(scene):
    rig = busy_person()
    bake(24)
    baked = watch(rig, BONES)
    copy = duplicate(rig)
    bpy.ops.offbook.clear(only_selected=True)
    assert copy.animation_data.action.name.startswith("Person Wave")
    assert not [track for track in copy.animation_data.nla_tracks if "Offbook" in track.name]
    assert watch(rig, BONES) == pytest.approx(baked)


def test_a_duplicate_of_a_baked_character_bakes_as_itself(scene):
    rig = busy_person()
    bake(36)
    baked = watch(rig, BONES)
    copy = duplicate(rig)
    assert "edited" not in bake()
    assert copy.offbook.identity != rig.offbook.identity
    assert watch(rig, BONES) == pytest.approx(baked, abs=1e-4)
    feet = watch(copy, PERSON_FEET)
    assert drift(feet) < 0.03
    assert feet[-1, :, 0].mean() > -19.2
    bpy.ops.offbook.clear()
    assert not [action.name for action in bpy.data.actions if "Offbook" in action.name]


def test_a_locked_character_keeps_its_performance(scene):
    rig = busy_person()
    bake(36)
    baked = watch(rig, BONES)
    activate(rig)
    bpy.ops.offbook.make_copies(count=1)
    rig.offbook.lock_motion = True
    rig.offbook.goals[0].target.location = (-4, 0, 0)
    bake()
    assert watch(rig, BONES) == pytest.approx(baked, abs=1e-5)
    assert not performance_edited(rig)
    actions_kept = len(bpy.data.actions)
    bake()
    assert len(bpy.data.actions) == actions_kept


@pytest.mark.parametrize("role", ["HERO", "IGNORE"])
def test_a_character_that_is_no_longer_an_agent_can_be_cleared(scene, role):
    rig = busy_person()
    send(person(), (-2, -2, 0))
    before = snapshot()
    bake(24)
    rig.offbook.role = role
    bake()
    bpy.ops.offbook.clear()
    assert snapshot() == before


@pytest.mark.parametrize("edit", ["influence", "mute", "feet", "clip"])
def test_edits_are_noticed(scene, edit):
    rig = person()
    send(rig, GOAL)
    bake(24)
    scene.frame_set(5)
    assert not performance_edited(rig)
    walk, layer = (track.strips[0] for track in rig.animation_data.nla_tracks[-2:])
    if edit == "mute":
        walk.mute = True
    elif edit == "influence":
        walk.fcurves.find("influence").keyframe_points[0].co.y = 0.5
    else:
        action = layer.action if edit == "feet" else walk.action
        actions.fcurves(action)[0].keyframe_points[0].co.y += 0.1
    assert "edited by hand" in bake()
    assert performance_edited(rig)
    with pytest.raises(RuntimeError, match="edited by hand"):
        bpy.ops.offbook.clear()


@pytest.mark.every_blender
def test_a_layer_over_the_bake_stays_on_top_through_a_rebake(scene):
    rig = person()
    send(rig, GOAL)
    bake(24)
    polish = rig.animation_data.nla_tracks.new()
    polish.name = "Polish"
    polish.strips.new("Polish", 1, bpy.data.actions["Person Talk"]).blend_type = "COMBINE"
    assert not performance_edited(rig)
    rig.offbook.speed = 2.5
    bake()
    top = rig.animation_data.nla_tracks[-1]
    assert (top.name, top.mute) == ("Polish", False)
