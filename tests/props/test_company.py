"""Where people stop to talk, measured on what Blender plays back."""

import numpy as np
import pytest
from polish_staging import tell
from props_staging import agent, bake, chair, floor, goal, joint, place_of, table


def hips_and_fronts(people, frame):
    place_of(people[0], frame)
    hips = [(joint(each, "Thigh.L") + joint(each, "Thigh.R"))[:2] / 2 for each in people]
    fronts = [np.array(each.matrix_world.to_3x3().normalized()) @ [0, -1, 0] for each in people]
    return np.array(hips), np.array(fronts)[:, :2]


def assert_ring(people, frame):
    hips, fronts = hips_and_fronts(people, frame)
    neighbours = np.sort(np.linalg.norm(hips[:, None] - hips, axis=2), axis=1)[:, 1:3]
    assert neighbours.min() > 1.0 and neighbours.max() < 1.4
    inwards = hips.mean(axis=0) - hips
    radii = np.linalg.norm(inwards, axis=1)
    assert np.ptp(radii) < 0.2
    assert ((inwards * fronts).sum(axis=1) / radii).min() > 0.9


@pytest.mark.parametrize(("kind", "least", "most"), [("HUMAN", 1.0, 1.4), ("CHILD", 0.85, 1.05)])
def test_two_stop_at_a_distance_that_suits_their_sizes(scene, kind, least, most):
    floor()
    mia, tom = agent(kind, "Mia", (0, 0)), agent("HUMAN", "Tom", (0, -2.5))
    goal(mia, "GO_TO", tom)
    assert bake(80) == []
    assert least < np.linalg.norm(place_of(mia, 80) - place_of(tom, 80)) < most


def test_a_queue_becomes_a_ring_of_three_which_makes_room_for_two_more(scene):
    floor()
    host, *guests = (agent("HUMAN", "Guest", (0, 2 - 1.9 * bool(k) - 0.9 * k)) for k in range(5))
    for guest, frame in zip(guests, (1, 1, 125, 125), strict=True):
        goal(guest, "GO_TO", host, start_frame=frame)
    assert bake(290) == []
    assert_ring([host, *guests[:2]], 120)
    assert_ring([host, *guests], 290)


def test_a_ring_forms_before_one_who_sits(scene):
    floor(), chair((0, 0))
    starts = {"Tom": (0, -0.6), "Mia": (1.5, 1), "Ana": (-1.5, 1)}
    people = [agent("HUMAN", name, at) for name, at in starts.items()]
    tell("Tom sits down. Mia and Ana go to Tom.")
    assert bake(200) == []
    assert_ring(people, 200)


def test_nobody_squeezes_between_a_sitter_and_its_table_to_talk(scene):
    floor(), chair((0, 0)), table((0, -1.25))
    tom, mia = agent("HUMAN", "Tom", (0, -0.52)), agent("HUMAN", "Mia", (2.5, -0.5))
    tell("Tom sits down. Mia goes to Tom.")
    assert bake(170) == []
    hips, _ = hips_and_fronts([tom, mia], 170)
    assert 1.0 < np.linalg.norm(hips[0] - hips[1]) < 1.4
