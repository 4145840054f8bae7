"""The neighbour grid, against comparing everyone with everyone."""

import numpy as np
import pytest

from offbook.core.world.pairs import Grid, close_across, close_pairs, pairs_between

ROUNDING = 1e-3  # of the distance, since pairs are measured in single precision
SEEDS = range(40)


def cloud(random, axes):
    """Dense or sparse, perhaps flat, in clumps, with twins, and far from the origin."""
    count = random.choice([1, 2, 7, 60, 300])
    sides = random.choice([0, 0.5, 6, 80], axes)
    clumps = random.integers(0, 2, (count, 1)) * random.choice([0, 300])
    points = random.random((count, axes)) * sides + clumps + random.choice([0, -1e4])
    return np.concatenate([points, points[:1]])


def apart(first, second):
    return np.linalg.norm(first[:, None] - second, axis=-1)


def tally(shape, one, other):
    times = np.zeros(shape, dtype=int)
    np.add.at(times, (one, other), 1)
    return times


def assert_just_the_close(times, distances, distance):
    assert (times[distances < distance * (1 - ROUNDING)] == 1).all()
    assert not times[distances > distance * (1 + ROUNDING)].any()


@pytest.mark.parametrize("axes", [2, 3])
def test_each_close_pair_is_found_once(axes):
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        points, distance = cloud(random, axes), random.uniform(0.2, 4)
        distances = apart(points, points)
        np.fill_diagonal(distances, np.inf)
        times = tally(distances.shape, *close_pairs(points, distance))
        assert_just_the_close(times + times.T, distances, distance)

        first, second = points[::2], points[1::2]
        times = tally((len(first), len(second)), *close_across(first, second, distance))
        assert_just_the_close(times, apart(first, second), distance)


def test_a_circle_finds_all_that_are_in_it_and_none_far_outside():
    for seed in SEEDS:
        random = np.random.default_rng(seed)
        points, strip = cloud(random, 2), random.uniform(0.2, 4)
        centres = random.choice(points, 50) + random.normal(0, 5, (50, 2))
        radius, grid = random.uniform(0, 9, 50), Grid(points.T, strip)
        circle, point = grid.within(*centres.T, radius)
        beyond = apart(centres, points) - radius[:, None]
        times = tally(beyond.shape, circle, grid.order[point])
        assert (np.diff(circle) >= 0).all()
        assert (times[beyond < 0] == 1).all()
        assert not times[beyond > 2 * strip].any()


def test_with_nobody_on_one_side_there_are_no_pairs():
    some, none = np.zeros((3, 3)), np.zeros((0, 3))
    for askers, points in ((some, none), (none, some)):
        assert not len(pairs_between(askers, points, 1.0)[0])
