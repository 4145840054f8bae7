"""What makes one lawful picture better than another. Costs are for a second on the screen."""

import numpy as np

from ..world.arrays import FLAT, Floats, Ints, Mask, dot, length, shortest_turn, unit
from .footage import A_FLOCK, Footage
from .optics import Views
from .setups import Setup
from .sight import Sight
from .solver import Solver, row_medians
from .surroundings import HORIZON, crowd_missed
from .vocabulary import Fragment, Placement, Size

BACK_OF_HEAD_CLOSE, BACK_OF_HEAD_WIDE = 2.2, 0.45
COMPANY_LOST, SHOULDER_LOST = 1.4, 0.35
BUNCHED, APART = 0.5, 0.3  # for two who are one behind the other, and how far across they part
EDGE_ON, SPREAD_OUT = 0.7, np.radians(22)  # for many in a thin line, and the tilt that opens it
PAST_ITS_LEGS, ALONG_THE_BODY = 3.0, np.cos(np.radians(45))  # for one who lies feet first
LYING = 0.3  # of its height, under which its head is
BODY_HIDDEN = 0.6  # when it would be in the frame
DRIFT = 0.5  # for a subject e times larger or smaller than it was framed
DWARFED = 0.6  # for a subject e times smaller than in a long shot
CLUTTER, INTRUDER, VOID = 1.3, 1.0, 0.8  # if all of the frame were
LOW_IN_THE_FRAME = 0.7
IN_A_CROWD = 0.25  # of those costs, where the others are what the shot is of
CUT_FACE, EDGE = 1.5, 1.5  # for a partner's head within this much of the frame, in a single
FOREGROUND = 0.6  # of the way to the subject
OF_THE_SET = {Placement.ESTABLISHING: 2.0, Placement.INSERT: 0.3}
"""On the costs of clutter and of an empty skyline."""
SAME_ANGLE, TURNED_DOWN = np.radians(28), 45.0
NO_CROWD, NO_CROWD_CLOSE = 1.3, 0.7
SKYLINE = np.array([(-0.7, -0.45), (0.0, -0.75), (0.7, -0.45)])
GRID = np.array([(x, y) for x in (-0.75, -0.25, 0.25, 0.75) for y in (-0.35, 0.15, 0.7)])


def staging(footage: Footage, solver: Solver, views: Views, frames: Ints) -> Floats:
    """By stance and frame: whether faces show, and those who should be in the frame are."""
    setup, gate = solver.setup, footage.gate
    field = views.field_at(footage.figure(setup.subject).eyes[frames], gate)
    is_close = (field < solver.tight_within) & (setup.fragment != Fragment.FOLLOW)
    weight = np.where(is_close, BACK_OF_HEAD_CLOSE, BACK_OF_HEAD_WIDE)
    weight = weight * solver.has_face / min(1 + len(setup.company), A_FLOCK)
    cost = weight * solver.facing_away(views, frames) ** 2
    cost += PAST_ITS_LEGS * _is_feet_first(footage, solver, views, frames)
    cost += DRIFT * np.abs(np.log(field / row_medians(field)[:, None]))
    for yaw in setup.avoid:
        cost += TURNED_DOWN * np.maximum(1 - np.abs(shortest_turn(views.yaw - yaw)) / SAME_ANGLE, 0)
    if len(solver.crowd):
        missed = crowd_missed(footage, solver.crowd, views, frames)
        cost += np.where(is_close, NO_CROWD_CLOSE, NO_CROWD) * missed
    for row in setup.company:
        cost += COMPANY_LOST / len(setup.company) * _is_out(footage, views, row, frames, 0.9)
    cost += _bunching(footage, solver, views, frames)
    if setup.placement != Placement.ESTABLISHING and len(setup.company) < A_FLOCK:
        widest = solver.field_for(max(setup.size, Size.LONG_SHOT))
        cost += DWARFED * np.log(np.maximum(field / widest, 1))
    if setup.placement == Placement.EXTERNAL and setup.other is not None:
        cost += SHOULDER_LOST * _is_out(footage, views, setup.other, frames, 1.05)
    elif setup.other is not None and _is_a_single(footage, setup):
        partner, subject = (
            footage.figure(row).head[frames] for row in (setup.other, setup.subject)
        )
        is_nearer = length(partner - views.position) < length(subject - views.position)
        cost += (
            CUT_FACE
            * is_close
            * is_nearer
            * (1 - _is_out(footage, views, setup.other, frames, EDGE))
        )
    return cost


def _is_feet_first(footage: Footage, solver: Solver, views: Views, frames: Ints) -> Mask:
    """No ray is cast at the subject's own body, which hides its face from there."""
    figure = footage.figure(solver.setup.subject)
    head, feet = figure.head[frames], figure.feet[frames]
    is_lying = (head[:, 2] - feet[:, 2] < LYING * figure.build.height) & solver.has_face
    if not is_lying.any():
        return np.zeros(views.yaw.shape, dtype=bool)
    along = dot(unit(views.position - head), unit((feet - head) * FLAT))
    return np.asarray((along > ALONG_THE_BODY) & is_lying)


def _bunching(footage: Footage, solver: Solver, views: Views, frames: Ints) -> Floats:
    """Those who share a frame are told apart only if they are spread over it."""
    setup = solver.setup
    is_of_many = len(setup.company) >= A_FLOCK or len(solver.crowd) > 0
    if setup.placement == Placement.ESTABLISHING and is_of_many:
        return np.asarray(EDGE_ON * np.maximum(1 - np.abs(views.pitch) / SPREAD_OUT, 0))
    if not 0 < len(setup.company) < A_FLOCK:
        return np.zeros(views.yaw.shape)
    heads = [footage.figure(row).head[frames] for row in (setup.subject, *setup.company)]
    across = views.project(np.array(heads)[:, None], footage.gate)[0]
    return np.asarray(BUNCHED * np.maximum(1 - np.ptp(across, axis=0) / APART, 0))


def _is_a_single(footage: Footage, setup: Setup) -> bool:
    is_alone = not setup.company and setup.placement != Placement.POINT_OF_VIEW
    return is_alone and setup.other is not None and not footage.is_thing(setup.other)


def company_hidden(
    footage: Footage, sight: Sight, setup: Setup, views: Views, frames: Ints
) -> Floats:
    """Only the first of the company is looked for, since a crowd always hides some of its own."""
    if not setup.company:
        return np.zeros(views.yaw.shape)
    row = setup.company[0]
    head = footage.figure(row).head[frames]
    hidden = sight.is_hidden(views.position, footage.surface(row, head, views), frames, [row])
    return COMPANY_LOST / len(setup.company) * hidden


def semantics(footage: Footage, sight: Sight, setup: Setup, views: Views, frames: Ints) -> Floats:
    """By stance and frame: things that loom in the foreground, and what is behind."""
    figure, at = footage.figure(setup.subject), views.position
    near = FOREGROUND * length(figure.eyes[frames] - at)
    middle = (figure.head[frames] + figure.feet[frames]) / 2
    grid = at + views.through(GRID, footage.gate) * near[..., None]
    ahead = np.concatenate([grid, np.broadcast_to(middle, (1, *at.shape))])
    behind = at + views.through(SKYLINE, footage.gate) * (HORIZON * FLAT)
    walled = sight.reach(at, np.concatenate([ahead, behind]), frames) < 1
    cost = CLUTTER / len(GRID) * walled[: len(GRID)].sum(axis=0)
    cost += VOID * (~walled[len(ahead) :]).mean(axis=0)
    cost *= OF_THE_SET.get(setup.placement, 1.0)
    own = [setup.subject, *setup.company]
    if setup.other is not None and setup.placement != Placement.INTERNAL:
        own.append(setup.other)
    met = sight.meets_body(at, ahead, frames, own)
    shows_body = np.abs(views.project(middle, footage.gate)[1]) < LOW_IN_THE_FRAME
    shows_body &= not footage.is_thing(setup.subject)
    in_the_way = BODY_HIDDEN * (shows_body & (walled[len(GRID)] | met[-1]))
    in_the_way += INTRUDER / len(GRID) * met[:-1].sum(axis=0)
    is_of_a_crowd = len(setup.company) >= A_FLOCK
    return np.asarray(cost + in_the_way * (IN_A_CROWD if is_of_a_crowd else 1.0))


def _is_out(footage: Footage, views: Views, row: int, frames: Ints, edge: float) -> Floats:
    across, up, _ = views.project(footage.figure(row).head[frames], footage.gate)
    return (np.maximum(np.abs(across), np.abs(up)) > edge).astype(float)
