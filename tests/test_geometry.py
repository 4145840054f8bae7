"""Properties of the shared geometry, on generated input."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.core.nav.raster import rasterize
from offbook.core.world.chance import draw
from offbook.core.world.clock import Clock
from offbook.core.world.curves import fit_keys
from offbook.core.world.messages import Fix, Level, Message, Remedy
from offbook.core.world.take import Event, Take
from offbook.core.world.triangles import TriangleTree, normals, split

quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)
randoms = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def soup(rng, count):
    return rng.uniform(0, 4, (count, 1, 3)) + rng.normal(0, 0.6, (count, 3, 3))


@quick
@given(randoms, st.integers(0, 150))
def test_the_tree_finds_every_hit_that_trying_each_triangle_does(rng, count):
    triangles, (start, end) = soup(rng, count), rng.uniform(0, 4, (2, 3))
    expected = set()
    for index, (a, b, c) in enumerate(triangles):
        u, v, t = np.linalg.solve(np.column_stack([b - a, c - a, start - end]), start - a)
        if min(u, v, t) >= 0 and u + v <= 1 and t <= 1:
            expected.add(index)
    assert set(TriangleTree(triangles).hits(start[None], end[None])[1]) == expected


@quick
@given(randoms)
def test_cutting_keeps_the_area_and_puts_each_piece_on_one_side(rng):
    triangles = soup(rng, 40)
    pieces, parent, above = split(triangles, triangles[:, :, 2] - 2)
    np.testing.assert_allclose(np.bincount(parent, normals(pieces)[1]), normals(triangles)[1])
    assert pieces[above][:, :, 2].min() > 2 - 1e-9 and pieces[~above][:, :, 2].max() < 2 + 1e-9


@quick
@given(randoms, st.booleans())
def test_every_point_of_a_triangle_is_in_a_fragment_of_its_cell(rng, upright):
    triangle = rng.uniform(0, 4, (3, 3))
    if upright:
        triangle[2, :2] = triangle[0, :2]
    fragments = rasterize(triangle[None], np.zeros(2), 0.25, 16)
    for x, y, z in rng.dirichlet(np.ones(3), 40) @ triangle:
        [mine] = np.flatnonzero(fragments.column == int(x / 0.25) * 16 + int(y / 0.25))
        assert fragments.low[mine] - 1e-3 <= z <= fragments.high[mine] + 1e-3


@quick
@given(randoms)
def test_fitted_keys_stay_within_tolerance_and_hold_still_exactly(rng):
    moves = rng.normal(0, 0.002, (120, 3)).cumsum(axis=0)
    moves[40:70] = 0
    frames, values = np.arange(120.0), moves.cumsum(axis=0)
    keys = fit_keys(frames, values, 0.005)
    before = np.minimum(np.searchsorted(keys.frames, frames, "right"), len(keys.frames) - 1) - 1
    span = np.diff(keys.frames)[before, None]
    t = (frames - keys.frames[before])[:, None] / span
    a, d = keys.values[before], keys.values[before + 1]
    b, c = a + keys.slopes[before] * span / 3, d - keys.slopes[before + 1] * span / 3
    played = (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
    assert np.linalg.norm(played - values, axis=1).max() <= 0.005
    assert np.ptp(played[40:70], axis=0).max() < 1e-12


def test_random_numbers_are_even_and_do_not_depend_on_who_else_draws():
    everyone = draw(3, np.arange(2000), "wander", count=4)
    np.testing.assert_array_equal(draw(3, np.array([77]), "wander", count=4)[0], everyone[77])
    assert everyone.mean() == pytest.approx(0.5, abs=0.02)
    assert abs(np.corrcoef(everyone[:, 0], draw(3, np.arange(2000), "pace")[:, 0])[0, 1]) < 0.1


def test_a_take_comes_back_from_its_bytes():
    message = Message(Level.WARNING, "Late", "Mia", 9, Fix(Remedy.EXTEND_RANGE, (40.0,)))
    events = (Event(1.5, 0, "arrived", "Desk"),)
    take = Take(Clock(1, 3), (7,), np.ones((3, 1, 3)), np.zeros((3, 1)), events, (message,))
    back = Take.from_bytes(take.to_bytes())
    assert (back.clock, back.identities, back.events) == (take.clock, (7,), events)
    assert back.messages == (message,)
    np.testing.assert_array_equal(back.position, take.position)
