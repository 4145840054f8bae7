"""A lead crosses a tavern, among its tables and patrons."""

import numpy as np
from solver_checks import room
from solver_staging import crowd, distance_to, go_to, place, play, point, slab, stage_of
from support.shapes import block

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.world.clock import STEP
from offbook.core.world.stage import Character, Goal

WIDTH, DEPTH = 12.0, 7.0
START, END = np.array([0.7, 1.0, 0.0]), np.array([10.7, 5.6, 0.0])  # 11 m apart
SETS_OFF = 2.0  # seconds
TABLES = [
    block(x, y, x + 1.2, y + 0.7, 0, 0.75) for x in (1.5, 3.8, 6.1, 8.4) for y in (1.0, 2.9, 4.6)
]
FURNITURE = [*room(WIDTH, DEPTH), *TABLES, block(1, 6.3, 8, 7, 0, 1.1)]


def standing_room(count, rng):
    spots = [START[:2]]
    while len(spots) <= count:
        spot = rng.uniform((0, 0), (WIDTH, DEPTH))
        is_clear = min(distance_to(box, spot) for box in FURNITURE) > 0.3
        if is_clear and np.linalg.norm(spots - spot, axis=1).min() > 0.6:
            spots.append(spot)
    return np.column_stack([spots[1:], np.zeros(count)])


def cross_tavern(kind="agents", patrons=40, wandering=False, seed=0, seconds=20):
    """Returns the run, and the seconds that the lead takes. Her Arrive Frame has her hurry."""
    rng = np.random.default_rng(seed)
    goals = (Goal(GOAL_KINDS["WANDER"].item.number, (1,)),) if wandering else ()
    errand = go_to(0, start=SETS_OFF, arrive=SETS_OFF + 1)
    characters, crowds = [Character(1, "Lead", START, goals=(errand,))], []
    if kind == "agents":
        for k, spot in enumerate(standing_room(patrons, rng)):
            characters.append(Character(k + 2, "Patron", spot, rng.uniform(-3, 3), goals=goals))
    else:
        crowds.append(crowd(patrons, (0, 0, WIDTH, DEPTH), *goals, identity=2))
    pieces = [slab(-1, -1, WIDTH + 1, DEPTH + 1), *FURNITURE]
    targets = [point(*END), place((0, 0, WIDTH, DEPTH))]
    run = play(stage_of(pieces, crowds, targets, seconds, characters=tuple(characters), seed=seed))
    there = np.linalg.norm(run.position[:, 0] - END, axis=1) < 0.3
    return run, there.argmax() * STEP - SETS_OFF if there.any() else np.inf
