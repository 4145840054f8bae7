"""Every travel order, aloft."""

import bpy
import numpy as np
import pytest
from air_staging import LENGTH, RADIUS, events, flier, room
from support.cleanness import flying
from support.everything import text
from support.playback import Playback
from support.shapes import block
from support.staging import (
    agent,
    bake,
    curve,
    empty,
    goal,
    ground,
    key,
    mesh_object,
    ring,
    texts,
    wall,
)

pytestmark = pytest.mark.usefixtures("scene")

MOST_ACCELERATION = 11  # at 4 m/s, braking and cornering are 9.9 m/s²


def watch(*objects, at_rest=True, cruise=4.0, moving=None):
    body = flying(RADIUS, LENGTH, cruise=cruise, acceleration=MOST_ACCELERATION)
    flight = Playback(objects, body, moving)
    flight.assert_clean(at_rest=at_rest)
    return flight


def assert_ends_at(flight, *points):
    assert np.linalg.norm(flight.end - points, axis=1).max() < 0.05


def test_a_flier_goes_to_a_point_in_the_air_and_hovers_there():
    gull = flier((0, 0, 2), to=(8, 3, 5))
    assert bake(6) == []
    flight = watch(gull)
    assert_ends_at(flight, (8, 3, 5))
    assert flight.pitch.max() > 15
    assert events() == [("arrived", "Goal")]


def test_a_flier_banks_into_its_turns():
    gull = flier((6, 0, 3))
    gull.rotation_euler.z = np.pi
    goal(gull, "FOLLOW_PATH", curve([(*point, 3) for point in ring(48, 6)], closed=True))
    assert bake(14) == []
    flight = watch(gull)
    steady = slice(100, 350)
    assert np.abs(np.linalg.norm(flight.middle[steady, 0, :2], axis=1) - 6).max() < 0.25
    balanced = np.degrees(np.arctan(4**2 / 6 / 9.81))
    assert flight.bank[steady] == pytest.approx(balanced, abs=4)
    assert np.abs(flight.bank[-1]) < 0.5


def test_a_goal_straight_overhead_is_reached_in_a_spiral():
    gull = flier((0, 0, 2), to=(0, 0, 12))
    assert bake(10) == []
    assert_ends_at(watch(gull), (0, 0, 12))


def test_two_fliers_exactly_head_on_pass_each_other():
    pair = flier((-8, 0, 3), to=(8, 0, 3)), flier((8, 0, 3), to=(-8, 0, 3), name="Tern")
    assert bake(7) == []
    flight = watch(*pair)
    assert_ends_at(flight, (8, 0, 3), (-8, 0, 3))
    apart = np.linalg.norm(flight.middle[:, 0] - flight.middle[:, 1], axis=1)
    assert apart.min() > 2 * RADIUS
    assert flight.speed[apart.argmin()].min() > 3.5


@pytest.mark.parametrize("count", [8, 10])
def test_a_ring_that_crosses_in_the_middle_all_arrives(count):
    starts = ring(count, 6)
    flock = [flier((*at, 3), to=(*-at, 3), name=f"Gull {k}") for k, at in enumerate(starts)]
    assert bake(8) == []
    assert_ends_at(watch(*flock), *((*-at, 3) for at in starts))


def test_several_with_one_goal_gather_round_it():
    target = empty((6, 0, 3))
    flock = [flier((0, k - 3, 2), to=target, name=f"Gull {k}") for k in range(7)]
    assert bake(8) == []
    assert np.linalg.norm(watch(*flock).end - (6, 0, 3), axis=1).max() < 1
    assert events() == [("arrived", "Goal")] * 7


def test_a_flier_goes_over_a_wall_that_is_too_long_to_go_round():
    ground(40)
    wall(-0.1, -40, 0.1, 40, 0, 4)
    gull = flier((-6, 0, 1), to=(6, 0, 1))
    assert bake(8) == []
    assert_ends_at(watch(gull), (6, 0, 1))


@pytest.mark.parametrize("width", [0.7, 0.24])
def test_a_flier_leaves_a_room_by_its_window(width):
    ground()
    room(width)
    gull = flier((-2, -2, 1), to=(-6, 0, 2))
    assert bake(14) == []
    assert_ends_at(watch(gull), (-6, 0, 2))


def test_a_gap_that_is_too_narrow_is_named_with_its_width():
    ground()
    room(0.14)
    gull = flier((-2, -2, 1), to=(6, 1, 2))
    [text] = texts(bake(6))
    assert text.startswith('Gull cannot reach "Goal": the gap near "House" is about 0.1')
    assert "it needs 0.21 m" in text
    assert watch(gull).end[0, 0] < 3
    assert events() == [("failed", "Goal")]


def test_a_goal_that_is_shut_in_is_reported():
    wall(4, -1, 6, 1, 1, 3, name="Crate")
    flier((0, 0, 2), to=(5, 0, 2))
    [text] = texts(bake(5))
    assert text.startswith('Gull cannot reach "Goal": "Crate" closes off every way there.')


def test_a_flier_waits_for_a_shutter_to_open():
    ground()
    room()
    shutter = wall(3.2, 0.5, 3.25, 1.5, 1.2, 2.3, name="Shutter")
    key(shutter, "location", {72: (0, 0, 0), 96: (0, -1.5, 0)})
    gull = flier((-2, -2, 1), to=(6, 1, 2))
    assert bake(9) == []
    assert_ends_at(watch(gull, moving=shutter), (6, 1, 2))


def test_one_that_hovers_gets_out_of_the_way_of_a_mover_and_comes_back():
    crate = wall(-6, -0.5, -5, 0.5, 1.5, 2.5, name="Crate")
    key(crate, "location", {1: (0, 0, 0), 120: (12, 0, 0)})
    gull = flier((0, 0.1, 2))
    assert bake(9) == []
    assert_ends_at(watch(gull, moving=crate), (0, 0.1, 2))


def test_a_flier_goes_round_a_walker():
    ground()
    mia = agent((3, 0), to=(-3, 0))
    gull = flier((-8, 0, 1), to=(8, 0, 1))
    assert bake(8) == []
    flight = watch(gull)
    hers = Playback([mia]).position
    assert np.linalg.norm((flight.middle - hers)[:, 0, :2], axis=1).min() > 0.22 + RADIUS
    assert_ends_at(flight, (8, 0, 1))


def test_a_path_through_a_pillar_is_followed_round_it():
    wall(-0.5, -0.5, 0.5, 0.5, 0, 6, name="Pillar")
    gull = flier((-7, 0, 2))
    goal(gull, "FOLLOW_PATH", curve([(-6, 0, 2), (6, 0, 4), (6, 5, 4)]))
    assert bake(10) == []
    flight = watch(gull)
    assert_ends_at(flight, (6, 5, 4))
    assert np.linalg.norm(flight.middle[:, 0] - (6, 0, 4), axis=1).min() < 0.6


def test_a_flier_arrives_on_the_frame_asked():
    gull = flier((0, 0, 2), to=(9, 0, 4))
    gull.offbook.goals[0].arrive_frame = 100
    assert bake(6) == []
    flight = watch(gull)
    there = np.linalg.norm(flight.middle[:, 0] - (9, 0, 4), axis=1) < 0.03
    assert 1 + there.argmax() / 2 == pytest.approx(100, abs=3)


def test_a_follower_keeps_its_distance_and_a_chaser_catches_up():
    leader = flier((0, 0, 2), to=(0, -20, 6), name="Leader", speed=3.0)
    follower, chaser = flier((1, 4, 2), name="Follower"), flier((-3, 2, 5), name="Chaser")
    goal(follower, "FOLLOW", leader, distance=1.5)
    goal(chaser, "CHASE", leader)
    assert bake(11) == []
    flight = watch(leader, follower, chaser, cruise=3.0)
    assert np.linalg.norm(flight.end[1] - flight.end[0]) == pytest.approx(1.5, abs=0.25)
    assert np.linalg.norm(flight.middle[:, 2] - flight.middle[:, 0], axis=1).min() < 0.55
    assert ("arrived", "Leader") in events()


def test_a_chaser_finds_its_way_out_of_a_room():
    ground()
    room()
    quarry = flier((6, -4, 2), to=(7, -6, 3), name="Moth", speed=1.0)
    gull = flier((-2, -2, 1))
    goal(gull, "CHASE", quarry)
    assert bake(11) == []
    flight = watch(gull, quarry)
    assert np.linalg.norm(flight.end[0] - flight.end[1]) < 0.6


def test_one_that_flees_stops_when_it_is_safe():
    ground(30)
    gull = flier((0, 0, 2))
    goal(gull, "FLEE", empty((1, 0, 2)), distance=7)
    assert bake(6) == []
    assert 7 < np.linalg.norm(watch(gull).end[0] - (1, 0, 2)) < 10


def test_a_patrol_goes_there_and_back_and_a_face_turns_on_the_spot():
    guard, watcher = flier((0, 0, 2)), flier((0, 8, 2), name="Watcher")
    goal(guard, "PATROL", empty((5, 0, 4)))
    goal(watcher, "FACE", empty((5, 8, 2)))
    assert bake(10) == []
    flight = watch(guard, watcher, at_rest=False)
    assert events()[:3] == [("arrived", "Goal"), ("arrived", ""), ("arrived", "Goal")]
    assert flight.forward[-1, 1] == pytest.approx((1, 0, 0), abs=0.03)
    assert flight.speed[:, 1].max() < 0.01


@pytest.mark.parametrize("kind", ["WANDER", "STYLE"])
def test_roamers_stay_inside_a_volume_that_is_not_convex(kind):
    bpy.ops.mesh.primitive_torus_add(
        major_radius=3, minor_radius=1, major_segments=16, minor_segments=8
    )
    ring_tank = bpy.context.object
    ring_tank.offbook.role = "IGNORE"
    school = [
        flier((*at, 0), name=f"Fish {k}", ways=["SWIM"], speed=1.0)
        for k, at in enumerate(ring(4, 3))
    ]
    for fish in school:
        fish.offbook.volume = ring_tank
        goal(fish, kind, style="wander")
    assert bake(12) == []
    ring_tank.offbook.role = "SCENERY"
    flight = watch(*school, at_rest=False, cruise=1.0)
    assert flight.speed.mean() > 0.55


def test_a_goal_outside_the_volume_is_reported_and_a_start_outside_it_is_mended():
    tank = mesh_object("Tank", block(-2, -2, 2, 2, 0, 2), "IGNORE")
    fish = flier((-3, 0, 1), to=(5, 0, 1), name="Fish", ways=["SWIM"], speed=1.0)
    fish.offbook.volume = tank
    moved, unreachable = texts(bake(8))
    assert moved.startswith("Fish starts outside its volume and was moved 1.2")
    assert "outside the volume that it stays in" in unreachable
    tank.offbook.role = "SCENERY"
    assert watch(fish, cruise=1.0).end[0, 0] > 1.3


def test_a_volume_must_be_closed():
    flier((0, 0, 1)).offbook.volume = mesh_object("Bowl", block(-2, -2, 2, 2, 0, 2)[:-2], "IGNORE")
    with pytest.raises(RuntimeError, match='stay inside "Bowl", which is not closed'):
        bake(1)


def test_a_flier_that_is_told_to_open_a_door_says_why_it_cannot(scene):
    ground()
    wall(4, -0.45, 4.05, 0.45, 0, 2, name="Door")
    agent((0, 0, 1.5), name="Nemo", height=0.3).offbook.locomotion = {"FLY"}
    scene.offbook.story = text("Nemo opens the door.")
    assert "cannot handle things or sit while it flies" in texts(bake(2))[0]
