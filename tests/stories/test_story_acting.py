"""Timing, what a verb fills in, and what happens when a line cannot be acted."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from story_staging import act, person, read, room, tell, thing
from support.staging import empty, goal, ground, key, wall

from offbook.addon.bake.job import router_for
from offbook.addon.cast import build_character
from offbook.addon.models import interiors
from offbook.addon.preview.session import Session
from offbook.addon.ui.preview import PLAYER
from offbook.core.minds.story import Stories, parse_english_condition
from offbook.core.sim.run import simulate
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.vocabulary.percepts import Replay, evaluate
from offbook.core.world.stage import Text
from offbook.core.world.work import finish
from offbook.sample_scenes.kit.layout import Layout


@pytest.fixture
def pair(scene):
    ground()
    thing("Table", (1.2, 0), (0.6, 0.9, 0.75))
    thing("Cup", (1.0, -0.2, 0.75))
    return person("Mia", (0, 0)), person("Tom", (0, 1.6))


def test_lines_wait_their_turn_unless_a_cue_says_otherwise(scene, pair):
    scene.render.fps = 12
    acted = act(
        "Mia waits for 1 second, then waits for 6 frames.\nMeanwhile, Tom waits for 2 seconds.\n"
        "After half a second, Mia nods.\nCamera: close-up on Mia.\nAt frame 4, Tom nods."
    )
    times = [(span.line, span.start, span.end) for span in sorted(acted.take.spans)]
    assert times == [(1, 0, 24), (1, 24, 36), (2, 0, 48), (3, 60, 89), (4, 89, 89), (5, 6, 35)]
    assert (acted.span(4).verb, acted.span(4).words) == ("camera", "close-up on Mia.")
    assert not acted.warnings


def test_when_starts_a_line_in_the_middle_of_another(pair):
    room("Yard", [(-8, -2), (-2, -2), (-2, 2), (-8, 2)])
    acted = act("Mia goes to the yard.\nWhen Mia is in the yard, Tom nods.")
    inside = acted.take.position[:, acted.row("Mia"), 0] < -2
    assert inside.argmax() <= acted.span(2).start <= inside.argmax() + 6 < acted.span(1).end

    stage, solids = acted.view.stage, acted.view.surface.solids
    condition = parse_english_condition("Mia is in the yard", stage.semantics)
    replay = Replay(stage, acted.take, solids)
    holds = [
        evaluate(condition, replay.moment(k), np.array([0]))[0][0] for k in (0, len(inside) - 1)
    ]
    assert holds == [False, True]


def test_speakers_face_each_other_for_as_long_as_the_words_take(pair):
    acted = act('Tom says to Mia "Yes."\nMia says to Tom "Yes, and it is still warm, I hope."')
    short, long = (each.end - each.start for each in acted.take.speeches)
    assert 0.4 < short / 24 < 0.8
    assert 2 < long / 24 < 3
    assert max(acted.off_facing("Mia", "Tom"), acted.off_facing("Tom", "Mia")) < 5


def test_someone_talks_while_walking_and_stops_on_a_mark_as_it_faces(pair):
    empty((-2.5, 0), "Spot").rotation_euler.z = np.pi
    acted = act('Mia stands on Spot.\nMeanwhile, Mia says to Tom "Watch."')
    assert acted.take.speeches[0].end < acted.span(1).end
    assert acted.gap("Mia", "Spot") < 0.05
    assert np.sin(acted.view.bodies.heading[acted.row("Mia")]) > 0.99


def test_a_sitter_uses_what_is_in_reach_and_stands_up_for_the_rest(scene, pair):
    Layout(scene, "Seats").put(interiors.chair(), (1.0, -1.25), 180)
    scene.objects["Table"].location = (1.0, -0.2, 0)
    scene.objects["Table"].scale = (1, 0.3, 1)
    scene.objects["Cup"].location = (1.0, -0.27, 0.75)
    acted = act("Mia sits on the chair.\nShe drinks from the cup.\nShe gives it to Tom.")
    kinds = [event.kind for event in acted.take.events if event.character == acted.row("Mia")]
    assert kinds == ["sat down", "picked up", "drank", "stood up", "gave"]
    assert acted.held_by("Tom") == ["Cup"]


def test_a_hand_is_freed_for_something_bulky(pair):
    thing("Crate", (0, -1.2), (0.6, 0.4, 0.3))
    acted = act("Mia picks up the cup, then picks up the crate.")
    assert acted.held_by("Mia") == ["Crate"]
    assert acted.at("Cup")[2] == pytest.approx(0, abs=0.01)


def test_doors_are_opened_on_the_way(scene):
    ground()
    wall(-10, 1, -0.55, 1.1, 0, 2.5)
    wall(0.55, 1, 10, 1.1, 0, 2.5)
    fittings = Layout(scene, "Fittings")
    fittings.put(interiors.door_leaf(), (-0.55, 1.05))
    cupboard = fittings.put(interiors.cupboard(), (0, 3.2))
    leaf = interiors.door_leaf(0.6, (1.2, 1.75), 1.3)
    fittings.put(leaf, (-0.3, -0.2), name="Cupboard Door").parent = cupboard
    thing("Cup", (0, 3.15, interiors.SHELF))
    person("Mia", (0, -0.5), facing=90)
    acted = act("Mia takes the cup.")
    assert acted.did("opened") == ["Door", "Cupboard Door"]
    assert acted.held_by("Mia") == ["Cup"]
    swing = next(use for use in acted.take.uses if use.manner == "swing")
    assert acted.take.position[swing.start + 10, 0, 1] < 1.05 - 0.22, "she waits while it swings"
    assert swing.amount > 0, "away from her"


def test_two_who_want_one_cup_get_a_message_and_the_story_goes_on(pair):
    acted = act("Mia picks up the cup.\nMeanwhile, Tom picks up the cup, then drops it.\nTom nods.")
    [warning] = acted.warnings
    assert warning.startswith('Line 2: Tom cannot pick up "Cup": Mia got it first.')
    assert acted.held_by("Mia") == ["Cup"]
    assert acted.span(3).done
    assert not acted.span(2).done


def test_two_can_give_each_other_something_at_once(pair):
    thing("Book", (1.0, 0.3, 0.75))
    mia, tom = pair
    tell("Take the cup. Wait until Tom has the book. Give the cup to Tom.", mia)
    tell("Take the book. Wait until Mia has the cup. Give the book to Mia.", tom)
    acted = act()
    assert (acted.held_by("Mia"), acted.held_by("Tom")) == (["Book"], ["Cup"])
    assert not acted.warnings


def test_two_who_wait_for_each_other_get_a_message(pair):
    mia, tom = pair
    tell("Wait until Tom is seated.\nNod.", mia)
    tell("When Mia has the cup, nod.", tom)
    acted = act()
    first, second = acted.warnings
    assert first.startswith("Line 1 of \"Mia\": it waits for 'Tom is seated'")
    assert second.startswith("Line 1 of \"Tom\": it waits for 'Mia has the cup'")
    assert acted.span(2).done


def test_a_line_may_wait_long_for_someone_keyed_by_hand(pair):
    hero = person("Hero", (-9, 0))
    hero.offbook.role = "HERO"
    key(hero, "location", {80: (-9, 0, 0), 90: (-1, 0, 0)})
    acted = act("When Hero is near Mia, Mia nods.", seconds=6)
    assert 80 < acted.span(1).start < 96
    assert not acted.warnings


def test_a_place_that_cannot_be_reached_is_reported_with_its_line(pair):
    wall(-3, -10, -2.8, 10, 0, 2.5)
    empty((-5, 0), "Beyond")
    acted = act("Mia waits for 1 frame.\nMia goes to Beyond.\nTom nods.")
    [warning] = acted.warnings
    assert warning.startswith('Line 2: Mia cannot reach "Beyond"')
    assert acted.span(3).done


def test_a_story_too_long_for_its_shot_offers_to_extend_it(pair):
    tell("Mia waits for 3 seconds.\nTom nods.")
    [message] = finish(simulate(read(seconds=1))).messages
    assert message.text.startswith("Line 1: the shot ends on frame 24")
    assert message.fix.values[0] > 24 + 3 * 24


def test_goals_resume_when_the_story_lets_go(pair):
    goal(pair[1], "GO_TO", empty((-1.5, 1.6)))
    acted = act("Tom waits for 1 second.\nMia waits for 4 seconds.")
    assert acted.take.position[24, acted.row("Tom"), 0] == pytest.approx(0, abs=0.01)
    assert acted.gap("Tom", "Goal") < 0.1


def test_along_and_around_keep_close_to_their_landmark(scene):
    ground()
    thing("Bench", (0, 0), (3, 0.6, 0.8))
    person("Mia", (-2.5, -1))
    acted = act("Mia walks along the bench.\nMia walks around the bench.")
    path = acted.take.position[:, 0, :2]
    assert path[acted.span(1).end] == pytest.approx((1.5, -0.95), abs=0.1)
    lap = path[acted.span(2).start :]
    assert abs(np.diff(np.unwrap(np.arctan2(lap[:, 1], lap[:, 0]))).sum()) > 5.8
    assert (np.abs(lap) < (2.4, 1.3)).all()


def guests(count):
    crowd = room("Guests", [(-3, -2), (0, -2), (0, 2), (-3, 2)])
    models = bpy.data.collections.new("Models")
    build_character("HUMAN", models)
    settings = crowd.offbook
    settings.role, settings.count, settings.cast, settings.speed = "CROWD", count, models, 2.5
    return crowd


def test_a_story_goes_on_while_a_crowds_members_sit(scene, pair):
    goal(guests(3), "SIT", thing("Bench", (-1.5, -3), (2.4, 0.4, 0.45)))
    acted = act("Mia waits for 6 seconds.\nShe nods.", seconds=9)
    assert len(acted.ledger.seats) > 1
    assert acted.span(2).done


def test_a_line_that_is_refused_leaves_no_seat_spoken_for(scene, pair):
    Layout(scene, "Seats").put(interiors.chair(), (-1.5, 0.8), 90)
    acted = act("Mia and Tom sit down.\nTom sits down.")
    assert [each[:7] for each in acted.warnings] == ["Line 1:"]
    assert acted.seat_of("Tom") == "Chair"


def test_a_crowd_can_be_the_subject(scene):
    ground()
    room("Yard", [(2, -2), (6, -2), (6, 2), (2, 2)])
    guests(10)
    acted = act("The guests go to the yard.\nThey sit down.", seconds=15)
    assert (acted.view.bodies.position[:, 0] > 2).sum() >= 9
    assert acted.span(1).done
    assert acted.warnings[0].startswith("Line 2: ")


def test_lines_added_while_it_runs_are_acted(pair):
    tell("Mia nods.")
    stage = read()
    state = finish(begin(stage, router_for(stage.scenery)))
    for now in range(120):
        if now == 40:
            assert state.mind(Stories).is_over
            longer = Text(stage.story.name, "Mia nods.\nShe faces Tom.")
            state.restage(stage := replace(stage, story=longer))
        finish(step(state))
    spans = state.view.log.spans
    assert [(span.verb, span.start, span.done) for span in spans] == [
        ("play", 0, True),
        ("face", 40, True),
    ]


def test_the_builder_adds_to_a_live_preview_as_things_then_stand(scene, pair):
    tell("Mia takes the cup.")
    PLAYER.session = session = Session(scene)
    try:
        session.advance(96)
        with pytest.raises(RuntimeError, match="'the cup' is not on the table"):
            bpy.ops.offbook.add_line(sentence="Tom takes the cup on the table.")
        assert bpy.ops.offbook.add_line(sentence="Mia looks at Tom.") == {"FINISHED"}
        session.take_up_changes()
        session.advance(2)
        spans = session.run_through.state.view.log.spans
        assert [(span.verb, span.start > 94) for span in spans] == [("pick up", 0), ("look", 1)]
    finally:
        PLAYER.session = None
        session.stop()
