"""What the panel says has changed since the bake, and what finding that out leaves alone."""

from dataclasses import dataclass, replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.everything import build, names, text
from support.staging import agent, bake, empty, goal, ground, key, wall

from offbook.addon.bake.changes import changed_since_bake
from offbook.addon.ui import changes
from offbook.addon.ui.changes import WATCH
from offbook.addon.ui.preview import PLAYER
from offbook.core.world.fingerprints import SHOT, differing, fingerprint_of, fingerprints_of
from offbook.core.world.scenery import Scenery
from offbook.core.world.stage import Stage


@pytest.fixture
def shot(scene):
    ground().data.materials.append(bpy.data.materials.new("Road"))
    agent((0, 0), (3, 0))
    bpy.data.collections.new("Set").objects.link(crate := wall(5, 5, 6, 6, name="Crate"))
    scene.collection.children.link(bpy.data.collections["Set"])
    scene.collection.objects.unlink(crate)
    crate.modifiers.new("Array", "ARRAY")
    key(door := wall(-5, 5, -4, 5.1, name="Door"), "location", {1: (0, 0, 0), 12: (1, 0, 0)})
    door.data.name = "Leaf"
    bake(0.5)
    return scene


def select(obj):
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    bpy.context.view_layer.update()


def reopened(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "shot.blend"))
    return bpy.context.scene


@pytest.mark.parametrize(
    ("path", "name", "value", "named"),
    [
        ('scenes["Scene"].render', "fps_base", 1.001, SHOT),
        ('scenes["Scene"].unit_settings', "scale_length", 0.5, SHOT),
        ('scenes["Scene"].offbook', "use_subtitles", True, SHOT),
        ('objects["Crate"].modifiers[0]', "count", 3, "Crate"),
        ('objects["Crate"]', "hide_render", True, "Crate"),
        ('objects["Crate"]', "delta_location", (0, 0.002, 0), "Crate"),
        ('collections["Set"].offbook', "role", "IGNORE", "Crate"),
        ('materials["Road"].offbook', "ground", "FORBIDDEN", "Road"),
        ('meshes["Leaf"].vertices[0]', "co", (-5, 4.9, 0), "Door"),
        ('objects["Goal"]', "location", (3, 1, 0), "Goal"),
        ('objects["Mia"].offbook.goals[0]', "kind", "FACE", "Mia"),
    ],
)
def test_a_change_is_named_until_it_is_taken_back(shot, path, name, value, named):
    owner = bpy.data.path_resolve(path)
    was = np.copy(getattr(owner, name)).tolist()
    setattr(owner, name, value)
    assert changed_since_bake(shot) == named
    setattr(owner, name, was)
    assert changed_since_bake(shot) == ""


def test_a_key_that_matters_only_later_in_the_shot_is_a_change(shot):
    key(shot.objects["Door"], "location", {12: (2, 0, 0)})
    shot.frame_set(1)
    assert changed_since_bake(shot) == "Door"


def test_a_scene_that_can_no_longer_be_baked_has_changed(shot):
    shot.objects["Mia"].scale = (0, 0, 0)
    assert changed_since_bake(shot) == "Mia"


def test_a_marker_counts_only_when_something_waits_for_it(shot):
    shot.objects["Mia"].offbook.table = text(",Rest\nevent(Bang),1\nStyle,still")
    bang = shot.timeline_markers.new("Bang", frame=5)
    bake()
    shot.timeline_markers.new("F_07", frame=7)
    assert changed_since_bake(shot) == ""
    bang.frame = 9
    assert changed_since_bake(shot) == "the markers"


@pytest.mark.every_blender
def test_looking_round_locking_lighting_and_reopening_change_nothing(scene, tmp_path):
    build(scene, rigged=True)
    bake()
    scene.frame_set(25)
    select(scene.objects["Mia"])
    scene.collection.objects.link(bpy.data.objects.new("Key", bpy.data.lights.new("Key", "SUN")))
    locked = ("Mia", "Cup", "Extras")
    for name in locked:
        scene.objects[name].offbook.lock_motion = True
    before = names()
    assert changed_since_bake(scene) == ""
    assert names() == before and scene.frame_current == 25
    assert all(scene.objects[name].offbook.lock_motion for name in locked)
    bake()
    scene = reopened(tmp_path)
    assert changed_since_bake(scene) == ""
    scene.offbook.story.write(" ")
    assert changed_since_bake(scene) == scene.offbook.story.name


def test_an_older_bake_gives_no_alarm_and_is_followed_from_the_first_check(scene):
    file = Path(__file__).parent / "files" / "baked_in_4.2.blend"
    bpy.ops.wm.open_mainfile(filepath=str(file), use_scripts=False)
    scene = bpy.context.scene
    assert changed_since_bake(scene) == changed_since_bake(scene) == ""
    scene.objects["Floor"].location.x += 1
    assert changed_since_bake(scene) == "Floor"


@pytest.mark.every_blender
def test_a_take_is_compared_with_the_scene_that_it_was_baked_from(shot, tmp_path):
    bpy.ops.offbook.save_take()
    shot.offbook.seed += 1
    bake()
    bpy.ops.offbook.switch_take()
    assert changed_since_bake(shot) == ""
    shot.objects["Crate"].location.x += 1
    bake()
    scene = reopened(tmp_path)
    bpy.ops.offbook.switch_take()
    assert changed_since_bake(scene) == WATCH.answer(scene) == "Crate"


def test_a_preview_that_is_kept_is_no_change(shot):
    bpy.ops.offbook.play()
    PLAYER.session.advance(6)
    PLAYER.session.show()
    assert bpy.ops.offbook.stop(keep=True) == {"FINISHED"}
    assert changed_since_bake(shot) == ""
    shot.objects["Crate"].location.x = 1
    assert changed_since_bake(shot) == "Crate"


@pytest.mark.every_blender
def test_a_pose_that_is_not_keyed_yet_is_kept_and_is_no_change(shot):
    bpy.ops.offbook.add_character(kind="DOG")
    dog, door = bpy.context.object, shot.objects["Door"]
    dog.offbook.role, dog.location = "IGNORE", (0, -5, 0)
    head, road = dog.pose.bones["Head"], bpy.data.materials["Road"]
    key(head, "scale", {1: (1, 1, 1), 9: (2, 2, 2)})
    key(road, "roughness", {1: 0.0, 9: 1.0})
    shot.frame_set(5)
    head.scale, door.location, road.roughness = (3, 3, 3), (0, 2, 0), 0.125
    select(dog)
    bpy.ops.object.mode_set(mode="POSE")
    assert changed_since_bake(shot) == ""
    bpy.context.view_layer.update()
    assert (head.matrix.to_scale().x, door.matrix_world[1][3]) == pytest.approx((3, 2))
    assert (road.roughness, bpy.context.mode, shot.frame_current) == (0.125, "POSE", 5)


@pytest.fixture
def idle(monkeypatch):
    """Blender as a module runs no timers, so this is the one that drawing the panel starts."""
    monkeypatch.setattr(changes, "SETTLE", 0)
    monkeypatch.setattr(changes, "MOMENT", 60)

    def wait():
        bpy.context.view_layer.update()
        while WATCH.look() is not None:
            pass
        return WATCH.answer(bpy.context.scene)

    return wait


@pytest.fixture
def frames_played():
    played = []
    bpy.app.handlers.frame_change_post.append(lambda *_: played.append(1))
    yield played
    bpy.app.handlers.frame_change_post.pop()


@pytest.mark.every_blender
def test_the_panel_reads_a_light_scene_once_after_each_edit(idle, shot, frames_played):
    shot.frame_set(7)
    select(shot.objects["Crate"])
    frames_played.clear()
    assert idle() == "" and not frames_played
    shot.objects["Crate"].location.x = 1
    bpy.context.view_layer.update()
    assert WATCH.answer(shot) is None and not frames_played
    assert idle() == "Crate"
    frames_played.clear()
    assert idle() == "Crate" and not frames_played
    shot.render.fps = 25
    shot.update_tag()
    assert idle() == SHOT


@pytest.mark.every_blender
def test_the_panel_notices_typing_and_deleting(idle, shot):
    shot.objects["Mia"].offbook.table = table = text(",Rest\nalways,1\nStyle,still")
    select(shot.objects["Crate"])
    bake()
    assert idle() == ""
    bpy.ops.object.delete()
    assert idle() == "Crate"
    bake()
    table.write("\n")
    assert idle() == table.name


@pytest.mark.parametrize("reason", ["large", "slow", "physics", "editing"])
def test_where_reading_would_be_felt_it_waits_for_the_button(
    idle, shot, frames_played, monkeypatch, reason
):
    crate = shot.objects["Crate"]
    if reason == "large":
        monkeypatch.setattr(changes, "MOST_WATCHED_TRIANGLES", 10)
    elif reason == "slow":
        monkeypatch.setattr(changes, "MOMENT", 0)
    elif reason == "physics":
        flag = wall(8, 8, 9, 9, name="Flag", role="IGNORE")
        flag.modifiers.new("Cloth", "CLOTH")
    else:
        select(wall(8, 8, 9, 9, name="Sketch", role="IGNORE"))
        bpy.ops.object.mode_set(mode="EDIT")
    crate.location.x, mode = 1, bpy.context.mode
    assert idle() is None and not frames_played
    assert bpy.ops.offbook.check_changes() == {"FINISHED"}
    assert (idle(), bpy.context.mode) == ("Crate", mode)


def test_another_goal_names_its_owner_and_nobody_else(scene):
    ground()
    cast = [agent((0, y), (3, y), name=name) for y, name in ((0, "Mia"), (2, "Tom"), (4, "Ana"))]
    bake(0.2)
    for each in cast:
        goal(each, "GO_TO", empty((5, 5)))
        assert changed_since_bake(scene) == each.name
        each.offbook.goals.remove(1)


def test_a_field_that_a_stage_gains_counts():
    @dataclass(frozen=True, eq=False)
    class Windy(Stage):
        wind: dict | None = None

    calm = Windy(Scenery(), (), wind={"north": np.zeros(3)})
    gusty = replace(calm, wind={"north": np.array([0, np.nan, 0])})
    assert list(differing(fingerprints_of(calm), fingerprints_of(gusty))) == [SHOT]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 2**31), st.integers(1, 10_000), st.sampled_from([1, 30]))
def test_rounding_is_no_change_and_one_centimetre_in_one_number_is(seed, count, size):
    chance = np.random.default_rng(seed)
    values = chance.uniform(-size, size, count)
    original = fingerprint_of(values)
    assert original.matches(fingerprint_of(values.astype(np.float32)))
    values[chance.integers(count)] += 0.01
    assert not original.matches(fingerprint_of(values))
