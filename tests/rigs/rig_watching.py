"""Measures what Blender plays. It shares no code with the add-on."""

import bpy
import numpy as np


def watch(armature, bones, per_frame=2, first=None, last=None):
    """The world positions of bones' heads through the shot: (moments, bones, 3)."""
    scene = bpy.context.scene
    first = scene.frame_start if first is None else first
    last = scene.frame_end if last is None else last
    rows = []
    for moment in np.arange(first * per_frame, last * per_frame + 1) / per_frame:
        scene.frame_set(int(moment), subframe=moment % 1)
        posed = armature.evaluated_get(bpy.context.evaluated_depsgraph_get())
        rows.append([posed.matrix_world @ posed.pose.bones[bone].head for bone in bones])
    return np.array(rows) * scene.unit_settings.scale_length


def stances(track, margin=0.01, floor=0.0):
    """The stretches in which a point is within a margin of its usual lowest."""
    height = track[:, 2] - floor
    down = np.concatenate([[False], height < np.percentile(height, 8) + margin, [False]])
    edges = np.flatnonzero(np.diff(down)).reshape(-1, 2)
    return [track[start:end] for start, end in edges if end - start > 1]


def drift(tracks, margin=0.01):
    """The furthest that any foot moves over the ground in one stance."""
    slides = [
        np.linalg.norm(stance[:, None, :2] - stance[None, :, :2], axis=2).max()
        for track in tracks.swapaxes(0, 1)
        for stance in stances(track, margin)
    ]
    assert len(slides) >= tracks.shape[1], "the feet never come down"
    return max(slides)


def own_drift(armature, action, bones, margin=0.01):
    """The drift of a clip played by itself, at whichever ground speed suits it best."""
    animation = armature.animation_data
    active = animation.action
    animation.action = action
    if hasattr(action, "slots"):
        animation.action_slot = next(s for s in action.slots if s.target_id_type == "OBJECT")
    first, last = action.frame_range
    cycle = watch(armature, bones, 4, first, last)[:-1]
    animation.action = active
    tracks = np.tile(cycle, (3, 1, 1))
    forward = np.arange(len(tracks))[:, None, None] / len(cycle) * np.array([0, -1, 0])
    longest = 8 * np.ptp(cycle[..., 1], axis=0).max()
    return min(drift(tracks + forward * stride, margin) for stride in np.linspace(0, longest, 200))


def snapshot():
    """All that a bake could change, to compare before and after."""
    found = {
        kind: sorted(each.name for each in getattr(bpy.data, kind) if "Carrier" not in each.name)
        for kind in ("objects", "actions", "scenes", "meshes", "armatures", "materials")
    }
    for each in bpy.data.objects:
        if "Carrier" in each.name:
            continue
        animation = each.animation_data
        posed = [each, *(each.pose.bones if each.pose else ())]
        found[f"object {each.name}"] = (
            [np.array(owner.matrix_basis).round(5).tolist() for owner in posed],
            [len(owner.constraints) for owner in posed],
            sorted(each.keys()),
            animation and (animation.action and animation.action.name, animation.use_nla),
            animation and [_track(track) for track in animation.nla_tracks],
        )
    for action in bpy.data.actions:
        if "Carrier" not in action.name:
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
