"""The operator: the ways in which one shot's move can be played, the gentlest first."""

from dataclasses import replace

import numpy as np

from ..world.arrays import Floats
from ..world.chance import draw
from ..world.smoothing import eased_clock, smoothed
from ..world.stretches import as_slice
from .candidates import Candidate
from .footage import Footage
from .optics import Views
from .sizes import widest_medium
from .tension import Tension
from .vocabulary import Fragment

EASES = (0.5, 0.25, 0.0)  # seconds
SAFE_EYE_LINE = (0.25, 0.41)  # in screen coordinates
FASTEST_TURN = 0.47  # frame widths a second
SWAYS = np.array([0.31, 0.67, 1.3, 2.3])  # a second
CALM_TO_TENSE = (0.7, 1.3)  # of the sway
WRIST = 0.04  # seconds over which a change of tilt is rounded


def moves(footage: Footage, candidate: Candidate, frames: range, tension: Tension) -> list[Views]:
    steady = _steady_moves(footage, candidate, frames)
    if candidate.is_given or candidate.setup.is_locked_off or not footage.brief.handling.sway:
        return steady
    return [_swayed(footage, views, frames, tension) for views in steady]


def _swayed(footage: Footage, views: Views, frames: range, tension: Tension) -> Views:
    """A handheld camera: a sum of sines, which grows with the tension."""
    seconds, seed = np.array(frames) / footage.fps, footage.stage.seed
    phases = draw(seed, np.arange(2), "sway", len(SWAYS))[..., None]
    waves = np.sin(2 * np.pi * (SWAYS[:, None] * seconds + phases)) / SWAYS[:, None]
    amount = footage.brief.handling.sway * np.interp(tension.level[frames], (0, 1), CALM_TO_TENSE)
    turns = waves.sum(axis=1) / (1 / SWAYS).sum() * amount * 2 * footage.gate.slope(views.lens)
    return replace(views, yaw=views.yaw + turns[0], pitch=views.pitch + turns[1])


def _steady_moves(footage: Footage, candidate: Candidate, frames: range) -> list[Views]:
    """A pan starts and ends at rest, as gently as it can without losing its subject."""
    fragment, subject = candidate.setup.fragment, candidate.setup.subject
    eases = EASES if fragment == Fragment.PAN and not candidate.is_given else EASES[-1:]
    plain = [
        candidate.shoot(frames.start + eased_clock(len(frames), s * footage.fps)) for s in eases
    ]
    eyes = footage.figure(subject).eyes[as_slice(frames)]
    field = np.median(plain[0].field_at(eyes, footage.gate))
    is_on_the_eyes = field < widest_medium(footage.bearing(subject).fields)
    is_on_the_eyes &= not footage.is_thing(subject)
    if candidate.is_given or not (fragment.turns and is_on_the_eyes and len(frames) > 1):
        return plain
    return [each for views in plain for each in (views, _tilted(footage, views, eyes))]


def _tilted(footage: Footage, views: Views, eyes: Floats) -> Views:
    """For a head that is tossed about. The tilt sets off early, so that it is never too fast."""
    gate, slope = footage.gate, footage.gate.slope(views.lens)
    level = views.pitch + np.arctan(np.clip(views.project(eyes, gate)[1], -1, 1) * slope)
    highest, lowest = (level - np.arctan(up * slope) for up in SAFE_EYE_LINE)
    allowed = FASTEST_TURN * 2 * np.arctan(slope[0] * gate.aspect) / footage.fps
    panning = np.abs(np.diff(np.unwrap(views.yaw)))
    spare = np.append(0, np.cumsum(np.sqrt(np.maximum(allowed**2 - panning**2, 0))))
    lowest, highest = _in_good_time(lowest, spare), -_in_good_time(-highest, spare)
    halfway = (lowest + highest) / 2  # where both cannot be met
    pitch = np.clip(views.pitch, np.minimum(lowest, halfway), np.maximum(highest, halfway))
    return replace(views, pitch=smoothed(pitch, WRIST * footage.fps))


def _in_good_time(least: Floats, spare: Floats) -> Floats:
    """The lowest curve that is nowhere below `least`, and nowhere steeper than `spare`."""
    after = np.maximum.accumulate(least + spare) - spare
    before = np.maximum.accumulate((least - spare)[::-1])[::-1] + spare
    return np.maximum(after, before)
