"""A character passes between the animator's keys and the simulation."""

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.staging import agent, bake, empty, goal, ground, key, texts


def by_hand(obj, start, end):
    added = obj.offbook.hand_ranges.add()
    added.start_frame, added.end_frame = start, end


def poses(obj, frames, bone=None):
    found = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        found.append(
            obj.matrix_world @ obj.pose.bones[bone].matrix if bone else obj.matrix_world.copy()
        )
    return np.array(found)


def assert_no_jump(points, most):
    """The change of velocity from one frame to the next, in metres a frame."""
    assert np.linalg.norm(np.diff(points, 2, axis=0), axis=-1).max() < most


@pytest.mark.parametrize("mode", ["XYZ", "QUATERNION"])
def test_it_walks_to_its_keys_follows_them_exactly_and_goes_on(scene, mode):
    ground()
    mia = agent((-5, 0), (6, -3))
    mia.rotation_mode = mode
    key(mia, "location", {1: (-5, 0, 0), 120: (-1, 2, 0), 140: (0, 2, 0.8), 160: (1, 2, 0)})
    if mode == "XYZ":
        key(
            mia,
            "rotation_euler",
            {1: (0, 0, 1.3), 120: (0, 0, 1.5), 140: (0.6, 0, 2), 160: (0, 0, 1)},
        )
    keyed = poses(mia, range(120, 161))
    by_hand(mia, 120, 160)
    for _ in range(2):
        assert not bake(15)
        assert poses(mia, range(120, 161)) == pytest.approx(keyed, abs=0.01)
    played = Playback([mia])
    played.assert_ends_at([(6, -3)])
    assert played.at(1)[0] == pytest.approx((-5, 0, 0), abs=0.01)
    assert_no_jump(played.position[::2, 0], 0.02)
    assert np.abs(np.diff(played.heading[::2, 0])).max() < 0.25


@pytest.mark.every_blender
def test_a_rig_takes_its_own_bone_keys_in_the_range_and_walks_outside_it(scene):
    ground()
    bpy.ops.offbook.add_character(kind="HUMAN")
    rig = bpy.context.object
    goal(rig, "GO_TO", empty((0, -7)))
    hips, arm = (
        next(b for b in rig.pose.bones if word in b.name.lower()) for word in ("hips", "arm")
    )
    key(rig, "location", {1: (0, 0, 0), 60: (0, -2, 0)})
    key(hips, "location", {60: (0, 0, 0), 100: (1, 0, 0)})
    key(arm, "rotation_quaternion", {60: (1, 0, 0, 0), 80: (0.7, 0.7, 0, 0), 100: (1, 0, 0, 0)})
    action, keyed = rig.animation_data.action, poses(rig, range(60, 101), hips.name)
    by_hand(rig, 60, 100)
    scene.frame_set(70)
    for _ in range(2):
        assert not bake(10)
        assert poses(rig, range(60, 101), hips.name)[:, :3, 3] == pytest.approx(
            keyed[:, :3, 3], abs=0.01
        )
    scene.frame_set(80)
    assert arm.rotation_quaternion.x == pytest.approx(0.7, abs=0.02)
    trail = poses(rig, range(1, 242), hips.name)[:, :3, 3]
    assert trail[[0, -1], :2] == pytest.approx(np.array([(0, 0), (0, -7)]), abs=0.15)
    assert_no_jump(trail, 0.04)
    bpy.ops.offbook.clear()
    assert rig.animation_data.action == action
    assert not [each for each in bpy.data.actions if "Offbook" in each.name]


def test_keys_that_cannot_be_reached_in_time_are_warned_of(scene):
    ground()
    mia = agent((-8, 0))
    key(mia, "location", {1: (-8, 0, 0), 30: (5, 0, 0)})
    by_hand(mia, 30, 40)
    assert any("slides there" in text for text in texts(bake(3)))


def test_a_range_with_no_keys_is_refused(scene):
    by_hand(agent((0, 0)), 10, 20)
    with pytest.raises(RuntimeError, match="no keys of its own"):
        bpy.ops.offbook.bake()
