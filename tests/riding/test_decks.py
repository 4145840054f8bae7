"""Whatever stands on a thing that moves is carried by it."""

import math

import bpy
import numpy as np
import pytest
from riding_staging import (
    assert_clean_aboard,
    bone_track,
    built_in,
    events_of,
    last_take,
    place_on,
    solid,
    steady,
)
from support.shapes import block
from support.staging import agent, bake, empty, goal, ground, key, mesh_object, texts


def boat():
    return solid("Boat", (-2, -5, 2, 5, -1, 0), (-2, 4.8, 2, 5, 0, 1))


def test_one_who_waits_in_a_lift_goes_up_with_it(scene):
    ground()
    lift = solid("Lift", (-1, -1, 1, 1, -0.09, 0.01), (1, -1, 1.05, 1, 0, 2.3))
    key(lift, "location", {12: (0, 0, 0), 60: (0, 0, 4)})
    mia = agent((0, 0))
    assert texts(bake(3)) == []
    assert assert_clean_aboard([mia], lift).end[0] == pytest.approx((0, 0, 4.01), abs=0.01)


@pytest.mark.parametrize("is_parented", [True, False])
def test_a_passenger_walks_to_a_mark_on_a_boat_that_is_under_way(scene, is_parented):
    hull, mia = boat(), agent((0, -2), (0, 2))
    if is_parented:
        mia.parent = mia.offbook.goals[0].target.parent = hull
    steady(hull, "location", {1: (0, 0, 0), 121: (30, 20, 0)})
    steady(hull, "rotation_euler", {1: (0, 0, 0), 121: (0, 0, 2)})
    assert texts(bake(5)) == []
    assert_clean_aboard([mia], hull)
    assert place_on(121, mia, hull) == pytest.approx((0, 2, 0), abs=0.05)


def test_feet_seat_and_prop_keep_their_places_on_a_deck_that_turns_and_rolls(scene):
    hull = boat()
    bench = solid(
        "Bench", (-1.5, 2, -0.3, 2.45, 0, 0.45), (-1.5, 2.45, -0.3, 2.5, 0, 0.9), parent=hull
    )
    solid("Table", (0.8, -0.3, 1.4, 0.3, 0, 0.8), parent=hull)
    cup = mesh_object("Cup", block(0.9, -0.04, 0.98, 0.04, 0.8, 0.9), "PROP")
    mia = built_in("HUMAN", (-0.5, -3), "Mia", 180)
    goal(mia, "PICK_UP", cup)
    goal(mia, "SIT", bench)
    key(hull, "location", {20: (0, 0, 0), 360: (25, 30, 0)})
    rolls = {frame: (0, 0.06 * math.sin(frame / 12), frame / 150) for frame in range(1, 362, 6)}
    key(hull, "rotation_euler", rolls)
    assert texts(bake(15)) == []
    assert events_of(mia) == [("picked up", "Cup"), ("sat down", "Bench")]

    [taken], [sitting] = last_take().handovers, last_take().sittings
    toe = bone_track(mia, "Toe.L", range(1, sitting.sits), hull)
    slides = np.linalg.norm(np.diff(toe[:, :2], axis=0), axis=1)
    assert np.ptp(toe[:, 1]) > 3
    assert np.mean(slides < 0.004) > 0.6  # planted for most of the time, and so not carried off
    assert abs(np.median(toe[:, 2]) - 0.02) < 0.02
    hips = bone_track(mia, "Hips", range(sitting.sits + 48, 361, 6), hull)
    assert np.ptp(hips, axis=0).max() < 0.02
    assert hips[0, 1:] == pytest.approx((2.2, 0.56), abs=0.1)

    assert np.abs(place_on(taken.step - 20, cup, hull)).max() < 0.01
    for frame in (taken.step + 1, 200, 280):
        [hand] = bone_track(mia, "Hand.R", [frame], cup)
        assert np.linalg.norm(hand - (0.94, 0, 0.85)) < 0.17


def test_a_crowd_and_a_hero_share_a_boat_that_bobs_at_anchor(scene):
    hull, hero = boat(), agent((0, 0), name="Tom", role="HERO")
    hero.parent = hull
    key(hull, "location", {k: (0, 0, 0.2 * math.sin(k / 9)) for k in range(1, 200, 4)})
    area = mesh_object("People", block(-1.5, -4.5, 1.5, -2, 0, 0.01), "CROWD")
    area.offbook.count, area.offbook.cast = 4, bpy.data.collections.new("Models")
    model = agent((0, 0), name="Model")
    scene.collection.objects.unlink(model)
    area.offbook.cast.objects.link(model)
    goal(area, "GO_TO", empty((0, 2.5)))
    assert texts(bake(6)) == []
    played = assert_clean_aboard([hero, area], hull, at_rest=False, given=[0])
    assert (played.end[1:, 1] > 0.5).all()


def test_baking_again_and_from_a_frame_keep_a_passenger_aboard(scene):
    hull, mia = boat(), agent((0, -2), (0, 0))
    steady(hull, "location", {1: (0, 0, 0), 121: (30, 0, 0)})
    bake(5)
    before = place_on(30, mia)
    mia.offbook.goals[0].target.location = 1, 1, 0
    scene.frame_set(40)
    assert bpy.ops.offbook.bake_from() == {"FINISHED"}
    assert place_on(30, mia) == pytest.approx(before, abs=0.01)
    assert place_on(121, mia, hull) == pytest.approx((1, 1, 0), abs=0.05)
    assert_clean_aboard([mia], hull)
    mia.offbook.goals[0].target.location = -1, 1, 0
    assert texts(bake()) == []
    assert place_on(121, mia, hull) == pytest.approx((-1, 1, 0), abs=0.05)
