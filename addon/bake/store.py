"""What a bake leaves on the scene itself: its messages, its Take and its collections."""

from contextlib import ExitStack
from typing import Any

import bpy

from ...core.world.messages import Message
from ...core.world.take import Take

_TAKE = "offbook_take"


def own_collection(scene: Any, name: str, tag: str, undo: ExitStack) -> Any:
    """The scene's local collection that has a tag. It is made if there is none."""
    for collection in scene.collection.children_recursive:
        if tag in collection and not collection.library:
            return collection
    collection = bpy.data.collections.new(name)
    undo.callback(bpy.data.collections.remove, collection)
    collection[tag] = True
    scene.collection.children.link(collection)
    return collection


def store_messages(scene: Any, messages: list[Message], into: Any = None) -> None:
    """The gravest first. They go in the scene's own list, unless another is given."""
    if into is None:
        into, scene.offbook.active_message = scene.offbook.messages, 0
    into.clear()
    for message in sorted(messages, key=lambda message: -message.level.value):
        item = into.add()
        item.level, item.text = message.level.name, message.text
        item.object = scene.objects.get(message.subject)
        item.source, item.line = bpy.data.texts.get(message.source), message.line
        item.member = message.member
        item.has_frame, item.frame = message.frame is not None, message.frame or 0
        if message.fix:
            item.remedy = message.fix.remedy.name
            item.remedy_values[: len(message.fix.values)] = message.fix.values


def store_take(scene: Any, take: Take | None) -> None:
    if take is None:
        scene.pop(_TAKE, None)
    else:
        # In a group, so that the Custom Properties panel does not try to draw it.
        scene[_TAKE] = {"data": take.to_text()}


def take_fingerprint(scene: Any) -> int:
    """Changes when the stored Take does, and costs far less than reading it."""
    return hash(scene[_TAKE]["data"]) if _TAKE in scene else 0


def stored_take(scene: Any) -> Take | None:
    return Take.from_text(scene[_TAKE]["data"]) if _TAKE in scene else None
