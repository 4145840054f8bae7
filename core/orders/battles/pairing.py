"""Those at the front pair off, each with the nearest free enemy to whom it is the nearest."""

import numpy as np

from ...motion.bodies import NOBODY, Control
from ...world.arrays import (
    Floats,
    Ints,
    angle_of,
    best_of_runs,
    flat_distance,
    length,
    shortest_turn,
)
from ...world.chance import draw
from ...world.clock import STEPS_PER_SECOND
from ..interaction_state import Glide
from ..view import View
from .exchanges import GUARD, show
from .ground import marks_for, within

CLOSING = 3.2  # heights from the enemy, at which a crowd breaks ranks
CHALLENGE = 2.4  # heights, within which two pair off
SAMPLED = 128  # of the enemy's front, among whom one who is far off finds the nearest
ROUNDS = 3
PATIENCE = 4 * STEPS_PER_SECOND
ON_ITS_MARK, FACING, STEADY = 0.3, 0.5, 0.45  # metres, radians, and metres a second
SQUARING_UP = 14  # steps
SIZING_UP = 16  # steps more, at most, so that no two pairs keep the same time


def sight_the_enemy(view: View, rows: Ints, foes: Ints) -> None:
    """Note each one's nearest foe, and which crowds have closed."""
    bodies, battles = view.bodies, view.interactions.battles
    here = bodies.position[rows]
    one, other = _nearest(here, bodies.position[foes], CLOSING * float(bodies.height[rows].max()))
    some = foes[np.unique(other)] if len(other) else foes
    some = some[:: len(some) // SAMPLED + 1]
    battles.foe[rows] = some[flat_distance(here[:, None], bodies.position[some]).argmin(axis=1)]
    battles.foe[rows[one]] = foes[other]
    casting = view.stage.casting
    battles.has_closed[rows] |= np.isin(casting[rows], casting[rows[one]])


def pair_off(view: View, ones: Ints, others: Ints) -> None:
    """Of some who are free on either side."""
    bodies, battles = view.bodies, view.interactions.battles
    for _ in range(ROUNDS):
        if not (len(ones) and len(others)):
            return
        reach = CHALLENGE * float(bodies.height[ones].max())
        one, other = _nearest(bodies.position[ones], bodies.position[others], reach)
        wanted = np.full(len(others), NOBODY)
        chooser, chosen = _nearest(bodies.position[others], bodies.position[ones], reach)
        wanted[chooser] = chosen
        is_mutual = wanted[other] == one
        if not is_mutual.any():
            return
        pairs = np.column_stack([ones[one[is_mutual]], others[other[is_mutual]]])
        ones, others = np.delete(ones, one[is_mutual]), np.delete(others, other[is_mutual])
        marks = marks_for(view, pairs[:, 0], pairs[:, 1])
        fits = ~np.isnan(marks[:, 0, 0])
        pairs = pairs[fits]
        battles.partner[pairs], battles.mark[pairs] = pairs[:, ::-1], marks[fits]
        battles.until[pairs] = view.step + PATIENCE


def square_up(view: View, ones: Ints) -> None:
    """Hold those of some pairs who have come to their marks, and ease them onto those."""
    bodies, battles = view.bodies, view.interactions.battles
    pairs = np.column_stack([ones, battles.partner[ones]])
    offsets, marks = battles.mark[pairs] - bodies.position[pairs], battles.mark[pairs]
    turns = shortest_turn(angle_of(marks[:, ::-1] - marks) - bodies.heading[pairs])
    is_on = (length(offsets) < ON_ITS_MARK) & (np.abs(turns) < FACING)
    is_set = (is_on & (length(bodies.velocity[pairs]) < STEADY)).all(axis=1)
    pairs, rows = pairs[is_set], pairs[is_set].ravel()
    chance = draw(view.stage.seed, bodies.identity[pairs[:, 0]], "sizing up", 2, view.step)
    bodies.take_control(rows, Control.INTERACTION)
    battles.is_engaged[rows] = True
    battles.until[pairs] = view.step + SQUARING_UP + (SIZING_UP * chance[:, :1]).astype(int)
    battles.strikes[pairs] = (chance[:, 1:] < 1 / 2) == np.array([True, False])
    show(view, rows[rows >= len(view.stage.characters)], GUARD)
    moves = zip(rows.tolist(), offsets[is_set].reshape(-1, 3), turns[is_set].ravel(), strict=True)
    for row, offset, turn in moves:
        here, heading = bodies.position[row].copy(), float(bodies.heading[row])
        glide = Glide(
            view.step - 1, view.step + SQUARING_UP - 1, here, offset, heading, float(turn)
        )
        view.interactions.glides[row] = glide


def _nearest(points: Floats, others: Floats, reach: float) -> tuple[Ints, Ints]:
    """Each point that has another within reach, and the nearest of those."""
    one, other = within(points, others, reach)
    best = best_of_runs(one, -length(points[one] - others[other]))
    return one[best], other[best]
