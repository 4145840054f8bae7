"""A file of format 1, in which the animator had copied and changed what a bake wrote.

To make it anew, run `make_file` with bpy 4.2 and the add-on as commit 53a1946 has it.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import pytest
from owned_scene import build

pytestmark = pytest.mark.every_blender

FILE = Path(__file__).parents[1] / "files" / "worked_on_in_format_1.blend"


def make_file():
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    with TemporaryDirectory() as folder:
        build(scene, Path(folder))
        bpy.ops.offbook.bake()
        for name, copied in (("Extras Members", "Background"), ("desk", "desk.001")):
            copy = scene.objects[name].copy()
            copy.name, copy.location.y = copied, 30
            scene.collection.objects.link(copy)
        edit = bpy.data.scenes["Scene Subtitled"]
        final = edit.copy()
        final.name, final.use_fake_user = "Final Edit", True
        edit.sequence_editor.sequences["Subtitle"].text = "Hullo"
        lighting = bpy.data.scenes.new("Lighting")
        lighting.collection.children.link(bpy.data.collections["Offbook Sounds"])
        lighting.collection.objects.link(scene.objects["Extras Members"])
        scene.objects["Extras Members"].pass_index = 7
        scene.objects["Shot 01"].driver_add("delta_rotation_euler", 1).driver.expression = "0.01"
        scene.objects["desk"].modifiers.new("Bevel", "BEVEL")
        scene.offbook.recordings, bpy.data.sounds[0].filepath = "", "//1.wav"
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/{FILE.name}", compress=True)
        FILE.write_bytes(Path(folder, FILE.name).read_bytes())


@pytest.fixture
def old(scene):
    bpy.ops.wm.open_mainfile(filepath=str(FILE), use_scripts=False)
    return bpy.context.scene


def test_a_bake_keeps_its_copies_and_its_changes_and_doubles_nothing(old):
    from offbook.addon.sequences import strips_of

    before = set(old.objects.keys())
    bpy.ops.offbook.bake()
    assert set(old.objects.keys()) == before
    assert not any("edited by hand" in message.text for message in old.offbook.messages)
    assert bpy.data.scenes.keys() == ["Final Edit", "Lighting", "Scene", "Scene Subtitled"]
    strips = strips_of(bpy.data.scenes["Scene Subtitled"])
    assert [strip.text for strip in strips if strip.type == "TEXT"] == ["Hullo"]
    assert old.objects["Extras Members"].pass_index == 7
    assert old.offbook.shots[0].locked and old.offbook.shots[0].camera.animation_data.drivers


def test_clear_asks_and_then_leaves_the_copies(old):
    with pytest.raises(RuntimeError, match="changed by hand"):
        bpy.ops.offbook.clear()
    bpy.ops.offbook.clear(discard_edits=True)
    assert {"Background", "desk.001"} <= set(old.objects.keys())
    assert not {"Extras Members", "desk", "Shot 01", "Scattered Feed"} & set(old.objects.keys())
    assert bpy.data.scenes.keys() == ["Final Edit", "Lighting", "Scene"]
    assert not [action.name for action in bpy.data.actions if "Offbook" in action.name]
    assert not (bpy.data.speakers or bpy.data.sounds or bpy.data.lights)
