"""Extras keep out from between two who talk, and out of the way of a lead."""

import bpy
import numpy as np
import pytest
from order_staging import cast_of, gaps
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, texts, wall


@pytest.mark.parametrize("kind", ["agent", "crowd of 3"])
@pytest.mark.parametrize("is_talking", [False, True])
def test_extras_go_round_two_who_talk_and_between_two_who_do_not(scene, kind, is_talking):
    ground()
    pair = [agent((0, -1), name="Ana"), agent((0, 1), name="Tom")]
    extras = cast_of(kind, at=(-5, 0))
    goal(extras.obj, "GO_TO", empty((5, 0)))
    if is_talking:
        scene.offbook.story = story = bpy.data.texts.new("Story")
        story.from_string('Ana says to Tom "' + "Listen to me for once, will you? " * 4 + '"')

    assert texts(bake(15)) == []
    played = Playback([*pair, extras.obj])
    played.assert_clean()
    x, y, _ = np.moveaxis(played.position[:, 2:], -1, 0)
    assert ((np.abs(x) < 0.3) & (np.abs(y) < 1)).any() != is_talking
    assert gaps(played.end[2:], (5, 0)).max() < extras.spread


def test_an_extra_in_a_doorway_steps_aside_for_a_story_line_and_goes_back(scene):
    ground()
    for side in (-1, 1):
        wall(0, 0.45 * side, 0.1, 10 * side)
    ana, extra = agent((-5, 0), name="Ana"), agent((0, 0), name="Extra")
    empty((5, 0), "Well")
    scene.offbook.story = story = bpy.data.texts.new("Story")
    story.from_string("Ana walks to the well.")

    assert texts(bake(15)) == []
    played = Playback([ana, extra])
    played.assert_clean()
    in_passing = np.abs(played.position[1:, 0, 0]) < 2.5
    assert played.speed[in_passing, 0].min() > 1.2
    assert gaps(played.end[1], (0, 0)) < 0.2 and played.end[0, 0] > 3
