"""Mono sound as arrays: reading and writing WAV, and what is measured of it."""

import io
import math
import wave
from typing import Any, NamedTuple

import numpy as np

from ..world.arrays import Floats
from ..world.clock import STEP

FULL_SCALE = 32767
LOUD = 95  # the percentile at which the mouth is wide open
HISS = 0.08  # of that, below which it is shut
SILENT, PEAK = 0.01, 0.7  # of the loudest sample; of full scale
MARGIN = 0.04  # seconds of silence that are left at each end
PITCH_WINDOW = 0.05  # seconds
PITCHES = (70, 350)  # hertz


class Audio(NamedTuple):
    samples: Floats
    """Up to `FULL_SCALE`."""
    rate: float
    """How many there are to a second."""


def from_wav(data: bytes) -> Audio | None:
    """None unless it is plain 16-bit WAV."""
    try:
        with wave.open(io.BytesIO(data)) as sound:
            if sound.getsampwidth() != 2 or sound.getframerate() <= 0:
                return None
            frames, channels = sound.readframes(sound.getnframes()), sound.getnchannels()
            rate = sound.getframerate()
    except (wave.Error, EOFError):
        return None
    whole = np.frombuffer(frames[: len(frames) - len(frames) % (2 * channels)], dtype="<i2")
    return Audio(whole.reshape(-1, channels).mean(axis=1), rate)


def to_wav(audio: Audio) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, round(audio.rate), 0, "NONE", ""))
        sound.writeframes(audio.samples.astype("<i2").tobytes())
    return file.getvalue()


def tidied(audio: Audio) -> Audio:
    """Without the silence at its ends, and as loud as any other."""
    level = np.abs(audio.samples)
    if not level.any():
        return audio
    heard, margin = np.flatnonzero(level > SILENT * level.max()), round(MARGIN * audio.rate)
    kept = audio.samples[max(heard[0] - margin, 0) : heard[-1] + margin]
    return Audio(kept * (PEAK * FULL_SCALE / level.max()), audio.rate)


def mixed(parts: list[tuple[float, Audio]]) -> Audio:
    """Each begins at its second. It has the highest of their rates."""
    rate = max(audio.rate for _, audio in parts)
    ends = (start + len(audio.samples) / audio.rate for start, audio in parts)
    track: Any = np.zeros(math.ceil(max(ends) * rate) + 1, dtype=np.int16)  # it may be an hour
    for start, (samples, own_rate) in parts:
        if len(samples) and own_rate != rate:
            places = np.arange(0, len(samples) - 1, own_rate / rate)
            samples = np.interp(places, np.arange(len(samples)), samples)
        heard = track[int(start * rate) :][: len(samples)]
        heard[:] = np.clip(heard + samples, -FULL_SCALE, FULL_SCALE)
    return Audio(track, rate)


def loudness_by_step(audio: Audio) -> Floats:
    """From 0 to 1."""
    step = (np.arange(len(audio.samples)) / (audio.rate * STEP)).astype(int)
    counts = np.maximum(np.bincount(step, minlength=1), 1)
    power = np.sqrt(np.bincount(step, audio.samples**2, 1) / counts)
    loudness = power / max(float(np.percentile(power, LOUD)), 1e-6)
    return np.clip((loudness - HISS) / (1 - HISS), 0, 1)


def pitch_of(audio: Audio) -> float:
    """In hertz: the median over its louder half, by autocorrelation. Zero if it is too short."""
    size = round(PITCH_WINDOW * audio.rate)
    windows = audio.samples[: len(audio.samples) // size * size].reshape(-1, size)
    if not len(windows):
        return 0.0
    power = (windows**2).sum(axis=1)
    spectra = np.abs(np.fft.rfft(windows[power >= np.median(power)], 2 * size)) ** 2
    longest, shortest = (round(audio.rate / pitch) for pitch in PITCHES)
    lags = np.fft.irfft(spectra)[:, shortest:longest].argmax(axis=1) + shortest
    return float(audio.rate / np.median(lags))
