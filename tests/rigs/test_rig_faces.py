"""Faces that have only bones."""

import bpy
import numpy as np
import pytest
import rig_making as making
from support.staging import bake

from offbook.addon.baked.store import stored_take

# The head, the lids, the lips and an eye, and which end of each bone is at the skin.
FACES = {
    "rocketbox": (
        *(f"Bip01 {name}" for name in ("Head", "LEyeBlinkTop", "LEyeBlinkBottom")),
        *(f"Bip01 {name}" for name in ("MUpperLip", "MBottomLip", "LEye")),
        "head",
    ),
    "makehuman": (
        *("head", "orbicularis03.L", "orbicularis04.L", "oris05", "oris01", "eye.L"),
        "tail",
    ),
}


@pytest.mark.parametrize("name", FACES)
def test_bones_blink_speak_and_look_and_are_put_back(scene, outside_data, name):
    if name == "rocketbox":
        rig = making.imported(outside_data / "motion/rocketbox/Male_Adult_01.fbx")
    else:
        rig = making.makehuman(outside_data)
    friend = making.person()
    rig.name, friend.name, friend.location = "Tom", "Mia", (1.5, -1.5, 0)
    rig.offbook.role, friend.offbook.role, scene.render.fps = "AGENT", "AGENT", 24
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.from_string('Tom says "Ah, papa."\nMia waits 1 second.\nMia says "Yes."')
    scene.frame_set(1)
    *names, end = FACES[name]
    head, *features, eye = (rig.pose.bones[each] for each in names)
    before = np.array([bone.matrix_basis for bone in (*features, eye)])
    bake(6)
    gaps, lefts = [], []
    for frame in range(scene.frame_start, scene.frame_end):
        scene.frame_set(frame)
        unposed = rig.matrix_world @ head.bone.matrix_local @ head.matrix.inverted()
        heights = np.array([(unposed @ getattr(bone, end)).z for bone in features])
        gaps.append(heights[::2] - heights[1::2])
        turn = unposed @ eye.matrix @ (rig.matrix_world @ eye.bone.matrix_local).inverted()
        lefts.append(np.degrees(turn.to_euler().z))
    (lids, lips), (own, reply) = np.transpose(gaps), stored_take(scene).speeches
    assert lids.min() < 0.35 * np.median(lids)
    parted = lips[own.start : own.end] - lips[-1]
    assert parted.max() > 0.012
    assert np.count_nonzero(np.diff(parted < -0.001)) == 4, "they are pressed together twice"
    assert max(lefts[reply.start : reply.start + 20]) > 20
    bpy.ops.offbook.clear()
    scene.frame_set(1)
    after = np.array([bone.matrix_basis for bone in (*features, eye)])
    assert after == pytest.approx(before, abs=1e-4)
