"""On paths that are given exactly: feet stay planted and meet the ground, and heads turn."""

import numpy as np
import pytest
from rigs.rig_driving import STEP, drive, figure_of, path
from rigs.rig_making import PERSON_FEET, import_rig, person
from rigs.rig_watching import drift, head_yaw, stances, watch

MOST_DRIFT = 0.03


@pytest.mark.parametrize(
    "route",
    [
        path(1.2, turn=1.5),
        path(lambda time: np.clip(2.5 * np.minimum(time - 0.5, 2.5 - time), 0, 1.3)),
        path(0, turn=lambda time: 3.0 * ((time > 0.5) & (time < 1.5))),
    ],
    ids=["a tight curve", "a start and a stop", "a turn on the spot"],
)
def test_feet_stay_planted_through(scene, route):
    rig = person()
    drive([rig], [route])
    feet = watch(rig, PERSON_FEET)
    assert drift(feet) < MOST_DRIFT
    assert np.ptp(feet[..., 2]) > 0.03


def test_a_side_step_is_stepped_and_not_slid(scene):
    rig = person()
    positions, headings = path(0.3)
    drive([rig], [(positions, headings + np.pi / 2)])
    assert drift(watch(rig, PERSON_FEET)) < MOST_DRIFT


def test_a_character_that_has_stopped_stands_still(scene, outside_data):
    root, armature, feet = import_rig(outside_data, "mannequin")
    drive([root], [path(lambda time: np.clip(2.5 * (1.5 - time), 0, 1.1), 5)])
    assert np.ptp(watch(armature, feet, first=97), axis=0).max() < 0.01


@pytest.mark.parametrize(("fps", "unit"), [(12, 1.0), (60, 0.01)])
def test_frame_rate_and_unit_scale_change_nothing(scene, fps, unit):
    scene.render.fps, scene.unit_settings.scale_length, scene.frame_start = fps, unit, 1001
    rig = person()
    rig.scale /= unit
    figure = figure_of(rig)
    assert 1.6 < figure.height < 1.9
    assert 1.1 < figure.clip_set.walk_speed < 1.5
    drive([rig], [path(1.3, 3, turn=0.5)])
    assert drift(watch(rig, PERSON_FEET)) < MOST_DRIFT


def stairs(points):
    return np.clip(np.floor((points[:, 0] - 1) / 0.28) + 1, 0, 10) * 0.17


@pytest.mark.parametrize("way", [1, -1], ids=["up", "down"])
def test_feet_stand_on_stairs_and_never_in_them(scene, way):
    rig = person()
    positions, headings = path(1.0, 4.5, heading=0)
    positions[:, 2] = way * np.clip((positions[:, 0] - 1) / 0.28 + 0.5, 0, 10) * 0.17
    drive([rig], [(positions, headings)], lambda points: way * stairs(points))
    sole = rig.data.bones["Toe.L"].head_local.z * rig.scale.z
    for track in watch(rig, PERSON_FEET, per_frame=1).swapaxes(0, 1):
        assert (track[:, 2] - way * stairs(track)).min() > 0
        still = np.linalg.norm(np.diff(track, axis=0), axis=1) < 0.004
        # As the heel lands, the raised toe is still for a frame before it comes down.
        still &= np.roll(still, 1) | np.roll(still, -1)
        treads = (track[1:][still, 2] - sole) / 0.17
        assert len(set(treads.round())) >= 3
        assert np.abs(treads - treads.round()).max() * 0.17 < 0.02


def test_feet_lie_along_a_slope(scene):
    rig = person()
    positions, headings = path(1.0, heading=0)
    positions[:, 2] = 0.3 * positions[:, 0]
    drive([rig], [(positions, headings)], lambda points: 0.3 * points[:, 0])
    ankle, ball = watch(rig, ["Foot.L", "Toe.L"], first=12).swapaxes(0, 1)
    for track, bone in ((ankle, "Foot.L"), (ball, "Toe.L")):
        level = rig.data.bones[bone].head_local.z * rig.scale.z
        assert np.min(track[:, 2] - 0.3 * track[:, 0]) == pytest.approx(level, abs=0.015)
    down = stances(ball, floor=0.3 * ball[:, 0])
    assert max(np.ptp(stance[:, 0]) for stance in down) < MOST_DRIFT


def test_four_legs_pitch_with_a_slope_and_two_stay_upright(scene, outside_data):
    fox, armature, feet = import_rig(outside_data, "fox")
    positions, headings = path(1.5, 2, heading=0)
    positions[:, 2] = 0.3 * positions[:, 0]
    routes = [(positions, headings)] * 2
    on_four, on_two = drive([fox, person()], routes, lambda points: 0.3 * points[:, 0])
    assert on_four.pitch == pytest.approx(np.arctan(0.3), abs=0.01)
    assert not on_two.pitch.any()
    paws = watch(armature, feet[2:])
    assert np.abs((paws[..., 2] - 0.3 * paws[..., 0]).min(axis=0)).max() < 0.04


def test_the_head_turns_to_what_it_attends_to_and_back(scene):
    rig = person()
    drive([rig], [path(0, heading=0)])
    alone = [head_yaw(rig, frame) for frame in (40, 90)]
    attention = np.full((97, 3), np.nan)
    attention[:48] = (3, 3, 1.6)
    drive([rig], [path(0, heading=0)], attention=attention)
    assert head_yaw(rig, 40) - alone[0] == pytest.approx(45, abs=3)
    assert head_yaw(rig, 90) - alone[1] == pytest.approx(0, abs=1)


def test_a_clip_plays_over_the_gait_while_it_is_asked_for(scene):
    rig = person()
    times = np.arange(97) * STEP
    wave = figure_of(rig).clip_set.index("wave")
    drive([rig], [path(0)], gesture=np.where((times > 1) & (times < 3), wave, -1))
    hand = watch(rig, ["Hand.L", "Hand.R"], per_frame=1)[..., 2].max(axis=1)
    assert hand[24:72].max() > 1.3
    assert max(hand[:24].max(), hand[84:].max()) < 1.1
