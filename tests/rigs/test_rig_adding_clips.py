"""Add Clips takes a folder of files, as Mixamo gives them."""

import bpy
import pytest
from rigs.rig_driving import drive, figure_of, path
from rigs.rig_making import MIXAMO_FEET, mixamo, mixamo_walk, person
from rigs.rig_watching import drift, snapshot, watch

from offbook.addon.rigs import add_clips, find_clips
from offbook.core.world.messages import OffbookError


def export_walk(file):
    """At 30 frames a second, so its speed is 1.5 m a second, and with another prefix."""
    scene = bpy.context.scene
    scene.render.fps, scene.frame_end = 30, 25
    mixamo_walk(mixamo("mixamorig:"), name="mixamo.com", prefix="mixamorig:")
    if file.suffix == ".fbx":
        bpy.ops.export_scene.fbx(filepath=str(file), bake_anim_use_nla_strips=False)
    else:
        bpy.ops.export_scene.gltf(filepath=str(file))
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.mark.parametrize("suffix", [".fbx", ".glb"])
def test_clips_are_named_by_file_and_nothing_else_is_kept(scene, tmp_path, suffix):
    export_walk(tmp_path / f"Walking{suffix}")
    export_walk(tmp_path / f"Silly Dance{suffix}")
    rig = mixamo()
    before = snapshot()
    added = add_clips(rig, tmp_path)
    after = snapshot()
    assert after["actions"] == ["Silly Dance", "Walking"]
    assert all(after[kind] == before[kind] for kind in ("objects", "armatures", "meshes"))
    assert set(added) == set(find_clips(rig))
    assert bpy.context.scene.render.fps == 24
    assert figure_of(rig).repertoire.walk_speed == pytest.approx(1.5, rel=0.03)
    drive([rig], [path(1.5, 2)])
    feet = watch(rig, MIXAMO_FEET)
    assert drift(feet) < 0.03
    assert feet[..., 2].min() == pytest.approx(0.025, abs=0.01)


def test_bad_folders_are_refused_and_change_nothing(scene, tmp_path):
    other, broken = tmp_path / "other", tmp_path / "broken"
    other.mkdir()
    broken.mkdir()
    export_walk(other / "Walking.glb")
    (broken / "Walking.fbx").write_text("not a model")
    rig = person()
    before = snapshot()
    cases = {tmp_path: "holds no FBX", other: "is not that of", broken: "could not import"}
    for folder, text in cases.items():
        with pytest.raises(OffbookError, match=text):
            add_clips(rig, folder)
        assert snapshot() == before
