"""Brings a preset table into the file, with the sounds that it plays."""

import tempfile
from pathlib import Path
from typing import Any

import bpy

from ...core.minds.behavior.reading import read_table
from ...core.world.messages import OffbookError
from ...core.world.presets import presets
from ...core.world.spelling import nearest_spelling
from ..scene.tables import sound_called
from .voices import VOICES, wave_file


def table_from_preset(name: str) -> Any:
    """A text block that is the user's to change. One that they have not changed is shared."""
    tables = presets("tables")
    preset = tables.get(name.casefold().replace(" ", "_"))
    if preset is None:
        hint = nearest_spelling(name, tables, f"Choose one of {', '.join(tables)}.")
        raise OffbookError(f'There is no preset table "{name}".{hint}')
    local = (each for each in bpy.data.texts if each.library is None)
    text = next((each for each in local if each.as_string() == preset.body), None)
    if text is None:
        text = bpy.data.texts.new(f"{name.replace('_', ' ').title()} Table")
        text.from_string(preset.body)
    for sound in sorted({action.sound for action in read_table(preset.body).actions}):
        if sound in VOICES and sound_called(sound) is None:
            _pack(sound)
    return text


def _pack(name: str) -> None:
    """Blender reads a sound only from a file, which is not needed once the sound is packed."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"{name}.wav"
        path.write_bytes(wave_file(VOICES[name]()))
        sound: Any = bpy.data.sounds.load(str(path))
        sound.pack()
    sound.name, sound.filepath, sound.use_fake_user = name, f"//sounds/{path.name}", True
