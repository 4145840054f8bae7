"""Plain fliers and swimmers, and the sets that they are tried in."""

import math

import bpy
import numpy as np
from support.shapes import block
from support.staging import empty, goal, mesh_object

RADIUS, LENGTH = 0.1, 0.4


def ellipsoid(centre, size, rings=6):
    across, down = np.meshgrid(
        np.linspace(0, 2 * np.pi, 2 * rings + 1), np.linspace(0, np.pi, rings + 1)
    )
    grid = np.stack(
        [np.sin(down) * np.cos(across), np.cos(down), np.sin(down) * np.sin(across)], -1
    )
    grid = np.round(grid, 9) * np.array(size) / 2 + centre
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    halves = np.stack([a, b, c], axis=2)[1:], np.stack([a, c, d], axis=2)[:-1]
    return np.concatenate([half.reshape(-1, 3, 3) for half in halves])


def flier(at, to=None, name="Gull", ways=("FLY",), speed=4.0, radius=RADIUS, length=LENGTH):
    """An ellipsoid with its origin in its middle, facing its goal."""
    obj = mesh_object(name, ellipsoid((0, 0, 0), (2 * radius, length, 2 * radius)), "AGENT")
    obj.location, obj.offbook.locomotion, obj.offbook.speed = at, set(ways), speed
    if to is not None:
        target = to if isinstance(to, bpy.types.Object) else empty(to)
        goal(obj, "GO_TO", target)
        way = target.location - obj.location
        obj.rotation_euler.z = math.atan2(way.y, way.x) + math.pi / 2
    return obj


def built_in(kind, at):
    bpy.ops.offbook.add_character(kind=kind, variant=0)
    bpy.context.object.location = at
    return bpy.context.object


def room(width=0.7, height=0.7, sill=1.4, middle=1.0):
    """Six metres square and three high, with a window in the wall at x = 3."""
    left, right = middle - width / 2, middle + width / 2
    walls = [
        block(-3.2, -3.2, -3, 3.2, 0, 3),
        block(-3.2, -3.2, 3.2, -3, 0, 3),
        block(-3.2, 3, 3.2, 3.2, 0, 3),
        block(-3.2, -3.2, 3.2, 3.2, 3, 3.2),
        block(3, -3.2, 3.2, left, 0, 3),
        block(3, right, 3.2, 3.2, 0, 3),
        block(3, left, 3.2, right, 0, sill),
        block(3, left, 3.2, right, sill + height, 3),
    ]
    return mesh_object("House", np.concatenate(walls))


def events():
    from offbook.addon.baked.store import stored_take

    return [(event.kind, event.target) for event in stored_take(bpy.context.scene).events]


def weight_of(obj, purpose):
    """On each frame, how much of the pose is a clip's, going by the baked strips."""
    scene, weights = bpy.context.scene, []
    tracks = [track for track in obj.animation_data.nla_tracks if not track.mute]
    for frame in range(scene.frame_start, scene.frame_end + 1):
        weight = 0.0
        for track in tracks:
            for strip in [s for s in track.strips if s.frame_start <= frame <= s.frame_end][:1]:
                if strip.blend_type == "REPLACE" and strip.fcurves.find("strip_time"):
                    share = strip.fcurves.find("influence").evaluate(frame)
                    weight += ((track.name == f"Offbook {purpose}") - weight) * share
        weights.append(weight)
    return np.array(weights)
