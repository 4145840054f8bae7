"""Planted feet stay planted through a whole bake: setting off, round a corner, and stopping."""

import numpy as np
import pytest
from rigs.rig_baking import (
    RISER,
    STEPS,
    UPSTAIRS,
    add_stairs,
    bake,
    drift_round_a_corner,
    send,
    stair_height,
)
from rigs.rig_making import PERSON_FEET, cast_member, import_rig, person
from rigs.rig_watching import slide, stances, watch

pytestmark = pytest.mark.sweep

MOST_DRIFT = 0.03
BEYOND_THE_CLIP = 0.02


def report(name, speed, own, baked):
    """The manual's table, when pytest is given -s."""
    print(f"\n{name} at {speed:.2f} m/s: {100 * baked:.1f} cm, its clips {100 * own:.1f} cm")


@pytest.mark.parametrize("kind", ["HUMAN", "DOG", "CHILD", "BIRD", "RAPTOR"])
def test_the_cast_plant_their_feet_from_half_a_walk_to_a_run(scene, kind):
    for speed, own, baked in drift_round_a_corner(*cast_member(kind)):
        report(kind, speed, own, baked)
        assert baked < MOST_DRIFT, speed


@pytest.mark.parametrize("name", ["mannequin", "robot", "fox", "blocks"])
def test_outside_rigs_plant_their_feet_as_well_as_their_clips_do(scene, outside_data, name):
    for speed, own, baked in drift_round_a_corner(*import_rig(outside_data, name)):
        report(name, speed, own, baked)
        assert baked < max(MOST_DRIFT, own + BEYOND_THE_CLIP), speed
        assert name != "fox" or baked < 0.04, "the foot that its walk buries skims the ground"


@pytest.mark.parametrize("way", ["up", "down", "up from no floor", "up boxes"])
def test_feet_stand_on_stairs_and_never_in_them(scene, way):
    add_stairs(ground=way != "up from no floor", slabs=way != "up boxes")
    rig = person()
    if way == "down":
        rig.location, rig.rotation_euler.z = UPSTAIRS, np.pi
    send(rig, (0, 0, 0) if way == "down" else UPSTAIRS)
    bake(230)
    sole = rig.data.bones["Toe.L"].head_local.z * rig.scale.z
    for track in watch(rig, PERSON_FEET).swapaxes(0, 1):
        assert (track[:, 2] - stair_height(track)).min() > 0
        assert np.ptp(track[:, 2]) > STEPS * RISER - 0.01
        frames = track[::2]
        still = np.linalg.norm(np.diff(frames, axis=0), axis=1) < 0.004
        # For two frames, since a foot on its way down may pause for one.
        treads = (frames[1:-1][still[1:] & still[:-1], 2] - sole) / RISER
        assert len(set(treads.round())) >= 4
        assert np.abs(treads - treads.round()).max() * RISER < 0.02
        worst = max(map(slide, stances(track, floor=stair_height(track))))
        print(f"\nstairs, {way}: {100 * worst:.1f} cm")
        assert worst < MOST_DRIFT
