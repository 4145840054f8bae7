"""Distances to triangle soup, against Blender's own."""

import numpy as np
import pytest
from air_staging import ellipsoid
from support.cleanness import tree_of
from support.shapes import block

from offbook.core.nav.air.airspace import Airspace, Layer
from offbook.core.nav.air.skies import planes_if_convex


def soup(seed):
    """Large and small triangles, slivers, and some with no area."""
    rng = np.random.default_rng(seed)
    sizes = rng.choice([0.05, 0.5, 3], (150, 1, 1))
    triangles = rng.uniform(-4, 4, (150, 1, 3)) + sizes * rng.normal(size=(150, 3, 3))
    triangles[:10, 2] = triangles[:10, 1]
    return triangles, Airspace((Layer.of([(triangles, 0)]),)), rng


@pytest.mark.parametrize("seed", range(4))
def test_the_nearest_surface_is_the_one_that_blender_finds(seed):
    triangles, airspace, rng = soup(seed)
    points, tree = rng.uniform(-6, 6, (200, 3)), tree_of(triangles)
    expected = np.minimum([tree.find_nearest(point)[3] for point in points], 2)
    assert airspace.nearest(points, 2).distance == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_a_segment_is_as_near_as_its_nearest_point(seed):
    triangles, airspace, rng = soup(seed)
    starts, tree = rng.uniform(-5, 5, (40, 3)), tree_of(triangles)
    ends = starts + rng.normal(size=(40, 3)) * (np.arange(40) % 5 > 0)[:, None]
    lines = np.linspace(starts, ends, 200, axis=1)
    sampled = np.array([min(tree.find_nearest(point)[3] for point in line) for line in lines])
    found = airspace.sweep(starts, ends, 10).distance
    assert (found < sampled + 1e-4).all()
    assert (found > sampled - 0.012).all()


def test_only_a_convex_volume_is_taken_as_planes():
    assert len(planes_if_convex(block(0, 0, 1, 2, 0, 3))) == 6
    assert planes_if_convex(ellipsoid((9, 9, 9), (1, 2, 3), rings=4)) is not None
    assert planes_if_convex(np.concatenate([block(0, 0, 1, 1), block(2, 0, 3, 1)])) is None
