"""Heroes are given lines and things, and their keys are left alone."""

import bpy
import numpy as np
from polish_staging import happenings, kitchen, paths, tell
from props_staging import bake, frames_of, hand_gap, path_of, place_of, worst_jump
from support.staging import key


def hero(obj, keys):
    obj.offbook.role = "HERO"
    key(obj, "location", {frame: (*at, 0) for frame, at in keys.items()})


def test_a_hero_speaks_listens_and_carries_off_what_it_is_handed(scene):
    mia, tom, mug = kitchen("HUMAN")
    hero(mia, {1: (-2, -2.5), 30: (-0.5, -2.5), 290: (-0.5, -2.5), 330: (2.5, -3)})
    before, tracks = paths(mia), len(mia.animation_data.nla_tracks)
    tell('Mia says to Tom "Tea?"\nTom gives the mug to Mia.\nTom says to Mia "Here."')
    assert bake(340) == []
    assert [words for *_, words in happenings()[2]] == ["Tea?", "Here."]
    [frame] = frames_of("gave")
    assert hand_gap(tom, mug, frame) < 0.05
    assert all(hand_gap(mia, mug, each) < 0.05 for each in (frame + 25, 310, 340))
    assert worst_jump(path_of(mug, range(frame - 20, frame + 25))) < 0.03
    np.testing.assert_array_equal(paths(mia)[: len(before)], before)
    assert len(mia.animation_data.nla_tracks) == tracks


def test_a_story_waits_for_a_hero_to_fetch_pass_and_put_down_things(scene):
    mia, tom, mug = kitchen()
    route = {1: (-2, -2.5), 40: (0.2, -0.9), 70: (0.2, -0.9), 100: (-1, -1.6), 280: (-1, -1.6)}
    hero(mia, route | {320: (-0.2, -0.8)})
    tell(
        "Mia picks up the mug.\nMia walks to the spot.\nMia gives the mug to Tom.\n"
        "Tom gives the mug to Mia.\nMia puts the mug on the table."
    )
    assert bake(370) == []
    assert 30 < frames_of("picked up")[0] < 55
    there, back = frames_of("gave")
    assert 100 < there < back < 280
    assert np.linalg.norm((place_of(tom, there) - place_of(mia, there))[:2]) < 1.2
    assert np.abs(place_of(mug, 370) - (0, 0, 0.75)).max() < 0.4


def test_a_hero_sits_when_its_keys_reach_the_seat(scene):
    mia, _, _ = kitchen()
    hero(mia, {1: (-2, -2.5), 40: (-2, -0.1)})
    tell("Mia sits on the chair.\nMia stands up.\nTom nods.")
    assert bake(150) == []
    assert 25 < frames_of("sat down")[0] < 45
    assert len(frames_of("nod")) == 1


def test_what_a_heros_keys_never_do_is_named(scene):
    mia, _, _ = kitchen()
    hero(mia, {1: (-2, -2.5), 200: (-5, -2.5)})
    key(mia, "location", {100: (-5, 5, 0)})
    tell("Mia picks up the mug.\nMia walks to the street.")
    texts = bake(200)
    assert any('do not take it to "Mug"' in text for text in texts)
    assert any('do not take it to "Street"' in text for text in texts)
    assert not frames_of("picked up")
    assert bpy.data.objects["Mug"].animation_data is None
