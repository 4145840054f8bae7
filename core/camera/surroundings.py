"""What else a picture shows, beside its subject: the end of the set, other faces, and a crowd.

Views are by stance and frame, and so is what is found of them.
"""

from itertools import product

import numpy as np

from ..world.arrays import Floats, Ints, Mask, angle_of, direction_of, dot, length, unit
from .footage import Footage
from .optics import Views, axes_of
from .sight import Sight

HORIZON = 80.0  # metres
BORDER = 0.98 * np.array(
    [*product((-1, 1), (-1, 0)), *product((-1, -0.5, 0, 0.5, 1), (1,)), (0, -1)]
)
"""Spots on the screen."""
AS_THE_HORIZON = np.radians(10)  # below the level, within which the floor's edge is not noticed
STILL_EVERY, MOVING_EVERY = 5.0, 1.0  # seconds between looks for the end of the set
FACE = 0.4  # head heights from the eyes
PLAIN_FACE = 1 / 12  # of the frame's height, from which a head is large enough to be sliced
IN_PROFILE = np.cos(np.radians(105))
IN_THE_FRAME, A_CROWD = 0.9, 3  # of the screen, and members
MOST_MEMBERS, CROWD_WITHIN = 24, 12.0  # that are looked for, and heights of the subject


def void_shown(footage: Footage, sight: Sight, subject: int, views: Views, frames: Ints) -> Floats:
    """How much of the border looks past the floor's edge, or over the walls of a roofless room."""
    is_still = (views.yaw == views.yaw[:, :1]).all() and not np.ptp(views.position, axis=1).any()
    spells = (frames - frames[0]) // footage.frames(STILL_EVERY if is_still else MOVING_EVERY)
    _, nearest, lengths = np.unique(spells, return_inverse=True, return_counts=True)
    looks = np.cumsum(lengths) - (lengths + 1) // 2
    views, frames = views[:, looks], frames[looks]
    has_floor, has_walls = (each[frames] for each in sight.set_about(subject))
    ways = unit(views.through(BORDER, footage.gate))
    dips = -np.arcsin(ways[..., 2])
    counts = has_walls | (has_floor & (dips.max(axis=0) > AS_THE_HORIZON))
    # In the open, the sky is no fault: the edge is looked for as high as it would be noticed.
    dips = np.where(has_walls, dips, np.maximum(dips, AS_THE_HORIZON))
    ways = axes_of(angle_of(ways), -dips)[2]
    counts = np.broadcast_to(counts, dips.shape)
    starts = np.broadcast_to(views.position, ways.shape)[counts]
    is_void = np.zeros(counts.shape, dtype=bool)
    if len(starts):
        when = np.broadcast_to(frames, counts.shape)[counts]
        is_void[counts] = sight.meets_nothing(starts, starts + HORIZON * ways[counts], when)
    return np.asarray(is_void.mean(axis=0)[:, nearest])


def slices_a_face(
    footage: Footage, sight: Sight, but: list[int], views: Views, frames: Ints, margin: float
) -> Mask:
    """The back of a head may be cut, as it is over a shoulder."""
    found, gate, faces = np.zeros(views.yaw.shape, dtype=bool), footage.gate, footage.faces
    if set(footage.featured) <= set(but):
        return found
    eyes = faces.eyes[:, None, frames]
    across, up, depth = views.project(eyes, gate)
    heads = faces.height[:, None, None]
    size = heads / (2 * np.maximum(depth, heads) * gate.slope(views.lens))
    reach = 2 * FACE * size * margin
    past = np.maximum((np.abs(across) - 1) * gate.aspect, np.abs(up) - 1)
    is_sliced = (np.abs(past) < reach) & (size * margin > PLAIN_FACE)
    is_sliced &= faces.present[:, None, frames]
    is_sliced[[place for place, row in enumerate(footage.featured) if row in but]] = False
    if not is_sliced.any():
        return found
    who, stance, sample = is_sliced.nonzero()
    starts, ends = views.position[stance, sample], eyes[who, 0, sample]
    facing = faces.facing[who, frames[sample]]
    shows = dot(direction_of(facing), unit((starts - ends)[:, :2])) > IN_PROFILE * margin
    shows[shows] = sight.reach(starts[shows], ends[shows], frames[sample[shows]]) == 1
    found[stance[shows], sample[shows]] = True
    return found


def crowd_missed(footage: Footage, members: Ints, views: Views, frames: Ints) -> Floats:
    """From 0, with a few of some members in the picture, to 1, with none."""
    if not len(members):
        return np.zeros(views.yaw.shape)
    chests = footage.chests(frames, members).swapaxes(0, 1)[:, None]
    across, up, _ = views.project(chests, footage.gate)
    is_in = np.maximum(np.abs(across), np.abs(up)) < IN_THE_FRAME
    is_in &= footage.present(frames, members).T[:, None]
    return np.asarray(1 - np.minimum(is_in.sum(axis=0) / min(A_CROWD, len(members)), 1))


def crowd_about(footage: Footage, sight: Sight, subject: int, frame: int) -> Ints:
    """Some of the members who can be seen from where a single character is, or none if few can."""
    at, rows = np.array([frame]), footage.extras
    if not len(rows) or subject >= footage.singles:
        return rows[:0]
    rows, figure = rows[footage.present(at, rows)[0]], footage.figure(subject)
    chests = footage.chests(at, rows)[0]
    near = np.argsort(length(chests - figure.head[frame]))[:MOST_MEMBERS]
    near = near[length(chests[near] - figure.head[frame]) < CROWD_WITHIN * figure.build.height]
    near = near[sight.reach(figure.head[at], chests[near, None], at)[:, 0] == 1]
    return rows[near] if len(near) >= A_CROWD else rows[:0]
