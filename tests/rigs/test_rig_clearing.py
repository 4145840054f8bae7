"""A performance can be rebaked, undone and cleared without a trace."""

import bpy
import pytest
from rigs.rig_driving import drive, figure_of, path
from rigs.rig_making import MIXAMO_FEET, PERSON_FEET, mixamo, mixamo_walk, person
from rigs.rig_watching import drift, snapshot, watch

from offbook.addon import actions
from offbook.addon.bake.performance import clear_performance, performance_edited
from offbook.addon.rigs import make_copies

BONES = [*PERSON_FEET, "Hand.R", "Head"]


def busy_person():
    """With an active action and an unmuted track of the animator's own."""
    rig = person()
    actions.assign(rig.animation_data, bpy.data.actions["Person Wave"])
    rig.animation_data.nla_tracks["Person Sit"].mute = False
    bpy.context.scene.frame_set(1)
    return rig


def test_five_bakes_and_a_clear_leave_nothing(scene):
    rig = busy_person()
    before = snapshot()
    for speed in (1.0, 3.0, 0.0, 2.0, 1.3):
        drive([rig], [path(speed, 1)])
        scene.frame_set(9)
        tracks = rig.animation_data.nla_tracks
        named = [*bpy.data.actions, *tracks, *(strip for each in tracks for strip in each.strips)]
        assert not [each.name for each in named if ".00" in each.name or "Replaced" in each.name]
    clear_performance(rig)
    scene.frame_set(1)
    assert snapshot() == before


def test_their_own_animation_does_not_show_through(scene):
    rig = person()
    drive([rig], [path(1.3, 1)])
    expected = watch(rig, BONES)
    bpy.ops.wm.read_homefile(use_empty=True)
    rig = busy_person()
    drive([rig], [path(1.3, 1)])
    assert watch(rig, BONES) == pytest.approx(expected, abs=1e-4)


def test_a_failed_bake_leaves_the_file_as_it_was(scene):
    rig = busy_person()
    for _ in ("never baked", "baked before"):
        scene.frame_set(1)
        before = snapshot()
        drive([rig], [path(3.0, 1)], fail=True)
        assert snapshot() == before
        assert not performance_edited(rig)
        drive([rig], [path(1.0, 1)])


def test_measuring_ignores_a_bake(scene):
    rig = mixamo()
    mixamo_walk(rig)
    before = figure_of(rig)
    drive([rig], [path(2.0, 1)])
    scene.frame_set(10)
    after = figure_of(rig)
    assert after.repertoire.clips == before.repertoire.clips
    assert (after.radius, after.height) == pytest.approx((before.radius, before.height))


def test_a_bake_survives_renaming_and_reloading_and_keeps_their_only_action(scene, tmp_path):
    rig = mixamo()
    mixamo_walk(rig, name="Stroll Walk")
    drive([rig], [path(1.2, 2)])
    rig.name = "Mia"
    rig.animation_data.nla_tracks[0].name = "Mine Now"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    rig = bpy.data.objects["Mia"]
    assert drift(watch(rig, MIXAMO_FEET)) < 0.03
    assert not performance_edited(rig)
    clear_performance(rig)
    assert rig.animation_data.action.name == "Stroll Walk"
    assert not rig.animation_data.nla_tracks


def test_a_duplicate_of_a_baked_character_clears_by_itself(scene):
    rig = busy_person()
    drive([rig], [path(1.3, 1, turn=1)])
    baked = watch(rig, BONES)
    (copy,) = make_copies(rig, 1)
    clear_performance(copy)
    assert copy.animation_data.action.name == "Person Wave"
    assert watch(rig, BONES) == pytest.approx(baked)


@pytest.mark.parametrize("edit", ["influence", "mute", "feet", "clip"])
def test_edits_are_noticed(scene, edit):
    rig = person()
    drive([rig], [path(1.3, 1, turn=1)])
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
    assert performance_edited(rig)


def test_a_layer_over_the_bake_stays_on_top_through_a_rebake(scene):
    rig = person()
    drive([rig], [path(1.3, 1)])
    polish = rig.animation_data.nla_tracks.new()
    polish.name = "Polish"
    polish.strips.new("Polish", 1, bpy.data.actions["Person Talk"]).blend_type = "COMBINE"
    assert not performance_edited(rig)
    drive([rig], [path(2.5, 1)])
    top = rig.animation_data.nla_tracks[-1]
    assert (top.name, top.mute) == ("Polish", False)
