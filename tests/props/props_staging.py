"""Small sets with furniture and a cast, and ways to watch what a bake plays back."""

import bpy
import numpy as np
from support.shapes import block, turned

from offbook.addon.baked.store import stored_take
from offbook.addon.cast import build_character
from offbook.addon.rigs.skeleton_map import setting_of

TABLE_TOP, SEAT = 0.75, 0.45


def solid(name, at, *blocks, angle=0.0):
    corners = turned(np.concatenate(blocks), angle).reshape(-1, 3)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners.tolist(), [], np.arange(len(corners)).reshape(-1, 3).tolist())
    return _placed(name, mesh, at)


def empty(name, at):
    return _placed(name, None, at)


def _placed(name, data, at):
    obj = bpy.data.objects.new(name, data)
    obj.location = (*at, 0)[:3]
    bpy.context.scene.collection.objects.link(obj)
    return obj


def _legs(half_x, half_y, height):
    feet = [(x, y) for x in (-half_x, half_x) for y in (-half_y, half_y)]
    return [block(x - 0.02, y - 0.02, x + 0.02, y + 0.02, 0, height) for x, y in feet]


def floor():
    return solid("Floor", (0, 0), block(-6, -6, 6, 6, -0.2, 0))


def table(at, half=0.4, name="Table"):
    top = block(-half, -half, half, half, TABLE_TOP - 0.04, TABLE_TOP)
    return solid(name, at, top, *_legs(half - 0.04, half - 0.04, TABLE_TOP - 0.04))


def chair(at, angle=0.0, height=SEAT):
    """It faces -Y before it is turned."""
    seat = block(-0.23, -0.23, 0.23, 0.23, height - 0.04, height)
    back = block(-0.23, 0.19, 0.23, 0.23, height, height + 0.45)
    return solid("Chair", at, seat, back, *_legs(0.2, 0.2, height - 0.04), angle=angle)


def cup(at, name="Cup"):
    return solid(name, at, block(-0.04, -0.04, 0.04, 0.04, 0, 0.12))


def crate(at):
    return solid("Crate", at, block(-0.17, -0.17, 0.17, 0.17, 0, 0.28))


def agent(kind, name, at, outside_data=None):
    if kind == "BOX":
        root = solid(name, at, block(-0.17, -0.13, 0.17, 0.13, 0, 1.6))
    elif kind == "MANNEQUIN":
        before = set(bpy.data.objects)
        file = outside_data / "rigs" / "AnimationLibrary_Godot_Standard.gltf"
        bpy.ops.import_scene.gltf(filepath=str(file), loglevel=50)
        root = next(o for o in set(bpy.data.objects) - before if o.parent is None and o.children)
    else:
        root = build_character(kind, bpy.context.scene.collection)
    root.name, root.location, root.offbook.role = name, (*at, 0), "AGENT"
    return root


def goal(root, kind, target=None, **settings):
    added = root.offbook.goals.add()
    added.kind, added.target = kind, target
    for name, value in settings.items():
        setattr(added, name, value)


def bake(last_frame):
    """The warnings."""
    scene = bpy.context.scene
    scene.frame_end = last_frame
    assert bpy.ops.offbook.bake() == {"FINISHED"}
    return [message.text for message in scene.offbook.messages if message.level != "INFO"]


def frames_of(kind):
    take = stored_take(bpy.context.scene)
    return [take.clock.frame_by(event.seconds) for event in take.events if event.kind == kind]


def go_to_frame(frame):
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)


def place_of(obj, frame):
    go_to_frame(frame)
    return np.array(obj.matrix_world.translation)


def path_of(obj, frames):
    return np.array([place_of(obj, frame) for frame in frames])


def _bone_matrix(root, role):
    armature = next(each for each in (root, *root.children_recursive) if each.type == "ARMATURE")
    bone = armature.pose.bones.get(getattr(armature.offbook.skeleton, setting_of(role)) or role)
    return armature.matrix_world @ bone.matrix


def joint(root, role):
    """Where a humanoid's joint is on the present frame."""
    return np.array(_bone_matrix(root, role).translation)


def _palm(root, side):
    hand = _bone_matrix(root, f"Hand.{side}")
    return np.array(hand.translation + 0.08 * hand.col[1].xyz.normalized())


def hand_gap(root, prop, frame, side="R"):
    """From the palm, 8 cm beyond the wrist, to the prop's box."""
    go_to_frame(frame)
    palm = _palm(root, side)
    local = (np.array(prop.matrix_world.inverted()) @ np.append(palm, 1))[:3]
    corners = np.array(prop.bound_box)
    return np.linalg.norm(local - np.clip(local, corners.min(axis=0), corners.max(axis=0)))


def worst_jump(path):
    """The furthest that any point lies from where the motion before it was heading."""
    return np.linalg.norm(np.diff(path, 2, axis=0), axis=1).max()


def modelled(mesh, at, degrees=0.0):
    """One of the samples' models."""
    obj = _placed(mesh.name, mesh, at)
    obj.rotation_euler.z = np.radians(degrees)
    return obj


def palm_gap(root, obj, point, frame, sides="R"):
    """From the nearest of some palms to a point in an object's own space."""
    go_to_frame(frame)
    point = (np.array(obj.matrix_world) @ np.append(point, 1))[:3]
    return min(np.linalg.norm(_palm(root, side) - point) for side in sides)


def uses_of(manner):
    return [use for use in stored_take(bpy.context.scene).uses if use.manner == manner]
