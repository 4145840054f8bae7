"""The set is what a render shows, whatever the viewport does."""

import bpy
import numpy as np
import pytest
from rendered_staging import (
    END,
    collection_of,
    instance_of,
    nodes_on,
    route_of,
    screen,
    sidestep,
    walker,
)
from support.staging import agent, bake, goal, key, texts

from offbook.addon.scene.read import read_scene
from offbook.core.world.triangles import TriangleTree
from offbook.core.world.work import finish

pytestmark = pytest.mark.every_blender


def layer_of(collection):
    return bpy.context.view_layer.layer_collection.children[collection.name]


def hidden_by_eye(scene):
    screen().hide_set(True)


def disabled_in_viewports(scene):
    screen().hide_viewport = True


def keyed_off_in_viewports(scene):
    key(screen(), "hide_viewport", {1: True, 500: False})


def in_a_disabled_collection(scene):
    collection_of(screen(), parent=scene.collection).hide_viewport = True


def in_a_hidden_collection(scene):
    layer_of(collection_of(screen(), parent=scene.collection)).hide_viewport = True


def in_another_view_layer(scene):
    collection = collection_of(screen(), parent=scene.collection)
    scene.view_layers.new("Background")
    layer_of(collection).exclude = True


def a_holdout(scene):
    layer_of(collection_of(screen(), parent=scene.collection)).holdout = True


def hidden_two_background_scenes_away(scene):
    scene.background_set = bpy.data.scenes.new("Street")
    town = scene.background_set.background_set = bpy.data.scenes.new("Town")
    collection_of(screen(), parent=town.collection).hide_viewport = True


def disabled_inside_an_instance(scene):
    inner = screen()
    instance_of(instance_of(inner))
    inner.hide_viewport = True


def made_by_a_render_only_modifier(scene):
    array = screen(-3).modifiers.new("Array", "ARRAY")
    array.relative_offset_displace, array.show_viewport = (0, 1, 0), False


def masked_only_in_the_viewport(scene):
    obj = screen()
    mask = obj.modifiers.new("Mask", "MASK")
    mask.vertex_group, mask.show_render = obj.vertex_groups.new().name, False


def deleted_by_is_viewport(scene):
    tree, given, result = nodes_on(screen())
    delete = tree.nodes.new("GeometryNodeDeleteGeometry")
    tree.links.new(given, delete.inputs[0])
    tree.links.new(tree.nodes.new("GeometryNodeIsViewport").outputs[0], delete.inputs[1])
    tree.links.new(delete.outputs[0], result)


def moved_in_edit_mode(scene):
    obj = bpy.context.view_layer.objects.active = screen(6)
    obj.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    import bmesh  # only there once bpy is

    for vertex in bmesh.from_edit_mesh(obj.data).verts:
        vertex.co.y -= 6
    bmesh.update_edit_mesh(obj.data)


def an_invisible_obstacle(scene):
    obj = screen()
    obj.offbook.role, obj.hide_render, obj.hide_viewport = "OBSTACLE", True, True


RENDERING = [
    hidden_by_eye, disabled_in_viewports, keyed_off_in_viewports, in_a_disabled_collection,
    in_a_hidden_collection, in_another_view_layer, a_holdout, hidden_two_background_scenes_away,
    disabled_inside_an_instance, made_by_a_render_only_modifier, masked_only_in_the_viewport,
    deleted_by_is_viewport, moved_in_edit_mode, an_invisible_obstacle,
]  # fmt: skip


def in_a_collection_that_does_not_render(scene):
    collection_of(screen(), parent=scene.collection).hide_render = True


def only_in_a_layer_that_does_not_render(scene):
    collection = collection_of(screen(), parent=scene.collection)
    scene.view_layers.new("Final").layer_collection.children[collection.name].exclude = True
    bpy.context.view_layer.use = False


def disabled_in_renders_inside_an_instance(scene):
    inner = instance_of(screen())
    instance_of(screen(6), inner)
    inner.hide_render = True


def made_by_a_viewport_only_modifier(scene):
    array = screen(-3).modifiers.new("Array", "ARRAY")
    array.relative_offset_displace, array.show_render = (0, 1, 0), False


def a_spare_among_marked_scenery(scene):
    spare = screen()
    collection_of(spare, screen(6), parent=scene.collection).offbook.role = "SCENERY"
    spare.hide_render = True


def an_excluded_agent(scene):
    layer_of(collection_of(agent((0, 0), radius=1), parent=scene.collection)).exclude = True


def a_hero_that_does_not_render(scene):
    agent((0, 0), radius=1, role="HERO").hide_render = True


NOT_RENDERING = [
    in_a_collection_that_does_not_render, only_in_a_layer_that_does_not_render,
    disabled_in_renders_inside_an_instance, made_by_a_viewport_only_modifier,
    a_spare_among_marked_scenery, an_excluded_agent, a_hero_that_does_not_render,
]  # fmt: skip


def settings(struct):
    simple = (p for p in struct.bl_rna.properties if p.type in {"BOOLEAN", "INT", "ENUM"})
    own = (p for p in simple if not (p.is_readonly or getattr(p, "is_array", False)))
    names = {p.identifier for p in own} - {"use_nodes"}  # deprecated
    return {name: getattr(struct, name) for name in names}


def state_of_the_file(scene):
    layer, objects = bpy.context.view_layer, list(bpy.data.objects)
    layer.update()
    layers = [layer.layer_collection]
    for each in layers:
        layers.extend(each.children)
    modifiers = [modifier for obj in objects for modifier in obj.modifiers]
    nodes = [node for tree in bpy.data.node_groups for node in tree.nodes]
    structs = [*objects, *modifiers, *nodes, *layers, *bpy.data.collections, scene, scene.render]
    bases = [(obj.name, obj.hide_get(), obj.select_get(), obj.mode) for obj in layer.objects]
    links = [link for tree in bpy.data.node_groups for link in tree.links]
    joined = sorted((link.from_node.name, link.to_node.name) for link in links)
    return [*map(settings, structs), sorted(bases), joined, scene.collection.objects.keys()]


def is_in_the_way(scene):
    scene.frame_end = 3
    stage = finish(read_scene(scene)).stage
    assert [each.name for each in stage.characters] == ["Mia"]
    rays, _, _ = TriangleTree(stage.scenery.triangles).hits(
        *np.array([[(-4, 0.1, 1)], [(4, 0.1, 1)]])
    )
    return len(rays) > 0


@pytest.mark.parametrize("arrange", RENDERING + NOT_RENDERING)
def test_the_set_is_what_renders(scene, arrange):
    walker()
    arrange(scene)
    assert is_in_the_way(scene) == (arrange in RENDERING)


@pytest.mark.parametrize("arrange", [hidden_two_background_scenes_away, moved_in_edit_mode])
def test_what_renders_is_walked_round(scene, arrange):
    mia = walker()
    arrange(scene)
    assert texts(bake(9)) == []
    route = route_of(mia)
    assert route[-1, :2] == pytest.approx(END, abs=0.1)
    assert np.abs(route[np.abs(route[:, 0]) < 0.5, 1]).min() > 1.7


def test_what_does_not_render_is_walked_through(scene):
    mia = walker()
    for arrange in (in_a_collection_that_does_not_render, an_excluded_agent):
        arrange(scene)
    assert texts(bake(7)) == []
    assert sidestep(mia) < 0.01


@pytest.mark.parametrize("ending", ["finished", "stopped", "refused"])
def test_reading_leaves_the_file_as_it_was(scene, ending):
    mia = walker()
    for arrange in sorted(RENDERING + NOT_RENDERING, key=lambda each: each == moved_in_edit_mode):
        arrange(scene)
    bpy.context.view_layer.use = True
    key(screen(), "location", {1: (0, 0, 0), 9: (0, 1, 0)})
    scene.frame_end, scene.render.frame_map_new = 20, 200
    scene.frame_set(7)
    if ending == "refused":
        mia.offbook.locomotion, mia.offbook.volume = {"FLY"}, mia.offbook.goals[0].target
    before, work = state_of_the_file(scene), read_scene(scene)
    if ending == "finished":
        finish(work)
    elif ending == "refused":
        with pytest.raises(Exception, match="not a mesh"):
            finish(work)
    else:
        next(step for step in work if step and "animation" in step.doing)
        assert state_of_the_file(scene) != before
        work.close()
    assert state_of_the_file(scene) == before


def test_subdivision_is_read_at_its_render_level(scene):
    walker()
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.modifiers.new("Smooth", "SUBSURF").levels = 0
    scenery = finish(read_scene(scene)).stage.scenery
    assert len(scenery.triangles) == 12 + 12 * 4**2


def test_an_invisible_lure_is_still_followed(scene):
    mia, lure = walker(), agent((-2, 0), (-2, 4), name="Lure")
    lure.hide_render = True
    mia.offbook.goals.clear()
    goal(mia, "FOLLOW", lure)
    assert texts(bake(6)) == []
    assert route_of(mia)[-1, 1] > 2


@pytest.mark.parametrize("is_used", [True, False])
def test_a_missing_library_is_an_error_if_the_scene_uses_it(scene, tmp_path, is_used):
    library = tmp_path / "town.blend"
    bpy.data.libraries.write(str(library), {collection_of(screen(), name="Town")})
    bpy.ops.wm.read_homefile(use_empty=True)
    walker()
    with bpy.data.libraries.load(str(library), link=True) as (_, linked):
        linked.collections = ["Town"]
    instance = instance_of()
    instance.instance_collection = linked.collections[0]
    if not is_used:
        collection_of(instance, parent=bpy.data.scenes.new("Other").collection)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    library.unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    if is_used:
        with pytest.raises(RuntimeError, match=r'"Town" is missing.*town\.blend'):
            bake(8)
    else:
        assert texts(bake(8)) == []
