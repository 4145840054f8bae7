"""Picking up, carrying, giving and putting down, measured on what Blender plays back."""

import bpy
import numpy as np
import pytest
from props_staging import (
    TABLE_TOP,
    agent,
    bake,
    crate,
    cup,
    empty,
    floor,
    frames_of,
    go_to_frame,
    goal,
    hand_gap,
    joint,
    path_of,
    place_of,
    solid,
    table,
    worst_jump,
)
from support.shapes import block

from offbook.addon import actions, baked
from offbook.addon.bake.job import bake_scene


def facing(root):
    return np.array(root.matrix_world.to_3x3().normalized()) @ [0, -1, 0]


def errand(kind="BOX"):
    """Mia takes a cup from the floor to a mark."""
    floor()
    mia, prop = agent(kind, "Mia", (0, 0)), cup((0, -0.7, 0))
    goal(mia, "PICK_UP", prop)
    goal(mia, "PUT_DOWN", empty("Mark", (0, -1.5)))
    return mia, prop


def contents():
    return [sorted(kind.keys()) for kind in (bpy.data.actions, bpy.data.objects, bpy.data.scenes)]


@pytest.mark.parametrize("kind", ["HUMAN", "BOX", "MANNEQUIN"])
def test_a_cup_goes_from_a_table_through_two_hands_to_the_floor(scene, request, kind):
    outside = request.getfixturevalue("outside_data") if kind == "MANNEQUIN" else None
    floor(), table((0, -1.5))
    prop = cup((0.1, -1.3, TABLE_TOP))
    mia = agent(kind, "Mia", (0, 0), outside)
    tom = agent("BOX" if kind == "BOX" else "HUMAN", "Tom", (2, 0))
    goal(mia, "PICK_UP", prop), goal(mia, "GIVE", tom)
    goal(tom, "PUT_DOWN", start_frame=165)
    assert bake(280) == []
    [picked], [given], [put] = (frames_of(event) for event in ("picked up", "gave", "put down"))

    assert np.abs(path_of(prop, (1, picked)) - (0.1, -1.3, TABLE_TOP)).max() < 0.005
    assert abs(place_of(prop, 280)[2]) < 0.005
    for frame in (picked, given, put):
        frames = np.arange(frame - 12, frame + 13)
        forwards = path_of(prop, frames)
        assert worst_jump(forwards) < 0.02
        assert np.array_equal(forwards, path_of(prop, frames[::-1])[::-1])
    across = place_of(tom, given) - place_of(mia, given)
    across /= np.linalg.norm(across)
    assert min(facing(mia) @ across, facing(tom) @ -across) > 0.99
    if kind == "BOX":
        offset = place_of(prop, picked + 30) - place_of(mia, picked + 30)
        assert 0.2 < offset @ facing(mia) < 0.35
        return
    for holder, first, last in ((mia, picked, given), (tom, given, put)):
        frames = [*np.arange(first, last, 2.5), last]
        assert max(hand_gap(holder, prop, frame) for frame in frames) < 0.03


@pytest.mark.parametrize(("mode", "fps", "unit"), [("QUATERNION", 24, 1), ("XYZ", 30, 0.5)])
def test_a_crate_is_lifted_in_both_hands_with_the_feet_planted(scene, mode, fps, unit):
    scene.render.fps, scene.unit_settings.scale_length = fps, unit
    floor(), crate((0, -1)), table((0, -2.6)), agent("HUMAN", "Mia", (0, 0))
    for obj in (obj for obj in scene.objects if obj.parent is None):
        obj.location, obj.scale = obj.location / unit, obj.scale / unit
    mia, prop, desk = (scene.objects[name] for name in ("Mia", "Crate", "Table"))
    if mode != "QUATERNION":
        for track in mia.animation_data.nla_tracks[:]:
            bpy.data.actions.remove(track.strips[0].action)
        mia.animation_data_clear()
        for bone in mia.pose.bones:
            bone.rotation_mode = mode
    goal(mia, "PICK_UP", prop), goal(mia, "PUT_DOWN", desk)
    assert bake(10 * fps) == []
    [picked], [put] = frames_of("picked up"), frames_of("put down")
    for frame in (picked, picked + fps, put):
        assert max(hand_gap(mia, prop, frame, side) for side in "LR") < 0.03
    ankles = []
    for frame in range(picked - 4, picked + fps, 4):
        go_to_frame(frame)
        ankles.append([joint(mia, f"Foot.{side}") * unit for side in "LR"])
    assert np.ptp(ankles, axis=0).max() < 0.01
    offset = (place_of(prop, 8 * fps) - desk.location) * unit
    assert abs(offset[2] - TABLE_TOP) < 0.005
    assert np.abs(offset[:2]).max() < 0.4 - 0.17


def test_a_dog_carries_a_thing_in_front(scene):
    dog, prop = errand("DOG")
    assert bake(220) == []
    frame = frames_of("picked up")[0] + 35
    assert (place_of(prop, frame) - place_of(dog, frame)) @ facing(dog) > 0.4
    assert np.abs(place_of(prop, 220) - (0, -1.5, 0)).max() < 0.005


def test_someone_walking_by_stops_for_a_gift_and_carries_it_on(scene):
    floor()
    mia, tom, prop = agent("BOX", "Mia", (0, 0)), agent("BOX", "Tom", (-5, -3)), cup((0, -0.5, 0))
    goal(mia, "PICK_UP", prop), goal(mia, "GIVE", tom)
    goal(tom, "GO_TO", empty("Door", (4, -3)))
    assert bake(290) == []
    assert frames_of("gave") < frames_of("arrived")
    assert np.linalg.norm(place_of(prop, 290)[:2] - (4, -3)) < 0.4


def test_a_prop_is_fetched_from_where_another_left_it(scene):
    _, prop = errand()
    tom = agent("BOX", "Tom", (2, -1.5))
    goal(tom, "PICK_UP", prop, start_frame=160)
    assert bake(270) == []
    assert np.abs(place_of(prop, frames_of("picked up")[1]) - (0, -1.5, 0)).max() < 0.005


def test_baking_again_replaces_the_keys_and_clear_restores_the_file(scene):
    mia, prop = errand("HUMAN")
    before = contents()
    bake(225)
    first, after = path_of(prop, range(1, 100, 7)), contents()
    assert bake(225) == []
    assert np.abs(path_of(prop, range(1, 100, 7)) - first).max() < 1e-4
    assert contents() == after
    bpy.ops.offbook.clear()
    assert contents() == before
    assert prop.animation_data is None
    assert np.allclose(place_of(prop, 90), (0, -0.7, 0))
    assert all(np.allclose(bone.matrix_basis, np.eye(4), atol=1e-6) for bone in mia.pose.bones)


def test_a_bake_that_is_stopped_after_writing_a_prop_leaves_the_last_one(scene):
    mia, prop = errand("HUMAN")
    bake(100)
    action, before, pose = baked.motion_of(prop), contents(), hand_gap(mia, prop, 80)

    def keys():
        return [key.co[:] for curve in actions.fcurves(action) for key in curve.keyframe_points]

    mia.offbook.speed, first = 0.7, keys()
    work = bake_scene(scene)
    while keys() == first:
        next(work)
    work.close()
    assert keys() == first and not baked.is_edited(prop)
    assert (baked.motion_of(prop), contents()) == (action, before)
    assert hand_gap(mia, prop, 80) == pytest.approx(pose, abs=1e-5)


def test_a_prop_that_nobody_fetches_any_more_goes_back(scene):
    mia, prop = errand()
    bake(225)
    mia.offbook.goals.clear()
    bake(225)
    assert prop.animation_data is None


def test_a_prop_moved_after_a_bake_starts_from_its_new_place(scene):
    _, prop = errand()
    bake(225)
    go_to_frame(90)
    prop.location.x = 0.5
    assert bake(200) == []
    assert np.abs(path_of(prop, (1, 200)) - [(0.5, -0.7, 0), (0, -1.5, 0)]).max() < 0.005


def test_a_locked_carrier_keeps_its_prop_and_edited_keys_are_kept(scene):
    mia, prop = errand()
    bake(225)
    carried, mia.offbook.lock_motion = path_of(prop, range(1, 186, 4)), True
    assert bake(225) == []
    assert np.abs(path_of(prop, range(1, 186, 4)) - carried).max() < 0.005
    action, mia.offbook.lock_motion = baked.motion_of(prop), False
    actions.fcurves(action)[0].keyframe_points[0].co.y += 0.1
    assert any("edited by hand" in text for text in bake(225))
    assert baked.motion_of(prop) == action


def test_the_one_who_comes_second_is_told_who_got_it(scene):
    _, prop = errand()
    goal(agent("BOX", "Tom", (3, -1)), "PICK_UP", prop)
    [text] = bake(225)
    assert text.startswith('Tom cannot pick up "Cup": Mia got it first. Have Mia')


def test_each_slip_is_explained_and_the_goals_after_it_go_on(scene):
    floor(), table((3, 0), half=1.3), solid("Shelf", (-2, 0), block(-0.3, -0.3, 0.3, 0.3, 0, 2.4))
    mia, near, keyed = agent("BOX", "Mia", (0, 0)), cup((0, -0.6, 0)), cup((0, 2, 0), "Keyed")
    keyed.keyframe_insert("location", frame=1)
    goal(mia, "PUT_DOWN"), goal(mia, "PICK_UP", keyed)
    goal(mia, "PICK_UP", cup((3, 0, TABLE_TOP), "Far"))
    goal(mia, "PICK_UP", cup((-2, 0, 2.4), "High"))
    goal(mia, "PICK_UP", near), goal(mia, "PICK_UP", cup((1, -2, 0), "Second"))
    goal(mia, "GIVE", scene.objects["Table"])
    said = bake(100)
    expected = [
        '"Keyed" has keys',
        "has nothing to put down. Put a Pick Up goal",
        '"Far": it is out of reach. Move it',
        '"High": it is out of reach. Move it',
        'its hands are full with "Cup". Add a Put Down',
        "not a character. Use Put Down",
    ]
    assert len(said) == len(expected)
    assert all(words in text for words, text in zip(expected, said, strict=True))


def test_a_shot_that_ends_in_mid_reach_says_how_long_it_needs(scene):
    errand()
    [text] = bake(45)
    assert "has not finished" in text
    assert bake(int(scene.offbook.messages[0].remedy_values[0])) == []
