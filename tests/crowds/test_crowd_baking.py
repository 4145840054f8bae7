"""What a crowd's bake leaves in the file, and what Blender then plays."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from crowd_staging import bake_given, census, crowd, instances, matrices, prism_cast, square
from support.shapes import box
from support.staging import agent, bake, empty, goal, ground

from offbook.addon.bake.crowds import writing
from offbook.addon.bake.job import bake_scene
from offbook.addon.baked.crowds import RECORD, baked_crowds, whole_take
from offbook.addon.cast import palette

WITHOUT_OFFBOOK = """
import bpy, sys
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
bpy.context.scene.frame_set(20)
for each in bpy.context.evaluated_depsgraph_get().object_instances:
    if each.is_instance and each.object.type == "MESH":
        print("member", each.persistent_id[1], *each.matrix_world.translation)
"""


def places(frame):
    return np.array([matrix[:3, 3] for _, matrix in sorted(matrices(frame).items())])


def marching(count=12, **settings):
    ground(7)
    area = crowd(count, square(2), prism_cast(A=1, B=1), **settings)
    goal(area, "GO_TO", empty((6, 0)))
    return area


def drift(take, seconds):
    take.position[..., 0] += seconds
    take.heading[:] = 5 * seconds


@pytest.mark.every_blender
def test_a_crowd_plays_with_no_add_on_as_its_take_says(scene, tmp_path):
    area = marching()
    agent((-5, 0), to=(-5, 5))
    bake(1)
    take = whole_take(scene)
    assert places(20) == pytest.approx(take.position[19, 1:], abs=1e-5)
    assert (take.position[-1, 1:, 0] - take.position[0, 1:, 0]).mean() > 0.4
    assert area.hide_render

    path = str(tmp_path / "crowd.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    said = subprocess.run([sys.executable, "-c", WITHOUT_OFFBOOK, path], capture_output=True)
    lines = [line.split()[1:] for line in said.stdout.splitlines() if line.startswith(b"member")]
    shown = np.array(sorted([float(word) for word in line] for line in lines))
    assert shown[:, 1:] == pytest.approx(take.position[19, 1:], abs=1e-5)


@pytest.mark.every_blender
@pytest.mark.parametrize(("fps", "unit"), [(12, 1), (60, 0.01)])
def test_members_move_evenly_at_any_rate_and_across_chunks(scene, monkeypatch, fps, unit):
    monkeypatch.setattr(writing, "CHUNK_POINTS", 20)
    scene.render.fps, scene.frame_start, scene.frame_end = fps, 5, 5 + fps
    scene.unit_settings.scale_length = unit
    cast = prism_cast()
    cast.objects[0].scale = (1 / unit,) * 3
    crowd(4, square(3 / unit), cast)
    take = bake_given(scene, drift)
    for frame in np.linspace(0, 10 + fps, 45):
        seconds = np.clip((frame - 5) / fps, 0, 1)
        assert places(frame) * unit == pytest.approx(take.position[0] + (seconds, 0, 0), abs=1e-4)
        front = matrices(frame)[0][:2, 0]
        turned = np.cos(5 * seconds), np.sin(5 * seconds)
        assert front / np.linalg.norm(front) == pytest.approx(turned, abs=1e-3)
    assert whole_take(scene).position == pytest.approx(take.position, abs=1e-5)


def test_an_absent_member_is_not_shown_and_never_streaks(scene):
    def come_and_go(take, _):
        take.present[10:14, 1] = take.present[:, 2] = False
        take.position[10:, 1] += 30

    scene.frame_end = 20
    crowd(3, cast=prism_cast())
    take = bake_given(scene, come_and_go)
    assert [sorted(matrices(frame)) for frame in (10, 11, 14, 15)] == [[0, 1], [0], [0], [0, 1]]
    assert places(10.4)[1] == pytest.approx(take.position[9, 1])
    assert places(14.6)[1] == pytest.approx(take.position[14, 1])
    assert np.array_equal(whole_take(scene).present, take.present)


@pytest.mark.every_blender
def test_a_flier_tilts_about_its_middle(scene):
    def climb_and_bank(take, _):
        take.tilt[:, 0], take.tilt[:, 1] = (0.5, 0), (0, 0.5)

    scene.frame_end = 3
    crowd(2, box((0, 0, 9), (9, 9, 9)), prism_cast(), locomotion={"FLY"}, size_variation=0)
    take = bake_given(scene, climb_and_bank)
    shown, middle = matrices(2), np.array([0, 0, 1.75 / 2, 1])
    assert shown[0][2, 0] == pytest.approx(np.sin(0.5))  # nose up
    assert shown[1][2, 1] == pytest.approx(-np.sin(0.5))  # left side down
    for row in range(2):
        assert (shown[row] @ middle - middle)[:3] == pytest.approx(take.position[0, row], abs=1e-5)
    assert np.array_equal(whole_take(scene).tilt, take.tilt)
    assert whole_take(scene).aloft.all()


@pytest.mark.every_blender
def test_members_wear_tinted_copies_and_the_casts_material_is_untouched(scene):
    area = marching(30)
    coat = bpy.data.materials.new("Coat")
    for model in area.offbook.cast.objects:
        model.data.materials.append(coat)
    nodes = coat.node_tree and len(coat.node_tree.nodes)
    bake(0.1)
    (worn,) = {each.object.data.materials[0].original for _, each in instances(1)}
    colour = next(n for n in worn.node_tree.nodes if n.type == "BSDF_PRINCIPLED").inputs[0]
    assert colour.links[0].from_node.type == "HUE_SAT"
    assert (coat.node_tree and len(coat.node_tree.nodes)) == nodes
    assert len({round(np.linalg.norm(each[:3, 0]), 5) for each in matrices(1).values()}) > 25

    area.offbook.colour_variation = 0
    bake(0.1)
    assert {each.object.data.materials[0].original for _, each in instances(1)} == {coat}
    assert list(bpy.data.materials) == [coat]


@pytest.mark.every_blender
def test_baking_again_replaces_and_clear_removes(scene):
    area = marching()
    before = census()
    bake(0.2)
    once = {kind: len(names) for kind, names in census().items()}
    area.offbook.count = 15
    bake(0.2)
    assert {kind: len(names) for kind, names in census().items()} == once
    assert len(matrices(1)) == 15
    assert "Crowd Members" in scene.objects
    bpy.ops.offbook.clear()
    assert census() == before
    assert (area.hide_render, area.display_type) == (False, "TEXTURED")


@pytest.mark.parametrize("retire", ["delete", "recast"])
def test_members_go_with_their_crowd(scene, retire):
    area = marching()
    agent((-5, 0))
    bake(0.2)
    if retire == "delete":
        bpy.data.objects.remove(area)
    else:
        area.offbook.role = "IGNORE"
    bake(0.2)
    assert not matrices(1)
    assert not bpy.data.node_groups


def test_a_bake_that_is_stopped_leaves_the_last_one(scene):
    area = marching()
    bake(0.5)
    before, shown = census(), places(9)
    area.offbook.count = 20
    work = bake_scene(scene)
    while census() == before:
        next(work)
    work.close()
    assert census() == before
    assert np.array_equal(places(9), shown)


def test_a_locked_crowd_keeps_its_motion_and_others_go_round_it(scene):
    ground(7)
    area = crowd(1, square(0.01), prism_cast())
    bake(2)
    shown = places(30)
    area.offbook.lock_motion, area.offbook.count = True, 9
    area.location.x = 4
    agent((-2, 0), to=(2, 0))
    bake(5)
    take = whole_take(scene)
    assert np.array_equal(places(30), shown)
    assert take.position[-1, 0, 0] > 1.5
    assert np.linalg.norm(take.position[:, 0] - take.position[:, 1], axis=1).min() > 0.38


def test_baking_again_does_not_tint_the_tinted_materials(scene):
    ground()
    crowd(3)
    materials = []
    for _ in range(2):
        bake(0.25)
        materials.append(sorted(len(each.node_tree.nodes) for each in bpy.data.materials))
    assert materials[0] == materials[1]


def test_a_built_in_crowd_is_written_again_only_when_it_would_differ(scene):
    def points():
        return next(iter(baked_crowds(scene)[0][RECORD]["spools"].values())).session_uid

    ground(7)
    area = crowd(3, square(2), colour_variation=0.5)
    scene.frame_end, scene.offbook.use_director = 6, False
    bake()
    first = points()
    bake()
    assert points() == first
    tinted = next(each.name for each in bpy.data.materials if each.name.endswith(" (Crowd)"))
    palette.material(tinted.split()[1]).roughness = 0.125
    bake()
    assert bpy.data.materials[tinted].roughness == 0.125
    second = points()
    area.location.x += 1
    bake()
    assert points() != second
