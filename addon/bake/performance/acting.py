"""Tells the animator's own acting from a clip that an importer left playing."""

from typing import Any

import numpy as np

from ....core.world.clips import GAITS
from ... import actions
from ...rigs import PURPOSES, find_clips
from ...rigs.study import WAYS_TO_TRAVEL

WHOLE_POSE = 0.5  # of the channels that the clips move
SAMPLED = 0.9  # keys a frame, which nobody sets by hand
FEW_KEYS = 12
_CYCLES = {*GAITS, *WAYS_TO_TRAVEL}


def is_clip(root: Any, part: Any, user: Any, share: float) -> bool:
    """Of what animation data or a strip plays, given the share of the pose that it keys."""
    action, is_whole = user.action, share > WHOLE_POSE
    curves = actions.fcurves(action, actions.slot_of(user))
    if (is_whole or actions.stashes_of(part.animation_data, action)) and _is_sampled(curves):
        return True
    listed = [clip for clip in root.offbook.clips if clip.action]
    purposes = {clip.purpose for clip in listed or find_clips(root) if clip.action == action}
    return bool(purposes & _CYCLES or (is_whole and purposes.intersection(PURPOSES)))


def _is_sampled(curves: list[Any]) -> bool:
    """Importers write straight lines or a key on every frame, and animators Bezier keys."""
    longest = max(curves, key=lambda curve: len(curve.keyframe_points))
    keys = longest.keyframe_points
    is_dense = len(keys) > max(SAMPLED * np.ptp(longest.range()), FEW_KEYS)
    return bool(is_dense or all(key.interpolation == "LINEAR" for key in keys))
