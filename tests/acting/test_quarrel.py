"""The Quarrel sample, with its own cast and with other people's rigs."""

import bpy
import numpy as np
import pytest
from acting_staging import cast, gap, go_to, skin

from offbook.addon.baked.store import stored_take
from offbook.sample_scenes import quarrel
from offbook.tests.support.staging import bake, texts


def recast(name, kind, data):
    old = bpy.data.objects[name]
    at, facing = old.location.xy[:], old.rotation_euler.z - np.pi / 2
    bpy.data.batch_remove([old, *old.children_recursive])
    cast(kind, name, at, facing, data)


@pytest.mark.parametrize("kinds", [{}, {"Tom": "Rocketbox", "Leo": "Rigify"}], ids=len)
def test_the_quarrel_ends_in_a_blow_and_an_embrace(scene, kinds, request):
    quarrel.build(scene)
    for name, kind in kinds.items():
        recast(name, kind, request.getfixturevalue("outside_data"))
    scene.render.fps, scene.offbook.use_director = 24, False
    assert texts(bake(quarrel.SECONDS)) == []

    tom, leo = bpy.data.objects["Tom"], bpy.data.objects["Leo"]
    starts = {act.action: act.start for act in stored_take(scene).acts}
    go_to(starts["knock down"] + 22)
    assert gap(leo, "Hand.R", tom) < 0.03
    go_to(starts["help up"] - 24)
    heights = skin(tom)[0][:, 2]
    assert -0.03 < heights.min() < 0.03 and heights.max() < 0.55
    go_to(starts["hug"] + 48)
    assert gap(tom, "Hand.R", leo) < 0.03 and gap(leo, "Hand.R", tom) < 0.03
