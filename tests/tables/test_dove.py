import bpy
import numpy as np

from offbook.addon.scene.read import read_scene
from offbook.core.sim.run import simulate
from offbook.core.world.work import finish
from offbook.sample_scenes import dove


def test_the_pigeons_feed_and_preen_until_a_dog_scatters_them(scene):
    dove.build(scene)
    scene.frame_end = 24 * 12
    stage = finish(read_scene(scene)).stage
    take = finish(simulate(stage))
    pigeons = [row for row, each in enumerate(stage.characters) if each.noun == "pigeon"]
    choices = {each.choice for each in take.decisions if each.character in pigeons}
    assert choices >= {"Approach", "Eat", "Preen", "Take Off", "Fly"}
    assert len(take.destroyed) > 5
    heights = take.position[:, pigeons, 2]
    assert heights[: 24 * 5].max() < 0.3 and np.mean(heights.max(axis=0) > 1.5) > 0.75
    assert [bool(sound.packed_file) for sound in bpy.data.sounds] == [True] * 4
