"""Each kind of goal, and its timing."""

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.staging import agent, bake, curve, empty, goal, ground, key, ring, texts, wall


@pytest.fixture
def mia(scene):
    ground()
    return agent((-5, 0))


def played_cleanly(objects, seconds, **checks):
    assert texts(bake(seconds)) == []
    played = Playback(objects)
    played.assert_clean(**checks)
    return played


def test_it_stops_beside_a_solid_on_its_own_side_of_the_wall(mia):
    wall(0, -3, 0.1, 3)
    goal(mia, "GO_TO", wall(0.1, -0.5, 0.7, 0.5, 0, 0.9, name="Desk"))
    x, y, z = played_cleanly([mia], 11).end[0]
    assert x > 0.3 and z == pytest.approx(0, abs=0.01)
    assert 0.22 < np.hypot(max(x - 0.7, 0), max(abs(y) - 0.5, 0)) < 0.6


@pytest.mark.parametrize("thing", ["cup", "empty"])
def test_it_goes_to_the_table_for_something_on_it(mia, thing):
    wall(-0.6, -0.6, 0.6, 0.6, 0, 0.75, name="Table")
    goal(mia, "GO_TO", wall(0, 0, 0.1, 0.1, 0.75, 0.85) if thing == "cup" else empty((0, 0, 0.8)))
    end = played_cleanly([mia], 8).end[0]
    assert np.linalg.norm(end) < 1.2 and abs(end[2]) < 0.01


def test_it_goes_inside_a_place(mia):
    goal(mia, "GO_TO", wall(2, -1, 5, 2, name="Kitchen", role="PLACE"))
    x, y, _ = played_cleanly([mia], 9).end[0]
    assert 2.22 < x < 4.78 and -0.78 < y < 1.78


def test_it_keeps_to_a_curve_and_goes_round_what_stands_on_it(mia):
    xs = np.linspace(-5, 7, 60)
    goal(mia, "FOLLOW_PATH", curve(np.column_stack([xs, 2 * np.sin((xs + 5) / 2)])))
    wall(3.9, -2.6, 5.1, -1.2, 0, 0.9, name="Crate")
    played = played_cleanly([mia], 15)
    x, y, _ = played.position[:, 0].T
    assert np.abs(y - 2 * np.sin((x + 5) / 2))[x < 2].max() < 0.12
    played.assert_ends_at([(7, 2 * np.sin(6))])


@pytest.mark.parametrize("add", ["bezier_circle", "nurbs_circle", "bezier_curve", "nurbs_path"])
def test_it_follows_each_kind_of_curve(mia, add):
    getattr(bpy.ops.curve, f"primitive_{add}_add")(radius=2)
    path = bpy.context.object
    line = np.array([vertex.co for vertex in path.to_mesh().vertices])
    path.data.bevel_depth, path.offbook.role = 0.05, "AUTO"
    goal(mia, "FOLLOW_PATH", path)
    assert texts(bake(15)) == []
    walked = Playback([mia]).position[:, 0]
    assert np.linalg.norm(line[:, None] - walked, axis=2).min(axis=1).max() < 0.3


def test_it_follows_another_round_a_wall_and_stops_behind(mia):
    wall(0, -3, 0.2, 3)
    leader = agent((-3, 0), (5, 0), name="Tom")
    goal(mia, "FOLLOW", leader, distance=1.5)
    played = played_cleanly([mia, leader], 14)
    apart = np.linalg.norm(played.position[:, 0] - played.position[:, 1], axis=1)
    assert apart[-1] == pytest.approx(1.5, abs=0.2) and apart.max() < 3


def test_it_catches_a_moving_object_and_goes_on_to_its_next_goal(mia):
    ball = empty((0, -6), "Ball")
    key(ball, "location", {1: (0, -6, 0.3), 300: (0, 8, 0.3)})
    goal(mia, "CHASE", ball)
    goal(mia, "GO_TO", empty((-5, 0)))
    assert texts(bake(13)) == []
    played = Playback([mia, ball])
    assert (
        np.linalg.norm((played.position[:, 0] - played.position[:, 1])[:, :2], axis=1).min() < 0.5
    )
    assert np.linalg.norm(played.end[0] - (-5, 0, 0)) < 0.1


def test_it_flees_without_getting_cornered_against_a_wall(mia):
    wall(-7, -10, -6.8, 10)
    wolf = agent((2, 0), role="HERO", name="Wolf")
    key(wolf, "location", {1: (2, 0, 0), 150: (-6, 0, 0)})
    goal(mia, "FLEE", wolf, distance=4)
    played = played_cleanly([mia, wolf], 11, given=[1])
    apart = np.linalg.norm(played.position[:, 0] - played.position[:, 1], axis=1)
    assert apart.min() > 2 and apart[-1] > 4


@pytest.mark.parametrize("by", ["object", "stops", "open curve", "closed curve"])
def test_a_patrol_keeps_coming_back(mia, by):
    patrol = goal(mia, "PATROL")
    if by == "stops":
        patrol.stops = bpy.data.collections.new("Stops")
        for at in [(-2, 0), (-3, 2), (-5, 0)]:
            patrol.stops.objects.link(empty(at))
    elif by == "object":
        patrol.target = empty((-2, 0))
    else:
        points = ring(24, 1.5) - (3.5, 0) if by == "closed curve" else [(-5, 0), (-2, 0)]
        patrol.target = curve(points, closed=by == "closed curve")
    played = played_cleanly([mia], 22, at_rest=False)
    there = np.linalg.norm(played.position[:, 0] - (-2, 0, 0), axis=1) < 0.3
    assert (np.diff(there.astype(int)) == 1).sum() >= 2


def test_it_wanders_within_a_place_and_the_seed_changes_where(scene, mia):
    goal(mia, "WANDER", wall(-8, -3, -1, 3, name="Yard", role="PLACE"))
    first = played_cleanly([mia], 20, at_rest=False)
    assert (np.abs(first.position[:, 0, :2] - (-4.5, 0)) < (3.7, 3.2)).all()
    assert first.speed.mean() > 0.8
    scene.offbook.seed = 1
    assert np.abs(played_cleanly([mia], 20, at_rest=False).position - first.position).max() > 1


def test_it_waits_faces_and_starts_on_a_frame(mia):
    goal(mia, "WAIT", duration=24)
    goal(mia, "FACE", empty((-5, 5)))
    goal(mia, "GO_TO", empty((-5, 2)), start_frame=100)
    played = played_cleanly([mia], 8)
    heading = dict(zip(played.frames, np.sin(played.heading[:, 0]), strict=True))
    assert heading[24] == pytest.approx(-1) and heading[70] == pytest.approx(1, abs=1e-3)
    assert np.linalg.norm(played.at(100) - played.at(1)) < 0.005
    assert np.linalg.norm(played.at(112) - played.at(1)) > 0.2


@pytest.mark.parametrize("frame", [130, 220, 500])
def test_it_paces_itself_to_arrive_on_a_frame(mia, frame):
    wall(0, -2, 0.2, 2)
    goal(mia, "GO_TO", empty((4, 0)), arrive_frame=frame)
    assert texts(bake(23)) == []
    played = Playback([mia])
    assert played.last_moving_frame() == pytest.approx(frame, abs=3)
    played.assert_ends_at([(4, 0)])


def test_too_soon_an_arrival_gives_the_earliest_frame_and_that_one_works(mia):
    mia.offbook.speed = 1.2
    asked = goal(mia, "GO_TO", empty((4, 0)), arrive_frame=60)
    [warning] = bake(11)
    text = warning.text
    bpy.ops.offbook.fix(index=0)
    assert f"the earliest is frame {asked.arrive_frame}" in text
    assert texts(bake()) == []
    assert Playback([mia]).last_moving_frame() == pytest.approx(asked.arrive_frame, abs=3)


def test_pre_roll_opens_the_shot_with_everyone_moving(scene, mia):
    goal(mia, "GO_TO", empty((4, 0)))
    scene.offbook.pre_roll = 36
    assert played_cleanly([mia], 8).speed[0, 0] == pytest.approx(1.34, abs=0.05)


def test_a_distance_that_the_panel_hides_changes_nothing(scene):
    ground(15)
    hunter = agent((0, 0))
    goal(hunter, "CHASE", empty((8, 0), "Hare"), distance=6)

    assert bake(6) == []
    scene.frame_set(scene.frame_end)
    assert hunter.matrix_world.translation.x > 7
