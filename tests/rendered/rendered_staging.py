"""A walk across a floor, and the things that may get in its way."""

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from support.staging import RADIUS, agent, empty, ground, wall

END = (4, 0)


def walker():
    ground()
    return agent((-4, 0), END)


def screen(y=0.0, name="Screen"):
    return wall(-0.5, y - 1.5, 0.5, y + 1.5, name=name)


def collection_of(*objects, parent=None, name="Group"):
    collection = bpy.data.collections.new(name)
    for obj in objects:
        for each in obj.users_collection:
            each.objects.unlink(obj)
        collection.objects.link(obj)
    if parent:
        parent.children.link(collection)
    return collection


def instance_of(*objects):
    instance = empty((0, 0), "Instance")
    instance.instance_type, instance.instance_collection = "COLLECTION", collection_of(*objects)
    return instance


def rigged(obj, *groups):
    """A bone for each set of vertices, or one for them all. They lie along the world's axes."""
    rig = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for vertices in groups or [range(len(obj.data.vertices))]:
        bone = rig.data.edit_bones.new("Bone")
        bone.tail = 0, 1, 0
        obj.vertex_groups.new(name=bone.name).add(vertices, 1, "REPLACE")
    bpy.ops.object.mode_set(mode="OBJECT")
    obj.modifiers.new("Armature", "ARMATURE").object = rig
    return rig.pose.bones


def nodes_on(obj):
    """An empty tree, with its input and output sockets."""
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    obj.modifiers.new("Nodes", "NODES").node_group = tree
    given, result = tree.nodes.new("NodeGroupInput"), tree.nodes.new("NodeGroupOutput")
    return tree, given.outputs[0], result.inputs[0]


def route_of(obj):
    """Where it is on each frame that renders."""
    scene, places = bpy.context.scene, []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        places.append(obj.matrix_world.translation[:])
    return np.array(places)


def sidestep(obj):
    return np.abs(route_of(obj)[:, 1]).max()


def assert_keeps_out(obj):
    """Of every mesh but the floor, as Blender has it on each frame."""
    scene = bpy.context.scene
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        chest = obj.matrix_world.translation + Vector((0, 0, 1))
        for instance in bpy.context.evaluated_depsgraph_get().object_instances:
            each = instance.object
            if each.type == "MESH" and each.name not in {obj.name, "Floor"}:
                points = [instance.matrix_world @ vertex.co for vertex in each.data.vertices]
                tree = BVHTree.FromPolygons(points, [p.vertices for p in each.data.polygons])
                is_near = tree.find_nearest(chest, RADIUS - 0.02)[0] is not None
                assert each.original.hide_render or not is_near, f"{each.name} on frame {frame}"
