"""Two groups that meet head on, as single agents or as crowds."""

from itertools import pairwise

import numpy as np
from solver_staging import crowd, go_to, place, play, point, slab, stage_of
from support.shapes import block

from offbook.core.world.clock import STEP
from offbook.core.world.stage import Character

SPACING = 0.9  # metres between agents, as they start
KINDS = ("agents", "crowds", "mixed")


def group(kind, count, start, end, radius, targets, rng):
    """The characters and crowds of a group that goes from round one point to round another."""
    start, end = np.array(start, float), np.array(end, float)
    files = int(np.ceil(np.sqrt(count)))
    if kind == "crowds":
        targets.append(point(*end))
        area = (*(start - files / 2), *(start + files / 2))
        return [], [
            crowd(count, area, go_to(len(targets) - 1), identity=len(targets), radius=radius)
        ]
    agents = []
    for k in range(count):
        offset = (np.array(divmod(k, files)) - (files - 1) / 2) * SPACING
        at = np.append(start + offset + rng.uniform(-0.15, 0.15, 2), 0)
        targets.append(point(*(end + 1.5 * offset)))
        goals, heading = (go_to(len(targets) - 1),), rng.uniform(-np.pi, np.pi)
        agents.append(Character(len(targets), f"Agent {k}", at, heading, radius, goals=goals))
    return agents, []


def meet(kind, walls, trips, counts, radius, seed, seconds, is_through):
    """Returns the run, the walls, and the second from which each is through, or infinity."""
    rng, targets, agents, crowds = np.random.default_rng(seed), [], [], []
    kinds = KINDS[:2] if kind == "mixed" else (kind, kind)
    for own, count, trip in zip(kinds, np.broadcast_to(counts, 2), trips, strict=True):
        singles, members = group(own, int(count), *trip, radius, targets, rng)
        agents, crowds = agents + singles, crowds + members
    pieces = [slab(-22, -22, 22, 22), *walls]
    stage = stage_of(pieces, crowds, targets, seconds, characters=tuple(agents), seed=seed)
    run = play(stage, until=lambda start, now: is_through(start, now).all())
    through = is_through(run.position[0], run.position)
    return run, walls, np.where(through[-1], (~through).sum(axis=0) * STEP, np.inf)


def corridor(kind, width=1.7, length=8.0, counts=16, radius=0.22, seed=0, seconds=45):
    """Between two open squares. A short one is a doorway."""
    half, out = length / 2, length / 2 + 1.5 + np.sqrt(np.max(counts)) / 2
    walls = [block(-half, side * width / 2, half, side * 22) for side in (-1, 1)]
    trips = [((side * out, 0), (-side * (out + 6), 0)) for side in (-1, 1)]

    def is_through(start, position):
        return position[..., 0] * np.sign(start[:, 0]) < -half

    return meet(kind, walls, trips, counts, radius, seed, seconds, is_through)


def bend(kind, width=1.7, counts=16, radius=0.22, seed=0, seconds=45):
    """A corridor with two arms of 4 m, from a square in the west to one in the north."""
    walls = [block(-4, 0, 0, 22), block(-22, 4, -4, 22), block(-4, -22, 22, -width)]
    walls += [block(width, -width, 22, 4)]
    trips = [((-7.5, -1), (3, 13)), ((2.5, 7.5), (-13, -3))]

    def is_through(start, position):
        return np.where(start[:, 0] < -4, position[..., 1] > 4, position[..., 0] < -4)

    return meet(kind, walls, trips, counts, radius, seed, seconds, is_through)


def blocks(kind, width=6.0, depth=10.0, density=1.0, walled=True, seed=0, seconds=30):
    """Two solid blocks, 4 m apart, which head through each other."""
    count, far = round(density * width * depth), 2 * depth + 12
    walls = [block(-far, y, far, y + 0.2) for y in (-0.2, width)] if walled else []
    rng, targets, agents, crowds = np.random.default_rng(seed), [], [], []
    for side in (-1, 1):
        if kind == "crowds":
            targets.append(place((-side * (far - 1), 0, -side * far, width)))
            area = (side * 2, 0, side * (2 + depth), width)
            crowds.append(crowd(count, area, go_to(len(targets) - 1), identity=len(targets)))
            continue
        files = round(width * np.sqrt(density))
        for rank, file in (divmod(k, files) for k in range(count)):
            x, y = side * (2 + (rank + 0.5) * depth * files / count), (file + 0.5) * width / files
            at = np.append(rng.uniform((x - 0.1, y - 0.1), (x + 0.1, y + 0.1)), 0)
            targets.append(point(x - side * (2 * depth + 8), y))
            goals, heading = (go_to(len(targets) - 1),), np.pi * (side > 0)
            agents.append(Character(len(targets), "Agent", at, heading, goals=goals))
    pieces = [slab(-far - 10, -10, far + 10, width + 10), *walls]
    stage = stage_of(pieces, crowds, targets, seconds, characters=tuple(agents), seed=seed)
    return play(stage, leave=kind == "crowds"), walls


def passing_speeds(run):
    """For each second until the blocks have passed each other, the mean speed towards the goal of
    those who are among the other block or have yet to reach it."""
    x = run.position[:: round(1 / STEP), :, 0]
    way = -np.sign(x[0])
    speeds = []
    for before, now in pairwise(x[1:]):
        rear = np.where(way > 0, np.percentile(now[way < 0], 95), np.percentile(now[way > 0], 5))
        passing = (rear - now) * way > 0
        if passing.mean() < 0.15:
            break
        speeds.append(((now - before) * way)[passing].mean())
    return np.array(speeds)
