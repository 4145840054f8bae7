"""The frame rate that a clip was keyed for, so that it lasts as long at any other."""

from typing import Any

TAG = "offbook_cast_clip"
"""On a built-in clip's action: its name and its frame rate."""
RATE = "offbook_frame_rate"
"""On an action that Add Clips made."""
DECIMALS = 3


def frame_rate_of(scene: Any) -> float:
    return scene.render.fps / scene.render.fps_base


def tag_for(name: str, frame_rate: float) -> str:
    return f"{name} at {frame_rate:.{DECIMALS}f}"


def stretch(action: Any, frame_rate: float) -> float:
    """The frames at a rate that one of the action's lasts. The animator's own keys are as keyed."""
    keyed_for = float(action[TAG].split()[-1]) if TAG in action else action.get(RATE, frame_rate)
    is_same = round(keyed_for, DECIMALS) == round(frame_rate, DECIMALS)
    return 1.0 if is_same else frame_rate / keyed_for
