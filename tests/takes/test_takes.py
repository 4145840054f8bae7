"""Named takes, baking from a frame, Why, Review, and telling that a bake is out of date."""

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, texts, wall

from offbook.addon.bake.changes import changed_since_bake
from offbook.addon.baked.crowds import whole_take
from offbook.addon.scene.read import read_scene
from offbook.addon.ui.takes.looking import explain
from offbook.core.takes.review import review
from offbook.core.world.work import finish

ROUNDING = 1e-6


def test_takes_are_kept_in_the_file_and_switched_between(scene, tmp_path):
    ground()
    mia = agent((0, 0))
    goal(mia, "WANDER")
    seen = {}
    for seed, name in enumerate(("Calm", "Lively")):
        scene.offbook.seed = seed
        bake(6)
        bpy.ops.offbook.save_take(name=name)
        seen[name] = Playback([mia]).position
    assert np.abs(seen["Calm"] - seen["Lively"]).max() > 0.3
    mia.name = "Renamed"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "takes.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "takes.blend"))
    for name, position in seen.items():
        assert bpy.ops.offbook.switch_take(name=name) == {"FINISHED"}
        assert np.abs(Playback([bpy.data.objects["Renamed"]]).position - position).max() < ROUNDING


def test_baking_from_a_frame_keeps_what_came_before_and_joins_smoothly(scene):
    ground()
    mia, tom = agent((-5, 0), (-3, 0)), agent((-5, -3), (3, -3), name="Tom")
    last = goal(mia, "GO_TO", empty((6, 0)))
    bake(10)
    before = Playback([mia, tom])
    last.target.location, mia.offbook.speed, scene.frame_end = (2, 5, 0), 1.0, 340
    assert bpy.ops.offbook.bake_from(frame=100) == {"FINISHED"}
    after = Playback([mia, tom])
    kept = slice(2 * 99 + 1)
    assert after.position[kept] == pytest.approx(before.position[kept], abs=0.005)
    assert after.position[: len(before.position), 1] == pytest.approx(
        before.position[:, 1], abs=0.005
    )
    after.assert_ends_at([(2, 5), (3, -3)])
    after.assert_clean()
    assert after.position[kept.stop :, 0, 0].min() > before.at(100)[0, 0] - 0.1


def test_why_names_the_mind_the_order_and_what_was_noticed(scene):
    ground()
    mia = agent((0, 0), empty((2, 0), "Door"))
    empty((2, 3), "Lamp")
    mia.offbook.table = bpy.data.texts.new("Table")
    mia.offbook.table.from_string(',Rest,Go\n"Near(lamp, 9)",0,1\nStyle,still,arrival')
    bake(8)
    bpy.context.view_layer.objects.active = mia
    scene.frame_set(10)
    answer = explain(bpy.context)
    assert (answer.mind, answer.order) == ("Its goals", "Go to Door")
    assert answer.route[-1] == pytest.approx((2, 0, 0), abs=0.1)
    scene.frame_set(90)
    answer = explain(bpy.context)
    assert (answer.mind, answer.order) == ("Its table", "Arrival Lamp")
    assert "lamp" in dict(answer.reasons)["Percepts"]


def test_why_does_not_take_keys_or_street_life_for_a_mind(scene):
    ground()
    hero = agent((0, 5), role="HERO")
    crowd = wall(-3, -3, 3, 3, 0, 0, name="Guests", role="CROWD")
    crowd.offbook.count, crowd.offbook.phoning = 1, 100
    bake(1)
    scene.frame_set(20)
    for obj, mind in ((hero, "Your keys"), (crowd, "Its crowd or group")):
        bpy.context.view_layer.objects.active = obj
        assert explain(bpy.context).mind == mind
        assert bpy.ops.offbook.add_note.poll() == (obj == crowd)


def test_review_finds_each_blemish_and_goes_to_its_frame(scene):
    ground()
    mia = agent((-3, 0), (3, 0))
    agent((3, 2), (-3, 2), name="Tom")
    bake(7)
    bpy.ops.offbook.review()
    assert texts(scene.offbook.blemishes) == ["No blemishes."]
    wall(5, 5, 9, 9, name="Block")
    agent((0, 4), (7, 7, 2.5), name="Shut Out")
    agent((-9, -9), (9, -9), name="Slow")
    for y in (-5.4, -4.8):
        wall(-9, y, 9, y + 0.1)
    agent((-6, -5.05), (6, -5.05), name="Blocked")
    agent((-4, -5.05), name="Statue", role="HERO")
    mia.offbook.lock_motion = bpy.data.objects["Tom"].offbook.lock_motion = True
    mia.location.y += 2
    bake(12)
    bpy.ops.offbook.review()
    found = texts(scene.offbook.blemishes)
    assert "Shut Out cannot reach Goal.002." in found
    assert "Slow has not arrived when the shot ends." in found
    assert "Blocked is stuck for four seconds or more." in found
    [index] = [k for k, text in enumerate(found) if "overlaps" in text]
    bpy.ops.offbook.show_message(index=index, is_blemish=True)
    apart = mia.matrix_world.translation - bpy.data.objects["Tom"].matrix_world.translation
    assert apart.length < 0.4


def test_one_who_goes_there_and_back_is_not_stuck(scene):
    ground()
    mia = agent((-3, 0), (1, 0))
    goal(mia, "GO_TO", empty((-3, 0)))
    bake(10)
    take = whole_take(scene)
    # Out and back at one pace, so that it passes each spot twice, some four seconds apart.
    take.position[:, 0, 0] = 1 - np.abs(np.arange(take.clock.steps) - 72) / 18
    found = finish(review(take, finish(read_scene(scene)).stage))
    assert not texts(found)


def test_review_finds_feet_that_slide(scene):
    ground(30)
    bpy.ops.offbook.add_character(kind="BIRD")
    bpy.context.object.offbook.locomotion = {"WALK"}
    goal(bpy.context.object, "GO_TO", empty((0, -5)), speed=3)
    bake(4)
    bpy.ops.offbook.review()
    assert texts(scene.offbook.blemishes) == ["Bird slides: it goes faster than its clips can."]


@pytest.mark.every_blender
def test_the_panel_knows_when_the_scene_has_changed_since_the_bake(scene, tmp_path):
    ground()
    mia, crate = agent((0, 0), (3, 0)), wall(5, 5, 6, 6, name="Crate")
    crate.rotation_mode = "AXIS_ANGLE"
    bake(2)
    scene.frame_set(20)
    mia.offbook.lock_motion = True
    mia.update_tag()
    bpy.context.view_layer.update()
    assert changed_since_bake(scene) == ""
    for obj, name, value in (
        (crate, "location", (1, 0, 0)),
        (crate, "rotation_axis_angle", (1, 0, 0, 1)),
        (mia.offbook, "speed", 2.0),
    ):
        was = np.copy(getattr(obj, name)).tolist()
        setattr(obj, name, value)
        obj.id_data.update_tag()
        bpy.context.view_layer.update()
        assert changed_since_bake(scene) == obj.id_data.name
        setattr(obj, name, was)
        obj.id_data.update_tag()
        bpy.context.view_layer.update()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert changed_since_bake(bpy.context.scene) == ""


def test_a_second_visit_is_not_taken_for_a_late_first_one(scene):
    ground()
    mia, door = agent((0, 0)), empty((2, 0), "Door")
    goal(mia, "GO_TO", door, use_arrive=True, arrive_frame=72)
    goal(mia, "GO_TO", empty((0, 0)))
    goal(mia, "GO_TO", door)
    bake(10)
    bpy.ops.offbook.review()
    assert texts(scene.offbook.blemishes) == ["No blemishes."]
