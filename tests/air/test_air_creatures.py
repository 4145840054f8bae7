"""Rigged birds and swimmers: how they get about, and the clips that they play."""

import bpy
import numpy as np
import pytest
from air_staging import built_in, events, room, weight_of
from support.cleanness import flying
from support.playback import Playback
from support.shapes import block
from support.staging import agent, bake, empty, goal, ground, mesh_object, texts, wall

pytestmark = pytest.mark.usefixtures("scene")


def watch_bird(bird):
    """Its torso: 0.16 m across, and 0.12 m above its feet."""
    flight = Playback([bird], flying(0.08, lift=0.12, cruise=5, acceleration=15))
    flight.assert_clean()
    return flight


def test_a_bird_leaves_a_room_by_its_window_lands_level_and_walks_on():
    ground()
    room()
    bird = built_in("BIRD", (-2, -2, 0))
    goal(bird, "GO_TO", empty((9, -1, 0), "Lawn"))
    goal(bird, "GO_TO", empty((9.5, -1, 0), "Crumb"))
    assert bake(9) == []
    flight = watch_bird(bird)
    assert events() == [("arrived", "Lawn"), ("arrived", "Crumb")]
    assert flight.middle[-1, 0] == pytest.approx((9.5, -1, 0.12), abs=0.07)
    height = flight.middle[::2, 0, 2] - 0.12
    touchdown = np.flatnonzero(height > 0.005)[-1] + 1
    assert np.abs(flight.pitch[2 * touchdown :]).max() < 3
    assert np.abs(flight.bank[2 * touchdown :]).max() < 3

    climbing, descending = height.argmax() - 10, slice(touchdown - 38, touchdown - 27)
    assert np.diff(height[descending]).max() < -0.02
    assert weight_of(bird, "Take Off")[6] > 0.9
    assert weight_of(bird, "Fly")[climbing] > 0.9
    assert weight_of(bird, "Glide")[descending].min() > 0.9
    assert weight_of(bird, "Land")[touchdown] > 0.9
    assert weight_of(bird, "Walk")[touchdown + 26] > 0.9


def test_a_bird_lands_on_a_ledge_and_walks_along_it():
    ground()
    wall(4, -3, 4.3, 3, 0, 5)
    bird = built_in("BIRD", (-3, 1, 0))
    goal(bird, "GO_TO", wall(3.65, -1, 4, 1, 2.9, 3, name="Ledge"))
    goal(bird, "GO_TO", empty((3.8, 0.5, 3)))
    assert bake(7.5) == []
    flight = watch_bird(bird)
    assert flight.middle[-1, 0] == pytest.approx((3.8, 0.5, 3.12), abs=0.07)
    assert np.abs(flight.middle[-150:, 0, 2] - 3.12).max() < 0.01


def test_a_bird_flies_up_from_someone_who_comes_close_and_comes_down_again():
    ground(30)
    bird = built_in("BIRD", (0, 0, 0))
    goal(bird, "FLEE", agent((2, 0), to=(-0.5, 0)))
    assert bake(8) == []
    flight = watch_bird(bird)
    assert flight.middle[..., 2].max() > 1
    assert flight.middle[-1, 0, 2] == pytest.approx(0.12, abs=0.01)
    assert np.linalg.norm(flight.middle[-1, 0]) > 6


def test_a_bird_that_is_given_a_walking_speed_walks_however_far_it_is():
    ground()
    bird = built_in("BIRD", (0, 0, 0))
    goal(bird, "GO_TO", empty((0, -3.5, 0)), speed=0.7)
    assert bake(7) == []
    assert np.abs(watch_bird(bird).middle[..., 2] - 0.12).max() < 0.01


def test_a_fish_swims_as_hard_as_it_goes_and_idles_when_it_stops():
    fish = built_in("FISH", (0, 0, 1))
    goal(fish, "GO_TO", empty((0, -1, 1.2)))
    goal(fish, "GO_TO", empty((0, -4, 1.2)), speed=1.2)
    assert bake(7) == []
    Playback([fish], flying(0.05, 0.3, 0.07, cruise=0.5, acceleration=4.5)).assert_clean()
    assert weight_of(fish, "Swim")[24] > 0.99
    assert weight_of(fish, "Swim Fast")[100] > 0.99
    assert weight_of(fish, "Idle")[-1] > 0.99


def test_a_merman_slips_through_a_crack_that_a_shark_cannot():
    sea = mesh_object("Sea", block(-10, -5, 10, 5, 0, 5), "IGNORE")
    cliff = [block(-0.3, -6, 0.3, -0.45, -1, 6), block(-0.3, 0.45, 0.3, 6, -1, 6)]
    mesh_object("Cliff", np.concatenate(cliff))
    merman, shark = built_in("MERMAN", (-4, 2, 2)), built_in("SHARK", (-7, -2, 2))
    for swimmer in (merman, shark):
        swimmer.offbook.volume = sea
        goal(swimmer, "GO_TO", empty((5, 0, 2.5), f"{swimmer.name}'s Cave"))
    [text] = texts(bake(14))
    assert text.startswith("Shark cannot reach")
    gap = float(text.partition('the gap near "Cliff" is about ')[2].split()[0])
    assert gap == pytest.approx(0.9, abs=0.05)
    assert sorted(events()) == [("arrived", "Merman's Cave"), ("failed", "Shark's Cave")]
    flight = Playback([shark], flying(0.4, 3.3, 0.55, cruise=1.2, acceleration=10))
    flight.assert_out_of_the_set()
    assert flight.middle[-1, 0, 0] < 0
    assert flight.forward[48, 0] @ flight.velocity[48, 0] > 0.3


def test_a_downloaded_fish_swims_head_first_with_no_settings(outside_data):
    bpy.ops.import_scene.gltf(filepath=str(outside_data / "rigs" / "Fish1.glb"))
    fish = bpy.data.objects["RootNode"]
    fish.offbook.role = "AGENT"
    wall(-4, -22, 4, -18, -8, 8, name="Rock")
    goal(fish, "GO_TO", empty((0, -38, 6)))
    assert bake(22) == []
    flight = Playback([fish], flying(0.6, 6, 0.2, cruise=2.5, acceleration=10))
    flight.assert_clean()
    assert flight.middle[-1, 0] == pytest.approx((0, -38, 6), abs=1)

    rig, tails = bpy.data.objects["Armature"], []
    for frame in range(48, 80, 2):
        bpy.context.scene.frame_set(frame)
        head, tail = (rig.matrix_world @ rig.pose.bones[name].tail for name in ("Face", "Tail"))
        assert np.array(head - tail) @ flight.velocity[2 * frame, 0] > 0
        tails.append((fish.matrix_world.inverted() @ tail).x)
    assert np.ptp(tails) > 0.3
