"""Creatures that are animated by shape keys alone."""

import bpy
import numpy as np
import pytest
from rigs.rig_baking import bake, send
from rigs.rig_watching import snapshot
from support.shapes import block
from support.staging import mesh_object

from offbook.addon.rigs import make_copies


def bird():
    """Its Fly lasts twelve frames, in which it grows to four times its depth."""
    obj = mesh_object("Bird", block(-0.3, -0.15, 0.3, 0.15, 0, 0.1))
    obj.location.z = 3
    obj.shape_key_add()
    key = obj.shape_key_add(name="Up")
    for point in key.data:
        point.co.z *= 4
    for frame, key.value in ((1, 0), (7, 1), (13, 0)):
        key.keyframe_insert("value", frame=frame)
    obj.data.shape_keys.animation_data.action.name = "Fly"
    return obj


def flapping(obj, frames):
    values = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        values.append(obj.data.shape_keys.key_blocks["Up"].value)
    return np.array(values)


@pytest.mark.every_blender
def test_an_agent_loops_its_clip_and_clear_gives_it_back(scene):
    obj = bird()
    send(obj, (40, 0, 3))
    before = snapshot()
    for _ in range(2):
        bake(96)
    assert np.ptp(flapping(obj, range(48, 96))) > 0.9
    bpy.ops.offbook.clear()
    keys = obj.data.shape_keys.animation_data
    assert (keys.action.name, len(keys.nla_tracks)) == ("Fly", 0)
    assert snapshot()["actions"] == before["actions"]


@pytest.mark.parametrize("linked", [False, True], ids=["a copy", "a linked duplicate"])
def test_two_of_one_mesh_flap_out_of_step(scene, linked):
    one = bird()
    send(one, (40, 0, 3))
    other = one.copy() if linked else make_copies(one, 1)[0]
    if linked:
        scene.collection.objects.link(other)
    other.location.y, one.offbook.identity, other.offbook.identity = 5, 1, 2
    bake(72)
    first, second = (flapping(each, range(24, 72)) for each in (one, other))
    assert min(np.ptp(first), np.ptp(second)) > 0.9
    assert np.abs(first - second).max() > 0.2


def test_a_crowd_of_them_flaps(scene):
    obj, cast = bird(), bpy.data.collections.new("Cast")
    scene.collection.objects.unlink(obj)
    cast.objects.link(obj)
    air = mesh_object("Air", block(-10, -10, 10, 10, 2, 12), "CROWD")
    air.offbook.count, air.offbook.cast = 3, cast
    air.offbook.goals.add().kind = "WANDER"
    bake(48)
    depths = []
    for frame in range(24, 48):
        scene.frame_set(frame)
        instances = bpy.context.evaluated_depsgraph_get().object_instances
        meshes = (each.object.data for each in instances if each.is_instance)
        depths.append(np.ptp([vertex.co.z for vertex in next(meshes).vertices]))
    assert np.ptp(depths) > 0.25
