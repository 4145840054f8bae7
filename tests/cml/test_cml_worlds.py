"""One run of one of the worlds. benchmarks/cml_worlds.py runs them all."""

import bpy
import numpy as np

from offbook.addon.scene.read import read_scene
from offbook.core.sim.run import simulate
from offbook.core.world.work import finish
from offbook.sample_scenes import great_escape


def test_the_merman_slips_through_the_crack_and_the_shark_cannot(scene):
    great_escape.build(scene)
    scene.frame_end = 13 * scene.render.fps
    stage = finish(read_scene(bpy.context.scene)).stage
    take = finish(simulate(stage))
    names = [each.name for each in stage.characters]
    duffy, shark = (
        take.position[:, names.index(name), :2] - great_escape.CRACK for name in ("Duffy", "Shark")
    )
    crossing = np.argmax(duffy[:, 1] > 0)
    assert crossing and abs(duffy[crossing, 0]) < great_escape.CRACK_WIDTH / 2
    assert np.linalg.norm(duffy[crossing] - shark[crossing]) < 8
    assert duffy[-1, 1] > great_escape.DEPTH / 2
    assert not take.destroyed
    assert not ((np.abs(shark) < (1, great_escape.DEPTH / 4)).all(axis=1)).any()
