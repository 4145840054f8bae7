"""Throwing, catching and dropping, measured on what Blender plays back."""

import bpy
import numpy as np
import pytest
from polish_staging import nudge, rebake, tell
from props_staging import (
    TABLE_TOP,
    agent,
    bake,
    cup,
    empty,
    floor,
    frames_of,
    goal,
    hand_gap,
    modelled,
    path_of,
    place_of,
    solid,
    table,
)
from support.shapes import block

from offbook.addon.baked.store import stored_take
from offbook.addon.models import interiors, things
from offbook.core.vocabulary.percepts.ledger import Ledger

RADIUS = 0.05


def players(kind="BOX"):
    floor()
    ball = modelled(things.ball("Ball", "Red", RADIUS), (0, -0.5))
    return agent(kind, "Mia", (0, 0)), agent(kind, "Tom", (0, -4)), ball


def holders(scene):
    return Ledger.of(stored_take(scene).events).holders


def test_a_ball_flies_from_a_hand_that_winds_up_to_one_that_has_turned_for_it(scene):
    mia, tom, ball = players("HUMAN")
    tell("Mia throws the ball to Tom. Tom catches it.")
    assert bake(170) == []
    [thrown], [caught] = frames_of("threw"), frames_of("made a catch")
    assert holders(scene) == {"Ball": 1}

    falling = np.diff(path_of(ball, range(thrown, caught + 1)), 2, axis=0).mean(axis=0) * 24**2
    assert falling == pytest.approx((0, 0, -9.81), abs=0.5)
    assert place_of(ball, thrown - 6)[1] > place_of(mia, thrown)[1] + 0.15, "it is drawn back"
    assert max(hand_gap(mia, ball, frame) for frame in range(thrown - 14, thrown + 1, 2)) < 0.04
    assert max(hand_gap(tom, ball, frame) for frame in (caught, caught + 8, 170)) < 0.04
    across = place_of(mia, caught) - place_of(tom, caught)
    facing = np.array(tom.matrix_world.to_3x3().normalized()) @ [0, -1, 0]
    assert facing @ across / np.linalg.norm(across) > 0.99


def test_a_ball_stops_at_a_thin_wall_and_is_fetched_from_where_it_fell(scene):
    _, _, ball = players()
    solid("Wall", (2.5, 0), block(0, -2, 0.01, 2, 0, 2.5))
    tell("Mia throws the ball at the wall. Tom picks it up.")
    assert bake(300) == []
    [thrown], [_, fetched] = frames_of("threw"), frames_of("picked up")
    flight = path_of(ball, np.arange(thrown, thrown + 48, 0.25))
    assert flight[:, 0].max() + RADIUS == pytest.approx(2.5, abs=0.015)
    assert flight[:, 2].min() > -0.01 and flight[-1, 2] < 0.01
    assert np.linalg.norm(place_of(ball, fetched) - flight[-1]) < 0.01


@pytest.mark.parametrize(
    ("words", "low", "high"),
    [
        ("throws the ball into the bin", (-2.7, -0.2, 0.01), (-2.3, 0.2, 0.04)),
        ("tosses the ball onto the table", (2.1, -0.4, 0.74), (2.9, 0.4, 0.76)),
        ("drops the ball on the table", (2.1, -0.4, 0.74), (2.9, 0.4, 0.76)),
        ("throws the ball on the floor", (-1, -2, 0), (1, -0.5, 0.01)),
        ("throws the ball at Tom", (-1.5, -3.85, 0), (1.5, -2, 0.01)),
    ],
)
def test_a_ball_comes_to_rest_where_the_line_says(scene, words, low, high):
    _, _, ball = players()
    table((2.5, 0)), modelled(interiors.open_box("Bin", "Steel", 0.4, 0.55), (-2.5, 0))
    tell(f"Mia {words}.")
    assert bake(280) == []
    end = place_of(ball, 280) + np.array([0, 0, 0.001])
    assert ((low <= end) & (end <= high)).all(), end
    assert holders(scene) == {}


@pytest.mark.parametrize("level", [0, TABLE_TOP])
def test_a_cup_that_is_dropped_falls_on_what_is_below(scene, level):
    floor()
    if level:
        table((0, -0.65))
    mia, prop = agent("BOX", "Mia", (0, 0)), cup((0, -0.45, level))
    goal(mia, "PICK_UP", prop), goal(mia, "DROP")
    assert bake(130) == []
    fall = path_of(prop, range(frames_of("put down")[0], 130))
    assert fall[0, 2] > 0.85 and fall[-1, 2] == pytest.approx(level, abs=0.006)
    assert fall[:, 2].min() > level - 0.006 and np.ptp(fall[:, :2], axis=0).max() < 0.01


def test_each_slip_in_throwing_is_explained(scene):
    mia, tom, ball = players()
    goal(tom, "PICK_UP", cup((0, -4.5, 0)))
    goal(mia, "THROW", tom), goal(mia, "DROP"), goal(mia, "PICK_UP", ball), goal(mia, "THROW", tom)
    tell("At frame 200, Tom catches the ball.")
    said = " ".join(bake(210))
    for words in ("nothing to throw", "nothing to drop", "hands are full", "not in the air"):
        assert words in said


@pytest.mark.parametrize("polished", ["Mia", "Tom"])
def test_a_polished_thrower_or_catcher_plays_the_same_throw(scene, polished):
    mia, tom, ball = players()
    goal(mia, "PICK_UP", ball), goal(mia, "THROW", tom)
    goal(tom, "GO_TO", empty("Mark", (1, -4)))
    assert bake(170) == []
    before, [caught] = path_of(ball, range(1, 170, 3)), frames_of("made a catch")
    nudge(scene.objects[polished])
    assert rebake() == []
    assert (frames_of("made a catch"), holders(scene)) == ([caught], {"Ball": 1})
    assert np.abs(path_of(ball, range(1, 170, 3)) - before).max() < 0.08


def test_a_locked_throw_falls_if_its_catcher_has_gone(scene):
    mia, tom, ball = players()
    goal(mia, "PICK_UP", ball), goal(mia, "THROW", tom)
    assert bake(170) == []
    mia.offbook.lock_motion, tom.location.x = True, 4
    [warning] = rebake()
    assert "nobody is there to catch it" in warning
    assert place_of(ball, 170)[2] < 0.01 and holders(scene) == {}


@pytest.mark.parametrize(
    ("declared", "throws"),
    [("", True), ("action throw(x); action drop;", False), ("proc throw(x) { wait(1); }", False)],
)
def test_a_program_throws_unless_it_has_a_throw_of_its_own(scene, declared, throws):
    mia, _, ball = players()
    ball.offbook.role, mia.offbook.program = "PROP", bpy.data.texts.new("mine.cml")
    mia.offbook.program.from_string(
        f"{declared} proc main {{ pickUp(Ball); throw(Tom); wait(9); }}"
    )
    assert bake(170) == []
    assert holders(scene) == {"Ball": int(throws)}
