"""Two-way traffic. benchmarks/crowd_realism.py has these on ten seeds."""

import counterflow_scenes as scenes
import numpy as np
import pytest
from solver_watching import watch

pytestmark = pytest.mark.sweep

both_kernels = pytest.mark.parametrize("kind", ["agents", "crowds"])


def assert_all_through(run, _walls, seconds):
    assert seconds.max() < 45
    watch(run).assert_clean(at_rest=False)


@pytest.mark.parametrize("kind", scenes.KINDS)
@pytest.mark.parametrize(("radius", "seed"), [(0.22, 1), (0.25, 2)])
def test_sixteen_each_way_pass_in_a_corridor(kind, radius, seed):
    run, walls, seconds = scenes.corridor(kind, radius=radius, seed=seed)
    assert_all_through(run, walls, seconds)
    x, y, _ = np.moveaxis(run.position, -1, 0)
    keeps_right = y * np.sign(x[0]) > 0
    assert keeps_right[np.abs(x) < 3].mean() > 0.95


@both_kernels
@pytest.mark.parametrize(("width", "length"), [(1.2, 8), (3.0, 8), (1.0, 0.2)])
def test_they_pass_in_other_corridors_and_in_a_doorway(kind, width, length):
    assert_all_through(*scenes.corridor(kind, width, length))


@both_kernels
def test_they_pass_in_a_bend(kind):
    assert_all_through(*scenes.bend(kind))


@both_kernels
def test_two_get_through_against_twenty(kind):
    assert_all_through(*scenes.corridor(kind, counts=(20, 2)))


@both_kernels
@pytest.mark.parametrize("walled", [True, False])
def test_opposed_blocks_form_lanes_and_keep_moving(kind, walled):
    run, _ = scenes.blocks(kind, walled=walled, seconds=16)
    speeds = scenes.passing_speeds(run)
    assert speeds.min() > 0.5
    watch(run).assert_clean(at_rest=False)
