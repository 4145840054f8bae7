"""What a bake leaves, and what Clear takes away."""

import contextlib
import math

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.staging import (
    agent,
    bake,
    curve,
    empty,
    goal,
    ground,
    key,
    parent_in_place,
    ring,
    texts,
    wall,
)

from offbook import api
from offbook.addon import actions
from offbook.addon.bake import job, write
from offbook.addon.baked.store import stored_take

TRANSFORMS = (
    "location",
    "rotation_euler",
    "rotation_quaternion",
    "rotation_axis_angle",
    "scale",
    "delta_location",
    "delta_rotation_euler",
    "delta_rotation_quaternion",
)


def snapshot():
    """All of the file that a bake might touch."""

    def keys(action):
        return [
            (c.data_path, [tuple(k.co) for k in c.keyframe_points]) for c in actions.fcurves(action)
        ]

    def animation(data):
        tracks = data and [(t.name, [s.action.name for s in t.strips]) for t in data.nla_tracks]
        return data and (data.action and data.action.name, tracks)

    scene = bpy.context.scene
    return (
        {
            o.name: ([tuple(getattr(o, name)) for name in TRANSFORMS], animation(o.animation_data))
            for o in bpy.data.objects
        },
        {action.name: keys(action) for action in bpy.data.actions},
        scene.frame_current,
        "offbook_take" in scene,
    )


@pytest.fixture
def pair(scene):
    """One plain agent, and one with an action and a delta of its own."""
    ground()
    wall(0, -2, 0.2, 2)
    mia, tom = agent((-3, 0), (3, 0)), agent((3, 1), (-3, 1), name="Tom")
    key(tom, "scale", {1: (1, 1, 1), 50: (1, 1, 1.01)})
    tom.delta_location.x = 0.5
    scene.frame_end = 220
    scene.frame_set(40)
    return mia, tom


@pytest.mark.parametrize("mode", ["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"])
@pytest.mark.parametrize("parent_turn", [None, (0, 0, 1), (math.pi / 2, 0, 0), (0.4, 1.1, 2)])
def test_three_full_circles_have_no_flip_between_keys(scene, mode, parent_turn):
    ground()
    mia = agent((1.5, 0))
    mia.rotation_euler.z = math.pi
    mia.rotation_mode = mode
    if parent_turn:
        parent = empty((3, -2, 1), "Rig Root")
        parent.rotation_euler, parent.scale = parent_turn, (2.5,) * 3
        parent_in_place(mia, parent)
    goal(mia, "FOLLOW_PATH", curve(ring(48, 1.5), closed=True), laps=3)
    assert texts(bake(24)) == []
    played = Playback([mia])
    played.assert_clean()
    assert played.heading[-1, 0] - played.heading[0, 0] == pytest.approx(6 * math.pi, abs=0.4)
    assert np.abs(np.linalg.norm(played.position[:, 0], axis=1) - 1.5).max() < 0.1
    assert mia.rotation_mode == mode


def test_an_agent_with_a_moving_parent_still_walks_its_own_way(scene):
    ground()
    mia, parent = agent((-3, 0), (3, 0)), empty((0, 0), "Group")
    key(parent, "rotation_euler", {1: (0, 0, 0), 100: (0, 0, 1)})
    scene.frame_set(1)
    parent_in_place(mia, parent)
    assert texts(bake(7)) == []
    played = Playback([mia])
    played.assert_ends_at([(3, 0)])
    assert np.abs(played.position[:, 0, 1]).max() < 0.01


@pytest.mark.every_blender
def test_keys_are_few_and_within_5_mm_and_half_a_degree_of_the_take(scene, pair):
    mia, _ = pair
    bake()
    take, played = stored_take(scene), Playback([mia])
    row = take.identities.index(mia.offbook.identity)
    assert np.linalg.norm(played.position[::2, 0] - take.position[:, row], axis=1).max() < 0.005
    turned = np.angle(np.exp(1j * (played.heading[::2, 0] - take.heading[:, row])))
    assert np.abs(turned).max() < math.radians(0.5)
    assert max(len(c.keyframe_points) for c in actions.fcurves(mia.animation_data.action)) < 45


@pytest.mark.every_blender
def test_five_bakes_and_a_clear_leave_everything_as_it_was(scene, pair):
    before = snapshot()
    bake()
    first = Playback(pair).position
    for frame in (1, 77, 220, 130):
        scene.frame_set(frame)
        bake()
        assert not [action.name for action in bpy.data.actions if ".00" in action.name]
    np.testing.assert_array_equal(Playback(pair).position, first)
    scene.frame_set(40)
    bpy.ops.offbook.clear()
    assert snapshot() == before


@pytest.mark.every_blender
def test_a_character_moved_after_a_bake_starts_from_the_new_place(scene, pair):
    mia, _ = pair
    bake()
    scene.frame_set(90)
    mia.location = (-3, -4, 0)
    bake()
    np.testing.assert_allclose(Playback([mia]).at(1)[0], (-3, -4, 0), atol=0.005)


@pytest.mark.parametrize("baked_before", [False, True])
def test_a_bake_stopped_at_any_point_leaves_the_file_as_it_was(scene, pair, baked_before):
    scene.frame_end = 12
    key(wall(5, 5, 6, 6), "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    if baked_before:
        bake()
    scene.frame_set(7)
    before = snapshot()
    for stop_after in range(10_000):
        work = job.bake_scene(scene, afresh=True)
        shown = (progress for progress in work if progress)
        with contextlib.closing(work):
            if len([None for _ in zip(range(stop_after), shown, strict=False)]) < stop_after:
                break
        assert snapshot() == before
    assert stop_after > 20


@pytest.mark.every_blender
def test_a_failure_while_writing_brings_the_last_bake_back(scene, pair, monkeypatch):
    bake()
    before = snapshot()
    pair[0].offbook.speed = 0.5

    def full_disk(*_):
        raise MemoryError

    monkeypatch.setattr(write, "store_take", full_disk)
    with pytest.raises(MemoryError):
        api.bake(scene)
    assert snapshot() == before


@pytest.mark.every_blender
def test_edited_keys_are_kept_by_bake_and_clear_asks_first(scene, pair):
    mia, _ = pair
    bake()
    actions.fcurves(mia.animation_data.action)[0].keyframe_points[2].co.y += 0.1
    polished = Playback([mia]).position
    [warning] = bake()
    assert "edited by hand" in warning.text and warning.object == mia
    with pytest.raises(RuntimeError, match="edited by hand"):
        bpy.ops.offbook.clear()
    np.testing.assert_array_equal(Playback([mia]).position, polished)
    bpy.ops.offbook.clear(discard_edits=True)
    assert mia.animation_data is None


def test_locked_motion_stays_and_the_others_react_to_it(scene):
    ground()
    mia = agent((-4, 0), (4, 0))
    bake(10)
    alone = Playback([mia]).position
    mia.offbook.lock_motion = True
    tom = agent((3, 0), (-5, 0), name="Tom")
    assert texts(bake()) == []
    played = Playback([mia, tom])
    np.testing.assert_array_equal(played.position[:, :1], alone)
    played.assert_clean()


@pytest.mark.every_blender
def test_a_saved_bake_opens_unedited_and_bakes_the_same(scene, pair, tmp_path):
    bake()
    first = Playback(pair).position
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    job.forget_bakes()
    assert texts(bake()) == []
    np.testing.assert_array_equal(
        Playback([bpy.data.objects[n] for n in ("Mia", "Tom")]).position, first
    )


def test_renaming_and_a_newcomer_far_away_change_nobody_and_a_duplicate_is_someone_new(scene):
    ground(60)
    mia = agent((0, 0))
    goal(mia, "WANDER")
    bake(8)
    first = Playback([mia]).position
    mia.name = "Amy"
    twin = mia.copy()
    twin.location.x = 45
    scene.collection.objects.link(twin)
    bake()
    played = Playback([mia, twin]).position
    np.testing.assert_allclose(played[:, :1], first, atol=1e-4)
    assert np.abs(played[:, 1] - (45, 0, 0) - first[:, 0]).max() > 1


def test_the_same_happens_at_the_same_second_at_any_frame_rate(scene):
    ground()
    group = [agent(point, -point) for point in ring(6, 3)]
    seconds = {}
    for fps in (12, 24, 60):
        scene.render.fps = fps
        bake(9)
        seconds[fps] = Playback(group).position[:: fps // 2]
    assert np.abs(seconds[12] - seconds[24]).max() < 0.01
    assert np.abs(seconds[60] - seconds[24]).max() < 0.01


def test_a_second_bake_does_not_rebuild_the_surface_until_the_set_changes(scene, pair):
    bake()
    [router] = job._routers
    built = len(router.surface.tiles), len(router.graphs)
    pair[0].location.y = 0.3
    bake()
    assert job._routers == [router] and (len(router.surface.tiles), len(router.graphs)) == built
    bpy.data.objects["Wall"].location.x = 1
    bake()
    assert job._routers != [router]


def test_a_mover_rebuilds_only_its_own_tiles(scene):
    ground(30)
    crate = wall(3, 3, 4, 4, name="Crate")
    agent((-20, 3.5), (20, 3.5))
    key(crate, "location", {20: (0, 1.5, 0), 40: (0, 0, 0)})
    bake(4)
    corners = [tuple(tile.corner) for tile in job._routers[0].surface.tiles]
    assert {corner for corner in corners if corners.count(corner) > 1} == {
        tuple(corners[np.argmin(np.abs(corners).sum(axis=1))])
    }


def test_an_agent_that_is_no_longer_one_loses_its_bake(scene, pair):
    mia, _ = pair
    bake()
    mia.offbook.role = "IGNORE"
    bake()
    assert mia.animation_data is None and tuple(mia.delta_location) == (0, 0, 0)


@pytest.mark.every_blender
def test_keys_set_after_a_bake_outlive_the_next_bake_and_clear(scene, pair):
    mia, _ = pair
    bake()
    key(mia, "scale", {1: (1, 1, 1), 60: (1, 1, 1.05)})
    mia.offbook.goals[0].target.location.y = -2
    assert texts(bake()) == []
    Playback([mia]).assert_ends_at([(3, -2)])
    bpy.ops.offbook.clear()
    assert {curve.data_path for curve in actions.fcurves(mia.animation_data.action)} == {"scale"}
    scene.frame_set(60)
    assert mia.scale.z == pytest.approx(1.05)


def test_a_bag_held_by_a_constraint_does_not_get_in_its_carriers_way(scene):
    ground()
    mia, bag = agent((-3, 0), (3, 0)), wall(-0.1, -0.4, 0.1, -0.2, 0.6, 0.9, name="Bag")
    holding = bag.constraints.new("CHILD_OF")
    holding.target, holding.set_inverse_pending = mia, False
    for _ in range(2):
        assert texts(bake(6)) == []
        assert np.abs(Playback([mia]).position[:, 0, 1]).max() < 0.01


def test_an_agent_stops_beside_a_locked_one_who_got_to_their_goal_first(scene):
    ground()
    mark = empty((0, 0))
    mia = agent((-3, 0), mark)
    bake(10)
    mia.offbook.lock_motion = True
    tom = agent((0, 3.6), mark, name="Tom")
    goal(tom, "GO_TO", empty((3, 0)))
    assert texts(bake()) == []
    Playback([tom]).assert_ends_at([(3, 0)])
