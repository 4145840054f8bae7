"""Builds scenes as an animator would, and bakes them."""

import math

import bpy
import numpy as np
from mathutils import Matrix

from offbook.tests.support.shapes import block, floor

RADIUS, HEIGHT = 0.22, 1.75


def mesh_object(name, triangles, role="AUTO", collection=None):
    points, corners = np.unique(np.reshape(triangles, (-1, 3)), axis=0, return_inverse=True)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points.tolist(), [], corners.reshape(-1, 3).tolist())
    obj = bpy.data.objects.new(name, mesh)
    obj.offbook.role = role
    (collection or bpy.context.scene.collection).objects.link(obj)
    return obj


def ground(half=10.0):
    return mesh_object("Floor", floor(half))


def wall(*bounds, name="Wall", role="AUTO"):
    return mesh_object(name, block(*bounds), role)


def empty(at, name="Goal"):
    obj = bpy.data.objects.new(name, None)
    obj.location = (*at, 0)[:3]
    bpy.context.scene.collection.objects.link(obj)
    return obj


def agent(at, to=None, name="Mia", radius=RADIUS, height=HEIGHT, role="AGENT"):
    """A prism with its origin at its feet, facing its goal."""
    rim = [(radius * math.cos(a), radius * math.sin(a)) for a in np.arange(8) * math.pi / 4]
    sides = [
        triangle
        for a, b in zip(rim, rim[1:] + rim[:1], strict=True)
        for triangle in (((*a, 0), (*b, 0), (*b, height)), ((*a, 0), (*b, height), (*a, height)))
    ]
    obj = mesh_object(name, sides, role)
    obj.location = (*at, 0)[:3]
    if to is not None:
        target = to if isinstance(to, bpy.types.Object) else empty(to)
        goal(obj, "GO_TO", target)
        way = target.location - obj.location
        obj.rotation_euler.z = math.atan2(way.y, way.x) + math.pi / 2
    return obj


def goal(obj, kind, target=None, **settings):
    added = obj.offbook.goals.add()
    added.kind, added.target = kind, target
    for name, value in settings.items():
        setattr(added, name, value)
    return added


def curve(points, closed=False, name="Path"):
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions = "3D"
    spline = data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    for point, at in zip(spline.points, points, strict=True):
        point.co = (*(*at, 0)[:3], 1)
    spline.use_cyclic_u = closed
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def ring(count, radius):
    angles = np.arange(count) * 2 * np.pi / count
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def key(obj, path, keys):
    for frame, value in keys.items():
        setattr(obj, path, value)
        obj.keyframe_insert(path, frame=frame)


def parent_in_place(child, parent):
    bpy.context.view_layer.update()
    matrix = child.matrix_world.copy()
    child.parent, child.matrix_parent_inverse = parent, Matrix()
    child.matrix_world = matrix


def bake(seconds=None):
    """Bake, and return the warnings."""
    scene = bpy.context.scene
    if seconds:
        scene.frame_end = scene.frame_start + round(seconds * scene.render.fps)
    assert bpy.ops.offbook.bake() == {"FINISHED"}
    return [message for message in scene.offbook.messages if message.level != "INFO"]


def texts(messages):
    return [message.text for message in messages]
