"""A file that Blender 4.2 baked plays, bakes again and clears in every Blender.

The file also stands for those that users have stored, so make it anew only if you must: run
`python -c "import conftest, test_older_files as t; t.make_file()"` in the tests of 0.1.0, with
bpy 4.2.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
import pytest
from support.everything import build, names, picture
from support.staging import bake, texts

import offbook
from offbook.addon.bake.clearing import Clearing
from offbook.addon.baked.crowds import whole_take

FILE = Path(__file__).parent / "files" / "baked_in_4.2.blend"
FRAMES = (72, 1, 40)
RECORD = "As 4.2 had it"


def make_file():
    assert bpy.app.version[:2] == (4, 2)
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, record = bpy.context.scene, bpy.data.texts.new(RECORD)
    build(scene, rigged=True)
    scene.frame_end, scene.offbook.use_subtitles = max(FRAMES), True
    unbaked = names()
    bake()
    pictures = [picture(scene, frame).tolist() for frame in FRAMES]
    record.from_string(json.dumps({"unbaked": unbaked, "pictures": pictures}, indent=0))
    with TemporaryDirectory() as folder:  # a file records where it was saved
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/{FILE.name}", compress=True)
        shutil.copy(f"{folder}/{FILE.name}", FILE)


@pytest.mark.every_blender
def test_a_file_baked_in_4_2_plays_and_bakes_again(scene):
    bpy.ops.wm.open_mainfile(filepath=str(FILE), use_scripts=False)
    scene, record = bpy.context.scene, json.loads(bpy.data.texts[RECORD].as_string())
    for frame, expected in zip(FRAMES, record["pictures"], strict=True):
        assert picture(scene, frame) == pytest.approx(np.array(expected), abs=1e-3)
    assert Clearing(scene).losses() == []
    assert whole_take(scene).handovers

    scene.objects["Mia"].location.x += 0.3
    assert all("the shot ends" in text for text in texts(bake()))
    assert whole_take(scene).position[0, :3, 0].tolist().count(pytest.approx(0.3, abs=0.05)) == 1
    assert picture(scene, FRAMES[0]).shape == np.shape(record["pictures"][0])
    bpy.ops.offbook.clear()
    assert names() == record["unbaked"]
