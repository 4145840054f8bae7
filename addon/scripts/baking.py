"""Bakes a script's scenes, one after another."""

from dataclasses import replace
from typing import Any

from ...core.world.messages import Message, OffbookError
from ...core.world.work import Work, share
from ..bake.job import bake_scene
from .rows import made_scenes

NONE_MADE = "No picked scene of the script has been made yet. Press Make Scenes first."


def bake_script(scene: Any) -> Work[list[Message]]:
    """Each keeps its own messages. Those that were baked before a stop or a refusal stay baked."""
    scenes, messages = made_scenes(scene), []
    if not scenes:
        raise OffbookError(NONE_MADE)
    for number, each in enumerate(scenes):
        try:
            own = yield from share(
                bake_scene(each), number / len(scenes), (number + 1) / len(scenes)
            )
        except OffbookError as error:
            raise OffbookError(f'In the scene "{each.name}": {error}') from error
        messages += [replace(message, text=f"{each.name}: {message.text}") for message in own]
    return messages
