"""The scenes by which crowds are compared with measured people. All use the default settings."""

import numpy as np
from solver_staging import crowd, go_to, place, play, slab, stage_of
from support.shapes import block

from offbook.core.world.clock import STEP

WALL = 0.2


def weidmann(density):
    return 1.34 * (1 - np.exp(-1.913 * (1 / density - 1 / 5.4)))


def crossings(run, axis, level, sign=1):
    """For each who crosses a line, the first time that it does and where; in order of time."""
    beyond = sign * (run.position[..., axis] - level) > 0
    rows = np.flatnonzero(beyond.any(axis=0) & ~beyond[0])
    steps = beyond[:, rows].argmax(axis=0)
    order = np.argsort(steps)
    return steps[order] * STEP, run.position[steps, rows, 1 - axis][order]


def room(width, depth, south=(), north=(), thickness=WALL):
    """Walls round a room with a corner at the origin, and doors 1 m wide at some values of x."""
    walls = [block(x, 0, x + thickness, depth) for x in (-thickness, width)]
    for doors, y in ((south, -thickness), (north, depth)):
        ends = [-thickness, *(x + side for x in doors for side in (-0.5, 0.5)), width + thickness]
        walls += [block(a, y, b, y + thickness) for a, b in zip(ends[::2], ends[1::2], strict=True)]
    return walls


def corridor(length, width):
    return [block(-2, y, length + 2, y + WALL) for y in (-WALL, width)]


def one_person():
    """RiMEA 1. Returns the seconds that 40 m take."""
    walker = crowd(1, (0, 0.7, 0.6, 1.3), go_to(), speed=1.33, variation={})
    pieces = [slab(-2, -1, 46, 3), *corridor(44, 2)]
    run = play(stage_of(pieces, [walker], [place((43, 0, 44, 2))], 40), leave=True)
    return crossings(run, 0, run.position[0, 0, 0] + 40)[0][0]


def corner(count, width, length, seconds=60):
    """A corridor that turns left round the origin. RiMEA 6 has 20 people, 2 m and 10 m."""
    walls = [
        block(-length, 0, 0, length),
        block(-length, -width - WALL, width + WALL, -width),
        block(width, -width, width + WALL, length),
    ]
    people = crowd(count, (-length, -width, -0.4 * length, 0), go_to())
    pieces = [slab(-length, -width, width, length), *walls]
    end = place((0, length - 1, width, length))
    return play(stage_of(pieces, [people], [end], seconds), leave=True), walls


def distances_from_corner(run):
    """At which each passes the diagonal of the bend."""
    beyond = run.position[..., 0] + run.position[..., 1] > 0
    rows = np.flatnonzero(beyond.any(axis=0))
    return np.linalg.norm(run.position[beyond[:, rows].argmax(axis=0), rows, :2], axis=1)


def hall(doors, count=1000):
    """RiMEA 9: doors in the south wall, and for four of them in the north wall too."""
    north = (7.5, 22.5) if doors == 4 else ()
    walls = room(30, 20, (7.5, 22.5), north)
    exits = [(x - 1.5, -3, x + 1.5, -2) for x in (7.5, 22.5)]
    exits += [(x - 1.5, 22, x + 1.5, 23) for x in north]
    people = crowd(count, (0, 0, 30, 20), go_to())
    stage = stage_of([slab(-1, -4, 31, 24), *walls], [people], [place(*exits)], 600)
    return play(stage, leave=True), walls


def near_and_far_door(count=1000, seconds=600):
    """RiMEA 11: everyone starts to the west of two doors, which are 5 m apart."""
    walls = room(30, 20, north=(22.5, 27.5))
    exits = place((21.5, 22, 23.5, 23), (26.5, 22, 28.5, 23))
    people = crowd(count, (0, 0, 20, 20), go_to())
    stage = stage_of([slab(-1, -1, 31, 24), *walls], [people], [exits], seconds)
    return play(stage, leave=True), walls


def share_of_far_door(run):
    return (crossings(run, 1, 20.1)[1] > 25).mean()


def one_door(count=120, speed=1.34, fps=24, thickness=WALL, seed=0):
    """A room of 8 m by 8 m. At 4 m/s, they are in a panic."""
    walls = room(8, 8, north=(4,), thickness=thickness)
    people = crowd(count, (0, 0, 8, 8), go_to(speed=speed))
    pieces, outside = [slab(-3, -3, 11, 14), *walls], place((0, 12, 8, 13))
    return play(stage_of(pieces, [people], [outside], 150, fps, seed=seed), leave=True), walls


def flow_of(times):
    """People a second, leaving out the first and last tenth."""
    steady = times[len(times) // 10 : -len(times) // 10]
    return (len(steady) - 1) / (steady[-1] - steady[0])


def speed_at(density, seconds=20):
    """The density and the speed in the middle of a full corridor, once it has got going."""
    length, width = 3 * seconds + 10, 4
    people = crowd(round(density * length * width), (0, 0, length, width), go_to())
    pieces = [slab(-2, -1, length + 32, width + 1), *corridor(length + 30, width)]
    end = place((length + 29, 0, length + 30, width))

    def pack(view):
        """Chance alone leaves too many gaps for a crush, so they start in staggered rows."""
        if view.step == 0 and density > 2.5:
            bodies = view.bodies
            rank, file = np.divmod(np.arange(len(bodies)), 7)
            bodies.position[:, 0] = (rank + file % 2 / 2) * length / (rank.max() + 1)
            bodies.position[:, 1], bodies.present[:] = (file + 0.5) * width / 7, True

    run = play(stage_of(pieces, [people], [end], seconds), each_step=pack)
    run.present[0] = False  # they had not been packed yet
    late = slice(len(run.velocity) // 2, None)
    inside = np.abs(run.position[1:][late, :, 0] - 0.6 * length) < 5
    return inside.sum(axis=1).mean() / (10 * width), run.velocity[late, :, 0][inside].mean(), run


def counterflow(density=1.0, length=60, width=6, seconds=24, seed=0):
    """Two streams that start mixed all along a corridor."""
    count, area = round(density * length * width / 2), (0, 0, length, width)
    streams = [crowd(count, area, go_to(k), identity=k + 1) for k in range(2)]
    ends = [place((length + 1, 0, length + 2, width)), place((-2, 0, -1, width))]
    pieces = [slab(-2, -1, length + 2, width + 1), *corridor(length, width)]
    return play(stage_of(pieces, streams, ends, seconds, seed=seed), leave=True)


def lanes(run, now, west, east):
    """Between two values of x: the share of those in line ahead who go the same way, and the
    mean speed towards the goal."""
    way = np.where(run.view.bodies.crowd == 0, 1, -1)
    x, y, _ = run.position[now].T
    inside = run.present[now] & (x > west) & (x < east)
    in_line = (np.abs(y[inside, None] - y) < 0.3) & (np.abs(x[inside, None] - x) < 4)
    in_line &= run.present[now] & (x[inside, None] != x)
    speed = (x - run.position[now - 24, :, 0]) * way
    return (way[inside, None] == way)[in_line].mean(), speed[inside].mean()


PILLAR, BAY = 0.6, 10.0


def pillars(side):
    """The least corners of the pillars in a square hall, one to each bay."""
    steps = np.arange(BAY / 2, side - 1, BAY)
    return [(x, y) for x in steps for y in steps]


def two_streams(count, seconds):
    """A square hall at one person a square metre. Its two halves head through each other."""
    side = float(np.sqrt(count))
    walls = [block(x, y, x + PILLAR, y + PILLAR) for x, y in pillars(side)] + corridor(side, side)
    halves = (0, 0, side / 2, side), (side / 2, 0, side, side)
    streams = [crowd(count // 2, area, go_to(k), identity=k + 1) for k, area in enumerate(halves)]
    ends = [place((side, 0, side + 2, side)), place((-2, 0, 0, side))]
    return stage_of([slab(-2, 0, side + 2, side), *walls], streams, ends, seconds), walls
