"""The instructions of the two papers, each acted out and checked by where things end up."""

import bpy
import numpy as np
import pytest
from story_staging import act, check, person, refers_to, room, tell, thing
from support.staging import empty, ground, wall

from offbook.addon.ui.stories import builder
from offbook.sample_scenes import office

RED, GREEN = (0.8, 0.02, 0.02), (0.05, 0.5, 0.05)


@pytest.fixture
def study(scene):
    ground()
    room("Study", [(0, 0), (6, 0), (6, 6), (0, 6)])
    thing("table", (4, 4), (1.0, 0.6, 0.75))
    person("jack", (1, 1))
    person("jill", (1, 5))
    return thing("MidnightsChildren", (4, 3.85, 0.75), (0.15, 0.2, 0.04))


@pytest.fixture
def offices(scene):
    office.build_set(scene)


@pytest.fixture
def hall(scene):
    """Six metres by ten, which Mia enters at the middle of one end, going along +Y."""
    ground(12)
    room("Hall", [(0, 0), (6, 0), (6, 10), (0, 10)])
    person("Mia", (3, -1), speed=4)


def test_a_composite_action_walks_over_first(study):
    acted = act("jack: pickup MidnightsChildren")
    assert acted.held_by("jack") == ["MidnightsChildren"]
    assert acted.gap("jack", "MidnightsChildren") < 0.9
    assert not acted.warnings


def test_a_move_goes_round_what_is_in_the_way(scene):
    ground()
    wall(1.8, -1, 2.2, 1, 0, 2)
    person("A", (0, 0))
    empty((4, 0), "t1")
    acted = act("A : move to t1")
    assert acted.gap("A", "t1") < 0.05
    assert np.abs(acted.take.position[:, 0, 1]).max() > 1.2


def test_the_atomic_actions_take_bare_parameters(study):
    acted = act(
        "jack goto table\njack pick MidnightsChildren\njack face jill\n"
        'jack speak jill "Have you read this?"\njack give MidnightsChildren jill'
    )
    assert acted.held_by("jill") == ["MidnightsChildren"]
    assert [span.verb for span in acted.take.spans] == ["go", "pick up", "face", "say", "give"]
    [speech] = acted.take.speeches
    assert (speech.speaker, speech.listener) == (acted.row("jack"), acted.row("jill"))
    assert not acted.warnings


def test_the_header_places_what_the_scene_has(study):
    acted = act("jack at Study 2 3\njill at table\nMidnightsChildren on table\nPause.")
    assert acted.gap("jack", (2, 3)) < 0.01
    assert 0.5 < acted.gap("jill", "table") < 1.1
    assert acted.at("MidnightsChildren") == pytest.approx((4, 4, 0.75), abs=0.03)
    assert not acted.warnings


def test_a_couple_of_yellow_bananas_are_eaten_with_no_warning(offices):
    person("Mia", (-1.6, 1.0))
    acted = act("Mia: Eat a couple of yellow bananas.")
    things = acted.view.stage.semantics.named
    assert [things[name].colour for name in acted.did("ate")] == ["yellow", "yellow"]
    assert len(acted.take.destroyed) == 2
    assert not acted.warnings


def test_a_few_green_bananas_fall_short_and_spare_the_one_on_the_desk(offices):
    person("Mia", (-1.6, 3.2))
    acted = act("Mia: Eat a few green bananas above the round table.")
    assert sorted(acted.did("ate")) == ["Banana.003", "Banana.004", "Banana.005"]
    [warning] = acted.warnings
    assert warning.startswith("Line 1: 'a few green bananas above the round table' asks for 4")
    assert "only 3 were found" in warning


def test_only_the_blue_mice_in_the_strict_corner_are_picked_up(offices):
    person("Mia", (2.5, -1.0), facing=180)
    acted = act(
        "Mia: Pickup all blue mice that are near a monitor and keyboard in the strict far right "
        "corner of Laboratory 0."
    )
    assert acted.held_by("Mia") == ["Mouse.001", "Mouse.002"]
    assert not acted.warnings


@pytest.mark.parametrize(
    ("verb", "choices", "sentence", "things"),
    [
        (
            "EAT",
            {"which": "a couple", "thing": "banana", "look": "yellow"},
            "Mia eats a couple of yellow bananas.",
            2,
        ),
        (
            "EAT",
            {"which": "a few", "thing": "banana", "look": "green", "relation": "above"}
            | {"landmark": "the table", "landmark_look": "round"},
            "Mia eats a few green bananas above the round table.",
            ["Banana.003", "Banana.004", "Banana.005"],
        ),
        (
            "PICK_UP",
            {"which": "all", "thing": "mouse", "look": "blue", "relation": "near"}
            | {"landmark": "the monitor", "landmark_which": "a", "second_landmark": "the keyboard"}
            | {"area": "the far right corner of Laboratory 0", "degree": "strict"},
            "Mia picks up all blue mice near a monitor and keyboard in the strict far right corner "
            "of Laboratory 0.",
            ["Mouse.001", "Mouse.002"],
        ),
    ],
)
def test_the_builders_menus_make_the_sentences_of_figure_4(
    scene, offices, verb, choices, sentence, things
):
    person("Mia", (-1.6, 3.2) if verb == "EAT" else (2.5, -1.0), facing=180)
    draft = scene.offbook.draft
    draft.who, draft.verb = "Mia", verb
    for field, choice in choices.items():
        assert field in builder.fields_of(draft) and choice in builder.entries_for(field, scene)
        setattr(draft, field, choice)
    bpy.ops.offbook.add_line()
    assert scene.offbook.story.as_string().splitlines()[-1] == sentence
    check(sentence)
    found = sorted(name for name in refers_to() if name.startswith(choices["thing"].title()))
    assert things in (found, len(found))


def test_the_builder_says_how_exactly_a_corner_is_meant(scene, hall):
    draft = scene.offbook.draft
    draft.who, draft.place, draft.place_degree = "Mia", "the far left corner of Hall", "proximate"
    x, y, _ = act(builder.sentence_of(draft)).at("Mia")
    assert 1 <= max(x, 10 - y) < 2


def test_the_three_texts_of_the_office_run_side_by_side(offices):
    tell(office.ADMINISTRATOR, person("Administrator", (-4.5, -3.0)))
    tell("Water a yellow plant.", person("Housekeeper", (5.0, -2.6)))
    tell("Fill paper for the copy machine near a mouse.", person("Student", (3.5, 1.0)))
    acted = act()
    assert not acted.warnings
    assert acted.gap("Mail", (-4.2, 5.5)) < 0.2, "in the green container on the far side"
    assert acted.at("Mail")[2] < 0.1
    assert acted.at("Poster") == pytest.approx((-6.89, -2.0, 1.4), abs=0.1)
    assert acted.did("poured") == ["Plant"]
    assert acted.held_by("Housekeeper") == ["Watering Can"]
    assert acted.gap("Paper", "Copy Machine.001") < 0.1
    assert {span.start for span in acted.take.spans if span.line <= 2} >= {0}
    assert sum(span.start == 0 for span in acted.take.spans) == 3


def test_the_briefcase_in_the_corner_is_not_the_one_in_the_middle(scene):
    ground()
    room("Office", [(0, 0), (6, 0), (6, 6), (0, 6)])
    person("Mia", (3, 2))
    thing("Briefcase", (3, 3), (0.4, 0.1, 0.3))
    thing("Briefcase", (4.6, 0.7), (0.4, 0.1, 0.3))
    acted = act("Pickup the briefcase in the corner of the office.")
    assert acted.held_by("Mia") == ["Briefcase.001"]
    assert not acted.warnings
    bpy.data.objects.remove(scene.objects["Briefcase.001"])
    [warning] = check("Pickup the briefcase in the corner of the office.")
    assert "'the briefcase' is not in the corner of the office" in warning


@pytest.mark.parametrize(
    ("words", "low", "high"),
    [
        ("Go to the far right corner of the hall", (5, 9), (6, 10)),
        ("Go to the left side of the hall", (0, 3), (1, 7)),
        ("Go to the near end of the hall", (2, 0), (4, 1)),
        ("Go to the middle of the hall", (2, 4), (4, 6)),
    ],
)
def test_regions_are_as_seen_on_coming_in(hall, words, low, high):
    x, y, _ = act(words).at("Mia")
    assert low[0] < x < high[0]
    assert low[1] < y < high[1]


@pytest.mark.parametrize(("blocked", "least", "most"), [(0, 0, 1), (1, 1, 2), (2, 2, 3)])
def test_a_blocked_corner_falls_back_from_strict_to_proximate_to_near(hall, blocked, least, most):
    bpy.data.objects["Mia"].location = (3, 3, 0)
    for x in (0, 6) if blocked else ():
        for y in (0, 10):
            wall(x - blocked, y - blocked, x + blocked, y + blocked, 0, 1, role="OBSTACLE")
    x, y, _ = act("Stand in the corner").at("Mia")
    assert least <= max(min(x, 6 - x), min(y, 10 - y)) < most
    assert min(x, 6 - x) < 2, "a corner of this room is two cells by three"


def test_the_table_in_the_middle_of_this_room(hall):
    bpy.data.objects["Mia"].location = (3, 1, 0)
    thing("Table", (1, 2), (1, 1, 0.7))
    thing("Table", (3.4, 5.6), (1, 1, 0.7))
    assert not check("Go to the table approximately in the middle of this room")
    assert refers_to() == ["Mia", "Table.001"]
