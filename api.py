"""Offbook for scripts. This is its only public module, and it loads without Blender."""

from typing import Any

from .core.acting.percepts import register_percept
from .core.steering.styles import Wish, register_style
from .core.world.messages import Level, Message, OffbookError
from .core.world.work import finish

__all__ = [
    "Level",
    "Message",
    "OffbookError",
    "Wish",
    "bake",
    "clear",
    "register_percept",
    "register_style",
]


def bake(scene: Any) -> list[Message]:
    """Bake a Blender scene, and return its messages. A refusal raises `OffbookError`."""
    from .addon.bake.job import bake_scene

    return finish(bake_scene(scene))


def clear(scene: Any, *, discard_edits: bool = False) -> None:
    """Remove what bakes wrote to a scene. Unless told to, it will not lose keys edited by hand."""
    from .addon.bake.job import clear_objects

    clear_objects(scene, list(scene.objects), discard_edits)
