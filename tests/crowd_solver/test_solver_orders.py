"""Members obey every travel order, with clean motion, among singles, heroes and movers."""

from dataclasses import replace

import numpy as np
import pytest
from solver_checks import room
from solver_staging import crowd, go_to, place, play, point, slab, stage_of
from solver_watching import watch
from support.shapes import block, box, scenery

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.orders.arbitration import Rank
from offbook.core.orders.order import Status
from offbook.core.orders.traits import going_to
from offbook.core.world.clock import STEP
from offbook.core.world.scenery import Mover, Part
from offbook.core.world.stage import Character, Goal, Shape, Target
from offbook.core.world.tracks import Track

FLOOR = slab(-15, -7, 15, 7)


def distance(run, at, step=-1):
    return np.linalg.norm(run.position[step, :, :2] - np.asarray(at)[:2], axis=1)


def hero(start, velocity, seconds):
    line = np.append(start, 0) + np.outer(np.arange(seconds * 24 + 1) * STEP, (*velocity, 0))
    heading = np.full(len(line), np.arctan2(velocity[1], velocity[0]))
    return Character(9, "Hero", line[0], track=Track(line, heading))


def with_mover(pieces, triangles, offsets):
    matrices = np.tile(np.eye(4), (len(offsets), 1, 1))
    matrices[:, :3, 3] = offsets
    still = scenery(*pieces)
    mover = Mover(len(pieces), triangles, matrices)
    return replace(still, parts=(*still.parts, Part("Mover")), movers=(mover,))


def test_a_crowd_gathers_at_a_point_and_stands_still():
    run = play(stage_of([FLOOR], [crowd(80, (-14, -6, -4, 6), go_to())], [point(4, 0)], 26))
    assert run.done.all()
    assert distance(run, (4, 0)).min() < 0.6 and distance(run, (4, 0)).max() < 5.5
    watch(run).assert_clean()


def test_a_crowd_gathers_round_a_solid():
    statue = block(3, -1, 5, 1)
    target = Target("Statue", Shape.SOLID, np.array([4.0, 0, 0]), statue)
    run = play(stage_of([FLOOR, statue], [crowd(50, (-10, -6, -4, 6), go_to())], [target], 22))
    assert run.done.all()
    assert distance(run, (4, 0)).max() < 5.5
    watch(run).assert_clean()


@pytest.mark.parametrize("count", [20, 70])
def test_a_crowd_spreads_to_fit_a_place(count):
    people = crowd(count, (-12, -5, -4, 5), go_to())
    run = play(stage_of([FLOOR], [people], [place((0, -4, 7, 4))], 26))
    x, y, _ = run.position[-1].T
    assert run.done.all()
    assert (x > -0.3).all() and (np.abs(y) < 4.3).all()
    quarters = np.bincount(2 * (x > 3.5) + (y > 0), minlength=4)
    assert quarters.min() >= count / 7
    watch(run).assert_clean()


def test_those_who_do_not_fit_in_a_place_stand_round_it():
    people = crowd(40, (-10, -5, -4, 5), go_to())
    run = play(stage_of([FLOOR], [people], [place((0, -1, 2, 1))], 20))
    assert run.done.all() and distance(run, (1, 0)).max() < 4.5


def test_a_crowd_climbs_stairs_to_the_storey_over_its_start():
    stairs = [block(2 + 0.3 * k, 3, 7, 6, 0, 0.175 * (k + 1)) for k in range(16)]
    upstairs = [slab(7, -2, 9, 6, 2.8), slab(-6, -2, 7, 2.5, 2.8)]
    people, landing = crowd(16, (-5, -2, 0, 2), go_to()), place((-5, -2, 0, 2, 2.8))
    run = play(stage_of([FLOOR, *stairs, *upstairs], [people], [landing], 36))
    assert run.done.all() and np.allclose(run.position[-1, :, 2], 2.8, atol=0.03)
    assert np.abs(np.diff(run.position[..., 2], axis=0)).max() < 0.08
    watch(run).assert_clean(at_rest=False)


def test_a_crowd_files_through_gates_that_only_just_fit():
    posts = [block(0, y, 1.5, y + 0.4, 0, 1) for y in np.arange(-2.2, 2.5)]
    walls = [*posts, block(0, -8, 1.5, -2.2), block(0, 2.2, 1.5, 8)]
    people = crowd(50, (-8, -5, -1, 5), go_to())
    # A jam is chaotic, so that one seed's time differs from one processor to another.
    stages = (
        stage_of([FLOOR, *walls], [people], [place((6, -6, 7, 6))], 50, seed=seed)
        for seed in range(3)
    )
    runs = [play(stage, leave=True) for stage in stages]
    seconds = [run.present.any(axis=1).sum() / 24 for run in runs]
    assert np.median(seconds) < 40 and max(seconds) < 50
    run = runs[0]
    gates = run.position[(run.position[..., 0] > 0.7).argmax(axis=0), np.arange(50), 1]
    assert np.histogram(gates, np.arange(-2, 3))[0].min() >= 5
    watch(run).assert_clean(at_rest=False)


def test_two_crowds_get_through_one_door_from_both_sides():
    walls = [block(0, -8, 0.2, -0.6), block(0, 0.6, 0.2, 8)]
    sides = (-6, -3, -2, 3), (2, -3, 6, 3)
    crowds = [crowd(20, side, go_to(k), identity=k + 1) for k, side in enumerate(sides)]
    ends = [place((8, -3, 9, 3)), place((-9, -3, -8, 3))]
    run = play(stage_of([FLOOR, *walls], crowds, ends, 70), leave=True)
    assert not run.present[-1].any()
    watch(run).assert_clean(at_rest=False)


def test_a_way_that_leads_far_afield_is_found():
    wall = block(0, -30, 0.2, 22)
    people = crowd(8, (-3, -2, -1, 2), go_to(speed=3))
    run = play(stage_of([slab(-7, -7, 7, 26), wall], [people], [point(3, 0)], 28))
    assert run.done.all() and distance(run, (3, 0)).max() < 2.5


def test_a_crowd_that_is_shut_in_says_so_once():
    people = crowd(10, (0, 0, 4, 4), go_to())
    run = play(stage_of([FLOOR, *room(4, 4)], [people], [point(8, 2)], 10))
    assert (run.view.orders.status == Status.FAILED).all()
    assert len(run.messages) == 1 and 'Crowd 1 cannot reach "Point"' in run.messages[0]


def test_a_crowd_waits_for_a_door_that_is_keyed_to_open():
    walls = [block(0, -8, 0.2, -1), block(0, 1, 0.2, 8)]
    rise = np.interp(np.arange(24 * 24 + 1) * STEP, (8, 9), (0, 2.6))
    pieces = with_mover([FLOOR, *walls], block(0, -1, 0.2, 1), np.outer(rise, (0, 0, 1)))
    run = play(stage_of(pieces, [crowd(15, (-6, -3, -2, 3), go_to())], [point(5, 0)], 24))
    assert run.position[8 * 24, :, 0].max() < 0 < run.position[-1, :, 0].min()
    assert run.done.all() and not run.messages


def test_a_crowd_streams_along_a_curve_and_round_what_stands_on_it():
    line = np.array([(-12, -4, 0), (4, -4, 0), (4, 4, 0), (-6, 4, 0)], dtype=float)
    path, pillar = Target("Path", Shape.CURVE, line[0], line=line), block(-2.5, -4.5, -1.5, -3.5)
    people = crowd(30, (-14, -6, -8, -2), Goal(GOAL_KINDS["FOLLOW_PATH"].item.number, (0,)))
    run = play(stage_of([FLOOR, pillar], [people], [path], 42))
    assert run.done.all() and distance(run, line[-1]).max() < 10
    assert run.position[..., 0].max(axis=0).min() > 0.5
    assert np.ptp(run.position[(run.position[..., 0] > -5).argmax(axis=0), np.arange(30), 1]) > 1.5
    watch(run).assert_clean(at_rest=False)


def test_a_crowd_patrols_between_two_stops():
    people = crowd(20, (-3, -3, 3, 3), Goal(GOAL_KINDS["PATROL"].item.number, (0, 1)))
    run = play(stage_of([FLOOR], [people], [point(5, 0), point(-5, 0)], 22))
    x = run.position[..., 0]
    assert (x.max(axis=0) > 3).all() and (x.min(axis=0) < -3).all()
    assert ((x > 3).argmax(axis=0) < (x < -3).argmax(axis=0)).all()
    watch(run).assert_clean(at_rest=False)


@pytest.mark.parametrize(
    "kind", [GOAL_KINDS["FOLLOW"].item.number, GOAL_KINDS["CHASE"].item.number]
)
def test_a_crowd_goes_after_a_hero_round_a_wall(kind):
    wall, leader = block(-3, -3, -2.8, 3), hero((0, 0), (0.6, 0), 22)
    target = Target("Hero", Shape.CHARACTER, leader.position, character=0)
    people = crowd(12, (-8, -2, -4, 2), Goal(kind, (0,)), top_speed=2.5)
    run = play(stage_of([FLOOR, wall], [people], [target], 22, characters=(leader,)))
    gaps = np.linalg.norm(run.position[:, 1:] - run.position[:, :1], axis=2)
    if kind == GOAL_KINDS["CHASE"].item.number:
        assert run.done[1:].all() and gaps.min(axis=0).max() < 1
    else:
        assert gaps.min() > 0.5 and gaps[-1].max() < 4
    watch(run).assert_clean(at_rest=False)


def test_a_crowd_flees_out_of_a_room_by_its_door():
    walls = room(6, 5, north=(3,))
    people = crowd(
        20, (0, 1, 6, 5), Goal(GOAL_KINDS["FLEE"].item.number, (0,), distance=9), top_speed=3
    )
    run = play(stage_of([slab(-12, -7, 18, 18), *walls], [people], [point(3, 0.5)], 22))
    assert distance(run, (3, 0.5)).min() > 8.9
    watch(run).assert_clean()


def test_a_crowd_wanders_in_a_place_that_it_must_first_go_to():
    people = crowd(20, (-8, -3, -4, 3), Goal(GOAL_KINDS["WANDER"].item.number, (0,)))
    run = play(stage_of([FLOOR], [people], [place((0, -6, 12, 6))], 20))
    assert (run.position[-120:, :, 0] > -0.5).all() and (
        np.abs(run.position[-120:, :, 1]) < 6.5
    ).all()
    assert np.linalg.norm(run.velocity[-120:], axis=2).mean(axis=0).min() > 0.4
    watch(run).assert_clean(at_rest=False)


def test_a_crowd_turns_to_face_something():
    people = crowd(20, (-8, -3, -4, 3), Goal(GOAL_KINDS["FACE"].item.number, (0,), start=0.1))
    run = play(stage_of([FLOOR], [people], [point(0, 5)], 4))
    x, y, _ = run.position[-1].T
    assert run.done.all() and np.array_equal(run.position[0], run.position[-1])
    assert np.cos(np.arctan2(5 - y, -x) - run.heading[-1]).min() > 0.999


def test_each_member_goes_to_a_point_of_its_own_in_a_hurry():
    wall = block(0, -3, 0.2, 3)
    points = np.array([(x, y, 0) for x in (6, 4, 2) for y in (-3, -1, 1, 3)], dtype=float)

    def direct(view):
        if view.step == 0:
            view.layer(Rank.EVENT).scale_speed_and_space(np.arange(12), hurry=2)
            view.layer(Rank.EVENT).give(np.arange(12), going_to(), point=points)

    run = play(stage_of([FLOOR, wall], [crowd(12, (-8, -3, -3, 3))], [], 14), each_step=direct)
    assert run.done.all() and np.linalg.norm(run.position[-1] - points, axis=1).max() < 0.25
    assert np.linalg.norm(run.velocity, axis=2).max() > 2.4
    watch(run).assert_clean(at_rest=False)


def test_a_crowd_makes_way_for_a_hero_and_goes_back():
    run = play(
        stage_of(
            [FLOOR], [crowd(50, (-4, -3, 4, 3))], [], 16, characters=(hero((-8, 0), (1.4, 0), 16),)
        )
    )
    assert np.linalg.norm(run.position[:, 1:] - run.position[:, :1], axis=2).min() > 0.38
    assert np.linalg.norm(run.position[-1, 1:] - run.position[0, 1:], axis=1).max() < 0.6
    watch(run).assert_clean(given=[0])


@pytest.mark.parametrize("goals", [(), (go_to(1),)], ids=["standing", "oncoming"])
def test_a_single_agent_gets_through_a_crowd(goals):
    mia = Character(9, "Mia", np.array([-8.0, 0, 0]), goals=(go_to(0),))
    people, ends = crowd(110, (-4, -7, 5, 7), *goals), [point(7, 0), place((-15, -7, -10, 7))]
    run = play(stage_of([FLOOR], [people], ends, 24, characters=(mia,)))
    assert run.done[0] and distance(run, (7, 0))[0] < 0.2
    assert np.linalg.norm(run.position[:, 1:] - run.position[:, :1], axis=2).min() > 0.33


def test_nobody_is_hit_by_a_car_at_50_kilometres_an_hour():
    seconds, car = 14, box((0, 0, 0.8), (1.8, 4.4, 1.3))
    offsets = np.outer(np.arange(seconds * 24 + 1) * STEP - 5, (0, 13.9, 0))
    mia = Character(9, "Mia", np.array([-6.4, 0, 0]), goals=(go_to(1),))
    people, ends = crowd(40, (-9, -6, -3, 6), go_to()), [place((3, -7, 9, 7)), point(8, 0)]
    run = play(stage_of(with_mover([FLOOR], car, offsets), [people], ends, seconds, 24, (mia,)))
    beyond = np.abs(run.position - offsets[:, None])[..., :2] - (0.9, 2.2)
    assert (np.linalg.norm(np.maximum(beyond, 0), axis=2) > run.radius).all()
    assert np.linalg.norm(run.velocity, axis=2).max() < 3
    assert (run.position[-1, :, 0] > 1).all()


def test_nobody_walks_over_a_car_that_has_parked():
    seconds, car = 18, box((0, 0, 0.75), (1.8, 4.4, 1.2))
    offsets = np.outer(np.minimum(np.arange(seconds * 24 + 1) * STEP - 2, 0), (0, 5, 0))
    people = crowd(30, (-10, -2, -5, 2), go_to())
    run = play(
        stage_of(with_mover([FLOOR], car, offsets), [people], [place((3, -4, 9, 4))], seconds)
    )
    assert run.position[..., 2].max() < 0.01 and (run.position[-1, :, 0] > 2).all()
    watch(run).assert_clean(at_rest=False)


def test_the_same_seed_gives_the_same_crowd():
    stage = stage_of([FLOOR], [crowd(40, (-8, -3, -3, 3), go_to())], [point(0, 0)], 4)
    assert np.array_equal(play(stage).position, play(stage).position)
