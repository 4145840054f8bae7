"""Sounds that live in the .blend, and so go wherever it does."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from ...core.world.messages import OffbookError

FOLDER = "//sounds"
"""Where Blender puts it if the animator unpacks it."""


def packed_sound(name: str, data: bytes, file_name: str) -> Any:
    try:
        with TemporaryDirectory() as folder:
            file = Path(folder, file_name)
            file.write_bytes(data)
            sound = bpy.data.sounds.load(str(file))
            sound.pack()
    except OSError as error:
        raise OffbookError(
            f"A recording could not be kept: {error.strerror}. Check that the disk has room."
        ) from error
    sound.name, sound.filepath, sound.use_mono = name, f"{FOLDER}/{file_name}", True
    return sound


def remove_unused(sounds: Iterable[Any]) -> None:
    bpy.data.batch_remove({sound for sound in sounds if sound and not sound.users})
