"""Fight: crowds and agents pair off, fall and rout as the animator says."""

import numpy as np
import pytest
from crowds.crowd_staging import crowd
from group_staging import Watched, apart, mark, patch, people
from support.staging import goal, ground

from offbook.addon.cast import build_character


def army(name, x, count, **settings):
    return crowd(count, patch(x - 2, -3, x + 2, 3), name=name, **settings)


def agent(scene, name, x):
    rig = build_character("HUMAN", scene.collection)
    rig.name, rig.location, rig.offbook.role = name, (x, 0, 0), "AGENT"
    return rig


def rows_of(seen, name):
    return np.flatnonzero(
        np.array([each.name for each in seen.stage.directed])[seen.stage.casting] == name
    )


def playing(seen, *actions):
    return np.any([seen.playing(f"{each} on guard") for each in actions], axis=0)


def test_the_few_beat_the_many_who_fight_back_and_then_rout(scene):
    ground(60)
    reds, blues = army("Reds", -6, 16, formation="GRID", files=8), army("Blues", 3, 24)
    goal(reds, "FIGHT", blues, outcome="WINS", decided_frame=24 * 16, losers_fall=25)
    seen = Watched(scene, 22)
    reds, blues, fallen = rows_of(seen, "Reds"), rows_of(seen, "Blues"), seen.playing("fall")

    assert seen.said == ""
    assert (fallen[24 * 16, reds].sum(), fallen[24 * 16, blues].sum()) == (1, 6)
    assert (fallen[1:] >= fallen[:-1]).all() and (fallen[-1] == fallen[24 * 16]).all()
    assert not seen.speed[fallen[:-1]].any()

    # Each blow is begun at an enemy who is face to face, and begins its answer at that very step.
    begins = np.diff(seen.take.clip, axis=0, prepend=-1) != 0
    answers = (playing(seen, "parry", "reel") & begins) | seen.playing("guard")
    blows = np.argwhere(playing(seen, "swing", "thrust") & begins)
    assert len(blows) > 25 and {*reds} & {*blows[:, 1]} and {*blues} & {*blows[:, 1]}
    ahead = np.stack([np.cos(seen.take.heading), np.sin(seen.take.heading)], axis=-1)
    for step, row in blows:
        foes = blues if row in reds else reds
        foe = foes[apart(seen.at[step, foes], seen.at[step, row] + 1.1 * ahead[step, row]).argmin()]
        assert apart(seen.at[step, foe], seen.at[step, row] + 1.1 * ahead[step, row]) < 0.15
        assert answers[step, foe] and ahead[step, foe] @ ahead[step, row] < -0.98

    # Once one has been down for two seconds, a few step over it and nobody stands on it.
    step, row = np.nonzero(fallen[:-49])
    chests = seen.at[step + 48, row] - 0.8 * ahead[step + 48, row]
    treads = apart(seen.at[step + 48], chests[:, None]) < 0.25
    assert treads.any(axis=1).mean() < 0.06
    assert (treads & (seen.speed[step + 48] < 0.1)).any(axis=1).mean() < 0.005

    down = fallen[-1]
    trunks = seen.at[-1, down, None] - ahead[-1, down, None] * np.linspace(0.4, 1.5, 6)[:, None]
    gaps = apart(trunks[:, None, :, None], trunks[None, :, None]).min(axis=(2, 3))
    assert gaps[~np.eye(len(gaps), dtype=bool)].min() > 0.3, "two lie in each other"

    winners, losers = (each[~fallen[-1, each]] for each in (reds, blues))
    assert np.median(seen.speed[24 * 19, losers]) > 2 and np.median(seen.speed[-1, winners]) == 0
    assert np.median(apart(seen.at[-1, losers], seen.at[-1, winners].mean(axis=0))) > 10
    seen.motion().assert_clean(at_rest=False)


def test_a_crowds_beat_lasts_until_the_battle_is_decided_whoever_falls(scene):
    ground(20)
    reds, blues = army("Reds", -3, 6), army("Blues", 3, 6)
    goal(reds, "FIGHT", blues, outcome="WINS", decided_frame=24 * 11, losers_fall=80)
    goal(blues, "FIGHT", reds)
    beats = Watched(scene, 14).take.beats

    assert sorted(each.done for each in beats) == [False, True]
    assert all(24 * 11 - 1 <= each.end < 24 * 13 for each in beats)


def test_two_agents_trade_punches_until_one_stays_down(scene):
    ground(20)
    mia, tom = agent(scene, "Mia", -2), agent(scene, "Tom", 2)
    goal(mia, "FIGHT", tom, outcome="LOSES", decided_frame=24 * 13)
    goal(mia, "GO_TO", mark("Home", -8, 0))
    seen = Watched(scene, 16)
    [mia], [tom] = rows_of(seen, "Mia"), rows_of(seen, "Tom")

    *earlier, last = (each for each in seen.take.acts if each.is_reaction)
    assert seen.said == "" and len(earlier) >= 2
    assert (last.character, last.action, last.partner) == (mia, "knock down", tom)
    assert 24 * 8 < last.start < 24 * 12 and last.end >= len(seen.at)
    assert not seen.speed[last.start :, mia].any()


def test_an_agent_cuts_its_way_through_a_crowd(scene):
    ground(30)
    hero, guards = agent(scene, "Hero", -4), army("Guards", 2, 2)
    goal(hero, "FIGHT", guards, outcome="WINS", losers_fall=100, decided_frame=24 * 13)
    seen = Watched(scene, 14)

    assert seen.said == "" and seen.playing("fall")[-1].tolist() == [False, True, True]
    assert {"swing", "thrust"} & {each.action for each in seen.take.acts}


@pytest.mark.parametrize(
    ("theirs", "words"),
    [
        ({"outcome": "WINS"}, "are both to win, or both to lose"),
        ({"decided_frame": 5}, "cannot be decided by frame 5: the two sides only meet on frame"),
    ],
)
def test_terms_that_cannot_be_met_are_told_of(scene, theirs, words):
    ground(20)
    reds, blues = people(2, (-3, -1, -2, 1), name="Reds"), people(2, (2, -1, 3, 1), name="Blues")
    goal(reds, "FIGHT", blues, outcome="WINS")
    goal(blues, "FIGHT", reds, **theirs)
    said = Watched(scene, 6).said
    assert words in said and 'cannot act "fall", since it is not a humanoid' in said


def test_only_a_crowd_or_an_agent_can_be_fought(scene):
    ground(20)
    goal(people(2), "FIGHT", mark("Windmill", 5, 0))
    assert 'cannot fight "Windmill", which is no crowd and no agent' in Watched(scene, 1).said
