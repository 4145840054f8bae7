"""Measures what Blender plays. It shares no code with the add-on."""

from contextlib import contextmanager

import bpy
import numpy as np
from mathutils import Vector


def watch(armature, bones, per_frame=2, first=None, last=None):
    """The world positions of bones' heads through the shot: (moments, bones, 3).

    With no armature, the names are of objects, and the middles of their undersides are watched.
    """
    scene = bpy.context.scene
    first = scene.frame_start if first is None else first
    last = scene.frame_end if last is None else last
    rows = []
    # Bending the skin is most of a frame's cost, and moves no bone.
    skins = [each for obj in scene.objects for each in obj.modifiers if each.show_viewport]
    for skin in skins:
        skin.show_viewport = False
    for moment in np.arange(first * per_frame, last * per_frame + 1) / per_frame:
        scene.frame_set(int(moment), subframe=moment % 1)
        rows.append([_point(armature, bone)[:] for bone in bones])
    for skin in skins:
        skin.show_viewport = True
    return np.array(rows) * scene.unit_settings.scale_length


def _point(armature, name):
    if armature is None:
        obj = bpy.data.objects[name]
        corners = np.array(obj.bound_box)
        return obj.matrix_world @ Vector((*corners[:, :2].mean(axis=0), corners[:, 2].min()))
    posed = armature.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return posed.matrix_world @ posed.pose.bones[name].head


def head_yaw(rig, frame):
    """In degrees from +X, of a built-in character."""
    bpy.context.scene.frame_set(frame)
    head = rig.pose.bones["Head"]
    turned = rig.matrix_world @ head.matrix @ head.bone.matrix_local.inverted()
    forward = turned.to_3x3() @ Vector((0, -1, 0))
    return np.degrees(np.arctan2(forward.y, forward.x))


def stances(track, margin=0.01, floor=0.0):
    """The stretches in which a point is within a margin of its usual lowest."""
    height = track[:, 2] - floor
    down = np.concatenate([[False], height < np.percentile(height, 8) + margin, [False]])
    edges = np.flatnonzero(np.diff(down)).reshape(-1, 2)
    return [track[start:end] for start, end in edges if end - start > 1]


def slide(stance):
    places = stance[:, 0] + 1j * stance[:, 1]
    return np.abs(places[:, None] - places).max()


def drift(tracks, margin=0.01):
    """The furthest that any foot moves over the ground in one stance."""
    slides = [slide(stance) for track in tracks.swapaxes(0, 1) for stance in stances(track, margin)]
    assert len(slides) >= tracks.shape[1], "the feet never come down"
    return max(slides)


def own_drift(armature, action, bones, margin=0.01):
    """The drift of a clip played by itself, at whichever ground speed suits it best."""
    with _playing(armature, action):
        cycle = watch(armature, bones, 4, *action.frame_range)[:-1]
    tracks = np.tile(cycle, (3, 1, 1))
    forward = np.arange(len(tracks))[:, None, None] / len(cycle) * np.array([0, -1, 0])
    longest = 8 * np.ptp(cycle[..., 1], axis=0).max()
    return min(drift(tracks + forward * stride, margin) for stride in np.linspace(0, longest, 200))


@contextmanager
def _playing(armature, action):
    if armature is None:
        animated = [each.animation_data for each in bpy.data.objects if each.animation_data]
        tracks = [track for each in animated for track in each.nla_tracks]
        clip = next(track.name for track in tracks if track.strips[0].action == action)
        strips = {
            each: each.nla_tracks[clip].strips[0] for each in animated if clip in each.nla_tracks
        }
    else:
        strips = {armature.animation_data: None}
    before = {each: (each.action, getattr(each, "action_slot", None)) for each in strips}
    for animation, strip in strips.items():
        animation.action = strip.action if strip else action
        if hasattr(action, "slots"):
            slots = (slot for slot in action.slots if slot.target_id_type == "OBJECT")
            animation.action_slot = strip.action_slot if strip else next(slots)
    yield
    for animation, (active, slot) in before.items():
        animation.action = active
        if slot:
            animation.action_slot = slot


def snapshot():
    """All that a bake could change, to compare before and after."""
    found = {
        kind: sorted(each.name for each in getattr(bpy.data, kind))
        for kind in ("objects", "actions", "scenes", "meshes", "armatures", "materials")
    }
    for each in bpy.data.objects:
        animation = each.animation_data
        posed = [each, *(each.pose.bones if each.pose else ())]
        found[f"object {each.name}"] = (
            [np.array(owner.matrix_basis).round(5).tolist() for owner in posed],
            [len(owner.constraints) for owner in posed],
            sorted(set(each.keys()) - {"offbook"}),
            animation and (animation.action and animation.action.name, animation.use_nla),
            animation and [_track(track) for track in animation.nla_tracks],
        )
    for action in bpy.data.actions:
        found[f"action {action.name}"] = (action.users, _keys(action))
    return found


def _track(track):
    strips = [(strip.name, strip.action.name, strip.frame_start) for strip in track.strips]
    return track.name, track.mute, track.is_solo, strips


def _keys(action):
    if getattr(action, "layers", None):
        curves = [each for bag in action.layers[0].strips[0].channelbags for each in bag.fcurves]
    else:
        curves = getattr(action, "fcurves", ())
    total = 0.0
    for curve in curves:
        keys = np.empty(2 * len(curve.keyframe_points), dtype=np.float32)
        curve.keyframe_points.foreach_get("co", keys)
        total += float(keys.sum()) + len(curve.modifiers)
    return len(curves), total
