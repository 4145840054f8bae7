"""Characters among each other, and among things that are keyed by hand."""

import math

import numpy as np
import pytest
from support.cleanness import walking
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, key, ring, texts, wall


def all_arrive(trips, seconds, radii=0.22):
    radii = np.broadcast_to(radii, len(trips))
    walkers = [agent(*trip, radius=radius) for trip, radius in zip(trips, radii, strict=True)]
    assert texts(bake(seconds)) == []
    played = Playback(walkers, [walking(radius) for radius in radii])
    played.assert_ends_at([end for _, end in trips], within=0.15)
    played.assert_clean()
    return played


def corridor():
    ground()
    wall(-3, 0.35, 3, 10)
    wall(-3, -0.35, 3, -10)


def test_two_exactly_head_on_step_aside_early_and_keep_their_pace(scene):
    ground()
    played = all_arrive([((-5, 0), (5, 0)), ((5, 0), (-5, 0))], 10)
    apart = played.position[:, 1] - played.position[:, 0]
    assert abs(apart[np.argmax(apart[:, 0] < 2), 1]) > 0.15
    assert played.speed[played.rate : 7 * played.rate].min() > 1.2


def test_twenty_on_a_circle_cross_to_the_opposite_point(scene):
    ground()
    all_arrive([(point, -point) for point in ring(20, 5)], 24)


def test_bodies_of_different_sizes_cross(scene):
    ground()
    all_arrive([(point, -point) for point in ring(8, 6)], 24, [0.12, 0.7, 0.22, 0.4] * 2)


def test_two_meeting_in_a_corridor_that_fits_one_both_arrive(scene):
    corridor()
    all_arrive([((-5, 0), (6, 0)), ((5, 0), (-6, 0))], 25)


def test_two_files_meeting_in_a_corridor_all_arrive(scene):
    corridor()
    all_arrive(
        [((side * (4 + k), 0), (-side * 7, k - 1)) for side in (-1, 1) for k in range(3)], 45
    )


def test_someone_standing_in_a_corridor_lets_another_by_and_goes_back(scene):
    corridor()
    pair = [agent((-5, 0), (6, 0)), agent((2, 0))]
    assert texts(bake(20)) == []
    played = Playback(pair)
    played.assert_ends_at([(6, 0), (2, 0)])
    played.assert_clean()


@pytest.mark.parametrize("starts", [ring(10, 5), [(-6, 0.6 * k - 3) for k in range(10)]])
def test_ten_sent_to_one_point_gather_round_it_and_stand_still(scene, starts):
    ground()
    point = empty((0, 0))
    group = [agent(start, point) for start in starts]
    assert texts(bake(15)) == []
    played = Playback(group)
    played.assert_clean()
    assert np.linalg.norm(played.end, axis=1).max() < 1.5


def test_many_with_one_goal_file_through_a_door(scene):
    ground()
    wall(0, 0.5, 0.1, 10)
    wall(0, -0.5, 0.1, -10)
    point = empty((6, 0))
    group = [agent((-2 - 0.7 * (k // 6), 0.7 * (k % 6) - 1.5), point) for k in range(30)]
    assert texts(bake(42)) == []
    played = Playback(group)
    played.assert_clean()
    assert np.linalg.norm(played.end - (6, 0, 0), axis=1).max() < 3


def test_two_that_start_on_the_same_spot_part(scene):
    ground()
    pair = [agent((0, 0), (3, 0)), agent((0, 0), (-3, 0))]
    [warning] = bake(6)
    assert "another character" in warning.text
    played = Playback(pair)
    played.assert_ends_at([(3, 0), (-3, 0)])
    played.assert_clean()


@pytest.mark.parametrize("top", [0.75, 2.5])
def test_an_agent_inside_a_table_or_a_cupboard_is_moved_out_with_a_warning(scene, top):
    ground()
    wall(-1, -0.5, 1, 0.5, 0, top, name="Table")
    mia = agent((0, 0.1), (4, 3))
    [warning] = bake(7)
    assert 'starts inside "Table"' in warning.text and warning.object == mia
    played = Playback([mia])
    played.assert_ends_at([(4, 3)])
    played.assert_clean()


def sliding_door(keys, other_way):
    ground()
    wall(0, 0.5, 0.1, 10)
    wall(0, -0.5, 0.1, -5 if other_way else -10)
    door = wall(-0.1, -0.6, -0.02, 0.6, name="Door")
    key(door, "location", {frame: (0, y, 0) for frame, y in keys.items()})
    return door


def test_when_a_door_closes_the_agent_takes_the_other_way(scene):
    door = sliding_door({20: 1.3, 44: 0}, other_way=True)
    mia = agent((-5, 0), (4, 0))
    assert texts(bake(15)) == []
    played = Playback([mia], moving=door)
    played.assert_ends_at([(4, 0)])
    played.assert_clean()
    assert played.position[:, 0, 1].min() < -5


@pytest.mark.parametrize("closing", [20, 62, 75])
def test_with_no_other_way_it_waits_for_the_door_to_open(scene, closing):
    door = sliding_door({closing: 1.3, closing + 20: 0, 200: 0, 224: 1.3}, other_way=False)
    mia = agent((-5, 0), (4, 0))
    assert texts(bake(15)) == []
    played = Playback([mia], moving=door)
    played.assert_ends_at([(4, 0)])
    played.assert_clean()
    assert played.at(190)[0, 0] < 0
    assert np.linalg.norm(played.at(190) - played.at(166)) < 0.01


def test_a_waiting_agent_keeps_clear_of_a_door_that_swings_towards_it(scene):
    ground()
    wall(0, 0.5, 0.1, 10)
    wall(0, -0.5, 0.1, -10)
    door = wall(-0.04, 0, 0, 1, name="Door")
    door.location.y = -0.5
    key(door, "rotation_euler", {100: (0, 0, 0), 130: (0, 0, math.radians(100))})
    mia = agent((-4, 0), (4, 0))
    assert texts(bake(12)) == []
    played = Playback([mia], moving=door)
    played.assert_ends_at([(4, 0)])
    played.assert_clean()


def test_a_door_that_never_opens_again_is_named(scene):
    sliding_door({5: 1.3, 20: 0}, other_way=False)
    agent((-5, 0), (4, 0))
    [warning] = bake(8)
    assert '"Door" blocks the way' in warning.text


def test_agents_make_way_for_a_hand_keyed_hero_and_go_back_to_their_marks(scene):
    ground()
    marks = [(0.9 * x, 0.9 * y + 0.03) for x in range(-2, 3) for y in (-1, 0, 1)]
    hero = agent((-6, 0), role="HERO", name="Hero")
    key(hero, "location", {1: (-6, 0, 0), 260: (6, 0, 0)})
    action = hero.animation_data.action
    group = [agent(mark) for mark in marks]
    assert texts(bake(15)) == []
    played = Playback([hero, *group])
    played.assert_clean(given=[0])
    played.assert_ends_at([(6, 0), *marks], within=0.2)
    assert hero.animation_data.action == action and not hero.animation_data.nla_tracks
    assert np.abs(played.position[:, 0, 1]).max() == 0


def test_a_hero_whose_keys_are_on_a_child_is_given_room(scene):
    ground()
    hero, body = empty((0, 0), "Hero"), agent((-4, 0), role="AUTO")
    hero.offbook.role, body.parent = "HERO", hero
    key(body, "location", {1: (-4, 0, 0), 200: (4, 0, 0)})
    mia = agent((3, 0), (-4, 0))
    assert texts(bake(10)) == []
    Playback([body, mia]).assert_clean(given=[0])


def test_nobody_waits_at_a_shut_door_because_something_else_will_move(scene):
    sliding_door({1: 1.3, 10: 0}, other_way=False)
    key(wall(6, 6, 8, 7, name="Car"), "location", {200: (0, 0, 0), 220: (1, 0, 0)})
    mia = agent((-3, 0), (4, 0))
    goal(mia, "GO_TO", empty((-3, 0)))
    bake(10)
    assert Playback([mia]).last_moving_frame() < 180
