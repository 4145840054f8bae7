"""Moves every battle on. Who falls, and when, follows from the losses that are due by then."""

import math

import numpy as np

from ...motion.bodies import NOBODY, Control
from ...motion.crowd import LOOK_EVERY, LOOK_SECONDS
from ...world.arrays import Floats, Ints, Mask, ramp, shifted, unit
from ...world.chance import draw
from ...world.clips import NO_CLIP
from ...world.clock import STEP
from ..arbitration import Rank
from ..battle_state import NO_SIDE, Battle
from ..finishing import finish
from ..order import Status
from ..view import View
from . import sides
from .exchanges import GUARD, exchange, fall, lengths_of, show
from .pairing import pair_off, sight_the_enemy, square_up

TAKES_FRIGHT_IN = 0.8  # seconds, at most
KEEPS_PACE = 1.5  # how far the winners' losses may run ahead of the losers', as shares of all due
DRIVEN_FROM = 6.0  # metres behind the winners


def wage(view: View, fights: Mask) -> None:
    """`fights` is whose order it is to fight."""
    battles = view.interactions.battles
    if len(falling := np.flatnonzero(battles.falls_at == view.step)):
        fall(view, falling)
    is_looking = view.step % LOOK_EVERY == 0
    if is_looking:
        _excuse_the_fallen(view, fights)
    for number, battle in enumerate(battles.every):
        _part(view, number, fights)
        _fight_on(view, number)
        if is_looking and (battles.side // 2 == number).any():
            _look(view, number, fights)
            _conclude(view, number, battle, fights)


def _excuse_the_fallen(view: View, fights: Mask) -> None:
    """What they were to do is no longer awaited.

    A crowd's beat goes by one member, so a fallen one's fight ends after its comrades', and alike.
    """
    battles = view.interactions.battles
    is_told = view.orders.is_running & ((view.arbiter.holder == Rank.GOALS) | fights)
    is_out = is_told & battles.is_beaten & view.interactions.is_down
    is_in_a_crowd = fights & (view.bodies.crowd != NOBODY)
    has_won = np.zeros_like(is_out)
    for number, battle in enumerate(battles.every):
        if view.now < battle.ends + TAKES_FRIGHT_IN + LOOK_SECONDS:
            is_out &= ~(is_in_a_crowd & (battles.side // 2 == number))
        else:
            has_won |= is_in_a_crowd & battles.on(2 * number + 1 - battle.loser)
    finish(view, np.flatnonzero(is_out & has_won), Status.DONE)
    finish(view, np.flatnonzero(is_out & ~has_won), Status.FAILED)


def _pairs_in(view: View, number: int) -> Ints:
    """Side 0 first."""
    battles = view.interactions.battles
    ones = np.flatnonzero(battles.on(2 * number) & (battles.partner != NOBODY))
    return np.column_stack([ones, battles.partner[ones]])


def _part(view: View, number: int, fights: Mask) -> None:
    """Let go of the pairs who have no more to do with each other."""
    battles, pairs = view.interactions.battles, _pairs_in(view, number)
    is_due, is_engaged = battles.until[pairs[:, 0]] <= view.step, battles.is_engaged[pairs[:, 0]]
    goes_on = (fights & view.bodies.present & ~battles.is_beaten)[pairs].all(axis=1)
    goes_on &= view.now < battles.every[number].ends
    rows = pairs[np.where(is_engaged, is_due & ~goes_on, is_due | ~goes_on)].ravel()
    held = rows[battles.is_engaged[rows] & ~battles.is_beaten[rows]]
    battles.part(rows)
    if len(held):
        view.interactions.posture[held] = NO_CLIP
        view.bodies.release_control(held, Control.INTERACTION)
        view.navigation.take_over(held)


def _fight_on(view: View, number: int) -> None:
    """Begin the next exchange for each pair that has ended one."""
    battles, pairs = view.interactions.battles, _pairs_in(view, number)
    pairs = pairs[battles.is_engaged[pairs[:, 0]] & (battles.until[pairs[:, 0]] <= view.step)]
    if not len(pairs):
        return
    battle, seconds = battles.every[number], lengths_of(view, pairs) * STEP
    if np.isinf(battle.began):
        sides.begin(view, number)
    # Whoever struck last is struck now.
    struck, fells = battles.strikes[pairs[:, 1]].astype(int), np.zeros(len(pairs), dtype=bool)
    for side in (1 - battle.loser, battle.loser):
        chosen = _to_fall(view, number, side, pairs[:, side], seconds, ~fells)
        struck[chosen], fells[chosen] = side, True
    fits = fells | (view.now + seconds <= battle.ends + TAKES_FRIGHT_IN / 2)
    pairs = np.where(struck[:, None] == 1, pairs, pairs[:, ::-1])
    exchange(view, pairs[fits], fells[fits])
    waiting = pairs[~fits].ravel()
    battles.until[waiting] = view.step + LOOK_EVERY
    show(view, waiting[waiting >= len(view.stage.characters)], GUARD)


def _to_fall(view: View, number: int, side: int, rows: Ints, seconds: Floats, may: Mask) -> Ints:
    """Of some on one side, the places of those who are felled now: whoever has fought longest."""
    battles, battle = view.interactions.battles, view.interactions.battles.every[number]
    fallen, total = _losses(view, number, side)
    # There must be time for this exchange, and it may have been begun a whole one earlier.
    progress = ramp(view.now + 2 * seconds, battle.began, max(battle.ends, battle.began + STEP))
    lost, to_lose = _losses(view, number, battle.loser)
    most = KEEPS_PACE * lost / to_lose if to_lose and side != battle.loser else 1
    due = (total * np.minimum(progress, most)).astype(int) - fallen
    ready = np.flatnonzero(may & ((battles.exchanges[rows] > 0) | (progress == 1)))
    ready = ready[np.argsort(-battles.exchanges[rows[ready]], kind="stable")]
    return ready[np.arange(len(ready)) < due[ready]]


def _losses(view: View, number: int, side: int) -> tuple[int, int]:
    """How many have fallen, and how many are to."""
    battles, battle = view.interactions.battles, view.interactions.battles.every[number]
    everyone, loses = battles.on(2 * number + side), side == battle.loser
    count = int(everyone.sum())
    due = round(battle.terms.losses[loses] * count, 3)
    total = math.ceil(due) if loses else min(int(due), count - 1)
    return int((everyone & battles.is_beaten).sum()), total


def _look(view: View, number: int, fights: Mask) -> None:
    battles, able = view.interactions.battles, sides.can_fight(view)
    armies = [np.flatnonzero(battles.on(2 * number + side) & able) for side in range(2)]
    if view.now >= battles.every[number].ends or not all(map(len, armies)):
        return
    sight_the_enemy(view, *armies)
    sight_the_enemy(view, *armies[::-1])
    is_free = fights & view.bodies.walking & (battles.partner == NOBODY)
    pair_off(view, *(rows[is_free[rows]] for rows in armies))
    ones = _pairs_in(view, number)[:, 0]
    square_up(view, ones[~battles.is_engaged[ones]])


def _conclude(view: View, number: int, battle: Battle, fights: Mask) -> None:
    """The winners are done, and the losers rout, as each comes free."""
    battles, bodies, able = view.interactions.battles, view.bodies, sides.can_fight(view)
    armies = [battles.on(2 * number + side) for side in range(2)]
    standing = [np.flatnonzero(army & able) for army in armies]
    if view.now < battle.ends and all(map(len, standing)):
        return
    if view.now < battle.ends:
        battle.ends, battle.loser = view.now, int(bool(len(standing[0])))
    winners, losers = standing[1 - battle.loser], standing[battle.loser]
    if battle.driven_from is None and len(winners) and len(losers):
        theirs, own = (bodies.position[rows].mean(axis=0) for rows in (winners, losers))
        battle.driven_from = shifted(theirs, unit((theirs - own)[:2]) * DRIVEN_FROM)
    fright = TAKES_FRIGHT_IN * draw(view.stage.seed, bodies.identity[losers], "fright")[:, 0]
    losers = losers[(battles.partner[losers] == NOBODY) & (view.now >= battle.ends + fright)]
    winners = winners[
        (battles.partner[winners] == NOBODY) & (view.now >= battle.ends + TAKES_FRIGHT_IN)
    ]
    battles.has_routed[losers] = True
    battles.side[winners], battles.has_closed[winners] = NO_SIDE, False
    finish(view, losers[fights[losers]], Status.FAILED)
    finish(view, winners[fights[winners]], Status.DONE)
