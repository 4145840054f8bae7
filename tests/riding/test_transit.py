"""Routes by lift, ferry, ladder and escalator."""

import numpy as np
import pytest
from riding_staging import (
    area,
    assert_clean_aboard,
    assert_clean_afoot,
    bone_track,
    built_in,
    events_of,
    last_take,
    place_on,
    solid,
    steady,
)
from support.staging import agent, bake, empty, goal, key, texts


def two_floors(height=3.0):
    solid("Hall", (-5, -5, 5, 0, -0.2, 0))
    solid("Gallery", (-5, 2, 5, 6, height - 0.2, height))


def test_they_wait_for_a_lift_ride_it_and_get_out(scene):
    two_floors()
    lift = solid("Lift", (-1.2, 0.02, 1.2, 1.98, -0.1, 0))
    door = solid("Door", (-1.2, 0.05, 1.2, 0.1, 0, 2), parent=lift)
    key(lift, "location", {1: (0, 0, 3), 50: (0, 0, 0), 200: (0, 0, 0), 236: (0, 0, 3)})
    key(door, "location", {50: (0, 0, 0), 62: (2.3, 0, 0), 188: (2.3, 0, 0), 200: (0, 0, 0)})
    mia, people = agent((-2, -2), (-2, 4, 3)), area("People", 1, -3, 3, -1, "CROWD", count=2)
    goal(people, "GO_TO", empty((2, 4, 3)))
    assert texts(bake(16)) == []
    assert events_of(mia) == [("arrived", "Goal")]
    assert last_take().position[-1, :, 2] == pytest.approx(3, abs=0.01)
    assert last_take().position[-1, :, 1].min() > 3
    assert_clean_aboard([mia, people], lift)


def test_one_boards_a_ferry_for_a_seat_and_keeps_it_until_the_far_side(scene):
    solid("Quay", (-4, -4, 4, 0, -1, 0), (-4, 14.4, 4, 18, -1, 0))
    ferry = solid("Ferry", (-2, 0.2, 2, 4.2, -0.5, 0))
    bench = solid("Bench", (0.8, 2, 1.8, 2.45, 0, 0.45), parent=ferry)
    key(ferry, "location", {120: (0, 0, 0), 240: (0, 10, 0)})
    mia, late = agent((0, -1)), agent((-3, -3), name="Tom")
    goal(mia, "SIT", bench)
    goal(mia, "GO_TO", empty((0, 16), "Shore"))
    goal(late, "RIDE", ferry, start_frame=130)
    [said] = texts(bake(15))
    assert 'Tom cannot reach "Ferry": "Ferry" does not stop where it could get on' in said
    assert last_take().sittings[0].rises >= 232
    assert events_of(mia)[-1] == ("arrived", "Shore")


def test_a_ladder_is_climbed_up_and_down_in_turn(scene):
    solid("Yard", (-4, -4, 4, 0, -0.2, 0))
    solid("Loft", (-4, 0, 4, 4, -0.2, 1.8))
    solid("Ladder", (-0.25, -0.1, 0.25, -0.04, 0, 1.9))
    mia, tom = built_in("HUMAN", (0.5, -1.5), "Mia"), agent((-2, 2, 1.8), (-1.5, -1.5), "Tom")
    goal(mia, "GO_TO", empty((1, 2, 1.8)))
    assert texts(bake(20)) == []
    assert [events_of(each)[0][0] for each in (mia, tom)] == ["arrived"] * 2
    first, second = last_take().rides
    assert first.end < second.start
    feet = bone_track(mia, "Foot.L", range(first.start + 12, first.end - 6))
    assert (np.linalg.norm(np.diff(feet, axis=0), axis=1) < 0.012).mean() > 0.3
    assert_clean_afoot([mia, tom], settling=28)  # they back onto it, and off


@pytest.mark.parametrize("is_one_flight", [False, True])
def test_an_escalator_takes_them_up_standing_on_a_tread(scene, is_one_flight):
    solid("Hall", (-4, -4, 4, 0.3, -0.2, 0))
    solid("Gallery", (-4, 3.6, 4, 8, 1.6, 1.8))
    treads = [
        (-0.5, 0.4 * k - 0.2, 0.5, 0.4 * k + 0.2, 0.2 * k - 0.3, 0.2 * k - 0.1) for k in range(10)
    ]
    if is_one_flight:
        moving = [solid("Flight", *treads)]
        laps = {1 + k: (0, k % 16 / 40, k % 16 / 80) for k in range(290) if k % 16 in (0, 15)}
        steady(moving[0], "location", laps)
    else:
        moving = [solid("Tread", treads[0]) for _ in treads]
        for number, tread in enumerate(moving):
            places = {1 + k: (k + 16 * number) % 160 for k in range(290)}
            steady(tread, "location", {f: (0, at / 40, at / 80) for f, at in places.items()})
    mia = agent((1, -2), (1, 5.5, 1.8))
    assert texts(bake(12)) == []
    assert events_of(mia) == [("arrived", "Goal")]
    [ride] = last_take().rides
    for frame in (ride.start + 5, ride.end - 5):
        feet = place_on(frame, mia)
        start = (*feet[:2], feet[2] + 0.1)
        hits = (each.ray_cast(start - np.array(each.location), (0, 0, -1)) for each in moving)
        tops = [
            (each.matrix_world @ at).z
            for each, (is_hit, at, *_) in zip(moving, hits, strict=True)
            if is_hit
        ]
        assert max(tops) == pytest.approx(feet[2], abs=0.02)
    assert_clean_afoot([mia], exempt=moving, settling=28)


def test_those_who_miss_a_bus_stay_where_they_are_and_are_told(scene):
    """The only other way is over forbidden ground. One is too far off, and one sets off late."""
    solid("Road", (-8, -7, 16, 3, -0.2, 0)).offbook.ground = "FORBIDDEN"
    solid("Pavement", (-7, -6, 15, -1.3, 0, 0.15))
    solid("Fence", (5, -6, 5.2, -1.3, 0.15, 1.8))
    bus = solid("Bus", (-2, -1.25, 2, 1.25, 0.2, 0.3))
    key(bus, "location", {100: (0, 0, 0), 150: (10, 0, 0)})
    mia, shop = agent((0, -2, 0.15)), empty((10, -3, 0.15), "Shop")
    far, late = agent((-6, -5, 0.15), name="Tom"), agent((2, -4, 0.15), name="Una")
    goal(mia, "GO_TO", shop)
    goal(far, "GO_TO", shop)
    goal(late, "GO_TO", shop, start_frame=120)
    said = texts(bake(11))
    assert [each[:3] for each in said] == ["Tom", "Una"]
    assert all('cannot reach "Shop": it missed "Bus"' in each for each in said)
    assert events_of(mia) == [("arrived", "Shop")]
    assert place_on(scene.frame_end, late) == pytest.approx((2, -4, 0.15), abs=0.1)
