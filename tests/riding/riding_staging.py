"""Sets with things that carry, and the one judge of clean motion as a passenger would apply it."""

import math
from dataclasses import fields

import bpy
import numpy as np
from support.cleanness import Motion
from support.playback import Playback
from support.shapes import block
from support.staging import key, mesh_object

from offbook.addon import actions
from offbook.addon.baked.crowds import whole_take

SETTLING = 12  # steps either side of boarding, in which a body is in neither frame


def built_in(kind, at, name, degrees=0):
    bpy.ops.offbook.add_character(kind=kind)
    obj = bpy.context.object
    obj.name, obj.location, obj.rotation_euler.z = name, (*at, 0)[:3], math.radians(degrees)
    return obj


def solid(name, *blocks, parent=None):
    obj = mesh_object(name, np.concatenate([block(*each) for each in blocks]))
    obj.parent = parent
    return obj


def area(name, x0, y0, x1, y1, role, **settings):
    corners = np.array([(x0, y0, 0), (x1, y0, 0), (x1, y1, 0), (x0, y1, 0)], dtype=float)
    obj = mesh_object(name, corners[[(0, 1, 2), (0, 2, 3)],], role)
    for setting, value in settings.items():
        setattr(obj.offbook, setting, value)
    return obj


def steady(obj, path, keys):
    key(obj, path, keys)
    for curve in actions.fcurves(obj.animation_data.action):
        for point in curve.keyframe_points if curve.data_path == path else ():
            point.interpolation = "LINEAR"


def last_take():
    return whole_take(bpy.context.scene)


def events_of(obj):
    take = last_take()
    row = take.identities.index(obj.offbook.identity)
    return [(each.kind, each.target) for each in take.events if each.character == row]


def place_on(frame, obj, within=None):
    bpy.context.scene.frame_set(frame)
    matrix = (
        obj.matrix_world if within is None else within.matrix_world.inverted() @ obj.matrix_world
    )
    return np.array(matrix.translation)


def bone_track(rig, bone, frames, within=None):
    """Of its head, in the world or in an object's own space."""
    points = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        point = rig.matrix_world @ rig.pose.bones[bone].head
        points.append((within.matrix_world.inverted() @ point if within else point)[:])
    return np.array(points)


def carried(played, objects, where, settling=SETTLING):
    """By sample and body: whether it is on a ride of some kind, and whether it is near to one."""
    take, scene = last_take(), bpy.context.scene
    first = np.cumsum([0, *[1] * len(take.identities), *(count for _, count in take.crowds)])
    identities = [*take.identities, *(identity for identity, _ in take.crowds)]
    rows = []
    for obj in objects:
        start = first[identities.index(obj.offbook.identity)]
        rows += range(start, start + len(played.columns(obj)))
    steps = (played.frames - scene.frame_start) * 24 / scene.render.fps
    on, near = np.zeros((2, *played.present.shape), dtype=bool)
    for ride in (each for each in take.rides if each.character in rows and where(each)):
        column, start = rows.index(ride.character), ride.start + SETTLING * (ride.start > 0)
        on[:, column] |= (steps >= start) & (steps < ride.end - SETTLING)
        near[:, column] |= (steps >= ride.start - settling) & (steps < ride.end + settling)
    return on, near


def assert_clean_afoot(objects, bodies=None, exempt=(), settling=SETTLING, **judging):
    """For as long as each is on the set's own ground."""
    played = Playback(objects, bodies, exempt=exempt)
    if (present := played.present & ~carried(played, objects, bool, settling)[1]).any():
        _changed(played, present=present).assert_clean(**judging)
    return played


def assert_clean_aboard(objects, deck, **judging):
    """The same, and in the deck's own frame for as long as each is on that."""
    pieces, scene = [deck, *deck.children_recursive], bpy.context.scene
    played = assert_clean_afoot(objects, exempt=pieces, **judging)
    poses = []
    for frame in played.frames:
        scene.frame_set(int(frame), subframe=frame % 1)
        poses.append(np.array(deck.matrix_world))
    inverse = np.linalg.inv(poses)[:, None]
    yaw = np.arctan2(inverse[..., 1, 0], inverse[..., 0, 0])
    x, y, z = np.moveaxis(played.forward, -1, 0)
    forward = np.stack(
        [x * np.cos(yaw) - y * np.sin(yaw), x * np.sin(yaw) + y * np.cos(yaw), z], -1
    )
    position = (inverse[..., :3, :3] @ played.position[..., None])[..., 0] + inverse[..., :3, 3]
    fixed = [each for each in pieces if each.type == "MESH" and each.offbook.role == "AUTO"]
    still = np.concatenate(
        [_triangles_of(each) for each in fixed if each == deck or not each.animation_data]
    )
    present = played.present & carried(played, objects, lambda ride: ride.deck)[0]
    assert present.any(axis=0).all(), "somebody was never aboard"
    aboard = _changed(played, position=position, forward=forward, present=present, still=still)
    aboard.assert_clean(**judging)
    return played


def _changed(played, **changes):
    return Motion(**{each.name: getattr(played, each.name) for each in fields(Motion)} | changes)


def _triangles_of(obj):
    """Meshes here are modelled in their decks' own space."""
    points = np.array([vertex.co for vertex in obj.data.vertices])
    return points[np.array([face.vertices for face in obj.data.polygons])]
