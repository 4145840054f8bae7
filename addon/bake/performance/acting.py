"""Tells the animator's own acting from a clip that an importer left playing."""

from typing import Any

import bpy
import numpy as np

from ....core.world.clips import GAITS
from ... import actions
from ...rigs import PURPOSES, find_clips
from ...rigs.bearings import WAYS_TO_TRAVEL

MOST, ALL = 0.5, 0.9  # of the channels that the clips move
SAMPLED = 0.9  # keys a frame, which nobody sets by hand
FEW_KEYS = 12
_CYCLES = {*GAITS, *WAYS_TO_TRAVEL}


def is_clip(root: Any, part: Any, user: Any, share: float) -> bool:
    """Of what animation data or a strip plays, given the share of the pose that it keys."""
    action, curves = user.action, actions.fcurves(user.action, actions.slot_of(user))
    if isinstance(user, bpy.types.NlaStrip) and _is_placed(user):
        return False
    # Some importers key every bone, and the others stash every clip. Animators set Bezier keys.
    easings = {key.interpolation for curve in curves for key in curve.keyframe_points[:1]}
    if share > ALL and (_is_dense(curves) or "LINEAR" in easings):
        return True
    if actions.stashes_of(part.animation_data, action) and "BEZIER" not in easings:
        return True
    listed = [clip for clip in root.offbook.clips if clip.action]
    purposes = {clip.purpose for clip in listed or find_clips(root) if clip.action == action}
    return bool(purposes & _CYCLES or (share > MOST and purposes.intersection(PURPOSES)))


def _is_placed(strip: Any) -> bool:
    """Whether somebody has timed or blended it."""
    is_blended = strip.blend_type != "REPLACE" or strip.blend_in or strip.blend_out
    return bool(is_blended or strip.frame_start > strip.action_frame_start + 1)


def _is_dense(curves: list[Any]) -> bool:
    longest = max(curves, key=lambda curve: len(curve.keyframe_points))
    return bool(len(longest.keyframe_points) > max(SAMPLED * np.ptp(longest.range()), FEW_KEYS))
