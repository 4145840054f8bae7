"""What hides things from characters and from the director's cameras."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from rendered_staging import collection_of, rigged, screen, walker
from support.staging import agent, bake, empty, ground, key, texts, wall

from offbook.addon.scene.filming.reading import read_for_filming
from offbook.addon.scene.read import read_scene
from offbook.core.sim.run import simulate
from offbook.core.vocabulary.percepts import Replay
from offbook.core.world.work import finish


def is_hidden_at(scene, steps):
    """Whether the line at eye level across the origin is blocked, as percepts ask it."""
    stage = finish(read_scene(scene)).stage
    replay = Replay(stage, finish(simulate(stage)))
    line = np.array([[0.1, -1, 1.5]]), np.array([[0.1, 1, 1.5]])
    return [len(replay.moment(step).sight.hits(*line)[0]) > 0 for step in steps]


@pytest.fixture
def door(scene):
    ground()
    for side in (-1, 1):
        wall(0.5 * side, -0.05, 10 * side, 0.05)
    agent((0, -2), (0, 2))
    scene.frame_end = 150
    return wall(-0.5, -0.02, 0.5, 0.02, 0, 2.1, name="Door")


def test_a_door_that_a_passage_lets_people_through_still_hides(scene, door):
    passage = empty((0, 0, 1), "Passage")
    passage.offbook.role, passage.scale = "PASSAGE", (0.6, 0.3, 1.2)
    assert is_hidden_at(scene, [0]) == [True]


def test_a_door_hides_until_it_vanishes(scene, door):
    key(door, "hide_render", {1: False, 50: True})
    assert is_hidden_at(scene, [48, 49]) == [True, False]


def test_a_door_in_a_story_hides_until_it_is_opened(scene, door):
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.write("Mia opens the door.")
    assert is_hidden_at(scene, [0, 149]) == [True, False]


def test_the_director_has_the_set_as_it_renders_on_each_frame(scene):
    walker()
    key(rigged(screen(6))[0], "location", {1: (0, 0, 0), 20: (0, -6, 0)})
    late, scene.background_set = screen(-6, "Late"), bpy.data.scenes.new("Street")
    key(late, "hide_render", {1: True, 31: False})
    collection_of(late, parent=scene.background_set.collection)
    scene.frame_end = 48
    vanishing, rigid = finish(read_for_filming(scene, None, [], None, [])).stage.scenery.movers
    assert vanishing.present[[0, 29, 30, 47]].tolist() == [False, False, True, True]
    assert rigid.triangles_at(40)[..., 1].mean() == pytest.approx(0, abs=0.01)


def test_the_director_keeps_its_subject_in_frame_under_time_stretching(scene):
    mia = walker()
    scene.offbook.use_director, scene.render.frame_map_new = True, 200
    assert texts(bake(14)) == []
    for frame in range(1, scene.frame_end, 5):
        scene.frame_set(frame)
        head = mia.matrix_world.translation + Vector((0, 0, 1.6))
        x, y, depth = world_to_camera_view(scene, scene.camera, head)
        assert 0 < x < 1 and 0 < y < 1 and depth > 0
