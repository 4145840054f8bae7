"""What phrases pick out, as Check reports it."""

import math

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from story_staging import check, person, refers_to, room, thing
from support.shapes import block
from support.staging import mesh_object

from offbook.core.vocabulary.referents.rooms import Region, Room, region_cells
from offbook.core.world.semantics import Sort, Thing

RED, BLUE = (0.8, 0.02, 0.02), (0.02, 0.1, 0.8)


@pytest.fixture
def mia(scene):
    return person("Mia", (0, 0))


def cups(count):
    return [thing("Cup", (1 + k / 4, 0)) for k in range(count)]


def taken(line=1):
    return refers_to(line)[1:]


@pytest.mark.parametrize(
    ("words", "count"),
    [
        *(("all", 12), ("a lot of", 10), ("many", 8), ("several", 6), ("a few", 4)),
        *(("a couple of", 2), ("any", 1), ("three", 3), ("5", 5), ("two of the", 2), ("the", 12)),
    ],
)
def test_quantifiers_have_the_papers_values(mia, words, count):
    cups(12)
    assert not check(f"Mia looks at {words} cups.")
    assert len(taken()) == count


def test_a_quantifier_can_be_edited_and_a_shortfall_is_counted(scene, mia):
    cups(3)
    scene.offbook.quantity_a_few = 2
    assert not check("Mia picks up a few cups.")
    assert taken() == ["Cup", "Cup.001"]
    [warning] = check("Mia picks up several cups.")
    assert "asks for 6, and only 3 were found" in warning
    assert len(taken()) == 3


@pytest.mark.parametrize(
    ("determiner", "there_are", "takes", "warns"),
    [
        ("a cup", 3, 1, ""),
        ("the cup", 1, 1, ""),
        ("the cup", 3, 1, 'could be "Cup", "Cup.001" or "Cup.002"'),
        ("the only cup", 1, 1, ""),
        ("the only cup", 3, 1, "is not the only one: there are 3"),
        ("both cups", 1, 1, "expects two, and 1 was found"),
        ("both cups", 2, 2, ""),
        ("both cups", 3, 2, "expects two, and 3 were found"),
        ("either cup", 1, 1, "expects two, and 1 was found"),
        ("either cup", 2, 1, ""),
        ("either cup", 3, 1, "expects two, and 3 were found"),
        ("the same cup", 2, 0, "no cup has been used before"),
        ("your cups", 2, 0, "Mia has no 'cups'"),
    ],
)
def test_determiners_give_the_papers_result_and_warning(mia, determiner, there_are, takes, warns):
    cups(there_are)
    warnings = check(f"Mia: pick up {determiner}.")
    assert len(taken()) == takes
    assert [warns in warning for warning in warnings] == [True] * bool(warns)


def test_the_same_and_different_go_by_what_was_done(mia):
    cups(2)
    lines = ["Mia looks at Cup.001.", "Mia looks at the same cup.", "Mia looks at a different cup."]
    lines += ["Mia points at a different cup.", "Mia looks at a different cup."]
    [warning] = check("\n".join(lines))
    assert (taken(2), taken(3), taken(4)) == (["Cup.001"], ["Cup"], ["Cup"])
    assert warning.startswith("Line 5: 'a different cup' finds nothing")


def test_belongings_come_from_the_panel_or_the_name(mia):
    person("Tom", (0, 3))
    for cup in cups(4)[1:]:
        cup.offbook.owner = mia
    thing("Tom's Cup", (0.5, 0))
    assert not check("Mia: look at your cups.\nLook at a couple of your cups.\nLook at Tom's cup.")
    assert taken(1) == ["Cup.001", "Cup.002", "Cup.003"]
    assert taken(2) == ["Cup.001", "Cup.002"]
    assert taken(3) == ["Tom's Cup"]


@pytest.mark.parametrize("turn", [0, 90, 217])
def test_relations_go_by_the_landmarks_own_front(mia, turn):
    desk = thing("Desk", (3, 3), (1.6, 0.8, 0.05), turn=turn)
    desk.data = mesh_object(
        "Pattern", [*block(-0.8, -0.4, 0.8, 0.4, 0.7, 0.75), *block(0.7, 0.3, 0.8, 0.4, 0, 0.7)]
    ).data
    bpy.data.objects.remove(bpy.data.objects["Pattern"])
    bpy.context.view_layer.update()
    places = {
        "in front of": (0, -0.8, 0),
        "behind": (0.3, 0.9, 0),
        "to the left of": (1.3, 0, 0),
        "right of": (-1.3, 0.2, 0),
        "on": (0.2, 0, 0.75),
        "under": (0, 0, 0),
    }
    balls = {
        relation: thing("Ball", (np.array(desk.matrix_world) @ (*at, 1))[:3]).name
        for relation, at in places.items()
    }
    lamp = thing("Ball", (3, 3, 1.6)).name
    thing("Ball", (9, 9))
    for relation, ball in balls.items():
        assert not check(f"Mia looks at all balls {relation} the desk.")
        assert taken() == [ball], relation
    check("Mia looks at all balls above the desk.")
    assert set(taken()) == {balls["on"], lamp}
    check("Mia looks at all balls close to the desk.")
    assert set(taken()) == {*balls.values(), lamp}


def test_the_panel_overrides_what_is_worked_out(mia):
    red, blue = thing("Cube", (1, 0), colour=RED), thing("Cube", (2, 0), colour=BLUE)
    shelf = thing("Shelf", (8, 8), (1, 1, 1))
    assert not check("Mia looks at the blue square cube.")
    assert taken() == [blue.name]
    settings = red.offbook
    settings.noun, settings.colour, settings.shape = "quince", "GREEN", "ROUND"
    settings.rests_on = shelf
    assert not check("A quince is a fruit.\nMia eats the green round fruit on the shelf.")
    assert taken(2) == [red.name]


def test_a_phrase_means_the_world_as_its_line_finds_it(mia):
    thing("Table", (3, 0), (1, 1, 0.7))
    cups(2)
    [warning] = check(
        "Mia looks at the cup on the table.\nMia puts Cup.001 on the table.\n"
        "Mia looks at the cup on the table."
    )
    assert warning.startswith("Line 1: 'the cup' is not on the table")
    assert taken(3) == ["Cup.001"]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Cup.001", "cup.001"),
        ("Cup", "Cup"),
        ("Table 2", "the table 2"),
        ("Crème Brûlée", "the creme brulee"),
        ("St. Bernard", "St. Bernard"),
        ("MidnightsChildren", "Midnight\u2019s Children"),
        ("SM_Coffee_Table_03", "the coffee table"),
        ("Bill of Sale", "the bill of sale"),
        ("Knife", "the knives"),
        ("Mouse", "ALL MICE"),
        ("Box", "the boxes"),
        ("Cherry", "all the cherries"),
        ("Sofa", "the couch"),
        ("茶杯", "茶杯"),
    ],
)
def test_names_are_found_however_they_are_typed(mia, name, typed):
    thing("Cup.001" if name == "Cup" else "Cup", (1, 1))
    thing(name, (4, 0))
    assert not check(f"Mia looks at {typed}. Mia waits.")
    assert taken() == [name]


def test_pronouns_follow_the_text(mia):
    for name in ("Tom", "Xiu", "Quill"):
        person(name, (len(name), 3))
    cups(2)
    thing("Table", (3, 0), (1, 1, 0.7))
    assert not check(
        "Mia gives both cups to Tom.\nHe puts them on the table.\n"
        "She takes Cup.001 to the table, then looks at him.\nMia drops it."
    )
    assert refers_to(2) == ["Tom", "Cup", "Cup.001", "Table"]
    assert refers_to(3) == ["Mia", "Cup.001", "Table", "Tom"]
    assert taken(4) == ["Cup.001"]
    [warning] = check("Xiu looks at Quill.\nShe waits.")
    assert "'she' is taken to be Xiu" in warning
    bpy.data.objects["Quill"].offbook.pronoun = "SHE"
    assert not check("Xiu looks at Quill.\nShe waits.")
    assert refers_to(2) == ["Quill"]


def test_it_does_not_reach_back_past_a_line_that_failed(mia):
    thing("Apple", (1, 0))
    first, second = check("Mia takes the apple.\nMia takes the bananna.\nShe eats it.")
    assert first.startswith("Line 2: there is no 'bananna'.")
    assert second.startswith("Line 3: nothing earlier tells what 'it' is")


def test_an_l_shaped_room_has_five_corners(scene, mia):
    room("Den", [(4, 4), (4, 8), (0, 8), (0, 0), (8, 0), (8, 4)])
    mia.location = (2, 2, 0)
    corners = [(0.5, 0.5), (7.5, 0.5), (7.5, 3.5), (3.5, 7.5), (0.5, 7.5)]
    names = {thing("Ball", at).name for at in corners}
    for at in ((3.6, 3.6), (7.5, 7.5), (4, 0.5)):
        thing("Ball", at)
    assert not check("Mia looks at all balls in the strict corner of the den.")
    assert set(taken()) == names


@pytest.mark.parametrize(
    ("metres", "cells"), [(0.5, 1), (4, 1), (4.1, 2), (8, 2), (12, 3), (16, 4)]
)
def test_regions_are_sized_by_the_papers_formula(metres, cells):
    assert region_cells(metres) == cells


def test_a_rooms_corners_can_be_resized(mia):
    hall = room("Hall", [(-1, -1), (5, -1), (5, 9), (-1, 9)])
    thing("Ball", (3.5, 6.5))
    assert not check("Mia looks at the ball in the corner.")
    hall.offbook.region_length = 2
    assert check("Mia looks at the ball in the corner.")


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(-math.pi, math.pi), st.floats(3, 14), st.floats(3, 14), st.integers(0, 3))
def test_a_corner_is_a_corner_at_any_angle(angle, width, length, wall):
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    corners = np.array([(0, 0), (width, 0), (width, length), (0, length)]) @ turn + (5, -7)
    outline = np.pad(corners, ((0, 0), (0, 1)))[[(0, 1, 2), (0, 2, 3)],]
    plan = Room(Thing("", Sort.ROOM, np.zeros(3), np.ones(3), outline=outline))
    door = (corners[wall] + corners[(wall + 1) % 4]) / 2
    points, amiss = plan.spots(Region("corner", ways=("far", "left")), plan.way_in(door))[0]
    assert np.linalg.norm(points[amiss.argmin(), :2] - corners[(wall + 3) % 4]) < 0.3
