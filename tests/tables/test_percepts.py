import math
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.shapes import block
from table_stages import body, noticed, stage_of, state_of, take_of, thing

from offbook import api
from offbook.core.minds.cml.cast_list import CastList, Interests
from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.vocabulary.percepts import (
    PERCEPTS,
    And,
    Ask,
    Compare,
    Not,
    Or,
    Replay,
    Scope,
    Vocabulary,
    evaluate,
    nearest,
    parse_condition,
)
from offbook.core.vocabulary.things import Things
from offbook.core.world.clock import Clock
from offbook.core.world.scenery import Mover
from offbook.core.world.stage import Goal, Shape
from offbook.core.world.take import EVERYONE, Event, Speech, Take

WALL = block(2, -1, 2.1, 1)


@pytest.fixture(scope="module")
def yard():
    """Mia faces +X. A wall hides the nearest dog, and a cat sits behind her."""
    bodies = [body("Mia", (0, 0)), body("Dog.001", (3, 0)), body("Dog.002", (3, 4))]
    things = [
        thing("Cat", (-1, 0)),
        thing("Cup", (0.26, 0)),
        thing("Plate", (0, 0.5)),
        thing("Wall", (2.05, 0), (0.1, 2, 2.5)),
        thing("Front Yard", (0, 0), (2, 2, 0), Shape.PLACE),
        thing("Late", (1, 0), appears=3.0),
    ]
    return state_of(stage_of(bodies, things, [WALL])).view.moment()


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("see(dog)", "Dog.002"),
        ("SEE( Dogs )", "Dog.002"),
        ("see(Dog.001)", False),
        ("see(dog, 4)", False),
        ("see(dog, 15 m, 90°)", False),
        ("see(wall)", "Wall"),
        ("see(cat)", False),
        ("see(cat, 2, 360)", "Cat"),
        ("see(Mia)", False),
        ("see(late)", False),
        ("near(dog or cat)", "Cat"),
        ("near(dog, 3)", "Dog.001"),
        ("touch(cup)", "Cup"),
        ("touch(plate)", False),
        ("reach(plate)", "Plate"),
        ("reach(cat)", False),
        ("hear(dog)", False),
        ("in(front yard)", "Front Yard"),
        ("any(dog, in(Front Yard))", False),
        ("all(dog, not in(Front Yard))", "Dog.001"),
        ("all(dog, near(wall))", False),
        ("any(cup, in(Front_Yard))", "Cup"),
        ("count(dog, 10) = 2", True),
        ("distance(dog) > 2,55 && distance(dog) < 2.57", "Dog.001"),
        ("distance(unicorn) > 1000", True),
        ("not see(cat) and (hungry or near(cat))", "Cat"),
        ("always or see(cat) and hungry", True),
        ("moving || aloft || frame != 1", False),
    ],
)
def test_what_mia_notices(yard, text, answer):
    assert noticed(text, yard) == answer


def test_speech_events_markers_and_things_destroyed_are_noticed_for_a_while():
    pair = [body("Mia", (0, 0)), body("Tom", (-3, 0))]
    state = state_of(stage_of(pair, [thing("Crumb", (1, 0))], markers=(("Bang", 1.0),)))
    view = state.view
    view.log.add(Speech(1, None, 24, 48))
    view.log.events += [Event(1.0, 1, "arrived", "Door"), Event(1.0, EVERYONE, "Alarm", "")]
    texts = "hear(Tom)", "event(bang)", "event(alarm)", "event(arrived)", "after(bang)"

    def answers(step):
        state.environment.step = step
        return [noticed(text, view.moment()) for text in (*texts, "destroyed(crumb)")]

    view.things.destroy(2, 1.0)
    assert answers(23) == [False] * 6
    assert answers(30) == ["Tom", True, True, False, True, "Crumb"]
    assert noticed("event(arrived)", view.moment(), row=1)
    assert answers(50) == [False, False, False, False, True, False]


def test_a_keyed_door_hides_only_while_it_is_shut():
    stage = stage_of([body("Mia", (0, 0)), body("Tom", (4, 0))], seconds=1)
    matrices = np.tile(np.eye(4), (stage.clock.steps, 1, 1))
    matrices[12:, 1, 3] = 3
    stage = replace(stage, scenery=replace(stage.scenery, movers=(Mover(0, WALL, matrices),)))
    replay = Replay(stage, take_of(stage))
    assert [noticed("see(Tom)", replay.moment(step)) for step in (5, 20)] == [False, "Tom"]


def test_a_stored_take_answers_as_the_walk_went():
    mia = body("Mia", (0, 0), goals=(Goal(GOAL_KINDS["GO_TO"].item.number, (0,)),))
    stage = stage_of([mia], [thing("Kitchen", (4, 0), (2, 2, 0), Shape.PLACE)])
    replay = Replay(stage, Take.from_bytes(take_of(stage).to_bytes()))
    assert noticed("moving and not in(kitchen)", replay.moment(24))
    assert noticed("in(kitchen) and after(arrived) and not moving", replay.moment(120))


@pytest.mark.parametrize("seed", range(4))
def test_the_grid_finds_what_comparing_everyone_would(seed):
    chance = np.random.default_rng(seed)
    spots = chance.normal(size=(400, 3)) * [5, 5, 1] + chance.choice([0, 30], (400, 1)) * [1, 0, 0]
    radii, headings = chance.choice([0.1, 0.3, 3.0], 400, p=[0.6, 0.39, 0.01]), chance.random(400)
    bodies = [body(f"Ant.{k}", spots[k], radius=radii[k], height=0.0) for k in range(400)]
    stage = replace(stage_of(bodies), clock=Clock(1, 1))
    take = Take(stage.clock, (), spots[None], headings[None] * math.tau)
    moment, scope = Replay(stage, take).moment(0), Scope([0.5, 2, 40, None][seed], 2.0)
    wanted = moment.present & (chance.random(len(moment.present)) < 0.5)

    way = spots[None] - spots[:, None]
    flat = np.maximum(np.hypot(way[..., 0], way[..., 1]) - radii - radii[:, None], 0)
    gaps = np.hypot(flat, way[..., 2])
    turn = np.arctan2(way[..., 1], way[..., 0]) - headings[:, None] * math.tau
    out = (np.cos(turn) < np.cos(1.0)) | np.eye(400, dtype=bool) | ~wanted[:400]
    gaps[out | (gaps > (scope.range or np.inf))] = np.inf
    assert nearest(moment, np.arange(400), wanted, scope)[1] == pytest.approx(gaps.min(axis=1))


def test_and_binds_tighter_than_or_and_a_text_may_add_names():
    own = Vocabulary({"Danger": Ask("near", "dog")}, ["Take Off", "Eating"], ["boredom"])
    assert parse_condition("danger or not take_off and Eating(feed)", own) == Or(
        (Ask("near", "dog"), And((Not(Ask("doing", "Take Off")), Ask("reach", "feed"))))
    )
    assert parse_condition("Boredom ≥ 30%", own) == Compare(Ask("drive", "boredom"), ">=", 0.3)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Sea(dog)", 'Did you mean "see"'),
        ("hungary", 'Did you mean "hungry"'),
        ("see dog", 'Did you mean "see\\(dog\\)"'),
        ("see", "needs a name or a type"),
        ("see(dog", "closing bracket"),
        ("see(dog, far)", 'cannot take "far"'),
        ("see(dog) > 1", "not a number"),
        ("speed", "is a number"),
        ("see(dog) and", "ends too soon"),
        ("", "empty"),
        ("(" * 21 + "always" + ")" * 21, "20 deep"),
        ("not " * 200 + "always", "limit is 500"),
        ("!" * 490 + "always", "200 parts"),
    ],
)
def test_a_mistake_is_explained(text, told):
    with pytest.raises(api.OffbookError, match=told):
        parse_condition(text)


WORDS = ["see", "(", ")", ",", "dog", " and ", " or ", "not ", "any", "hunger", ">", "1", '"', " "]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=12).map("".join))
def test_any_text_is_answered_or_refused(yard, text):
    with suppress(api.OffbookError):
        assert evaluate(parse_condition(text), yard, np.arange(3))[0].shape == (3,)


def test_a_script_adds_a_percept(yard):
    api.register_percept("Up North", lambda moment, rows, word, scope: moment.position[rows, 1] > 1)
    try:
        holds, _ = evaluate(parse_condition("up north or in(front yard)"), yard, np.arange(3))
    finally:
        del PERCEPTS["up north"]
    assert holds.tolist() == [True, False, True]
    with pytest.raises(api.OffbookError, match="own percepts"):
        api.register_percept("See", print)


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("cup", {"Red_Cup", "BlueMug.001"}),
        ("red cups", {"Red_Cup"}),
        ("food", {"Banana"}),
        ("fruit or person", {"Banana", "Cherry"}),
        ("cherry", {"Cherry"}),
        ("plate", {"Plate"}),
        ("plates", {"Plate"}),
        ("dish", {"Plate", "Side Plate"}),
        ("Red_Cup.002", set()),
        ("water", set()),
        ("shark", set()),
        ("side", set()),
    ],
)
def test_a_word_means_what_it_does_in_a_story_but_an_exact_name_wins(word, names):
    props = ["Red_Cup", "BlueMug.001", "Banana", "Plate", "Side Plate", "Shark Tank"]
    cherry = body("Cherry", (0, 0), kind="person")
    things = Things(stage_of([cherry], [thing(name, (1, 0)) for name in props]))
    assert {things.name(entity) for entity in np.flatnonzero(things.called(word))} == names


def test_a_program_has_a_type_for_each_wider_noun():
    props = [thing("Red_Cup", (1, 0)), thing("Banana", (2, 0))]
    types = Interests(CastList(Things(stage_of([body("Mia", (0, 0))], props))), row=0)
    assert (types["Cup"], types["RedCup"], types["Food"]) == (["Red_Cup"], ["Red_Cup"], ["Banana"])
