"""The set is followed on every frame, whatever drives it."""

import bpy
import numpy as np
import pytest
from rendered_staging import (
    END,
    assert_keeps_out,
    collection_of,
    instance_of,
    nodes_on,
    rigged,
    route_of,
    screen,
    sidestep,
    walker,
)
from support.shapes import block
from support.staging import agent, bake, curve, empty, goal, ground, key, mesh_object, texts, wall

from offbook.addon.scene.read import read_scene
from offbook.core.world.work import finish

pytestmark = pytest.mark.sweep

ARRIVING = {1: (0, 0, 0), 20: (0, -6, 0)}


def by_a_bone(scene):
    key(rigged(screen(6))[0], "location", ARRIVING)


def by_a_bone_of_a_disabled_rig(scene):
    by_a_bone(scene)
    bpy.data.objects["Rig"].hide_viewport = True


def by_a_shape_key_that_bends_it(scene):
    obj = screen(6)
    obj.shape_key_add()
    shape = obj.shape_key_add()
    for point in shape.data:
        point.co.y -= 6 + 0.3 * point.co.x * point.co.z * (point.co.y > 6)
    key(shape, "value", {1: 0, 20: 1})


def by_a_driver(scene):
    screen(6).driver_add("location", 1).driver.expression = "-min(frame * 0.3, 6)"


def by_a_vertex_parent(scene):
    carrier, obj = screen(6, "Carrier"), screen(6)
    key(rigged(carrier)[0], "location", ARRIVING)
    carrier.offbook.role, obj.offbook.role, carrier.hide_render = "IGNORE", "SCENERY", True
    obj.parent, obj.parent_type = carrier, "VERTEX"
    obj.location = -carrier.data.vertices[0].co


def by_geometry_nodes(scene):
    tree, given, result = nodes_on(screen(6))
    packed, move = (tree.nodes.new(f"GeometryNode{n}") for n in ("GeometryToInstance", "Transform"))
    tree.links.new(given, packed.inputs[0])
    tree.links.new(packed.outputs[0], move.inputs[0])
    tree.links.new(move.outputs[0], result)
    key(move.inputs["Translation"], "default_value", ARRIVING)


def inside_nested_instances(scene):
    inner = instance_of(screen(6))
    key(inner, "location", ARRIVING)
    instance_of(inner, screen(-8))


def rigged_inside_an_instance(scene):
    by_a_bone(scene)
    instance_of(bpy.data.objects["Rig"], bpy.data.objects["Screen"])


def in_a_background_scene(scene):
    obj, scene.background_set = screen(6), bpy.data.scenes.new("Street")
    key(obj, "location", ARRIVING)
    collection_of(obj, parent=scene.background_set.collection)


def appearing(scene):
    obj = screen()
    for path in ("hide_render", "hide_viewport"):
        key(obj, path, {1: True, 20: False})


def appearing_where_she_is_about_to_be(scene):
    key(screen(), "hide_render", {1: True, 78: False})


def appearing_inside_an_instance(scene):
    obj = screen()
    obj.driver_add("hide_render").driver.expression = "frame < 20"
    instance_of(obj)


def growing_from_nothing(scene):
    key(screen(), "scale", {5: (0, 0, 0), 20: (1, 1, 1)})


def built_face_by_face(scene):
    screen().modifiers.new("Build", "BUILD").frame_duration = 20


def by_an_array_that_grows(scene):
    array = screen(-9).modifiers.new("Array", "ARRAY")
    array.relative_offset_displace = 0, 1, 0
    key(array, "count", {1: 1, 20: 4})


def by_a_modifier_keyed_on_in_renders(scene):
    array = screen(-6).modifiers.new("Array", "ARRAY")
    array.relative_offset_displace = 0, 2, 0
    key(array, "show_render", {1: False, 20: True})


@pytest.mark.parametrize(
    "arrange",
    [
        by_a_bone, by_a_bone_of_a_disabled_rig, by_a_shape_key_that_bends_it, by_a_driver,
        by_a_vertex_parent, by_geometry_nodes, inside_nested_instances, rigged_inside_an_instance,
        in_a_background_scene, appearing, appearing_where_she_is_about_to_be,
        appearing_inside_an_instance, growing_from_nothing, built_face_by_face,
        by_an_array_that_grows, by_a_modifier_keyed_on_in_renders,
    ],
)  # fmt: skip
def test_what_comes_into_the_way_is_walked_round(scene, arrange):
    mia = walker()
    arrange(scene)
    assert texts(bake(11)) == []
    assert_keeps_out(mia)
    assert sidestep(mia) > 1.7
    assert mia.matrix_world.translation[:2] == pytest.approx(END, abs=0.1)


def doorway():
    for side in (-1, 1):
        wall(-0.1, 0.6 * side, 0.1, 11 * side)


def test_she_waits_for_a_door_to_vanish(scene):
    mia = walker()
    doorway()
    key(wall(-0.1, -0.6, 0.1, 0.6, name="Door"), "hide_render", {1: False, 120: True})
    assert texts(bake(11)) == []
    route = route_of(mia)
    assert route[119, 0] < -0.3
    assert route[-1, :2] == pytest.approx(END, abs=0.1)


@pytest.mark.every_blender
def test_a_building_and_its_two_sliding_doors_may_be_one_rigged_mesh(scene):
    mia = agent((-4, 0), END)
    walls = [block(-0.1, 0.7 * side, 0.1, 9 * side) for side in (-1, 1)]
    doors = [block(0.15, 0.001 * side, 0.2, 0.7 * side) for side in (-1, 1)]
    house = mesh_object("House", np.concatenate([block(-9, -9, 9, 9, -0.2, 0), *walls, *doors]))
    leaves = [
        [v.index for v in house.data.vertices if 0.12 < v.co.x < 1 and v.co.y * side > 0]
        for side in (-1, 1)
    ]
    for side, bone in zip((-1, 1), rigged(house, *leaves), strict=True):
        key(bone, "location", {90: (0, 0, 0), 110: (0, 0.7 * side, 0)})
    scenery = finish(read_scene(scene)).stage.scenery
    assert (len(scenery.triangles), len(scenery.movers)) == (36, 2)
    assert texts(bake(11)) == []
    assert_keeps_out(mia)
    assert mia.matrix_world.translation[:] == pytest.approx((*END, 0), abs=0.1)


def test_ground_that_ripples_is_still_ground(scene):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=20, y_subdivisions=20, size=12)
    wave = bpy.context.object.modifiers.new("Wave", "WAVE")
    wave.height, wave.time_offset = 0.05, -100
    mia = agent((-4, 0), END)
    assert texts(bake(8)) == []
    assert route_of(mia)[-1, :2] == pytest.approx(END, abs=0.1)


@pytest.mark.every_blender
@pytest.mark.parametrize(
    ("fps", "first_frame", "is_cached"),
    [(25, 1, False), (30, 1, True), (12, 1, False), (60, 40, False)],
)
def test_a_rigid_body_falls_at_any_rate(scene, fps, first_frame, is_cached):
    scene.render.fps, scene.frame_start = fps, first_frame
    mia, crate = walker(), screen()
    crate.location.z = 4
    for obj, kind in ((bpy.data.objects["Floor"], "PASSIVE"), (crate, "ACTIVE")):
        bpy.context.view_layer.objects.active = obj
        bpy.ops.rigidbody.object_add(type=kind)
    if is_cached:
        bpy.ops.ptcache.bake_all()
    assert texts(bake(9)) == []
    assert sidestep(mia) > 1.5


def test_the_stage_does_not_depend_on_the_frame_or_on_an_earlier_bake(scene):
    walker()
    for arrange in (by_a_bone, appearing, built_face_by_face):
        arrange(scene)
    scene.frame_end = 48

    def read():
        scenery = finish(read_scene(scene)).stage.scenery
        arrays = [(m.triangles, m.matrices, m.present) for m in scenery.movers]
        return scenery.fingerprint, [each.tobytes() for own in arrays for each in own]

    before = read()
    bake()
    scene.frame_set(30)
    assert read() == before


def test_a_goal_that_a_bone_moves_is_gone_to_where_it_ends_up(scene):
    ground()
    cart = wall(3, -0.5, 4, 0.5, name="Cart")
    key(rigged(cart)[0], "location", {1: (0, 0, 0), 30: (-3, 5, 0)})
    mia = agent((-2, 0))
    goal(mia, "GO_TO", cart)
    assert texts(bake(8)) == []
    assert route_of(mia)[-1, 1] > 3.8


@pytest.mark.parametrize("kind", ["place", "material"])
def test_forbidden_ground_follows_its_keys(scene, kind):
    mia = walker()
    fire = wall(-1, 4.5, 1, 7.5, 0, 0.01, name="Fire", role="PLACE" if kind == "place" else "AUTO")
    fire.data.materials.append(bpy.data.materials.new("Embers"))
    (fire if kind == "place" else fire.data.materials[0]).offbook.ground = "FORBIDDEN"
    key(fire, "location", {1: (0, 0, 0), 20: (0, -6, 0)})
    bake(10)
    route = route_of(mia)
    assert np.abs(route[np.abs(route[:, 0]) < 1, 1]).min() > 1.4
    assert route[-1, :2] == pytest.approx(END, abs=0.1)


def test_she_gets_round_ground_that_creeps_across_her_way(scene):
    mia = walker()
    fire = wall(-1, 4.5, 1, 7.5, 0, 0.01, name="Fire", role="PLACE")
    fire.offbook.ground = "FORBIDDEN"
    key(fire, "location", {1: (0, 0, 0), 120: (0, -9, 0)})
    assert texts(bake(12)) == []
    offsets = np.abs(route_of(mia) - route_of(fire) - (0, 6, 0))
    assert not ((offsets[:, 0] < 0.95) & (offsets[:, 1] < 1.45)).any()


def test_she_waits_for_forbidden_ground_that_will_move_away(scene):
    mia = walker()
    fire = wall(-1, -11, 1, 11, 0, 0.01, name="Fire", role="PLACE")
    fire.offbook.ground = "FORBIDDEN"
    key(fire, "location", {130: (0, 0, 0), 131: (0, 30, 0)})
    assert texts(bake(12)) == []
    route = route_of(mia)
    assert route[130, 0] < -1
    assert route[-1, :2] == pytest.approx(END, abs=0.1)


@pytest.mark.parametrize("is_convex", [True, False])
def test_fish_stay_in_a_tank_that_moves_and_shrinks(scene, is_convex):
    bpy.ops.mesh.primitive_torus_add(major_radius=3, minor_radius=1.5, major_segments=12)
    tank = wall(-4, -4, 4, 4, -2, 2) if is_convex else bpy.context.object
    bpy.context.object.offbook.role = tank.offbook.role = "IGNORE"
    key(tank, "location", {1: (0, 0, 0), 60: (12, 0, 3)})
    key(tank, "scale", {1: (1, 1, 1), 60: (0.7, 0.7, 0.7)})
    fish = agent((3, 0), radius=0.1, height=0.2)
    fish.offbook.locomotion, fish.offbook.volume = {"SWIM"}, tank
    goal(fish, "WANDER")
    assert texts(bake(4)) == []
    for frame in range(1, scene.frame_end):
        scene.frame_set(frame)
        own = tank.matrix_world.inverted() @ fish.matrix_world.translation
        _, point, normal, _ = tank.closest_point_on_mesh(own)
        is_inside = max(abs(own.x), abs(own.y), 2 * abs(own.z)) < 4.2
        assert is_inside if is_convex else (own - point).dot(normal) < 0.15


@pytest.mark.parametrize("locomotion", ["WALK", "FLY"])
def test_a_path_is_followed_to_where_its_keys_take_it(scene, locomotion):
    ground()
    level = 2.0 * (locomotion == "FLY")
    path, mia = curve([(-4, 0, level), (4, 0, level)]), agent((-4, 0, level), height=0.5)
    mia.offbook.locomotion, mia.offbook.speed = {locomotion}, 1.3
    key(path, "location", {20: (0, 0, 0), 90: (0, 2, 0)})
    goal(mia, "FOLLOW_PATH", path)
    assert texts(bake(10)) == []
    route = route_of(mia)
    assert route[125:, 1] == pytest.approx(2, abs=0.2)
    assert route[-1, 0] == pytest.approx(4, abs=0.2)


@pytest.mark.every_blender
@pytest.mark.parametrize("how", ["splines", "array", "hook"])
def test_a_path_is_all_of_its_splines_as_its_modifiers_leave_them(scene, how):
    ground()
    path, mia = curve([(-2, 0), (0, 0)]), agent((-2, 0))
    if how == "splines":  # out of order, and one drawn backwards
        for ends in ([(2, 2), (0, 2)], [(0, 0), (0, 2)]):
            spline = path.data.splines.new("POLY")
            spline.points.add(1)
            for point, at in zip(spline.points, ends, strict=True):
                point.co = *at, 0, 1
    elif how == "array":
        array = path.modifiers.new("Array", "ARRAY")
        array.relative_offset_displace = 1, 0, 0
        array.use_constant_offset, array.constant_offset_displace = True, (0, 2, 0)
    else:
        path.data.bevel_depth, path.offbook.role = 0.05, "IGNORE"
        hook = path.modifiers.new("Hook", "HOOK")
        hook.object = empty((0, 0))
        hook.vertex_indices_set([1])
        hook.object.location = 2, 2, 0
    goal(mia, "FOLLOW_PATH", path)
    assert texts(bake(8)) == []
    assert route_of(mia)[-1, :2] == pytest.approx((2, 2), abs=0.1)


@pytest.mark.parametrize("stretched", [50, 200])
def test_time_stretching_plays_the_same_action_at_another_speed(scene, stretched):
    mia = walker()
    by_a_bone(scene)
    scene.frame_start, scene.frame_end = 20, 240
    assert texts(bake()) == []
    usual = route_of(mia)
    scene.render.frame_map_new = stretched
    scene.frame_start, scene.frame_end = 20 * stretched // 100, 240 * stretched // 100
    assert texts(bake()) == []
    assert route_of(mia)[:: max(stretched // 100, 1)] == pytest.approx(
        usual[:: max(100 // stretched, 1)], abs=1e-3
    )


def test_extending_a_stretched_shot_gives_it_time_enough(scene):
    walker()
    scene.render.frame_map_new = 200
    [warning] = bake(8)
    bpy.ops.offbook.fix(index=list(scene.offbook.messages).index(warning))
    assert texts(bake()) == []
