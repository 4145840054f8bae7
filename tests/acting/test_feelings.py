"""Where feelings come from, how they fade, and what they do to a body and to speech."""

from itertools import pairwise

import bpy
import numpy as np
import pytest
from acting_staging import cast, go_to, joint, staged, tracks

from offbook.addon.baked.store import stored_take
from offbook.core.minds.story.feeling_words import mood_of_speech
from offbook.core.perform.acting.speaking import gestures_of, stresses
from offbook.core.perform.individuality import Individual
from offbook.core.world.feelings import FEELINGS, Feeling, Mood, strengths
from offbook.core.world.semantics import Semantics
from offbook.core.world.speech import loudness_during, loudness_of
from offbook.core.world.take import Speech
from offbook.tests.support.staging import bake, empty, goal, ground, texts

WORDS = '"I walked all the way to the station, and the train had already gone."'


def test_a_line_gives_a_feeling_in_any_of_its_wordings(scene):
    wordings = {
        'X says angrily "Yes."': ("angry", 0.75),
        'X (sadly) says "Yes."': ("sad", 0.75),
        'X (in tears): "Yes."': ("sad", 1),
        "X is furious.": ("angry", 1),
        "X looks a little afraid.": ("afraid", 0.45),
        "X, exhausted, nods.": ("tired", 1),
        "X feels disgusted.": ("disgusted", 0.75),
        'X says "Get out!"': ("angry", 0.8),
        'X says "I am so sorry."': ("sad", 0.6),
        'X says "You did what?!"': ("surprised", 0.8),
        "X laughs.": ("happy", 0.75),
    }
    scenes, take = staged(wordings, 3.2), stored_take(bpy.context.scene)
    felt = {take.identities[each.character]: each for each in take.feelings}
    for line, (name, strength) in wordings.items():
        own = felt[scenes[line].x.offbook.identity]
        assert (own.name, own.strength) == (name, pytest.approx(strength)), line


@pytest.mark.parametrize(
    "words", ["I am not sorry.", "I don't feel sorry at all.", "No thanks.", "Come here!"]
)
def test_plain_words_stir_nothing(words):
    assert mood_of_speech(words, Mood("happy", 0)) is None


def test_a_feeling_fades_back_to_the_usual_one_and_a_new_one_ousts_it():
    feelings = [Feeling(0, "angry", 24, 48, 1.0), Feeling(0, "sad", 1200, 1300, 0.5)]
    felt = dict(
        zip(FEELINGS, strengths(feelings, 0, Mood("happy", 0.4), np.arange(1300)).T, strict=True)
    )
    assert felt["happy"][[0, 48, 1199, 1299]] == pytest.approx([0.4, 0, 0.4, 0])
    assert felt["angry"][48] == 1 and 0.3 < felt["angry"][48 + 7 * 24] < 0.6
    assert felt["sad"][1299] == 0.5 and np.abs(np.diff(felt["angry"])).max() < 0.2


def test_feelings_shape_the_posture_the_walk_and_the_pace_of_speech(scene):
    ground(20)
    people = {
        name: cast("HUMAN", name.title(), (0, 3 * k))
        for k, name in enumerate(("calm", "sad", "angry"))
    }
    for name, root in people.items():
        root.offbook.feeling, root.offbook.feeling_strength = name.upper(), 1
        root.offbook.individuality, root.offbook.identity = 0, 0
        goal(root, "GO_TO", empty((11, root.location.y)))
        root.offbook.story = bpy.data.texts.new(name)
        root.offbook.story.from_string(f"{root.name} says {WORDS}")
    assert texts(bake(20)) == []
    take = stored_take(scene)
    lasts = {speech.source: speech.end - speech.start for speech in take.speeches}
    assert lasts["angry"] < 0.9 * lasts["calm"] and lasts["sad"] > 1.2 * lasts["calm"]
    go_to(24 * 7)
    gone = {name: joint(root, "Hips")[0] for name, root in people.items()}
    assert gone["sad"] < 0.85 * gone["calm"] < gone["calm"] < gone["angry"]
    stoop = {name: (joint(root, "Head") - joint(root, "Hips"))[0] for name, root in people.items()}
    assert stoop["sad"] > stoop["calm"] + 0.05


def test_gestures_land_on_stresses_from_either_hand_and_none_twice_running():
    lines = [WORDS, "Where were you? I waited for hours.", "No, that is not what I said!"] * 4
    speeches, now = [], 24
    for words in lines:
        speeches.append(Speech(0, None, now, now + len(loudness_of(words)), words))
        now = speeches[-1].end + 12
    felt = np.zeros((now, len(FEELINGS)))
    starts, keys, lefts = zip(
        *gestures_of(speeches, Semantics(), felt, Individual(0, 7)), strict=True
    )
    stressed = {
        each.start + step
        for each in speeches
        for step in stresses(loudness_during(each, Semantics()))
    }
    assert {start + 14 for start in starts} <= stressed and len(starts) >= len(lines)
    assert all(one is not other for one, other in pairwise(keys))
    assert len(set(keys)) >= 6 and len(set(lefts)) == 2
    assert any(pose.left and pose.right for each in keys for pose in each.poses.values())


def test_an_order_to_go_and_an_apology_are_gestured_differently(scene):
    scenes = staged(['X says "Get out!"', 'X says "I am so sorry."'], 3).values()
    hands = tracks([each.x for each in scenes], ["Hips", "Hand.L", "Hand.R"])[..., :3, 3]
    aside = np.abs(hands[:, :, 1:, 1] - hands[:, :, :1, 1]).max(axis=(1, 2))
    assert aside[0] > 0.55 and aside[1] < 0.4
