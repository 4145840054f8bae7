"""Tells what each of some clips is for, by what it does, with its name as a hint."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...world.arrays import UP, angle_of, length, shortest_turn
from ...world.clips import GAITS, IDLE, MATCHED, RUN, START, STEP_ASIDE, STOP, TURN, WALK
from ...world.interactions import SIT, SIT_DOWN, STAND_UP
from ..names import guess_purpose, plain_name, words
from ..rotations import rotate
from ..skeleton.slots import BODY, sided
from .reference import ReferenceMotion

GESTURE, POSE = "gesture", "pose"
BRIEFEST_GAIT = 0.25  # seconds
KINDS = (*MATCHED, SIT_DOWN, SIT, STAND_UP)
# Lengths are legs, and speeds are legs a second.
GOING, STILL, FAR = 0.45, 0.3, 0.8
RUNNING_SPEED, IN_FLIGHT = 2.4, 0.12  # and the share of the time with both feet up
LOW_HIPS, SEAT_HIPS = 0.68, (0.35, 0.8)
OFF_THE_FLOOR = 0.35
LEVEL_THIGH, UPRIGHT, HANGING, RAISED = 0.6, 0.7, 0.6, 0.15  # cosines from the vertical
BRIEFLY, BUSY_ARMS = 0.08, 0.15  # of the time
TURNED, ASTRAY = np.radians([30, 50])
_PLAIN_WORDS = {
    *("walk", "walking", "run", "running", "jog", "jogging", "idle", "stand", "standing", "to"),
    *("start", "stop", "turn", "turning", "around", "left", "right", "back", "backward"),
    *("backwards", "side", "step", "strafe", "change", "direction", "sit", "sitting", "down"),
    *("up", "mixamo", "com", "layer", "quick", "slow", "fast", "sway"),
    *("stroll", "strolling", "amble", "saunter", "sprint", "sprinting"),
}


class Traits(NamedTuple):
    """What is known of a clip without its frames."""

    kind: str
    unsteadiness: float = 0.0
    """Of several walks, runs or idles, the steadiest is the one that is looped."""


def traits_of(motion: ReferenceMotion) -> Traits:
    if motion.seconds < BRIEFEST_GAIT:
        return Traits(POSE)
    position, heading = motion.path()
    velocity = np.gradient(position, axis=0) * motion.rate
    speed, unsteadiness = length(velocity), float(np.ptp(heading))
    upright = {slot: rotate(motion.turns[:, BODY.index(slot)], UP)[:, 2] for slot in BODY}
    thighs = np.maximum(*(upright[slot] for slot in sided("Thigh")))
    hips = motion.hips[:, 2]
    is_seated = (thighs < LEVEL_THIGH) & (hips > SEAT_HIPS[0]) & (hips < SEAT_HIPS[1])
    is_seated &= upright["Chest"] > LEVEL_THIGH
    if is_seated[0] or is_seated[-1]:
        ends = {(True, True): SIT, (False, True): SIT_DOWN, (True, False): STAND_UP}
        is_near = length(position - position[0]).max() < 2 * FAR and speed.max() < RUNNING_SPEED / 2
        return Traits(ends[bool(is_seated[0]), bool(is_seated[-1])] if is_near else GESTURE)
    is_raised = np.minimum(*(upright[slot] for slot in sided("UpperArm"))) < RAISED
    is_unusual = (hips < LOW_HIPS) | (upright["Chest"] < UPRIGHT) | is_raised
    if is_unusual.mean() > BRIEFLY or motion.feet[..., 2].min(axis=1).max() > OFF_THE_FLOOR:
        return Traits(GESTURE)
    if speed.max() < GOING or speed.sum() / motion.rate < FAR / 2:
        arms = np.minimum.reduce([upright[slot] for slot in sided("UpperArm", "Forearm")])
        is_busy = (arms < HANGING).mean() > BUSY_ARMS or not motion.planted.any(axis=1).all()
        kind = GESTURE if is_busy else TURN if abs(heading[-1] - heading[0]) > 2 * TURNED else IDLE
        return Traits(kind, unsteadiness)
    going = speed > GOING
    if np.median(np.abs(shortest_turn(angle_of(velocity) - heading))[going]) > ASTRAY:
        return Traits(STEP_ASIDE)
    if np.ptp(np.percentile(heading[going], (10, 90))) > TURNED:
        return Traits(TURN)
    if speed[0] < STILL or speed[-1] < STILL:
        return Traits(START if speed[0] < speed[-1] else STOP)
    flies = (~motion.planted.any(axis=1)).mean() > IN_FLIGHT
    kind = RUN if flies and speed.mean() > RUNNING_SPEED else WALK
    return Traits(kind, unsteadiness + float(speed.std() / speed.mean()))


def assign_purposes(clips: dict[str, Traits]) -> dict[str, str]:
    """By name, with the best of each class first. A gesture's purpose is its name.

    Of "Walking" and "Drunk Walk", only the plainer is a walk.
    """
    named = {name: _words_of(name, clips) for name in clips}
    kinds = {name: _kind(" ".join(named[name]), traits.kind) for name, traits in clips.items()}
    extra = {name: len(set(own) - _PLAIN_WORDS) for name, own in named.items()}
    purposes: dict[str, str] = {}
    for name in sorted(clips, key=lambda n: (extra[n], len(named[n]), clips[n].unsteadiness, n)):
        kind, own = kinds[name], " ".join(named[name])
        is_plainest = extra[name] == min(extra[other] for other in clips if kinds[other] == kind)
        # A skip is no walk and a look round is no idle, whatever their feet do.
        is_odd = kind in GAITS and extra[name] > 0 and (guess_purpose(own) or ("",))[0] != kind
        has_room = kind in MATCHED or kind not in purposes.values()
        if kind != GESTURE and is_plainest and has_room and not is_odd:
            purposes[name] = kind
        else:
            purposes[name] = gesture_purpose(name, own, purposes.values())
    return purposes


def gesture_purpose(name: str, plain: str, taken: Collection[str] = ()) -> str:
    """Its plain name if that is free, and else its whole one."""
    choices = plain, name.lower(), f"{name.lower()} 2"
    return next((each for each in choices if each and each not in (*KINDS, *taken)), choices[-1])


def _words_of(name: str, clips: dict[str, Traits]) -> list[str]:
    """Without serial letters, and the words that only say whose clips they all are."""
    shared = set.intersection(*(set(words(each)) for each in clips)) - _PLAIN_WORDS
    own = words(plain_name(name, without=shared if len(clips) > 1 else ()))
    return [word for word in own if len(word) > 1]


def _kind(name: str, seen: str) -> str:
    """A name that says just one thing is believed, as is one for what the feet cannot tell."""
    purpose, (others, _) = guess_purpose(name) or (seen, (1, 0))
    if seen == POSE and purpose in (POSE, WALK, RUN):
        return GESTURE
    return purpose if purpose not in KINDS or not others or seen == POSE else seen
