"""Sitting down and standing up, measured on what Blender plays back."""

import numpy as np
import pytest
from props_staging import (
    SEAT,
    agent,
    bake,
    chair,
    cup,
    empty,
    floor,
    frames_of,
    go_to_frame,
    goal,
    hand_gap,
    joint,
    place_of,
    solid,
)
from support.shapes import block, turned


@pytest.mark.parametrize(("kind", "height"), [("HUMAN", 0.36), ("MANNEQUIN", SEAT)])
def test_a_humanoid_sits_on_the_seat_and_rises_for_its_next_goal(scene, request, kind, height):
    outside = request.getfixturevalue("outside_data") if kind == "MANNEQUIN" else None
    floor()
    mia, seat = agent(kind, "Mia", (1, 0), outside), chair((0, 0.5), 0.6, height)
    goal(mia, "SIT", seat), goal(mia, "GO_TO", empty("Door", (1, -1)), start_frame=130)
    assert bake(230) == []
    assert frames_of("stood up") == [130]
    go_to_frame(128)
    hips = (joint(mia, "Thigh.L") + joint(mia, "Thigh.R")) / 2 - seat.location
    assert 0.06 < hips[2] - height < 0.12
    assert np.abs(hips[:2]).max() < 0.1
    assert turned(joint(mia, "Shin.L") - seat.location, -0.6)[1] < -0.25
    assert max(joint(mia, f"Foot.{side}")[2] for side in "LR") < 0.13
    assert np.linalg.norm(place_of(mia, 230)[:2] - (1, -1)) < 0.1


def test_a_box_perches_on_the_seat_for_its_duration(scene):
    floor()
    box = agent("BOX", "Box", (0, -1.5))
    goal(box, "SIT", chair((0, 0)), duration=24)
    assert bake(150) == []
    [sat], [rose] = frames_of("sat down"), frames_of("stood up")
    assert np.abs(place_of(box, rose - 24) - (0, 0, SEAT)).max() < 0.06
    assert abs(place_of(box, sat)[2]) + abs(place_of(box, 150)[2]) < 0.01


def test_someone_seated_is_handed_a_cup_and_stays_seated(scene):
    floor()
    mia, tom = agent("HUMAN", "Mia", (2, -1)), agent("HUMAN", "Tom", (0, -1))
    prop = cup((2, -1.6, 0))
    goal(tom, "SIT", chair((0, 0))), goal(mia, "PICK_UP", prop), goal(mia, "GIVE", tom)
    assert bake(200) == []
    [given] = frames_of("gave")
    assert frames_of("sat down") < [given] and not frames_of("stood up")
    assert max(hand_gap(each, prop, given) for each in (mia, tom)) < 0.03


def test_a_bench_seats_two_and_a_third_is_told_that_it_is_taken(scene):
    floor()
    seat, back = block(-0.7, -0.2, 0.7, 0.2, 0, SEAT), block(-0.7, 0.2, 0.7, 0.25, 0, 0.9)
    bench = solid("Bench", (0, 0), seat, back)
    for x in (-1.5, 0, 1.5):
        goal(agent("BOX", "Box", (x, -2)), "SIT", bench)
    [text] = bake(130)
    assert "it is taken" in text
    assert len(frames_of("sat down")) == 2


def test_what_cannot_be_sat_on_is_explained(scene):
    floor(), solid("Wall", (0, -0.5), block(-1, -0.05, 1, 0.05))
    box = agent("BOX", "Box", (2, 2))
    wardrobe = solid("Wardrobe", (3, 0), block(-0.4, -0.4, 0.4, 0.4, 0, 2))
    for target in (empty("Air", (1, 1)), wardrobe, chair((0, 0))):
        goal(box, "SIT", target)
    air, tall, cramped = bake(24)
    assert "has no seat" in air
    assert "2.00 m high" in tall
    assert "no room to stand in front" in cramped


def test_nobody_sits_on_a_stool_that_is_held_or_takes_one_that_is_sat_on(scene):
    floor()
    held, used = chair((0, 0)), chair((4, 0))
    mia, tom, ann = (
        agent("BOX", name, (x, -1.5)) for name, x in (("Mia", 0), ("Tom", 4), ("Ann", 6))
    )
    goal(mia, "PICK_UP", held), goal(mia, "SIT", held)
    goal(tom, "SIT", used), goal(ann, "PICK_UP", used, start_frame=90)
    bake(150)
    said = " ".join(message.text for message in scene.offbook.messages)
    assert "Mia is holding it" in said and "Tom is sitting on it" in said
