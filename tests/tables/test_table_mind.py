"""How creatures choose by their tables."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from support.shapes import block
from table_stages import PIGEON, body, stage_of, state_of, take_of, thing

from offbook.core.minds.behavior.choosing import highest, in_proportion
from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.sim.step import step
from offbook.core.world.stage import Goal, Shape, Text
from offbook.core.world.work import finish

FED_UP = "Hunger starts,0\n"
STARVED = "Hunger starts,1\n"


def pigeon(table, at=(0, 0), name="Pigeon", **settings):
    return body(name, at, table, radius=0.08, height=0.25, speed=0.4, top_speed=0.9, **settings)


def feed(at, name="Feed", **settings):
    return thing(name, at, is_prop=True, **settings)


def stretches(take, row=0):
    """Each action in turn, with the second at which it began."""
    own = (each for each in take.decisions if each.character == row)
    return [(name, next(run).step / 24) for name, run in groupby(own, lambda each: each.choice)]


def run(state, seconds):
    for _ in range(round(24 * seconds)):
        finish(step(state))


def test_the_papers_pigeon_scores_as_worked_out_on_paper():
    take = take_of(stage_of([pigeon(PIGEON + STARVED)], [feed((1.5, 0), appears=1.5)], seconds=6))
    scored = {
        frozenset(each.reasons["percepts"]): [*each.reasons["scores"].values()]
        for each in take.decisions
    }
    on_paper = {
        ("Hungry",): [0, 0.5, 0.5],
        ("See(feed)", "Hungry"): [0.2, 0.5, 1.3],
        ("See(feed)", "Hungry", "Eating(feed)"): [0.4, 1.3, 1.3],
        ("Destroyed(feed)", "Hungry"): [0.7, 0.5, 0.8],
    }
    for percepts, scores in on_paper.items():
        assert scored[frozenset(percepts)] == scores


def test_a_wandering_pigeon_that_sees_feed_goes_for_it():
    stage = stage_of([pigeon(PIGEON + FED_UP)], [feed((3, 0), appears=1.5)], seconds=2)
    take = take_of(stage)
    assert stretches(take) == [("Wander", 0), ("Pursuit", 1.5)]
    assert take.decisions[-2].reasons["scores"] == {"Wander": 0.9, "Eating": 0, "Pursuit": 1.1}


@pytest.mark.parametrize("mode", ["highest", "proportional"])
@pytest.mark.parametrize("seed", range(2))
def test_the_papers_pigeon_gets_to_eat(mode, seed):
    table = f"{PIGEON}{STARVED}Mode,{mode}"
    state = state_of(stage_of([pigeon(table)], [feed((1, 0.3))], seconds=30, seed=seed))
    things, hunger = state.view.things, state.view.drives.level("hunger")
    while things.present[1] and state.view.now < 29:
        run(state, 0.25)
    assert not things.present[1] and hunger[0] < 0.9
    assert np.linalg.norm(things.position[0] - things.position[1]) < 0.25


def test_a_tie_keeps_the_current_action_until_that_is_spent():
    scores = np.tile([0.1, 0.1 + 0.2, 0.3, 0.3], (4, 1))
    current, spent = np.array([2, 3, 0, 1]), np.array([False, False, False, True])
    assert highest(scores, current, spent).tolist() == [2, 3, 1, 2]


def test_draws_are_in_proportion_and_never_of_a_score_below_zero():
    chances = (np.arange(1000) + 0.5) / 1000
    drawn = in_proportion(np.tile([0, 0.2, -1, 0.6], (1000, 1)), chances, np.zeros(1000))
    assert np.bincount(drawn.astype(int)).tolist() == [0, 250, 0, 750]


def test_an_action_lasts_its_least_duration_unless_another_interrupts():
    table = ",Up,Down,Duck\nnot Up,1\nUp,,1\nafter(shot),,,2\nLeast duration,2,1\nInterrupts,,,yes"
    take = take_of(stage_of([pigeon(table)], seconds=6, markers=(("Shot", 5.0),)))
    names, starts = zip(*stretches(take), strict=True)
    assert names == ("Up", "Down", "Up", "Duck")
    assert 2 <= starts[1] <= 3 and 1 <= starts[2] - starts[1] <= 1.5 and starts[3] == 5


def test_drives_rise_with_time_and_fall_with_actions():
    table = (
        ",Work,Nap\nalways,1\ntiredness > 0.59,,2\nNap and tiredness > 0.01,,2\n"
        "Tiredness starts,0\nTiredness rises,0.2\nEffect on tiredness,,-0.3"
    )
    take = take_of(stage_of([pigeon(table)], seconds=6))
    assert stretches(take) == [("Work", 0), ("Nap", 3), ("Work", 5)]


def test_goals_come_before_the_table_but_for_an_action_that_interrupts():
    table = ",Idle,Freeze\nalways,1\nevent(bang),,2\nInterrupts,,yes\nAnimation,preen,duck"
    mia = body("Mia", (-3, 0), table, goals=(Goal(GOAL_KINDS["GO_TO"].item.number, (0,)),))
    door = thing("Door", (3, 0), shape=Shape.POINT)
    take = take_of(stage_of([mia], [door], seconds=9, markers=(("Bang", 2.0),)))
    speed = np.linalg.norm(np.diff(take.position[:, 0], axis=0), axis=1) * 24
    assert speed[40] > 1 and speed[70] < 0.01 and speed[110] > 1
    assert take.position[-1, 0] == pytest.approx(door.position, abs=0.1)
    clips = [[*take.purposes, ""][take.clip[at, 0]] for at in (40, 70, -1)]
    assert clips == ["", "duck", "preen"]


def test_go_to_finds_its_way_round_furniture():
    table = ",Fetch\nStyle,go to\nTarget,bone\nConsumes,bone"
    sofa = block(-0.5, -2, 0.5, 2, 0, 1)
    take = take_of(stage_of([body("Dog", (-2, 0), table)], [feed((2, 0), "Bone")], [sofa], 7))
    assert [each.entity for each in take.destroyed] == [1]
    assert np.abs(take.position[:, 0, 1]).max() > 2.2


def test_of_two_at_one_crumb_only_one_gets_it():
    table = ",Eat\nreach(feed),1\nConsumes,feed"
    pair = [pigeon(table, (-0.12, 0)), pigeon(table, (0.12, 0), "Dove")]
    take = take_of(stage_of(pair, [feed((0, 0))], seconds=2))
    assert [each.kind for each in take.events].count("consumed") == 1


def test_one_added_far_away_changes_nobody_else():
    table = PIGEON + "Mode,proportional"
    alone, joined = (
        take_of(stage_of([pigeon(table), *others], [feed((1, 0))], seconds=4))
        for others in ([], [pigeon(table.replace("See(feed)", "Near(feed)"), (-6, 6), "Dove")])
    )
    assert np.allclose(alone.position[:, 0], joined.position[:, 0])


def test_a_table_swapped_between_steps_keeps_drives_and_action():
    table = ",Work,Sit\nalways,0,1\ntired,0,0\nTiredness rises,0.1\nTiredness starts,0"
    state = state_of(stage_of([pigeon(table)], seconds=20))
    view = state.view

    def swap(text):
        character = replace(view.stage.characters[0], table=Text("Table", text))
        state.restage(replace(view.stage, characters=(character,)))
        run(state, 2)
        return view.drives.actions[view.drives.action[0]]

    run(state, 2)
    assert swap(table.replace(",Work,Sit\nalways,0,1", ",Play,Work,Sit\nalways,1,1,1")) == "Sit"
    assert view.drives.level("tiredness")[0] == pytest.approx(0.375)
    assert swap(table.replace("0,1", "2,1")) == "Work"
    assert swap(table.replace("always", "alwyas")) == "Work"
    assert any("alwyas" in message.text for message in view.log.messages.values())
