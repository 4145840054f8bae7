"""Trays, handles, doors, chairs and crates, measured on what Blender plays back."""

import numpy as np
import pytest
from polish_staging import nudge, rebake, tell
from props_staging import (
    TABLE_TOP,
    agent,
    bake,
    chair,
    cup,
    floor,
    frames_of,
    goal,
    hand_gap,
    modelled,
    palm_gap,
    path_of,
    place_of,
    solid,
    table,
    uses_of,
)
from support.shapes import block

from offbook.addon.models import interiors, things
from offbook.addon.models.model import Model, about


def offset_on(tray, obj, frame):
    point = np.append(place_of(obj, frame), 1)
    return (np.array(tray.matrix_world.inverted()) @ point)[:3]


def laid_tray():
    floor(), table((0, -0.9)), table((2.5, 0), name="Desk")
    tray = solid("Tray", (0, -0.7, TABLE_TOP), block(-0.22, -0.15, 0.22, 0.15, 0, 0.02))
    return agent("BOX", "Mia", (0, 0)), tray, cup((0.14, -0.7, TABLE_TOP + 0.02))


def test_what_is_on_a_tray_goes_with_it_and_is_taken_from_where_it_then_is(scene):
    _, tray, mug = laid_tray()
    apple = cup((-0.3, -0.58, TABLE_TOP), "Apple")
    tell("Mia puts the apple on the tray. Mia puts the tray on the desk. Mia takes the cup on it.")
    assert bake(480) == []
    [_, lifted, taken] = frames_of("picked up")
    for obj in (mug, apple):
        offsets = [offset_on(tray, obj, frame) for frame in range(lifted, taken + 1, 5)]
        assert np.ptp(offsets, axis=0).max() < 0.012
    assert place_of(mug, taken)[0] > 2
    assert offset_on(tray, mug, 480)[2] > 0.05


def test_a_cup_that_no_goal_mentions_rides_on_the_tray_through_two_bakes(scene):
    mia, tray, mug = laid_tray()
    goal(mia, "PICK_UP", tray), goal(mia, "PUT_DOWN", scene.objects["Desk"])
    for _ in range(2):
        assert bake(220) == []
        assert offset_on(tray, mug, 220) == pytest.approx((0.14, 0, 0.02), abs=0.008)
        assert place_of(mug, 220)[0] > 2


def suitcase(at):
    model = Model("Suitcase")
    model.box("Clay", about(0.6), about(0.18), (0, 0.42))
    model.rod("Iron", [(-0.07, 0, 0.41), (-0.06, 0, 0.47), (0.06, 0, 0.47), (0.07, 0, 0.41)], 0.01)
    return modelled(model.mesh(), at[:2], 70)


def pan(at):
    obj = solid("Pan", at, block(-0.08, -0.08, 0.08, 0.08, 0, 0.05))
    solid("Handle", (0, 0), block(0.08, -0.01, 0.24, 0.01, 0.03, 0.05)).parent = obj
    return obj


@pytest.mark.parametrize(
    ("make", "handle"),
    [
        (lambda at: modelled(things.cup(), at, 30), (0.065, 0, 0.055)),
        (lambda at: modelled(things.watering_can(), at, 200), (0, 0.11, 0.12)),
        (suitcase, (0, 0, 0.47)),
        (pan, (0.24, 0, 0.04)),
    ],
)
def test_a_prop_is_carried_by_its_handle(scene, make, handle):
    floor()
    mia, prop = agent("HUMAN", "Mia", (0, 0)), make((0, -0.65, 0))
    goal(mia, "PICK_UP", prop)
    assert bake(110) == []
    assert palm_gap(mia, prop, handle, 110) < 0.045
    assert palm_gap(mia, prop, handle, 110, "L") > 0.2


def test_a_hand_goes_with_a_door_by_its_knob(scene):
    floor()
    mia, door = agent("HUMAN", "Mia", (0.6, 0.8)), modelled(interiors.door_leaf(knob=1.1), (0, 0))
    knob = (interiors.DOORWAY - 0.08, 0.04, 1.1)
    tell("Mia opens the door, then closes it.")
    assert bake(280) == []
    opening, closing = uses_of("swing")
    for first, last in ((opening.start, opening.start + 5), (closing.start, closing.end)):
        gaps = [palm_gap(mia, door, knob, step + 1, "LR") for step in np.linspace(first, last, 6)]
        assert max(gaps) < 0.07
    assert place_of(mia, 280)[1] > 0.3, "she is on the side that she began on"


def test_a_tucked_chair_is_pulled_out_walked_round_and_sat_on(scene):
    floor(), table((0, 0))
    mia, seat = agent("HUMAN", "Mia", (0, 1.6)), chair((0, 0.4))
    goal(mia, "SIT", seat)
    assert bake(260) == []
    [slide], [sat] = uses_of("slide"), frames_of("sat down")
    for frame in range(slide.start + 1, slide.end + 2, 6):
        assert max(hand_gap(mia, seat, frame, side) for side in "LR") < 0.05
    there = place_of(seat, sat)
    assert there[1] - 0.23 - 0.4 > 0.55 and abs(there[2]) < 0.005
    way = path_of(mia, range(slide.end, sat, 2))
    assert np.abs(way - there)[:, :2].max(axis=1).min() > 0.4


def test_a_chair_is_pushed_in_until_its_back_meets_the_table_also_once_polished(scene):
    floor(), table((0, 0))
    mia, seat = agent("BOX", "Mia", (0.5, 2.2)), chair((0, 1.1))
    tell("Mia pushes in the chair.")
    assert bake(170) == []
    assert place_of(seat, 170)[1] + 0.19 == pytest.approx(0.4, abs=0.02)
    nudge(mia)
    assert rebake() == []
    assert place_of(seat, 170)[1] + 0.19 == pytest.approx(0.4, abs=0.02)


def test_a_crate_slides_up_to_a_wall_and_no_further(scene):
    floor(), solid("Wall", (0, -1.6), block(-3, -0.1, 3, 0, 0, 2.5))
    agent("BOX", "Mia", (0, 0))
    crate = solid("Crate", (0, -1), block(-0.3, -0.3, 0.3, 0.3, 0, 0.7))
    tell("Mia pushes in the crate. Mia pushes in the crate.")
    [warning] = bake(160)
    assert 'cannot push "Crate": something is in the way' in warning
    assert place_of(crate, 160) == pytest.approx((0, -1.3, 0), abs=0.01)
