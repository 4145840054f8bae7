"""The camera's words and scripts, and its geometry, with no Blender."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.shapes import floor, scenery

from offbook.core.camera import film
from offbook.core.camera.figures import Build
from offbook.core.camera.idioms import Occasion, read_script, script_for
from offbook.core.camera.language import parse_shot
from offbook.core.camera.optics import Gate, aimed
from offbook.core.camera.sizes import fields_of
from offbook.core.camera.vocabulary import Fragment, Placement, Size
from offbook.core.orders.order import Status
from offbook.core.orders.verbs.chase import CHASE
from offbook.core.world.clock import Clock
from offbook.core.world.messages import OffbookError
from offbook.core.world.stage import Character, Crowd, Stage, Text
from offbook.core.world.take import Take
from offbook.core.world.work import finish

QUICK = settings(max_examples=60, deadline=None, derandomize=True, database=None)
WORDS = ["Idiom:", "walking", "Usually:", "When", "near", "close-up", "on", "over", "'s", '"', "3"]
WORDS += ["After", "seconds:", "walker", "and", "\n", "\n", ",", "within", "(", "pan", "the", "é"]


def between(low, high):
    return st.floats(low, high)


@pytest.mark.parametrize(
    ("words", "framing", "on", "other"),
    [
        ("close-up on Mia.", (Size.CLOSE_UP, Placement.FIXED, None), ("Mia",), None),
        ("Cut to a WIDE shot", (Size.LONG_SHOT, Placement.FIXED, None), (), None),
        (
            "follow the old man",
            (Size.FULL_SHOT, Placement.FIXED, Fragment.FOLLOW),
            ("old man",),
            None,
        ),
        (
            "Tom\u2019s POV of Cup.001",
            (Size.MEDIUM_SHOT, Placement.POINT_OF_VIEW, None),
            ("Cup.001",),
            "Tom",
        ),
        ('close on "Long John"', (Size.CLOSE_UP, Placement.FIXED, None), ("Long John",), None),
        (
            "over-the-shoulder on T-Rex",
            (Size.MEDIUM_CLOSE_UP, Placement.EXTERNAL, None),
            ("T-Rex",),
            None,
        ),
        (
            "Mia and Tom, panning",
            (Size.FULL_SHOT, Placement.APEX, Fragment.PAN),
            ("Mia", "Tom"),
            None,
        ),
    ],
)
def test_a_shot_is_read_however_it_is_worded(words, framing, on, other):
    assert parse_shot(words) == (framing, on, other)


def test_every_occasion_has_a_preset():
    assert set(script_for("classical", None).idioms) == set(Occasion)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("WHEN GR_0 NEAR ESCAPE_AREAS", ("GR_0", True, "ESCAPE_AREAS", 0)),
        (
            "\ufeffwhen agent is far from the group beyond 12,5 m.",
            ("agent", False, "the group", 12.5),
        ),
        ("When Early Riser comes near Room 2 within 3 m", ("Early Riser", True, "Room 2", 3)),
    ],
)
def test_an_event_is_read(line, expected):
    assert read_script(Text("T", line)).watches[0][:4] == expected


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("\nIdiom: two takling", 'line 2: there is no idiom.*Did you mean "two talking"'),
        ("Usually: close-up", "line 1: this shot belongs to no idiom"),
        ("Idiom: walking\nUsually: clsoe-up on walker", 'line 2: .*Did you mean "close ?up"'),
        ("Idiom: walking\nUsually: close-up, wide", "line 2: A shot cannot be both"),
        ("Idiom: walking\nIdiom: hiding\nFirst: wide", 'line 1: the idiom "walking" has no shots'),
        ("Idiom: walking\nOften: wide", "line 2: a line is like"),
        ("\n" * 2001, "the limit is 2,000"),
    ],
)
def test_a_fault_in_a_script_names_its_line(body, complaint):
    with pytest.raises(OffbookError, match=complaint):
        read_script(Text("T", body))


@QUICK
@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_any_script_is_read_or_refused(words):
    with suppress(OffbookError):
        assert read_script(Text("T", "Idiom: walking\nFirst: " + " ".join(words))).idioms


@QUICK
@given(between(-3, 3), between(-0.5, 0.5), between(-0.7, 0.7), between(-0.7, 0.7), between(24, 200))
def test_a_camera_puts_its_subject_where_it_is_asked_to(bearing, rise, across, up, lens):
    point = 3 * np.array([np.cos(bearing), np.sin(bearing), rise])
    view = aimed(np.zeros(3), point, np.array(across), np.array(up), np.array(lens), Gate())
    assert view.project(point, Gate())[:2] == pytest.approx((across, up), abs=1e-6)


@QUICK
@given(between(0.05, 6), between(0.05, 12), between(0.1, 1), between(0.4, 3))
def test_sizes_widen_in_order_and_a_full_shot_holds_any_creature(height, length, head, aspect):
    fields = fields_of(Build(height, length, head * height, head * length), aspect)
    assert (np.diff(fields) > 0).all()
    assert fields[Size.FULL_SHOT] > max(height, length / aspect)


def shots_of_a_crowd(velocity_at, height, aloft):
    """Forty in a block, all moving alike, for twelve seconds."""
    clock = Clock(1, 288)
    starts = np.array([(x, y, 6.0 * aloft) for x in range(8) for y in range(5)], dtype=float)
    moves = np.cumsum([velocity_at(step / 24) for step in range(clock.steps)], axis=0) / 24
    crowd = Crowd(Character(1, "Throng", np.zeros(3), height=height), 40, np.zeros((0, 3, 3)))
    stage = Stage(scenery(floor(80)), (), clock=clock, crowds=(crowd,))
    headings = np.zeros((clock.steps, 40))
    take = Take(clock, (), starts + moves[:, None], headings, aloft=np.full(headings.shape, aloft))
    return finish(film(stage, take)).shots


def test_one_who_chases_a_crowds_members_in_turn_is_after_the_group():
    clock, steps = Clock(1, 144), np.arange(144)
    starts = np.array([(-3, 0, 0), *((0, y, 0) for y in range(-2, 3))], dtype=float)
    flock = Crowd(Character(2, "Flock", np.zeros(3), noun="sheep"), 5, np.zeros((0, 3, 3)))
    wolf = Character(1, "Wolf", starts[0])
    stage = Stage(scenery(floor(80)), (wolf,), clock=clock, crowds=(flock,))
    orders = [
        (step, 0, 0, CHASE.number, 1 + step // 3 % 5, Status.RUNNING, 0) for step in steps[::3]
    ]
    position = starts + steps[:, None, None] * (0.1, 0, 0)
    take = Take(clock, (1,), position, np.zeros((144, 6)), orders=np.array(orders))
    shots = finish(film(stage, take)).shots
    assert "Wolf chases the sheep group" in {shot.reason for shot in shots}


def test_a_flock_is_followed():
    shots = shots_of_a_crowd(lambda _: (3, 0, 0), 0.3, aloft=True)
    assert {shot.reason for shot in shots if shot.placement != Placement.ESTABLISHING} == {
        "Throng: a flock"
    }
    assert [shot.broken for shot in shots if shot.broken] == []


def test_a_crowd_that_bolts_gets_a_reaction():
    shots = shots_of_a_crowd(lambda seconds: (2.0 * (seconds > 6), 0, 0), 1.75, aloft=False)
    assert "Throng: a crowd's reaction" in [shot.reason for shot in shots if shot.last > 150]


@pytest.mark.parametrize(
    ("words", "fragment", "on", "other"),
    [
        ("close-up on Dolly", None, ("Dolly",), None),
        ("Dolly on Dolly and Peter Pan", Fragment.TRACK, ("Dolly", "Peter Pan"), None),
        ('pan to "Dolly"', Fragment.PAN, ("Dolly",), None),
        ("Dolly's POV of Peter Pan", None, ("Peter Pan",), "Dolly"),
    ],
)
def test_a_name_may_be_a_camera_word(words, fragment, on, other):
    wording = parse_shot(words, ["Dolly", "Peter Pan"])
    assert (wording.framing.fragment, wording.on, wording.other) == (fragment, on, other)
