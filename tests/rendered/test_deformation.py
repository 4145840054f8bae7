"""A recording of a mesh, turned into movers, has the mesh where it was."""

import numpy as np
import pytest
from support.shapes import box, turned

from offbook.core.world.deformation import Followed, Looks, Mesh, follow

STEPS = 60


def followed_from(shapes, is_rebuilt):
    corners = np.unique(shapes[0].reshape(-1, 3), axis=0, return_index=True, return_inverse=True)
    first, corners = corners[1], corners[2].reshape(-1, 3)
    poses = [
        Mesh(s.reshape(-1, 3)[first], corners.copy() if is_rebuilt else corners) for s in shapes
    ]
    followed, matrices = Followed(), np.tile(np.eye(4), (STEPS, 1, 1))
    follow(poses, np.arange(STEPS), matrices, Looks(np.arange(STEPS, dtype=float), STEPS), followed)
    return followed


def furthest_out(followed, shape, step):
    moved = [mover.triangles_at(step) for mover in followed.movers if mover.present[step]]
    have, want = np.concatenate([*followed.still, *moved]).reshape(-1, 3), shape.reshape(-1, 3)
    apart = np.linalg.norm(have[:, None] - want, axis=-1)
    return max(apart.min(axis=0).max(), apart.min(axis=1).max())


@pytest.mark.parametrize("seed", range(8))
def test_loose_parts_that_move_rigidly_are_exact_on_every_step(seed):
    chance = np.random.default_rng(seed)
    parts = [
        box(chance.uniform(-5, 5, 3), chance.uniform(0.1, 2, 3), chance.random()) for _ in "abcde"
    ]
    turns, shifts = chance.uniform(-3, 3, 3), chance.uniform(1, 4, (3, 3))
    turns[0] = shifts[0] = 0
    shapes = [
        np.concatenate(
            [turned(p, turns[k % 3] * t) + shifts[k % 3] * t for k, p in enumerate(parts)]
        )
        for t in np.clip(np.linspace(-0.5, 1.5, STEPS), 0, 1)
    ]
    followed = followed_from(shapes, is_rebuilt=False)
    assert len(followed.movers) == 2
    assert max(furthest_out(followed, shape, step) for step, shape in enumerate(shapes)) < 0.02


@pytest.mark.parametrize("is_rebuilt", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_what_bends_is_exact_at_rest_and_never_missing(seed, is_rebuilt):
    chance = np.random.default_rng(seed)
    start = box((0, 0, 1), chance.uniform(0.5, 2, 3), chance.random())
    end = start + np.sin(start @ chance.normal(size=(3, 3))) + 2
    shapes = [start + (end - start) * t for t in np.clip(np.linspace(-0.5, 1.5, STEPS), 0, 1)]
    followed = followed_from(shapes, is_rebuilt)
    assert (np.sum([mover.present for mover in followed.movers], axis=0) == 1).all()
    assert all(furthest_out(followed, shapes[step], step) < 0.001 for step in (0, 10, 50, 59))
