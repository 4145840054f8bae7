"""What a bake has shrunk to nothing, because it was removed, consumed or yet to enter."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .. import baked
from .slips import view_layer_of


@contextmanager
def at_full_size(scene: Any) -> Iterator[None]:
    """So that it can be measured. Its keys shrink it again as soon as the frame changes."""
    vanished = [obj for obj in scene.objects if not any(obj.delta_scale) and baked.motion_of(obj)]
    frame = scene.frame_current, scene.frame_subframe
    try:
        _resize(scene, {obj: baked.unbaked(obj, "delta_scale") for obj in vanished})
        yield
    finally:
        if frame == (scene.frame_current, scene.frame_subframe):
            _resize(scene, dict.fromkeys(vanished, [0.0] * 3))


def _resize(scene: Any, sizes: dict[Any, list[float]]) -> None:
    for obj, size in sizes.items():
        obj.delta_scale = size
    if sizes:
        view_layer_of(scene).update()
