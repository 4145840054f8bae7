"""The poses that instances show, measured on their evaluated meshes."""

import bpy
import numpy as np
import pytest
from crowd_staging import (
    bake_given,
    census,
    crowd,
    instances,
    jumps,
    move_to,
    square,
    surfaces,
    worst_slip,
)
from support.shapes import box
from support.staging import bake, empty, goal, ground, wall

from offbook.addon.baked.crowds import whole_take


@pytest.mark.parametrize("fps", [24, 60])
def test_feet_slip_under_six_centimetres_at_any_walking_pace_and_size(scene, fps):
    def walk(take, seconds):
        take.position[..., 0] += seconds * np.array([0.15, 0.4, 0.6, 0.9, 1.3, 1.7])

    scene.render.fps, scene.frame_end = fps, 2 * fps
    crowd(6, size_variation=0.2)
    bake_given(scene, walk)
    for points in surfaces(range(1, 2 * fps)).values():
        assert worst_slip(points) < 0.06


def test_a_simulated_crowd_walks_without_skating_and_clear_leaves_nothing(scene):
    ground(15)
    goal(crowd(8), "GO_TO", empty((14, 0)))
    before = census()
    bake(3)
    assert np.median([worst_slip(each) for each in surfaces(range(24, 72)).values()]) < 0.06
    bpy.ops.offbook.clear()
    assert census() == before


def test_clips_play_when_asked_and_changes_do_not_pop(scene):
    def act(take, seconds):
        take.clip[24:50, 0], take.clip[50:75, 0] = 0, 1
        speed = np.interp(seconds[:, 0], (0.5, 2, 3, 4), (0, 3.5, 3.5, 0))
        take.position[:, 1, 0] += np.cumsum(speed) / 24
        take.clip[:, 2] = 0
        take.position[:, 2, 0] += 1.3 * seconds[:, 0]

    scene.frame_end = 120
    crowd(3, size_variation=0)
    take = bake_given(scene, act, ("wave", "sit"))
    waver, runner, walker = (points for _, points in sorted(surfaces(range(1, 121)).items()))
    hand = waver[0, :, 2] < 0.9
    assert waver[42, hand, 2].max() > 1.5
    assert waver[70, :, 2].max() < 1.45 < 1.7 < waver[100, :, 2].max()
    # From a raised arm to sitting, the hand falls 1.2 m. No frame may take much of that.
    assert jumps(waver).max() < 0.3
    # Nor may a change of gait move a limb further than a foot swings in a brisk walk.
    assert jumps(runner - take.position[:, 1, None]).max() < 0.3
    assert jumps(runner)[-10:].max() < 0.01
    assert worst_slip(walker) < 0.06, "one who is on the move walks, whatever it is asked to play"
    assert np.array_equal(whole_take(scene).clip, take.clip)


@pytest.mark.every_blender
def test_fish_are_the_cast_for_swimmers_and_are_out_of_step(scene):
    def swim(take, seconds):
        take.position[..., 0] += 0.5 * seconds

    scene.frame_end = 24
    crowd(8, box((0, 0, 1), (2, 2, 2)), locomotion={"SWIM"})
    take = bake_given(scene, swim)
    tails = []
    for row, points in surfaces(range(1, 25)).items():
        assert 0.2 < np.ptp(points[0, :, 0]) < 0.4
        tails.append(points[:, points[0, :, 0].argmin(), 1] - take.position[0, row, 1])
    assert np.ptp(tails, axis=1).min() > 0.02
    assert np.ptp(tails, axis=0).min() > 0.01


@pytest.mark.parametrize("name", ["Fox.glb", "RobotExpressive.glb"])
def test_an_import_keeps_its_look_out_of_the_view_layer(scene, outside_data, name):
    bpy.ops.import_scene.gltf(filepath=str(outside_data / "rigs" / name))
    cast = bpy.data.collections.new("Cast")
    move_to(cast, scene.objects[:])
    materials = {f"{material.name} (Crowd)" for material in bpy.data.materials if material.users}
    images = set(bpy.data.images)
    size = 1 if name == "Fox.glb" else 3
    for top in (obj for obj in cast.objects if obj.parent is None):
        top.scale /= size
    ground(9)
    goal(crowd(3, cast=cast), "GO_TO", empty((8, 0)))
    bake(1)
    for _, each in instances(12):
        mesh = each.object.data
        assert {material.name for material in mesh.materials} == materials
        used = {
            n.image.original
            for m in mesh.materials
            for n in m.node_tree.nodes
            if n.type == "TEX_IMAGE"
        }
        assert used == images
        assert not images or np.ptp([corner.uv[:] for corner in mesh.uv_layers.active.data]) > 0.5
    take = whole_take(scene)
    for row, points in surfaces(range(12, 24)).items():
        assert abs(np.median(points[..., 2].min(axis=1))) < 0.05
        assert jumps(points - take.position[11:23, row, None]).max() > 0.01


def test_members_sit_on_a_bench_until_it_is_full(scene):
    ground(6)
    goal(crowd(3, square(1)), "SIT", wall(2.5, -0.75, 3, 0.75, 0, 0.45, name="Bench"))
    assert "it is taken" in bake(9)[0].text
    members = [points[0] for points in surfaces([216]).values()]
    seated = [points for points in members if points[:, 2].max() < 1.5]
    assert len(seated) == 2
    for points in seated:
        hips = points[np.abs(points[:, 2] - 0.55) < 0.05]
        assert ((hips[:, 0] > 2.5) & (hips[:, 0] < 3) & (np.abs(hips[:, 1]) < 0.75)).any()
