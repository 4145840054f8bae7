"""The sounds of the preset tables, made from tones and noise. They are CC0."""

import io
import wave
from collections.abc import Callable, Sequence

import numpy as np

from ...core.world.arrays import Floats

RATE = 22_050
THROAT = (1.0, 0.3, 0.1, 0.03)  # the strength of each harmonic
FULL_SCALE = 32_767


def coo() -> Floats:
    """A short note, a long rolled one that swells, and a falling one."""
    notes = [
        (0.0, _note(0.16, (330, 400, 380))),
        (0.2, _note(0.55, (350, 500, 470, 380), roll=0.7)),
        (0.8, 0.7 * _note(0.35, (400, 370, 300))),
    ]
    return _mixed(notes, loudness=0.5)


def grunt() -> Floats:
    """A pigeon's alarm: one low, rough note."""
    return _mixed([(0.0, _note(0.28, (260, 320, 230), roll=0.9))], loudness=0.4)


def peck() -> Floats:
    """A beak on stone, three times."""
    taps = [(at, _burst(0.04, 3200, seed)) for seed, at in enumerate((0.25, 0.42, 0.8))]
    return _mixed(taps, loudness=0.15)


def wings() -> Floats:
    """Claps over the back at first, and then softer beats that go away."""
    beats = [
        (0.115 * beat, 0.78**beat * _burst(0.11, 1500 if beat < 3 else 600, beat))
        for beat in range(10)
    ]
    return _mixed(beats, loudness=0.6)


VOICES: dict[str, Callable[[], Floats]] = {
    f"Pigeon {voice.__name__.title()}": voice for voice in (coo, grunt, peck, wings)
}


def wave_file(samples: Floats) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(2)
        writer.setframerate(RATE)
        writer.writeframes((samples * FULL_SCALE).astype("<i2").tobytes())
    return file.getvalue()


def _note(seconds: float, pitches: Sequence[float], roll: float = 0.0) -> Floats:
    """A tone that glides through some pitches. `roll` is how much it flutters."""
    along = np.linspace(0, 1, round(seconds * RATE))
    pitch = np.interp(along, np.linspace(0, 1, len(pitches)), pitches)
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    tone = sum(strength * np.sin(k * phase) for k, strength in enumerate(THROAT, start=1))
    flutter = 1 - roll * (1 - along) * np.sin(np.pi * 28 * seconds * along) ** 2
    return tone * flutter * np.abs(np.sin(np.pi * along)) ** 0.7


def _burst(seconds: float, pitch: float, seed: int) -> Floats:
    """Noise within about an octave of a pitch, which dies away at once."""
    count = round(seconds * RATE)
    octaves = np.log2(np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1) / pitch)
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=count)) * np.exp(-(octaves**2))
    along = np.linspace(0, 1, count)
    return np.fft.irfft(spectrum, count) * np.minimum(along * 30, 1) * (1 - along) ** 4


def _mixed(parts: list[tuple[float, Floats]], loudness: float) -> Floats:
    """Each part begins at its own second."""
    total = np.zeros(max(round(at * RATE) + len(part) for at, part in parts))
    for at, part in parts:
        total[round(at * RATE) :][: len(part)] += part
    return total * loudness / np.abs(total).max()
