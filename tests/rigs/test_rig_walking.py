"""People ease in and out, take stairs singly, step aside, and each walk in a way of their own."""

import bpy
import numpy as np
import pytest
from rigs.rig_baking import RISER, STEPS, UPSTAIRS, add_corner, add_stairs, bake, send
from rigs.rig_making import PERSON_FEET, person
from rigs.rig_watching import drift, watch
from support.staging import empty, ground

from offbook.addon.baked.store import stored_take
from offbook.addon.rigs import make_copies


def speeds(scene, row=0):
    return np.linalg.norm(np.diff(stored_take(scene).position[:, row, :2], axis=0), axis=1) * 24


def seconds_to_gather(speed):
    return (np.argmax(speed > 0.9 * speed.max()) - np.argmax(speed > 0.1 * speed.max())) / 24


def test_a_person_eases_into_and_out_of_a_walk_unless_it_must_be_on_time(scene):
    ground()
    goal = send(person(), (0, -7, 0))
    bake(200)
    assert 1.03 < seconds_to_gather(speeds(scene)) < 1.9
    assert 1.2 < seconds_to_gather(speeds(scene)[::-1]) < 2
    goal.arrive_frame = 130
    bake()
    assert {message.level for message in scene.offbook.messages} == {"INFO"}
    assert seconds_to_gather(speeds(scene)) < 0.6


def test_a_person_slows_for_a_corner(scene):
    add_corner()
    rig = person()
    rig.location = (0.4, 3, 0)
    send(rig, (6, -2.8, 0))
    bake(260)
    assert 0.5 < speeds(scene)[48:160].min() < 0.8


@pytest.mark.parametrize("way", ["up", "down"])
def test_every_tread_gets_one_foot(scene, way):
    add_stairs()
    rig = person()
    if way == "down":
        rig.location, rig.rotation_euler.z = UPSTAIRS, np.pi
    send(rig, (0, 0, 0) if way == "down" else UPSTAIRS)
    assert not bake(260)
    treads = []
    for track in watch(rig, PERSON_FEET, per_frame=1).swapaxes(0, 1):
        still = np.linalg.norm(track[3:] - track[:-3], axis=1) < 0.006
        treads += {*(track[3:][still, 2] / RISER).round()} - {0, STEPS}
    assert sorted(treads) == list(range(1, STEPS))
    assert np.abs(np.diff(stored_take(scene).position[::12, 0, 2])).max() * 2 < 0.45


@pytest.mark.parametrize("place", [(0, 0.6, 0), (0.7, 0, 0), (-0.4, 0.4, 0)])
def test_a_short_way_back_or_sideways_is_stepped_without_turning(scene, place):
    ground()
    rig = person()
    send(rig, place).start_frame = 12
    assert not bake(110)
    take, feet = stored_take(scene), watch(rig, PERSON_FEET)
    assert np.ptp(take.heading) < np.radians(3)
    assert take.position[-1, 0] == pytest.approx(place, abs=0.06)
    assert drift(feet) < 0.03
    assert (feet[:, 0, 0] - feet[:, 1, 0]).min() > 0.08, "its feet cross"


def test_copies_walk_and_stand_each_in_its_own_way_unless_told_not_to(scene):
    ground(30)
    rigs = [first := person(), *make_copies(first, 3)]
    for number, rig in enumerate(rigs):
        rig.location, rig.offbook.identity, rig.offbook.speed = (3 * number, 0, 0), number + 1, 1.3
        send(rig, (3 * number, -25, 0))

    def swings():
        bake(130)
        tracks = (watch(rig, ["Hand.L", "Hips"], per_frame=1, first=70) for rig in rigs)
        return [np.ptp(each[:, 0, 1] - each[:, 1, 1]) for each in tracks]

    assert np.ptp(swings()) > 0.05
    for rig in rigs:
        rig.offbook.individuality = 0
    assert np.ptp(swings()) < 0.01


def test_an_idle_does_not_repeat(scene):
    rig = person()
    rig.offbook.role = "AGENT"
    bake(24 * 30)
    joints = watch(rig, ["Head", "Jaw", *PERSON_FEET], per_frame=1)[::4]
    head = joints[:, :2] - joints[:, :2].mean(axis=0)
    for lag in range(12, 90):
        assert np.linalg.norm(head[lag:] - head[:-lag]) > 0.5 * np.linalg.norm(head[lag:])
    assert np.ptp(joints[:, 2:], axis=0).max() < 0.01


@pytest.mark.parametrize(
    ("walk", "line"),
    [
        ("TIRED", "trudges"),
        ("BRISK", "walks briskly"),
        ("SNEAKING", "sneaks"),
        ("LIMPING", "limps"),
        ("OLD", "shuffles"),
        ("DRUNK", "walks drunkenly"),
    ],
)
def test_a_manner_comes_alike_from_the_panel_and_from_a_story(scene, walk, line):
    ground(20)
    rig, bones = person(), [*PERSON_FEET, "Head", "Hand.L", "Hips"]
    rig.name, rig.offbook.identity = "Mia", 1
    send(rig, empty((0, -15, 0), "Gate"))

    def walked():
        bake(130)
        joints = watch(rig, bones, per_frame=1, first=50)
        assert drift(joints[:, :2]) < 0.03
        own = joints - joints[:, -1:] * (1, 1, 0)
        return np.concatenate([own.mean(axis=0), own.std(axis=0)]), speeds(scene)[-1]

    plain, _ = walked()
    rig.offbook.walk = walk
    from_the_panel, speed = walked()
    assert np.abs(from_the_panel - plain).max() > 0.03
    rig.offbook.walk = "PLAIN"
    rig.offbook.goals.clear()
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.write(f"Mia {line} to the gate.")
    from_a_story, its_speed = walked()
    assert from_a_story == pytest.approx(from_the_panel, abs=0.03)
    assert its_speed == pytest.approx(speed, rel=0.02)
