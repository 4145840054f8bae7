"""Recordings, in a folder or in the .blend, measured for how long and how loud each is."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np

from ....core.voices.audio import FULL_SCALE, Audio, from_wav, loudness_by_step
from ....core.world.messages import OffbookError
from ....core.world.semantics import Recording
from ....core.world.spelling import in_natural_order

SUFFIXES = {".wav", ".flac", ".ogg", ".mp3", ".aiff", ".aif", ".m4a", ".opus"}
MOST_RECORDINGS, LARGEST = 2000, 200 << 20  # files; bytes


def recording_files(scene: Any) -> list[Path]:
    """In order of name, with `2` before `10`."""
    if not scene.offbook.recordings:
        return []
    folder = Path(bpy.path.abspath(scene.offbook.recordings))
    if not folder.is_dir():
        raise OffbookError(
            f'The Recordings folder "{folder}" is missing. Choose it again, or none.'
        )
    files = [each for each in folder.iterdir() if each.suffix.lower() in SUFFIXES]
    files = [each for each in files if each.is_file() and not each.name.startswith(".")]
    if len(files) > MOST_RECORDINGS:
        raise OffbookError(
            f'"{folder}" holds {len(files):,} recordings, and the limit is {MOST_RECORDINGS:,}. '
            "Give each scene a folder of its own."
        )
    return sorted(files, key=lambda file: in_natural_order(file.name))


def measure_recording(file: Path) -> Recording:
    return Recording(file.name, loudness_by_step(decoded(read_recording(file), file.name)))


def measure_sound(name: str, sound: Any) -> Recording:
    return Recording(name, loudness_by_step(decoded(contents_of_sound(sound), sound.name)))


def contents_of_sound(sound: Any) -> bytes:
    return bytes(sound.packed_file.data) if sound.packed_file else read_recording(file_of(sound))


def file_of(sound: Any) -> Path:
    return Path(bpy.path.abspath(sound.filepath, library=sound.library))


def is_there(sound: Any) -> bool:
    return bool(sound.packed_file) or file_of(sound).is_file()


def read_recording(file: Path) -> bytes:
    try:
        if file.stat().st_size > LARGEST:
            raise OffbookError(
                f'The recording "{file.name}" is over {LARGEST >> 20} MB. Cut it into its lines.'
            )
        return file.read_bytes()
    except OSError as error:
        raise OffbookError(
            f'The recording "{file}" cannot be read: {error.strerror}. Put it back, or record or '
            "attach it again."
        ) from error


def decoded(data: bytes, name: str) -> Audio:
    """Blender decodes whatever is not plain WAV."""
    if audio := from_wav(data):
        return audio
    unreadable = OffbookError(f'The recording "{name}" cannot be read. Save it as 16-bit WAV.')
    if not bpy.app.build_options.audaspace:
        raise unreadable
    import aud

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = Path(folder, "sound")
        file.write_bytes(data)
        try:
            sound: Any = aud.Sound(str(file))
            # First, since asking a broken file for its data aborts Blender.
            rate = float(sound.specs[0])
            return Audio(FULL_SCALE * np.asarray(sound.data(), dtype=float).mean(axis=1), rate)
        except (aud.error, ValueError) as error:
            raise unreadable from error
