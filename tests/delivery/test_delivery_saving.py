"""A file is saved whole or not at all, and its dialog shows the name that will be written."""

import os
from functools import partial
from types import SimpleNamespace

import bpy
import pytest
from delivery_watching import skip_gltf_on_the_oldest
from support.disks import room_for
from support.staging import agent, bake, ground

from offbook.addon.deliver.formats import Format
from offbook.core.world.framing import is_whole

SAVERS = {
    **{each.ending: partial(bpy.ops.offbook.export, format=each.name) for each in Format},
    ".png": bpy.ops.offbook.storyboard,
    ".mp4": partial(bpy.ops.offbook.preview_video, size=64),
    ".txt": bpy.ops.offbook.export_table,
}


@pytest.fixture
def shot(scene):
    ground(5)
    bpy.context.view_layer.objects.active = agent((0, 0), (3, 0))
    bpy.ops.offbook.new_table(preset="dog")
    scene.offbook.use_director = True
    bake(0.25)
    return scene


def names():
    return bpy.data.scenes.keys(), bpy.data.objects.keys(), len(bpy.context.scene.offbook.messages)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.every_blender
@pytest.mark.parametrize("ending", SAVERS)
def test_a_full_disk_is_an_error_and_the_earlier_file_stays(shot, tmp_path, ending):
    if ending == ".glb":
        skip_gltf_on_the_oldest()
    path = tmp_path / f"shot{ending}"
    assert SAVERS[ending](filepath=str(path)) == {"FINISHED"}
    before, size = (files_in(tmp_path), names()), path.stat().st_size
    assert before[0].keys() == {path.name}
    for room in (size // 2, size - 40):
        with pytest.raises(RuntimeError, match=r"was not saved.*disk has room"), room_for(room):
            SAVERS[ending](filepath=str(path))
        assert (files_in(tmp_path), names()) == before


@pytest.mark.parametrize("ending", [".blend", ".glb", ".fbx", ".abc", ".usdc", ".png", ".mp4"])
def test_a_file_cut_short_anywhere_is_not_whole(shot, tmp_path, ending):
    path = tmp_path / f"shot{ending}"
    SAVERS.get(ending, partial(bpy.ops.wm.save_as_mainfile, copy=True))(filepath=str(path))
    assert is_whole(path)
    size = path.stat().st_size
    for length in (size - 1, size - 9, *range(size - 40, 40, -size // 50), 20, 3, 0):
        os.truncate(path, length)
        assert not is_whole(path), length


@pytest.mark.skipif(os.name == "nt", reason="Windows restricts symbolic links")
def test_saving_again_goes_through_a_link_and_keeps_the_permissions(shot, tmp_path):
    real, link = tmp_path / "v3 [#1].csv", tmp_path / "latest.csv"
    real.write_text("old")
    real.chmod(0o664)
    link.symlink_to(real)
    SAVERS[".csv"](filepath=str(link))
    assert link.is_symlink()
    assert real.read_text().startswith("name,")
    assert real.stat().st_mode & 0o777 == 0o664


def test_a_folder_of_that_name_is_refused(shot, tmp_path):
    (tmp_path / "shot.csv").mkdir()
    with pytest.raises(RuntimeError, match="is a folder"):
        SAVERS[".csv"](filepath=str(tmp_path / "shot"))


@pytest.mark.parametrize("name", ["export", "storyboard", "preview_video", "export_table"])
def test_a_dialog_adds_the_ending_before_blender_looks_for_the_file(scene, name):
    assert getattr(bpy.ops.offbook, name).get_rna_type().properties["check_existing"].default
    check = getattr(bpy.types, f"OFFBOOK_OT_{name}").check
    for typed, shown in {"/a/s.v2": "/a/s.v2.csv", "/a/S.CSV": "/a/S.CSV", "/a/": "/a/"}.items():
        dialog = SimpleNamespace(filepath=typed, ending=".csv")
        assert (check(dialog, bpy.context), dialog.filepath) == (typed != shown, shown)
