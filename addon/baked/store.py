"""What a bake leaves on the scene itself: its messages and its Take."""

from typing import Any

import bpy

from ...core.world.clock import STEP
from ...core.world.messages import Level, Message
from ...core.world.take import Take

_TAKE = "offbook_take"


def store_messages(scene: Any, messages: list[Message], into: Any = None) -> None:
    """The gravest first. They go in the scene's own list, unless another is given."""
    if into is None:
        into, scene.offbook.active_message = scene.offbook.messages, 0
    into.clear()
    _append(scene, messages, into)


def tell(scene: Any, messages: list[Message]) -> None:
    """Add to the scene's messages whatever they do not say already."""
    listed = scene.offbook.messages
    said = {item.text for item in listed}
    for message in (each for each in messages if each.text not in said):
        graver = sum(Level[item.level].value >= message.level.value for item in listed)
        _append(scene, [message], listed)
        listed.move(len(listed) - 1, graver)


def show_first(scene: Any, messages: list[Message]) -> None:
    """Move some notices that are listed above the others, though still below any warning."""
    listed = scene.offbook.messages
    graver = sum(item.level != Level.INFO.name for item in listed)
    for message in reversed(messages):
        listed.move([each.text for each in listed].index(message.text), graver)


def _append(scene: Any, messages: list[Message], into: Any) -> None:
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
        scene.offbook.beats.clear()
    else:
        # In a group, so that the Custom Properties panel does not try to draw it.
        scene[_TAKE] = {"data": take.to_text()}


def store_beats(scene: Any, take: Take, holders: list[Any]) -> None:
    """`holders` has the object of each row. The beat that was picked stays so."""
    settings = scene.offbook
    picked = [(each.character, each.name) for each in settings.beats][settings.active_beat :][:1]
    is_picked, settings.active_beat = settings.active_beat >= 0, -1
    settings.beats.clear()
    for place, beat in enumerate(take.beats):
        item = settings.beats.add()
        item.name = beat.key
        if is_picked and beat.key and (holders[beat.character], beat.key) in picked:
            settings.active_beat = place
        item.character, item.label, item.line = holders[beat.character], beat.label, beat.line
        item.first, item.last = (
            round(take.clock.frame(step * STEP)) for step in (beat.start, beat.end)
        )


def take_fingerprint(scene: Any) -> int:
    """Changes when the stored Take does, and costs far less than reading it."""
    return hash(scene[_TAKE]["data"]) if _TAKE in scene else 0


def stored_take(scene: Any) -> Take | None:
    return Take.from_text(scene[_TAKE]["data"]) if _TAKE in scene else None
