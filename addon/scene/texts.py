"""The words in a Text block, as their author saved them.

Blender's Text Editor opens every file as UTF-8. It keeps a byte order mark, drops control bytes,
among them the CRs that end old Mac lines and half of UTF-16, and shows stray bytes as Latin-1.
"""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ...core.world.files import WESTERN, decode, tidied
from ...core.world.messages import Level, Message

LARGEST_FILE = 4 << 20  # bytes
UTF_16_MARKS = re.compile("^(\xff\xfe|\xfe\xff)")  # as the Text Editor shows them
_DROPPED = bytes(code for code in range(32) if chr(code) not in "\t\n")
_AS_LATIN_1 = {0xDC00 + code: code for code in range(128, 256)}
_STRAY_WORD = re.compile(r"\w{0,20}[\udc80-\udcff][\w\udc80-\udcff]{0,20}")


class _Source(NamedTuple):
    """The file that a block was opened from."""

    shown: str
    """What the Text Editor makes of it."""
    body: str
    strays: tuple[str, ...]
    """The words that are not UTF-8, as they are shown."""


def contents_of(block: Any) -> str:
    """What the Text Editor lost is taken from the file, while the block is an unedited copy."""
    shown, source = block.as_string(), _source_of(block)
    if source and source.shown == shown:
        return source.body
    return tidied(UTF_16_MARKS.sub("", shown))


def text_messages(scene: Any) -> list[Message]:
    """Of the texts in use that the Text Editor may have garbled."""
    own = scene.offbook
    blocks = {own.story, own.camera_script, own.camera_program}
    for obj in scene.objects:
        blocks |= {obj.offbook.table, obj.offbook.story, obj.offbook.program}
    found = map(garbling, sorted(filter(None, blocks), key=lambda block: block.name))
    return [message for message in found if message]


def garbling(block: Any) -> Message | None:
    shown, source = block.as_string(), _source_of(block)
    remedy = "save the file as UTF-8, and open it again."
    if UTF_16_MARKS.match(shown) and not (source and source.shown == shown):
        text = f'"{block.name}" was opened from UTF-16, which garbles all but English letters. '
        return Message(Level.WARNING, f"{text}If it had any, {remedy}", source=block.name)
    strays = [word for word in source.strays if word in shown] if source else []
    if not strays:
        return None
    text = f'"{block.name}" is not saved as UTF-8, so its encoding is taken for Western, as in '
    text += f'"{strays[0]}". To be sure of its letters, {remedy}'
    return Message(Level.WARNING, text, source=block.name)


def _source_of(block: Any) -> _Source | None:
    if not block.filepath:
        return None
    path = Path(bpy.path.abspath(block.filepath, library=block.library))
    try:
        status = path.stat()
        is_fit = path.is_file() and 0 < status.st_size <= LARGEST_FILE
        return _read(path, status.st_mtime_ns, status.st_size) if is_fit else None
    except OSError:
        return None  # the block stands by itself, as it does on another computer


@lru_cache(maxsize=32)
def _read(path: Path, *_version: int) -> _Source | None:
    """Panels ask at every redraw."""
    data = path.read_bytes()
    text = decode(data)
    if text is None or "\0" in text.body:
        return None
    escaped = data.translate(None, _DROPPED).decode(errors="surrogateescape")
    shown = escaped.translate(_AS_LATIN_1)
    if not text.guess:
        return _Source(shown, text.body, ())
    # A guess would be acted on unseen, since the Text Editor goes on showing Western letters.
    western = decode(data, WESTERN)
    strays = tuple({word.translate(_AS_LATIN_1): None for word in _STRAY_WORD.findall(escaped)})
    return _Source(shown, western.body if western else tidied(shown), strays)
