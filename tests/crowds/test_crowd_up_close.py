"""Members seen from near: their feet, their heads, their props and their textures."""

import bpy
import numpy as np
import pytest
from crowd_staging import (
    bake_given,
    census,
    crowd,
    instances,
    jumps,
    matrices,
    move_to,
    prism_cast,
    square,
    surfaces,
    worst_slip,
)
from mathutils import Vector
from support.staging import bake, empty, goal, ground, mesh_object, wall

from offbook.addon.bake.changes import changed_since_bake
from offbook.addon.baked.crowds import whole_take
from offbook.addon.models.arms import add_props

TREAD, RISER, STAIRS = 0.3, 0.17, 8


def flight():
    ground(12)
    for k in range(STAIRS):
        wall(1 + TREAD * k, -2.5, 8, 2.5, RISER * k, RISER * (k + 1), name="Step")
    return empty((6, 0, RISER * STAIRS))


def above_the_stairs(points):
    return points[..., 2] - RISER * np.clip((points[..., 0] - 1) // TREAD + 1, 0, STAIRS)


def hillside(gradient):
    triangles = square(30.0)
    triangles[..., 2] = triangles[..., :2] @ gradient
    mesh_object("Hill", triangles)
    return lambda points: points[..., 2] - points[..., :2] @ gradient


def camera_at(place, towards):
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    bpy.context.scene.collection.objects.link(camera)
    camera.location = place
    camera.rotation_euler = (Vector(towards) - Vector(place)).to_track_quat("-Z", "Y").to_euler()
    bpy.context.scene.camera = camera
    return camera


def turn_of(before, after):
    """Degrees about the vertical, between two sightings of some points."""
    before, after = ((each - each.mean(axis=0))[:, :2] @ (1, 1j) for each in (before, after))
    return np.degrees(np.angle((after * before.conj()).sum()))


def assert_on_the_treads(frames, lowest=-0.04):
    for points in surfaces(frames).values():
        assert points[-1, :, 2].min() > 2 * RISER
        # A toe may brush the riser ahead of it, which is not to sink into a tread.
        gaps = np.maximum(
            *(above_the_stairs(np.add(points, (x, 0, 0))) for x in (-0.04, 0.04))
        ).min(axis=1)
        assert np.percentile(gaps, 5) > lowest and np.percentile(gaps, 90) < 0.03
        assert jumps(points).max() < 0.3


@pytest.mark.every_blender
def test_feet_land_on_the_treads_of_stairs(scene):
    goal(crowd(4, square(1, (-1, 0, 0))), "GO_TO", flight())
    bake(4.5)
    assert_on_the_treads(range(1, 109))


@pytest.mark.parametrize("name", ["Mage.glb", "AnimationLibrary_Godot_Standard.gltf", "Fox.glb"])
def test_so_do_those_of_downloaded_rigs(scene, outside_data, name):
    bpy.ops.import_scene.gltf(filepath=str(outside_data / "rigs" / name))
    cast = bpy.data.collections.new("Cast")
    move_to(cast, scene.objects[:])
    above = hillside(np.array([0.25, 0.1]))
    goal(crowd(3, square(2), cast), "GO_TO", empty((20, 0, 5)))
    bake(3)
    for points in surfaces(range(24, 72, 2)).values():
        assert abs(np.median(above(points).min(axis=1))) < 0.015 * np.ptp(points[0, :, 2])


@pytest.mark.every_blender
def test_far_members_stand_walk_and_lie_on_a_slope(scene):
    gradient = np.array([0.25, -0.15])
    above = hillside(gradient)

    def act(take, seconds):
        take.heading[:] = np.arange(9)
        way = np.column_stack([np.cos(np.arange(3)), np.sin(np.arange(3))])
        take.position[:, :3, :2] += 1.2 * seconds[..., None] * way
        take.position[..., 2] = take.position[..., :2] @ gradient
        take.clip[2:, 6:] = 0

    scene.frame_end = 72
    crowd(9, square(2), close_ups=0)
    bake_given(scene, act, ("fall",))
    for spawn, points in surfaces(range(60, 72)).items():
        assert np.abs(above(points).min(axis=1)).max() < 0.05
        assert (above(points).max() < 0.45) == (spawn >= 6)
    assert all(matrix[2, 2] > 0.9 and not matrix[:2, 2].any() for matrix in matrices(66).values())


def test_one_who_comes_near_the_camera_plants_its_feet_in_a_turn_with_no_jump(scene):
    def come_and_circle(take, seconds):
        take.heading[:] = 2.0 * np.clip(seconds - 3, 0, np.pi / 2)
        steps = 1.1 / 24 * np.stack([np.cos(take.heading), np.sin(take.heading)], axis=-1)
        take.position[..., :2] = np.cumsum(steps, axis=0) - (3.3, 0)

    ground()
    scene.frame_end, area = 192, crowd(1, size_variation=0)
    camera_at((0, -2.5, 1), (0, 0, 1)).data.lens = 70
    slips, moves = {}, {}
    for area.offbook.close_ups in (0, 8):
        take = bake_given(scene, come_and_circle)
        (points,) = surfaces(range(1, 193)).values()
        slips[area.offbook.close_ups] = worst_slip(points[72:110])
        moves[area.offbook.close_ups] = jumps(points - take.position[:, 0, None])
    assert slips[8] < 0.045 < slips[0]
    assert worst_slip(points) < 0.06
    assert moves[8].max() < 1.5 * moves[0].max(), "nothing moves much further than a swinging foot"


def test_filming_again_gives_close_ups_to_those_whom_the_new_cut_shows_large(scene):
    ground()
    goal(crowd(2, square(1)), "GO_TO", empty((9, 0)))
    bake(2)
    far, take = surfaces([30]), whole_take(scene)
    bpy.ops.offbook.film()
    bpy.ops.offbook.resize_shot(index=0, size="MEDIUM_SHOT")
    moved = [np.abs(points - far[spawn]).max() for spawn, points in surfaces([30]).items()]
    assert 0.01 < max(moved) < 0.9
    assert np.array_equal(whole_take(scene).position, take.position)


def test_a_change_of_props_is_noticed_and_waits_for_a_bake(scene):
    ground()
    goal(members := crowd(2, square(1)), "GO_TO", empty((9, 0)))
    add_props(members, "SPEAR")
    bake(2)
    armed = len(surfaces([30])[0][0])
    members.offbook.props.objects[0].scale.z = 0.5
    assert changed_since_bake(scene) == members.name
    members.offbook.props = None
    bpy.ops.offbook.film()
    bpy.ops.offbook.resize_shot(index=0, size="MEDIUM_SHOT")
    assert len(surfaces([30])[0][0]) == armed


@pytest.mark.parametrize(("close_ups", "within"), [(48, 4), (0, 13)])
def test_members_follow_what_they_watch_with_head_and_chest(scene, close_ups, within):
    ground()
    crowd(70, square(4), close_ups=close_ups, size_variation=0)
    scene.frame_end = 60

    def watch(take, _):
        take.clip[:, ::2] = 0
        sights = np.array([(40, y, 1.6) for y in np.interp(np.arange(60), (23, 47), (-30, 30))])
        gazes = np.column_stack([np.full(70, 3), np.arange(70), np.zeros(70, dtype=int)])
        vars(take).update(gazes=gazes, sights=sights[:, None])

    take = bake_given(scene, watch, ("sit",))
    for spawn, (before, right, left) in surfaces([1, 23, 60]).items():
        if close_ups and spawn >= close_ups:
            continue
        below_the_top = before[:, 2].max() - before[:, 2]
        head, chest, feet = (
            below_the_top < 0.2,
            abs(below_the_top - 0.42) < 0.08,
            before[:, 2] < 0.2,
        )
        x, y, _ = take.position[0, spawn]
        for points, there in ((right, -30), (left, 30)):
            wanted = np.degrees(np.arctan2(there - y, 40 - x))
            assert turn_of(before[head], points[head]) == pytest.approx(wanted, abs=within + 5)
            assert 0.15 < turn_of(before[chest], points[chest]) / wanted < 0.6
            assert np.abs(points - before)[feet].max() < 0.02


def test_members_carry_props_in_their_teams_colour_and_clear_leaves_nothing(scene):
    ground(9)
    area = crowd(12, square(2), use_team_colour=True, team_colour=(0.8, 0, 0), size_variation=0)
    goal(area, "GO_TO", empty((8, 0)))
    bpy.context.view_layer.objects.active = area
    for kind in ("SPEAR", "BAG", "SHIELD"):
        bpy.ops.offbook.add_crowd_prop(kind=kind)
    before = census()
    bake(2)
    worn = {
        spawn: {m.name.split()[1]: tuple(m.diffuse_color) for m in each.object.data.materials}
        for spawn, each in instances(1)
    }
    assert len(worn) == 12
    for spawn, points in surfaces(range(24, 48, 3)).items():
        assert ("Steel" in worn[spawn]) != ("Walnut" in worn[spawn]), "a spear or else a bag"
        assert (points[..., 2].max(axis=1) > 2.3).all() == ("Steel" in worn[spawn])
        assert points[..., 2].min() > -0.02
        red, green, blue, _ = worn[spawn]["Blue"]  # the face of its shield
        assert red > 0.3 and green == blue == 0
    assert 0 < sum("Steel" in each for each in worn.values()) < 12
    bpy.ops.offbook.clear()
    assert census() == before


def test_what_has_no_hands_is_told_so(scene):
    ground()
    add_props(crowd(2, cast=prism_cast()), "FLAG")
    assert any('"Extra" is no humanoid, so it carries no props' in each.text for each in bake(0.2))


@pytest.mark.parametrize("output", ["Generated", "Object", None])
def test_a_texture_stays_put_on_a_moving_member(scene, output):
    bpy.ops.offbook.add_character(kind="FISH")
    cast, material = bpy.data.collections.new("Cast"), bpy.data.materials.new("Scales")
    move_to(cast, scene.objects[:])
    body = next(obj for obj in cast.objects if obj.type == "MESH")
    body.data.materials[0] = material
    if material.node_tree is None:
        material.use_nodes = True
    group = bpy.data.node_groups.new("Pattern", "ShaderNodeTree")
    material.node_tree.nodes.new("ShaderNodeGroup").node_tree = group
    checks = group.nodes.new("ShaderNodeTexChecker")
    if output:
        group.links.new(group.nodes.new("ShaderNodeTexCoord").outputs[output], checks.inputs[0])
    crowd(1, square(1), cast, locomotion={"SWIM"}, colour_variation=0)
    scene.frame_end = 12
    bake_given(scene, lambda *_: None)

    rest = np.array([vertex.co for vertex in body.data.vertices])
    wanted = rest if output == "Object" else (rest - rest.min(axis=0)) / np.ptp(rest, axis=0)
    for frame in (1, 9):
        for _, each in instances(frame):
            worn = next(
                n for n in each.object.data.materials[0].node_tree.nodes if n.type == "GROUP"
            )
            source = worn.node_tree.nodes[checks.name].inputs[0].links[0].from_node
            stored = each.object.data.attributes[source.attribute_name].data
            assert np.array([each.vector for each in stored]) == pytest.approx(wanted, abs=1e-4)
    assert not any(node.type == "ATTRIBUTE" for node in group.nodes)


def test_what_bones_do_not_account_for_still_plays(scene):
    cast = prism_cast()
    model = cast.objects[0]
    model.shape_key_add()
    swell = model.shape_key_add(name="Swell")
    for point in swell.data:
        point.co.z *= 1.2
    for frame, swell.value in ((1, 0), (13, 1), (25, 0)):
        swell.keyframe_insert("value", frame=frame)
    model.data.shape_keys.animation_data.action.name = "Idle"
    scene.frame_end = 30
    crowd(3, cast=cast, size_variation=0)
    bake_given(scene, lambda *_: None)
    for points in surfaces(range(1, 30)).values():
        heights = np.ptp(points[..., 2], axis=1)
        assert (heights.min(), heights.max()) == pytest.approx((1.75, 2.1), abs=0.02)


def test_riders_sit_on_their_horses_and_move_with_them(scene):
    ground(20)
    goal(crowd(2, square(3), use_riders=True, size_variation=0), "GO_TO", empty((19, 0)))
    bake(2)
    take = whole_take(scene)
    for spawn, points in surfaces(range(30, 48)).items():
        top = points[:, points[0, :, 2].argmax()] - take.position[29:47, spawn]
        assert 2.2 < top[:, 2].mean() < 2.7 and 0.003 < np.ptp(top[:, 2]) < 0.15
        assert np.abs(top[:, :2]).max() < 0.45
