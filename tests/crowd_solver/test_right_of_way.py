"""Extras give way to leads."""

from functools import cache

import numpy as np
import pytest
from solver_checks import corridor
from solver_staging import crowd, go_to, play, point, slab, stage_of
from solver_watching import watch
from tavern_scene import cross_tavern

from offbook.core.world.clock import STEP
from offbook.core.world.stage import Character

both_kernels = pytest.mark.parametrize("kind", ["agents", "crowd"])


@cache
def seconds_alone():
    return cross_tavern(patrons=0, seconds=13)[1]


@pytest.mark.parametrize(("kind", "seed"), [("agents", 0), ("crowd", 1)])
def test_patrons_who_stand_let_a_lead_by_and_go_back(kind, seed):
    run, seconds = cross_tavern(kind, seed=seed, seconds=18)
    assert seconds < 1.15 * seconds_alone()
    watch(run).assert_clean()
    astray = np.linalg.norm(run.position[:, 1:] - run.position[0, 1:], axis=2)
    # Members do not go back for less than a step, and the lead may have taken someone's place.
    near_enough = 0.2 if kind == "agents" else 0.6
    taken = np.linalg.norm(run.position[0, 1:] - run.position[-1, 0], axis=1) < 0.5
    assert astray.max() > near_enough > astray[-1, ~taken].max()


@pytest.mark.parametrize(("kind", "seed"), [("agents", 0), ("crowd", 1)])
def test_patrons_who_wander_let_a_lead_by(kind, seed):
    run, seconds = cross_tavern(kind, wandering=True, seed=seed, seconds=13)
    assert seconds < 1.15 * seconds_alone()
    watch(run).assert_clean(at_rest=False)


@pytest.mark.parametrize("lead", [0, 1])
def test_where_only_one_fits_it_is_the_extra_who_backs_out(lead):
    starts = np.array([(-1.0, 0.35, 0), (6.0, 0.35, 0)])
    walkers = tuple(
        Character(
            k + 1, "Walker", at, np.pi * k, goals=(go_to(k, arrive=1 if k == lead else None),)
        )
        for k, at in enumerate(starts)
    )
    walls, ends = corridor(5, 0.7), [point(10, 0.35), point(-5, 0.35)]
    floors = [slab(-7, -0.2, -2, 3), slab(-2, 0, 7, 0.7), slab(7, -0.2, 12, 3)]
    run = play(stage_of([*floors, *walls], [], ends, 30, characters=walkers))
    onward = run.velocity[..., 0] * (1, -1)
    assert run.done.all() and onward[:, lead].min() > -0.2 > onward[:, 1 - lead].min()
    watch(run).assert_clean(at_rest=False)


def test_a_standing_crowd_parts_for_a_crowd_with_an_arrive_frame():
    def seconds(count):
        party = crowd(4, (-8, -1, -6, 1), go_to(arrive=1), identity=1)
        others = [crowd(count, (-4, -6, 4, 6), identity=2)] if count else []
        run = play(stage_of([slab(-10, -6, 10, 6)], [party, *others], [point(8, 0)], 18))
        assert run.overlap_share() < 0.001
        return (run.position[:, :4, 0].min(axis=1) < 5).sum() * STEP

    assert seconds(50) < 1.15 * seconds(0)
