"""A folder of recordings, measured for how long and how loud each is."""

import wave
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....core.world.arrays import Floats
from ....core.world.clock import STEP
from ....core.world.messages import OffbookError
from ....core.world.semantics import Recording
from ....core.world.spelling import in_natural_order

SUFFIXES = {".wav", ".flac", ".ogg", ".mp3", ".aiff", ".aif", ".m4a", ".opus"}
MOST_RECORDINGS, LARGEST = 2000, 200 << 20  # files; bytes
LOUD = 95  # the percentile at which the mouth is wide open
HISS = 0.08  # of that, below which it is shut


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
    if file.stat().st_size > LARGEST:
        raise OffbookError(
            f'The recording "{file.name}" is over {LARGEST >> 20} MB. Cut it into its lines.'
        )
    samples, rate = _samples(file)
    step = (np.arange(len(samples)) / (rate * STEP)).astype(int)
    power = np.sqrt(
        np.bincount(step, samples**2, 1) / np.maximum(np.bincount(step, minlength=1), 1)
    )
    loudness = power / max(float(np.percentile(power, LOUD)), 1e-6)
    return Recording(file.name, np.clip((loudness - HISS) / (1 - HISS), 0, 1))


def _samples(file: Path) -> tuple[Floats, float]:
    """Mono, and how many there are to a second."""
    try:
        with wave.open(str(file)) as sound:
            if sound.getsampwidth() == 2 and sound.getframerate() > 0:
                data, channels = sound.readframes(sound.getnframes()), sound.getnchannels()
                whole = np.frombuffer(data[: len(data) - len(data) % (2 * channels)], dtype="<i2")
                return whole.reshape(-1, channels).mean(axis=1), sound.getframerate()
    except (wave.Error, EOFError):
        pass  # it is not plain WAV, so Blender must decode it
    unreadable = OffbookError(f'The recording "{file.name}" cannot be read. Save it as 16-bit WAV.')
    if not bpy.app.build_options.audaspace:
        raise unreadable
    import aud

    try:
        decoded: Any = aud.Sound(str(file))
        # First, since asking a broken file for its data aborts Blender.
        rate = float(decoded.specs[0])
        return np.asarray(decoded.data(), dtype=float).mean(axis=1), rate
    except (aud.error, ValueError) as error:
        raise unreadable from error
