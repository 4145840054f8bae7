"""A formation sets off along its route, and keeps its ranks however sharply that turns."""

import numpy as np
import pytest
from group_staging import Watched, apart, mark, people
from support.staging import goal, ground, wall

CRUSHED, LEFT_BEHIND = 0.55, 2.0  # metres from the nearest comrade
HOUSE = [(2, -12, 8, 4)]
GATEHOUSE = [(2, -8, 8, 0), (7.4, -30, 8.2, 2), (7.4, 5, 8.2, 30)]


def march(scene, walls, start, stops, seconds, formation="GRID"):
    ground(30)
    for each in walls:
        wall(*each)
    x, y = start
    army = people(30, (x - 2, y - 4, x + 2, y + 4), formation=formation)
    for stop in stops:
        goal(army, "GO_TO", mark("Stop", *stop))
    return Watched(scene, seconds)


def assert_it_arrives_in_order(seen, end):
    gaps = np.sort(apart(seen.at[:, :, None], seen.at[:, None]), axis=2)
    assert seen.said == "" and apart(seen.at[-1].mean(axis=0), end) < 0.5
    assert gaps[..., 1].max() < LEFT_BEHIND
    assert gaps[..., 3].min() > CRUSHED, "four are in a knot"
    seen.motion().assert_clean()


@pytest.mark.parametrize(
    ("walls", "start", "end", "seconds"),
    [(HOUSE, (-12, -6), (17, 0), 42), (GATEHOUSE, (-1, -4), (17, 3.5), 32)],
    ids=["round a house", "from beside a house and through a gate"],
)
def test_it_starts_facing_along_its_route(scene, walls, start, end, seconds):
    seen = march(scene, walls, start, [end], seconds)

    first_steps = (seen.at[48] - seen.at[0]).mean(axis=0) @ (1, 1j)
    assert abs(first_steps) > 1 and np.cos(np.angle(first_steps) - seen.take.heading[0, 0]) > 0.97
    assert_it_arrives_in_order(seen, end)


@pytest.mark.parametrize(
    ("walls", "stops", "seconds"),
    [
        ([], [(-2, -6), (-2, 14)], 33),
        ([], [(-2, -6), (-4, 1)], 15),
        (HOUSE, [(-1.5, -6), (5, 9)], 28),
        (HOUSE, [(-1.5, -6), (-12, 6)], 26),
    ],
    ids=["to one side", "close beside it", "from facing a wall", "back from a wall"],
)
def test_a_new_order_turns_it_sharply(scene, walls, stops, seconds):
    assert_it_arrives_in_order(march(scene, walls, (-6, -6), stops, seconds), stops[-1])


def test_a_column_halts_short_of_a_wall_behind_its_goal_and_turns_off(scene):
    stops = [(-3, -6), (-3, 12)]
    assert_it_arrives_in_order(march(scene, HOUSE, (-8, -6), stops, 32, "COLUMN"), stops[-1])
