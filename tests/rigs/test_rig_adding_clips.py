"""Add Clips takes a folder of files, as Mixamo gives them."""

import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest
from rigs.rig_baking import activate, bake, send
from rigs.rig_making import MIXAMO_FEET, mixamo
from rigs.rig_watching import drift, snapshot, watch

from offbook.addon.cast import build_character
from offbook.addon.rigs import add_clips, find_clips, measure
from offbook.core.world.messages import OffbookError

# In a process of its own, since an export stops Blender 4.2 from exiting cleanly.
# At 30 frames a second, so the walk's speed is 1.5 m a second, and with another prefix.
EXPORT = """
import os, sys, bpy, conftest
from rigs.rig_making import mixamo, mixamo_walk
bpy.ops.wm.read_homefile(use_empty=True)
bpy.context.scene.render.fps, bpy.context.scene.frame_end = 30, 25
mixamo_walk(mixamo("mixamorig:"), name="mixamo.com", prefix="mixamorig:")
bpy.ops.export_scene.fbx(filepath=sys.argv[1] + ".fbx", bake_anim_use_nla_strips=False)
bpy.ops.export_scene.gltf(filepath=sys.argv[1] + ".glb")
os._exit(0)
"""


@pytest.fixture(scope="module")
def walk_file(tmp_path_factory):
    """Without its suffix."""
    file = tmp_path_factory.mktemp("exported") / "walk"
    tests = Path(__file__).parents[1]
    subprocess.run([sys.executable, "-c", EXPORT, file], cwd=tests, check=True, timeout=120)
    return file


@pytest.mark.parametrize("suffix", [".fbx", ".glb"])
def test_clips_are_named_by_file_and_nothing_else_is_kept(scene, tmp_path, walk_file, suffix):
    for name in ("Walking", "Silly Dance", "Zombie Walk"):
        shutil.copy(walk_file.with_suffix(suffix), tmp_path / f"{name}{suffix}")
    rig = mixamo()
    send(rig, (0, -3, 0))
    activate(rig)
    before = snapshot()
    bpy.ops.offbook.add_clips(directory=str(tmp_path))
    after = snapshot()
    assert after["actions"] == ["Silly Dance", "Walking", "Zombie Walk"]
    assert all(after[kind] == before[kind] for kind in ("objects", "armatures", "meshes"))
    listed = {clip.purpose: clip for clip in rig.offbook.clips}
    assert {(purpose, clip.action, 0) for purpose, clip in listed.items()} == set(find_clips(rig))
    assert listed["walk"].action.name == "Walking"
    assert bpy.context.scene.render.fps == 24
    assert listed["walk"].measured_speed == pytest.approx(1.5, rel=0.03)
    bake(72)
    feet = watch(rig, MIXAMO_FEET)
    assert drift(feet) < 0.03
    assert feet[..., 2].min() == pytest.approx(0.025, abs=0.01)


def test_an_added_clip_keeps_its_speed_when_the_frame_rate_changes(scene, tmp_path, walk_file):
    shutil.copy(walk_file.with_suffix(".glb"), tmp_path / "Walking.glb")
    rig = mixamo()
    choices = add_clips(rig, [tmp_path])
    scene.render.fps = 60
    assert measure(rig, choices).clip_set.walk_speed == pytest.approx(1.5, rel=0.03)


def test_bad_folders_are_refused_and_change_nothing(scene, tmp_path, walk_file):
    bare, other, broken = (tmp_path / name for name in ("bare", "other", "broken"))
    for folder in (bare, other, broken):
        folder.mkdir()
    shutil.copy(walk_file.with_suffix(".glb"), other / "Walking.glb")
    (broken / "Walking.fbx").write_text("not a model")
    rig = build_character("DOG", scene.collection)
    before = snapshot()
    cases = {bare: "holds no BVH", other: "is not that of", broken: "could not import"}
    for folder, text in cases.items():
        with pytest.raises(OffbookError, match=text):
            add_clips(rig, [folder])
        assert snapshot() == before


def test_a_dog_does_not_take_a_persons_clips(scene):
    for kind in ("HUMAN", "DOG"):
        bpy.ops.offbook.add_character(kind=kind)
    bpy.ops.offbook.guess_clips()
    assert {clip.action.name.split()[0] for clip in bpy.context.object.offbook.clips} == {"Dog"}
