"""Crowds against measured people. benchmarks/crowd_realism.py has these at full size, and more."""

import numpy as np
import pytest
import solver_checks as checks
from solver_watching import watch


def test_one_person_covers_40_metres_in_26_to_34_seconds():
    assert 26 < checks.one_person() < 34


def test_twenty_round_a_corner_without_touching_it():
    run, walls = checks.corner(20, 2, 10)
    assert not run.present[-1].any()
    assert run.depth_in(walls[:1]) < 0
    watch(run).assert_clean(at_rest=False)


def test_a_wide_stream_uses_the_width_of_a_corner():
    run, _ = checks.corner(150, 6, 24, seconds=24)
    _, middle, outer = np.percentile(checks.distances_from_corner(run), [10, 50, 90])
    assert middle > 1 and outer > 2.5


@pytest.mark.parametrize("density", [0.5, 1.5, 3.0])
def test_speed_falls_with_density_as_weidmann_found(density):
    measured, speed, run = checks.speed_at(density, seconds=8)
    assert abs(measured - density) < 0.3 and abs(speed - checks.weidmann(measured)) < 0.2
    watch(run).assert_apart()


def test_opposing_streams_form_lanes_and_keep_moving():
    run = checks.counterflow(length=44, seconds=15)
    in_lanes, speed = checks.lanes(run, 14 * 24, 15, 29)
    assert checks.lanes(run, 24, 15, 29)[0] < 0.6 and in_lanes > 0.75
    assert speed > 0.6
    watch(run).assert_apart()


def test_when_the_near_door_jams_some_take_the_far_one():
    assert checks.share_of_far_door(checks.near_and_far_door(3)[0]) == 0
    assert 0.15 < checks.share_of_far_door(checks.near_and_far_door(120, seconds=45)[0]) < 0.6


def test_in_a_panic_all_get_out_by_the_door():
    run, _ = checks.one_door(speed=4, thickness=0.05)
    _, where = checks.crossings(run, 1, 8.025)
    assert not run.present[-1].any() and len(where) == 120 and np.abs(where - 4).max() < 0.35
    watched = watch(run)
    watched.assert_out_of_the_set()
    watched.assert_apart()
