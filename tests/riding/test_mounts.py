"""Ride: a mount takes its rider's orders, and the rider moves with its back."""

import bpy
import numpy as np
import pytest
from riding_staging import (
    assert_clean_afoot,
    bone_track,
    built_in,
    events_of,
    last_take,
    place_on,
    solid,
)
from support.staging import agent, bake, empty, goal, ground, key, parent_in_place, texts


def assert_moves_with(rider, mount, back, frames, height):
    hips, spine = bone_track(rider, "Hips", frames), bone_track(mount, back, frames)
    assert np.ptp(spine[:, 2]) > 0.04
    assert np.ptp((hips - spine)[:, 2]) < np.ptp(spine[:, 2]) / 2
    assert np.median(hips[:, 2]) == pytest.approx(height, abs=0.15)


def test_a_rider_gets_on_canters_off_gets_down_and_walks_on(scene):
    ground(30)
    horse, mia = built_in("HORSE", (0, 0), "Bay"), built_in("HUMAN", (1.5, 1), "Mia")
    goal(mia, "RIDE", horse)
    goal(mia, "GO_TO", empty((0, -16), "Gate"), speed=6.5)
    goal(mia, "DISMOUNT")
    goal(mia, "GO_TO", empty((2, -17), "Door"))
    assert texts(bake(13)) == []
    deeds = [("mounted", "Bay"), ("arrived", "Gate"), ("dismounted", "Bay"), ("arrived", "Door")]
    assert events_of(mia) == deeds
    [ride] = last_take().rides
    assert_moves_with(mia, horse, "Spine", range(ride.start + 65, ride.start + 85), 1.58)
    played = assert_clean_afoot([mia], at_rest=False)
    assert played.end[0] == pytest.approx((2, -17, 0), abs=0.1)
    assert place_on(scene.frame_end, horse)[1] == pytest.approx(-16, abs=0.5)


def test_a_rider_gets_on_from_any_bearing_and_the_horse_stands_for_it(scene):
    ground(20)
    riders = []
    for number, bearing in enumerate(np.radians(np.arange(0, 360, 45))):
        at = np.array(divmod(number, 3)) * 8.0 - 8
        start = at + 2.8 * np.array([np.cos(bearing), np.sin(bearing)])
        riders.append(agent(start))
        goal(riders[-1], "RIDE", built_in("HORSE", at, "Horse"))
    # This one has a wall at each end.
    solid("Stall", (7.5, 6.2, 8.5, 6.4), (7.5, 9.6, 8.5, 9.8))
    riders.append(agent((5.2, 8)))
    goal(riders[-1], "RIDE", built_in("HORSE", (8, 8), "Horse"))
    assert texts(bake(8)) == []
    assert all(events_of(each)[0][0] == "mounted" for each in riders)
    take = last_take()
    horses = [ride.mount for ride in take.rides]
    assert np.ptp(take.position[:, horses], axis=0).max() < 0.05
    assert np.ptp(take.heading[:, horses], axis=0).max() < 0.05
    assert_clean_afoot(riders, at_rest=False)


@pytest.mark.parametrize("role", ["AGENT", "HERO"])
def test_one_who_is_parented_to_a_mount_rides_it(scene, role):
    ground()
    mount, mia = agent((0, 0), name="Pony", radius=0.4, height=1.2, role=role), agent((0, 0, 1.2))
    parent_in_place(mia, mount)
    if role == "HERO":
        key(mount, "location", {1: (0, 0, 0), 70: (4, 0, 0)})
    else:
        goal(mia, "GO_TO", empty((4, 0)))
    for _ in range(2):
        assert texts(bake(6)) == []
        for frame in (1, 40, 145):
            assert place_on(frame, mia, mount) == pytest.approx((0, 0, 1.2), abs=0.02)
        assert place_on(145, mount)[0] == pytest.approx(4, abs=0.1)


def test_a_rig_parented_to_a_horse_sits_astride_and_one_on_a_bone_is_told_what_to_do(scene):
    ground(20)
    horse, mia = built_in("HORSE", (0, 0), "Bay"), built_in("HUMAN", (0, 0, 1.5), "Mia")
    goal(horse, "GO_TO", empty((0, -12)), speed=6.5)
    parent_in_place(mia, horse)
    assert texts(bake(4)) == []
    assert_moves_with(mia, horse, "Spine", range(30, 46), 1.58)
    assert np.ptp(bone_track(mia, "Foot.L", range(30, 46), mia), axis=0).max() < 0.02

    mia.parent_type, mia.parent_bone = "BONE", "Spine"
    with pytest.raises(RuntimeError, match='Mia is parented to a bone of "Bay"'):
        bpy.ops.offbook.bake()


def test_a_second_rider_is_told_that_the_seat_is_taken_and_a_chair_is_sat_on(scene):
    ground()
    mount = agent((0, 0), name="Pony", radius=0.4, height=1.2)
    mia, tom = agent((0, 0, 1.2)), agent((2, 0), name="Tom")
    goal(mia, "RIDE", mount)
    goal(tom, "RIDE", mount)
    goal(tom, "RIDE", solid("Stool", (2.8, 0, 3.3, 0.5, 0, 0.45)))
    [warning] = texts(bake(6))
    assert warning.startswith('Tom cannot ride "Pony": every seat is taken.')
    assert events_of(tom) == [("failed", "Pony"), ("sat down", "Stool")]


def test_a_downloaded_horse_is_ridden(scene, outside_data):
    ground(40)
    bpy.ops.import_scene.gltf(filepath=str(outside_data / "rigs" / "Horse.glb"))
    horse = next(obj for obj in scene.objects if obj.type == "ARMATURE")
    top = horse.parent or horse
    top.scale *= 0.5
    horse.offbook.role = "AGENT"
    mia = built_in("HUMAN", (2, 0), "Mia")
    goal(mia, "RIDE", horse)
    goal(mia, "GO_TO", empty((0, -25), "Gate"), speed=6)
    assert texts(bake(12)) == []
    assert [kind for kind, _ in events_of(mia)] == ["mounted", "arrived"]
    [ride] = last_take().rides
    assert_moves_with(mia, horse, "Torso", range(ride.start + 70, ride.start + 100), 1.7)


def test_a_story_rides_and_dismounts(scene):
    ground()
    agent((0, 0), name="Pony", radius=0.4, height=1.0)
    mia = agent((1, 0))
    empty((0, -2), "Gate")
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.write("Mia rides Pony to the gate, then dismounts.")
    assert texts(bake(10)) == []
    assert [kind for kind, _ in events_of(mia)] == ["mounted", "arrived", "dismounted"]
