"""A file of format 2, whose take was joined by Bake From Frame, so that no bake would repeat it.

To make it anew, run `make_file` with bpy 4.2 and the add-on as commit 18cda80 has it.
"""

from pathlib import Path

import bpy
import numpy as np
from crowds.crowd_staging import crowd, prism_cast, square
from support.staging import agent, bake, empty, goal, ground

from offbook.addon.bake.changes import find_change
from offbook.addon.baked.crowds import whole_take
from offbook.core.world.work import finish

FILE = Path(__file__).parents[1] / "files" / "joined_in_format_2.blend"


def make_file():
    bpy.ops.wm.read_homefile(use_empty=True)
    ground(12)
    agent((0, 8), target := empty((8, 0)))
    goal(crowd(12, square(3, (-5, 0, 0)), prism_cast()), "GO_TO", target)
    bake(5)
    target.location = (-5, -10, 0)
    bpy.context.scene.frame_set(60)
    bpy.ops.offbook.bake_from()
    bpy.ops.wm.save_as_mainfile(filepath=str(FILE), compress=True)


def test_it_opens_unchanged_and_a_bake_keeps_its_take(scene):
    bpy.ops.wm.open_mainfile(filepath=str(FILE), use_scripts=False)
    before = whole_take(bpy.context.scene).position.copy()
    assert finish(find_change(bpy.context.scene)) == ""
    bake()
    assert np.abs(whole_take(bpy.context.scene).position - before).max() < 0.005
