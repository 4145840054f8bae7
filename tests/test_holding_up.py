"""A scene that uses everything at once survives being stopped, cleared, renamed and reloaded."""

import bpy
import numpy as np
import pytest
from support.everything import build, contents, names, picture, text
from support.staging import agent, bake, ground, texts

from offbook import api
from offbook.addon.bake.changes import changed_since_bake
from offbook.addon.bake.job import bake_scene
from offbook.addon.baked.crowds import whole_take

CUP_IN_HAND = 60


@pytest.fixture
def everything(scene):
    build(scene)


@pytest.fixture
def first_picture(scene, everything):
    scene.frame_end = CUP_IN_HAND
    bake()
    return picture(scene, CUP_IN_HAND)


def looks_like(expected, scene=None):
    seen = picture(scene or bpy.context.scene, CUP_IN_HAND)
    return seen.shape == expected.shape and np.allclose(seen, expected, atol=1e-3)


def act_on(chosen, operator):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj.name in chosen)
    operator()


def moments_to_stop_at():
    """The first and the last pause of each stage of a bake."""
    labels, label = [], ""
    for progress in bake_scene(bpy.context.scene):
        label = progress.doing if progress else label
        labels.append(label)
    firsts = {labels.index(each) for each in labels}
    return sorted({*firsts, len(labels) - 1})


def test_a_bake_stopped_at_any_stage_leaves_the_file_as_it_was(scene, everything):
    unbaked = contents()
    assert len(moments_to_stop_at()) > 6
    stops, baked = moments_to_stop_at(), contents()
    for number, stop in enumerate(stops):
        work = bake_scene(scene)
        for _ in range(stop + 1):
            next(work)
        if number % 2:
            work.close()
        else:
            with pytest.raises(MemoryError):
                work.throw(MemoryError())
        assert contents() == baked
    bpy.ops.offbook.clear()
    assert contents() == unbaked


def test_two_scenes_in_one_file_keep_apart(scene, everything):
    bake()
    before = contents()[1:]
    other = bpy.data.scenes.new("Other")
    other.frame_end, other.offbook.use_director = 30, True
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        ground()
        agent((0, 0), (2, 0))
        bake()
        bpy.ops.offbook.clear()
    assert contents()[1:] == before


def test_renaming_changes_no_take_whether_it_is_kept_or_baked_again(scene, first_picture):
    bpy.ops.offbook.save_take(name="First")
    take = whole_take(scene)
    assert take.handovers and take.destroyed
    scene.objects["Cup"].offbook.noun, scene.objects["Feed"].offbook.noun = "cup", "feed"
    for obj in [obj for obj in scene.objects if obj.name != "Mia"]:
        obj.name = f"Old {obj.name}"
    for again in (bake, lambda: bpy.ops.offbook.switch_take(name="First")):
        again()
        assert looks_like(first_picture)
    assert [each.target for each in whole_take(scene).events if each.kind == "picked up"] == [
        "Old Cup"
    ]


def test_a_stand_in_stays_put_through_undo_reload_and_more_bakes(scene, everything, tmp_path):
    scene.offbook.story.from_string("Book novel\n" + scene.offbook.story.as_string())
    unbaked = names()
    bake()
    expected = picture(scene, CUP_IN_HAND)
    bpy.ops.ed.undo_push()
    scene.offbook.seed = 5
    bake()
    assert not looks_like(expected)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert looks_like(expected)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.revert_mainfile()
    bake()
    assert looks_like(expected)
    bpy.ops.offbook.clear()
    assert names() == unbaked


@pytest.mark.parametrize("copied", [{"Extras"}, {"Extras", "Extras Members"}])
def test_a_duplicate_crowd_is_a_crowd_of_its_own(scene, everything, copied):
    bake()
    scene.objects["Extras"].offbook.lock_motion = True
    act_on(copied, bpy.ops.object.duplicate)
    bpy.ops.offbook.film()
    bake()
    bpy.ops.offbook.review()
    assert whole_take(scene).heading.shape[1] == 3 + 2 * 4
    bpy.ops.offbook.clear(discard_edits=True)
    assert [obj.hide_render for obj in scene.objects if "Extras" in obj.name] == [False, False]


def test_what_a_bake_made_comes_back_after_it_is_deleted(scene, first_picture, tmp_path):
    made = {obj.name for obj in scene.objects if obj.offbook.role == "IGNORE"}
    act_on({*made, scene.camera.name}, bpy.ops.object.delete)
    with pytest.raises(RuntimeError, match="members were deleted"):
        bpy.ops.offbook.export(filepath=str(tmp_path / "routes.csv"), format="CSV")
    bake()
    assert looks_like(first_picture)
    act_on({"Mia", "Cup", "Extras", "Spill"}, bpy.ops.object.delete)
    assert "there is no 'Mia'" in texts(bake())[0]
    bpy.ops.offbook.clear()
    assert set(scene.objects.keys()) == {"Floor", "Hen", "Feed", "Guard", "Goal", "Model"}


@pytest.mark.parametrize("how", ["copied", "appended"])
def test_a_second_scene_made_from_the_first_has_its_own_bake(scene, first_picture, how, tmp_path):
    if how == "copied":
        bpy.ops.scene.new(type="FULL_COPY")
    else:
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"), copy=True)
        with bpy.data.libraries.load(str(tmp_path / "shot.blend")) as (_, wanted):
            wanted.scenes = [scene.name]
    second = bpy.data.scenes["Scene.001"]
    assert looks_like(first_picture, second)
    api.bake(second)
    assert looks_like(first_picture, second)
    api.clear(second)
    assert looks_like(first_picture, scene)


def test_stand_ins_start_in_the_same_place_in_every_bake_and_in_a_copy_of_the_scene(scene):
    scene.offbook.story, scene.frame_end = text("Person Jack\nJack at Study 2 3\nJack waits."), 3
    bake()
    bpy.ops.scene.new(type="FULL_COPY")
    copy = bpy.data.scenes["Scene.001"]
    api.bake(copy)
    assert len(copy.objects) == len(scene.objects)
    assert whole_take(copy).position == pytest.approx(whole_take(scene).position, abs=1e-4)


def test_a_linked_copy_of_a_scene_is_told_that_it_shares_the_bake(scene, everything):
    bake()
    bpy.ops.scene.new(type="LINK_COPY")
    said = texts(api.bake(bpy.data.scenes["Scene.001"]))
    assert any('Guard is also in the scene "Scene"' in each for each in said)


def test_filming_again_is_no_change_to_the_scene(scene, everything):
    bake()
    scene.offbook.shots[0].locked = True
    bpy.ops.offbook.film()
    assert changed_since_bake(scene) == ""
