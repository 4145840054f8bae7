"""Slips and impossible goals: each names its cause, and its button works."""

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.shapes import block, floor
from support.staging import agent, bake, curve, empty, goal, ground, key, mesh_object, texts, wall

from offbook.addon.scene.read import read_scene
from offbook.core.sim.run import simulate
from offbook.core.world.work import finish


def wall_with_doorway(width):
    ground()
    wall(0, width / 2, 0.1, 10, name="Wall.004")
    wall(0, -width / 2, 0.1, -10, name="Wall.005")


def fix_and_arrive(mia, end):
    assert bpy.ops.offbook.fix(index=0) == {"FINISHED"}
    assert texts(bake()) == []
    played = Playback([mia])
    played.assert_ends_at([end])
    return played


def test_a_narrow_doorway_is_measured_and_the_agent_goes_as_near_as_it_can(scene):
    wall_with_doorway(0.36)
    mia = agent((-4, 0), (3, 2))
    [warning] = bake(8)
    assert 'Mia cannot reach "Goal": the gap near "Wall.00' in warning.text
    assert "0.36 m wide" in warning.text and "Radius" in warning.text
    played = Playback([mia])
    played.assert_ends_at([(-0.23, 2)])
    played.assert_clean()


def test_a_low_lintel_is_measured(scene):
    wall_with_doorway(1)
    wall(0, -0.5, 0.1, 0.5, 1.5, 2.5, name="Lintel")
    agent((-4, 0), (3, 2))
    [warning] = bake(8)
    assert '1.50 m of headroom under "Lintel"' in warning.text


def test_a_goal_upstairs_with_no_stairs_says_how_high_it_is(scene):
    ground()
    wall(0, -3, 5, 3, 2.8, 3, name="Deck")
    agent((-4, 0), (3, 0, 3))
    [warning] = bake(8)
    assert "3.00 m above" in warning.text


def test_a_goal_off_the_floor_is_approached_to_the_edge(scene):
    ground(3)
    mia = agent((0, 0), (8, 0))
    [warning] = bake(5)
    assert "Move the goal" in warning.text
    Playback([mia]).assert_ends_at([(2.77, 0)])


def test_a_door_modelled_shut_gets_a_passage(scene):
    wall_with_doorway(0.9)
    wall(0.03, -0.45, 0.07, 0.45, 0, 2.05, name="Panel")
    mia = agent((-4, 3), (3, 3))
    [warning] = bake(11)
    assert '"Panel" is shut' in warning.text
    x, y, _ = fix_and_arrive(mia, (3, 3)).position[:, 0].T
    assert abs(y[np.argmax(x > 0)]) < 0.3


def test_a_building_in_one_mesh_gets_a_passage_where_the_agent_stopped(scene):
    mesh_object("House", np.concatenate([floor(), block(0, -10, 0.2, 10)]))
    mia = agent((-4, 1), (3, 1))
    [warning] = bake(9)
    assert '"House" closes off' in warning.text
    fix_and_arrive(mia, (3, 1))


@pytest.mark.parametrize("how", ["removed", "unlinked"])
def test_a_deleted_target_names_the_remedy_and_the_next_goal_goes_on(scene, how):
    ground()
    mia = agent((0, 0), (3, 0))
    target = mia.offbook.goals[0].target
    goal(mia, "GO_TO", empty((0, 2)))
    (bpy.data.objects.remove if how == "removed" else scene.collection.objects.unlink)(target)
    [warning] = bake(4)
    assert "goal 1" in warning.text and "Pick" in warning.text
    Playback([mia]).assert_ends_at([(0, 2)])


def test_with_no_agent_the_bake_is_refused_with_the_remedy(scene):
    ground()
    with pytest.raises(RuntimeError, match="set its Role to Agent"):
        bpy.ops.offbook.bake()
    assert scene.offbook.messages[0].level == "ERROR"


def test_action_that_overruns_the_range_extends_it(scene):
    ground()
    mia = agent((-6, 0), (6, 0))
    goal(mia, "WAIT", duration=30)
    goal(mia, "GO_TO", empty((6, 4)))
    [warning] = bake(3)
    assert "not finished" in warning.text
    played = fix_and_arrive(mia, (6, 4))
    assert scene.frame_end - played.last_moving_frame() < 100


def test_a_crowd_that_queues_at_a_door_is_given_the_time_that_it_needs(scene):
    ground(12)
    wall(0, -12, 0.2, -0.5)
    wall(0, 0.5, 0.2, 12)
    crowd = mesh_object("Crowd", floor(2.5), "CROWD")
    crowd.location.x, crowd.offbook.count = -3.5, 30
    goal(crowd, "GO_TO", empty((7, 0)))
    bake(1)
    (notice,) = [k for k, each in enumerate(scene.offbook.messages) if "not finished" in each.text]
    assert bpy.ops.offbook.fix(index=notice) == {"FINISHED"}
    take = finish(simulate(finish(read_scene(scene)).stage))
    arrivals = [event.seconds for event in take.events if event.kind == "arrived"]
    assert len(arrivals) == 30
    assert 0.85 < take.clock.frame(max(arrivals)) / scene.frame_end <= 1


def test_a_set_a_hundred_times_too_large_is_fitted(scene):
    for piece in (floor(6), block(0, -2, 0.1, 2), block(2, 2, 3, 4, 0, 0.75)):
        mesh_object("Set", piece * 100)
    mia = agent((-300, 0), (300, 0))
    scene.frame_end = 220
    with pytest.raises(RuntimeError, match="100 times too large"):
        bpy.ops.offbook.bake()
    fix_and_arrive(mia, (3, 0)).assert_clean()


def test_a_goal_that_never_ends_is_pointed_out(scene):
    mia = agent((0, 0))
    goal(mia, "WANDER")
    goal(mia, "GO_TO", empty((1, 1)))
    assert "goal 1 never ends" in bake(1)[0].text


def test_an_agent_with_its_own_travel_keys_follows_them(scene):
    mia = agent((0, 0), (0, 5))
    key(mia, "location", {1: (0, 0, 0), 24: (2, 0, 0)})
    assert "keys of its own" in bake(2)[0].text
    Playback([mia]).assert_ends_at([(2, 0)])


def test_a_bake_too_large_for_memory_is_refused_at_once(scene):
    for k in range(30):
        agent((k, 0))
    scene.frame_end, scene.render.fps, scene.render.fps_base = 1_000_000, 1, 10  # over a terabyte
    with pytest.raises(RuntimeError, match="Shorten the frame range"):
        bpy.ops.offbook.bake()


def test_clicking_a_message_selects_its_object_and_goes_to_its_frame(scene):
    ground()
    mia = agent((-8, 0), (8, 0))
    bake(2)
    bpy.ops.offbook.show_message(index=0)
    assert bpy.context.object == mia and mia.select_get() and scene.frame_current == scene.frame_end


@pytest.mark.parametrize("kind", ["GO_TO", "CHASE"])
def test_a_character_who_cannot_be_reached_is_given_up(scene, kind):
    wall_with_doorway(0)
    mia = agent((-3, 0))
    goal(mia, kind, agent((3, 0), name="Tom"))
    goal(mia, "GO_TO", empty((-3, 2)))
    [warning] = bake(9)
    assert 'cannot reach "Tom"' in warning.text
    played = Playback([mia])
    played.assert_ends_at([(-3, 2)])
    played.assert_clean()


def test_an_agent_shut_out_of_a_room_does_not_walk_round_the_house(scene):
    ground(12)
    for bounds in [(0, -2, 0.1, 2), (4, -2, 4.1, 2), (-8, 2, 4.1, 2.1), (-8, -2.1, 4.1, -2)]:
        wall(*bounds)
    mia = agent((-2, 0), (3.5, 0))
    bake(6)
    Playback([mia]).assert_ends_at([(-0.23, 0)])


def test_a_hero_who_fills_the_only_doorway_is_named(scene):
    wall_with_doorway(0.8)
    agent((0.05, 0), name="Guard", role="HERO")
    agent((-3, 0), (3, 0))
    assert "stuck behind Guard" in bake(14)[0].text


@pytest.mark.parametrize("slip", ["rigid body", "constraint", "rotation keys", "curve"])
def test_what_would_spoil_the_playback_is_pointed_out(scene, slip):
    ground()
    mia = agent((0, 0), (1, 0))
    if slip == "rigid body":
        bpy.context.view_layer.objects.active = mia
        bpy.ops.rigidbody.object_add()
    elif slip == "constraint":
        mia.constraints.new("LOCKED_TRACK").target = empty((5, 5))
    elif slip == "rotation keys":
        key(mia, "rotation_euler", {1: (0, 0, 0), 30: (0, 0, 3)})
    else:
        mia.offbook.goals[0].target = curve([(0, 0), (3, 0)])
    assert any(slip in text for text in texts(bake(3)))
