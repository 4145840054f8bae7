"""One step of every character's performance, and the loop over a whole take."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import Floats, Ints, Mask, length
from ..world.clips import ClipSet
from ..world.work import Progress, Work
from .clip_tables import ClipTables, gait_weights
from .feet import Bodies, Feet, Ground, lift_off, place_feet, strain, unsettled
from .gait import Gait, advance, wanted_level
from .gaze import turn_heads
from .gestures import Gestures, join_in, play
from .rotations import body_axes

PACE_SPREAD = 0.16  # so that copies who begin a clip together drift apart


@dataclass(frozen=True)
class Cues:
    """What the characters do: arrays of (characters, ...), or (steps, characters, ...)."""

    position: Floats  # (..., 3): the ground beneath each
    heading: Floats  # radians, unwrapped, counter-clockwise from +X
    attention: Floats | None = None  # (..., 3): a point to look at, or NaN
    gesture: Ints | None = None  # a clip to play over the gait (`ClipSet.index`), or -1
    rate: Floats | None = None  # how many times its own pace that clip plays at
    aloft: Mask | None = None  # its gait stands idle, and its feet are left alone

    def at(self, step: int) -> "Cues":
        arrays = (getattr(self, field.name) for field in fields(self))
        return Cues(*(None if array is None else array[step] for array in arrays))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Performance:
    """Arrays whose first axis is the characters at one step, or the steps of one character."""

    weights: Floats  # (..., clips): they sum to 1
    phases: Floats  # (..., clips): unwrapped
    level: Floats  # of the gait
    gait_phase: Floats
    gaze: Floats  # (..., 2): the head's yaw and pitch from where the clips point it
    foot_shift: Floats  # (..., legs, 3): from where the clips put each sole, in the body's space
    foot_tilt: Floats  # (..., legs): radians, toes up
    crouch: Floats  # metres
    pitch: Floats  # radians, nose up, about the ground point: for the caller to put on the root


@dataclass
class PerformerState:
    """All that the next step needs from the last."""

    position: Floats
    heading: Floats
    idle_phase: Floats
    idle_pace: Floats
    gaze: Floats
    gait: Gait
    feet: Feet
    gestures: Gestures


def start(
    clip_tables: ClipTables, position: Floats, heading: Floats, speed: Floats, chance: Floats
) -> PerformerState:
    """The state before the first step. `chance`, from 0 to 1, puts copies out of step."""
    count = len(clip_tables)
    level = wanted_level(clip_tables, speed, was_running=np.zeros(count, dtype=bool))
    return PerformerState(
        position=position.copy(),
        heading=heading.copy(),
        idle_phase=chance.copy(),
        idle_pace=1.0 + PACE_SPREAD * (chance - 0.5),
        gaze=np.zeros((count, 2)),
        gait=Gait(level, chance.copy(), *np.zeros((3, count))),
        feet=Feet.unplaced(clip_tables),
        gestures=Gestures(*np.zeros((2, *clip_tables.duration.shape))),
    )


def step(
    clip_tables: ClipTables,
    state: PerformerState,
    cues: Cues,
    dt: float,
    ground: Ground | None = None,
) -> Performance:
    """Advance the state to the cues, and say how everyone is posed there."""
    afoot = ~_or_filled(cues.aloft, (len(clip_tables),), False)
    moves = (cues.position - state.position) * afoot[:, None]
    bodies = Bodies(cues.position, cues.heading, moves / dt)
    turn_rate = (cues.heading - state.heading) * afoot / dt
    state.position, state.heading = cues.position.copy(), cues.heading.copy()

    velocity = _in_body_space(bodies.velocity, cues.heading, np.zeros(len(clip_tables)))
    astray, stretched = (
        unsettled(clip_tables, state.feet, state.gait),
        strain(clip_tables, state.feet),
    )
    advance(clip_tables, state.gait, velocity, turn_rate, astray, stretched, dt)
    place_feet(clip_tables, state.feet, state.gait, bodies, ground, dt)
    lift_off(clip_tables, state.feet, ~afoot)
    asked, rate = _or_filled(cues.gesture, afoot.shape, -1), _or_filled(cues.rate, afoot.shape, 1.0)
    play(clip_tables, state.gestures, asked, rate, dt)

    attention = _or_filled(cues.attention, cues.position.shape, np.nan)
    target = _in_body_space(attention - cues.position, cues.heading, state.feet.pitch)
    state.gaze = turn_heads(state.gaze, target - clip_tables.eyes, dt)

    idle_duration = clip_tables.duration[np.arange(len(clip_tables)), clip_tables.gaits[:, 0]]
    state.idle_phase = state.idle_phase + dt * state.idle_pace / idle_duration
    return _performance(clip_tables, state)


def perform(
    clip_sets: Sequence[ClipSet],
    cues: Cues,
    chance: Floats,
    dt: float,
    ground: Ground | None = None,
) -> Work[list[Performance]]:
    """Each character's performance over a whole take.

    `ground` gives the height of the ground near points (n, 3), or NaN where there is none.
    """
    clip_tables = ClipTables.of(clip_sets)
    # A shot may open on characters who are already moving.
    first_move = cues.position[min(1, len(cues.position) - 1)] - cues.position[0]
    aloft = _or_filled(cues.at(0).aloft, chance.shape, False)
    speed = length(first_move[:, :2]) * ~aloft / dt
    state = start(clip_tables, cues.position[0] - first_move, cues.heading[0], speed, chance)
    if cues.gesture is not None:
        join_in(clip_tables, state.gestures, np.where(aloft, cues.gesture[0], -1), chance)
    steps = []
    for index in range(len(cues.position)):
        yield Progress("Placing feet", index / len(cues.position))
        steps.append(step(clip_tables, state, cues.at(index), dt, ground))
    tracks = [
        np.stack([getattr(each, field.name) for each in steps], axis=1)
        for field in fields(Performance)
    ]
    return [Performance(*(track[row] for track in tracks)) for row in range(len(clip_tables))]


def _performance(clip_tables: ClipTables, state: PerformerState) -> Performance:
    gait, feet = state.gait, state.feet
    weights, phases = state.gestures.weight.copy(), state.gestures.phase.copy()
    gait_share = np.maximum(1 - weights.sum(axis=1), 0)
    rows, gaits = np.nonzero(clip_tables.gaits >= 0)
    clips = clip_tables.gaits[rows, gaits]
    weights[rows, clips] = gait_weights(gait.level)[rows, gaits] * gait_share[rows]
    in_step = gait.phase[rows] + clip_tables.left_contact[rows, clips]
    phases[rows, clips] = np.where(gaits == 0, state.idle_phase[rows], in_step)
    # The feet were placed for the gait's pose, so a clip played over it takes them back.
    return Performance(
        weights=weights,
        phases=phases,
        level=gait.level,
        gait_phase=gait.phase,
        gaze=state.gaze,
        foot_shift=feet.shift * gait_share[:, None, None],
        foot_tilt=(feet.slope - feet.pitch[:, None]) * gait_share[:, None],
        crouch=feet.crouch * gait_share,
        pitch=feet.pitch,
    )


def _in_body_space(vectors: Floats, heading: Floats, pitch: Floats) -> Floats:
    return np.einsum("nij,ni->nj", body_axes(heading, pitch), vectors)


def _or_filled(given: NDArray[Any] | None, shape: tuple[int, ...], value: float) -> NDArray[Any]:
    return np.full(shape, value) if given is None else given
