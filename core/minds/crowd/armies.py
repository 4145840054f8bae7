"""Keeps crowds in their formations, has the attacked fight back, and has the losers run."""

import numpy as np

from ...motion.bodies import NOBODY
from ...navigation.aims import Course
from ...orders.arbitration import Rank
from ...orders.battle_state import NO_SIDE
from ...orders.battles.exchanges import GUARD
from ...orders.view import View
from ...vocabulary.things import NOTHING
from ...world.clips import NO_CLIP
from ...world.groups import Formation, Pattern
from .words import FIGHTING_BACK, ROUTING

IN_RANKS, IN_A_BATTLE = 0.1, 0.5  # of their usual personal space


def command_armies(view: View, changed: dict[int, Formation]) -> None:
    """`changed` is by crowd: what events have made of its formation."""
    bodies, battles, crowds = view.bodies, view.interactions.battles, view.stage.crowds
    changed = _with_broken_ranks(view, changed) if battles.every else changed
    formations = (changed.get(k, each.plan.formation) for k, each in enumerate(crowds))
    is_formed = [each.pattern != Pattern.NONE for each in formations]
    if not (any(is_formed) or battles.every or Rank.ARMY in view.arbiter.layers):
        return
    layer, in_ranks = view.layer(Rank.ARMY), np.array([*is_formed, False])[bodies.crowd]
    layer.formations = changed
    hurry = np.where(battles.has_routed, bodies.top_speed / bodies.speed, 1)
    space = np.select([in_ranks, battles.has_closed], [IN_RANKS, IN_A_BATTLE], 1.0)
    layer.scale_speed_and_space(np.arange(len(bodies)), hurry, space)
    if battles.every:
        _give_orders(view)


def _with_broken_ranks(view: View, changed: dict[int, Formation]) -> dict[int, Formation]:
    """Winners form up again only when told to, or to march: they would stand on the fallen."""
    crowd, battles = view.bodies.crowd, view.interactions.battles
    marching = crowd[view.bodies.walking & ~view.navigation.aims.are(Course.STAND)]
    winners = crowd[(battles.foe != NOBODY) & battles.on(NO_SIDE)]
    idle = np.setdiff1d(winners, [*changed, *np.unique(marching)])
    busy = crowd[(battles.has_closed & ~battles.is_beaten) | battles.has_routed]
    return changed | {int(each): Formation() for each in np.union1d(idle, busy) if each != NOBODY}


def _give_orders(view: View) -> None:
    battles, layer, goals = view.interactions.battles, view.layer(Rank.ARMY), view.layer(Rank.GOALS)
    is_told_to = goals.wants & (view.orders.field("verb", goals.index) == FIGHTING_BACK.verb)
    fights_back = battles.has_closed & ~(battles.is_beaten | battles.has_routed | is_told_to)
    runs = battles.has_routed & ~goals.wants
    layer.release(np.flatnonzero(layer.wants & ~(fights_back | runs)))
    rows = np.flatnonzero(fights_back)
    layer.give(rows[~layer.has_given(rows, FIGHTING_BACK)], FIGHTING_BACK)
    for number, battle in enumerate(battles.every):
        if battle.driven_from is not None:
            rows = np.flatnonzero(runs & (battles.side // 2 == number))
            layer.give(rows[~layer.has_given(rows, ROUTING)], ROUTING, point=battle.driven_from)
    is_ready = battles.has_closed & ~(battles.is_engaged | battles.is_beaten | battles.has_routed)
    is_ready &= view.bodies.crowd != NOBODY
    layer.gesture[:] = np.where(is_ready, view.log.purpose(GUARD.name), NO_CLIP)
    singles = slice(len(view.stage.characters))
    is_up = ~battles.is_beaten[singles]
    layer.gaze[singles] = np.where(is_up, battles.partner[singles], NOTHING)
