"""Chooses a frame for each step of a path, and hides the jumps by inertialization (Bollo 2018)."""

from dataclasses import dataclass

import numpy as np

from ...world.arrays import Floats, Mask, length, smoothstep, unit
from ...world.clips import MotionDatabase, Skeleton
from ...world.clock import STEP
from ...world.smoothing import at_frames, dilated, smoothed
from ...world.stretches import as_slice, mask_of, runs
from ..library.reference import ReferenceMotion, retarget
from ..path import Path
from ..posture import Posture
from ..rotations import compose, from_vector, inverse, to_vector
from ..skeleton.slots import BODY
from .database import PATH_FEATURES, path_features

# Times are steps, and lengths are legs.
SEARCH_EVERY = 5
LOYALTY = 0.035  # the cost that a jump must save
SPARE_FRAMES = 10  # that a clip must have left
RATES = (0.8, 1.25)  # times its own pace at which a clip may play
RATE_DAMPING = 0.5  # a second: added to both speeds, so that slow ones do not set the pace
SETTLES_IN = 9
BEFORE, AFTER = 14, 20  # that a start takes before the path moves, and a stop afterwards
POOR_MATCH = 0.55  # the cost beyond which the library has nothing like this stretch
FADE, HIPS_EASE = 2.5, 1.2
SHORTEST_MATCH, SHORTEST_CONTACT = 24, 2


@dataclass(frozen=True, eq=False)
class Matched:
    """At each step."""

    influence: Floats
    posture: Posture
    """From rest, in the body's space."""
    planted: Mask
    foot_speed: Floats


def match(database: MotionDatabase, skeleton: Skeleton, path: Path, free: Mask) -> Matched | None:
    """Wherever it is `free` to, and the database has something that suits."""
    steps = len(path.heading)
    bouts = [range(each.start - BEFORE, each.stop + AFTER) for each in runs(path.is_moving)]
    wanted = mask_of(bouts, steps) & free
    ahead = path_features(path.position / skeleton.leg_length, path.heading)
    speed = path.speed / skeleton.leg_length
    frames, cost, jumps = np.zeros(steps), np.full(steps, np.inf), list[tuple[int, float]]()
    for stretch in runs(wanted, SHORTEST_MATCH):
        own = as_slice(stretch)
        frames[own], cost[own], found = _search(database, ahead[own], speed[own])
        jumps += [(stretch.start + step, left_at) for step, left_at in found]
    good = mask_of(runs(cost < POOR_MATCH, SHORTEST_MATCH), steps)
    if not good.any():
        return None
    # Kept within the stretches, since outside them there is no pose to fade from.
    core = 1 - dilated(1.0 - good, int(3 * FADE))
    influence = smoothed(core, FADE).round(6)
    motion = _inertialized(database, frames, jumps)
    planted = [
        mask_of(runs(f, SHORTEST_CONTACT, SHORTEST_CONTACT), steps) for f in motion.planted.T
    ]
    foot_speed = at_frames(database.foot_speed, frames)
    # Retargeting stands it on the lower foot, so the hips jolt as the other takes over.
    posture, recorded = retarget(motion, skeleton), motion.hips[:, 2] * skeleton.leg_length
    posture.shift[:, 2] = recorded + smoothed(posture.shift[:, 2] - recorded, HIPS_EASE)
    return Matched(influence, posture, np.column_stack(planted), foot_speed)


def _search(
    database: MotionDatabase, ahead: Floats, speed: Floats
) -> tuple[Floats, Floats, list[tuple[int, float]]]:
    """The frames; how badly their paths match; and each jump's step and the frame it left."""
    features, steps = database.features, len(speed)
    paths, feet = features[:, :PATH_FEATURES], features[:, PATH_FEATURES:]
    path_sizes = (paths**2).sum(axis=1) + np.where(database.remaining < SPARE_FRAMES, np.inf, 0)
    foot_sizes = (feet**2).sum(axis=1)
    frames, cost, jumps, frame = np.zeros(steps), np.zeros(steps), [], -1.0
    for step in range(0, steps, SEARCH_EVERY):
        # Squared distances, less the query's own size, which is the same for all.
        costs, now = path_sizes - 2 * (paths @ ahead[step]), round(frame)
        if step:
            costs += foot_sizes - 2 * (feet @ feet[now])
            costs[now] -= LOYALTY
        best = int(costs.argmin())
        if best != now:
            if step:
                jumps.append((step, frame))
            frame = float(best)
        rate = np.clip((speed[step] + RATE_DAMPING) / (database.speed[best] + RATE_DAMPING), *RATES)
        own = slice(step, step + SEARCH_EVERY)
        frames[own] = frame + rate * np.arange(len(frames[own]))
        cost[own] = length(paths[best] - ahead[step]) ** 2
        frame += rate * SEARCH_EVERY
    return frames, cost, jumps


def _inertialized(
    database: MotionDatabase, frames: Floats, jumps: list[tuple[int, float]]
) -> ReferenceMotion:
    """After a jump, the old pose's difference from the new, and its rate of change, die away."""

    def pose(at: Floats) -> tuple[Floats, Floats]:
        points = np.concatenate([database.hips[:, None], database.feet], axis=1)
        return unit(at_frames(database.turns, at)), at_frames(points, at)

    turns, points = pose(frames)
    offsets = np.zeros((len(frames) + SETTLES_IN, len(BODY) + 3, 3))
    if jumps:
        steps, left_at = np.array([step for step, _ in jumps]), np.array([at for _, at in jumps])
        gaps = []
        for later in (0, 1):
            (old, old_points), (new, new_points) = (
                pose(left_at + later),
                pose(frames[steps] + later),
            )
            gaps.append(np.hstack([to_vector(compose(old, inverse(new))), old_points - new_points]))
        done = np.arange(SETTLES_IN) / SETTLES_IN
        curves = np.array([1 - smoothstep(done), SETTLES_IN * done * (1 - done) ** 2])
        decay = np.einsum("ct,cnjk->ntjk", curves, np.array([gaps[0], gaps[1] - gaps[0]]))
        np.add.at(offsets, steps[:, None] + np.arange(SETTLES_IN), decay)
    turns = compose(from_vector(offsets[: len(frames), : len(BODY)]), turns)
    points = points + offsets[: len(frames), len(BODY) :]
    planted = database.planted[frames.round().astype(int)]
    return ReferenceMotion(
        (len(frames) - 1) * STEP, BODY, turns, points[:, 0], points[:, 1:], planted
    )
