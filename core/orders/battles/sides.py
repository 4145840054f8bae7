"""Sides come of orders: whoever is told to fight another is on the other side, with its crowd."""

from dataclasses import replace

import numpy as np

from ...world.arrays import Ints, Mask, groups_of
from ...world.chance import draw
from ...world.groups import Outcome, Terms
from ...world.messages import Level
from ...world.set_pieces import enemy_in
from ..battle_state import NO_SIDE, Battle
from ..finishing import complain, finish
from ..interactions.acts import why_not
from ..order import HOME, Status
from ..view import View
from .exchanges import FALL

USUAL_BATTLE, SHORTEST_BATTLE = 12.0, 4.0  # seconds
_OPPOSITE = {Outcome.OPEN: Outcome.OPEN, Outcome.WINS: Outcome.LOSES, Outcome.LOSES: Outcome.WINS}


def can_fight(view: View) -> Mask:
    bodies, battles = view.bodies, view.interactions.battles
    is_out = battles.is_beaten | battles.has_routed
    return bodies.present & ~bodies.tracked & ~bodies.aloft & ~is_out


def enlist(view: View, rows: Ints) -> None:
    """For some who have just been told to fight."""
    stage, targets = view.stage, view.orders.column("target")
    rows = rows[targets[rows] != HOME]  # who fights back has its side already
    for party in groups_of(rows, np.column_stack([stage.casting, targets])):
        own, enemy = int(stage.casting[party[0]]), enemy_in(stage, int(targets[party[0]]))
        if reason := _why_not(view, party, enemy):
            finish(view, party, Status.FAILED, f"cannot fight {view.target_name(party[0])}{reason}")
        elif view.interactions.battles.has_routed[party].all():
            finish(view, party, Status.FAILED)
        elif not (can_fight(view) & (stage.casting == enemy)).any():
            finish(view, party, Status.DONE)
        else:
            assert enemy is not None
            _take_sides(view, int(party[0]), own, enemy)


def begin(view: View, number: int) -> None:
    """At a battle's first blow, settle how and when it ends."""
    battles, clock = view.interactions.battles, view.stage.clock
    battle, sides = battles.every[number], [battles.on(2 * number + k) for k in range(2)]
    by, outcome = battle.terms.by, battle.terms.outcome
    battle.began, battle.ends = view.now, view.now + USUAL_BATTLE if by is None else by
    if by is not None and by < view.now:
        battle.ends, row = view.now + SHORTEST_BATTLE, int(sides[0].argmax())
        text = (
            f"The fight of {view.name(row)} cannot be decided by frame {clock.frame_by(by)}: the "
            f"two sides only meet on frame {clock.frame_by(view.now)}. Ask for a later frame, "
            "raise their Speed or start them nearer."
        )
        view.say(("late battle", number), Level.WARNING, row, text)
    luck = draw(view.stage.seed, view.bodies.identity[[each.argmax() for each in sides]], "battle")
    weaker = int((np.sum(sides, axis=1) + luck[:, 0]).argmin())
    battle.loser = {Outcome.WINS: 1, Outcome.LOSES: 0}.get(outcome, weaker)


def _why_not(view: View, party: Ints, enemy: int | None) -> str:
    bodies, side = view.bodies, view.interactions.battles.side
    if enemy is None:
        return ", which is no crowd and no agent. Pick one as the Target."
    foes = view.stage.casting == enemy
    if bodies.aloft[party].any() or bodies.aloft[foes].all():
        return " in the air or the water. Have both land first."
    if bodies.tracked[foes].all():
        return ", whose motion is locked or keyed by hand. Let Offbook move both."
    if side[party].max() == side[foes].max() != NO_SIDE:
        return ", who is on the same side. Pick one of its enemies."
    return ""


def _take_sides(view: View, row: int, own: int, enemy: int) -> None:
    """One that is in a battle already has the other join that."""
    battles, casting = view.interactions.battles, view.stage.casting
    parties = [can_fight(view) & (casting == each) for each in (own, enemy)]
    side, opposed = (int(battles.side[each].max(initial=NO_SIDE)) for each in parties)
    if side == opposed == NO_SIDE:
        side = 2 * len(battles.every)
        battles.every.append(Battle())
        view.interactions.is_begun = True
    side = side if side != NO_SIDE else opposed ^ 1
    for party, flip, part, other in zip(parties, (0, 1), (own, enemy), (enemy, own), strict=True):
        battles.side[party] = side ^ flip
        _agree(view, row, side ^ flip, _terms_of(view, part, other))
        if reason := why_not(view, int(party.argmax()), FALL.name):
            name = view.name(int(party.argmax()))
            view.say("cannot fall", Level.WARNING, int(party.argmax()), f"{name} {reason}")


def _terms_of(view: View, part: int, enemy: int) -> Terms | None:
    goals = (goal for goal in view.stage.directed[part].goals if goal.terms and goal.targets)
    return next((g.terms for g in goals if enemy_in(view.stage, g.targets[0]) == enemy), None)


def _agree(view: View, row: int, side: int, terms: Terms | None) -> None:
    """What one goal leaves as it was, another may settle."""
    if terms is None:
        return
    battle, usual = view.interactions.battles.every[side // 2], Terms()
    outcome, known = _OPPOSITE[terms.outcome] if side % 2 else terms.outcome, battle.terms
    if outcome == _OPPOSITE[known.outcome] != Outcome.OPEN:
        words = "and its enemy are both to win, or both to lose. Change the Outcome of one."
        complain(view, row, ("outcome", side // 2), words)
    battle.terms = replace(
        known,
        outcome=known.outcome or outcome,
        by=terms.by if known.by is None else known.by,
        losses=terms.losses if known.losses == usual.losses else known.losses,
    )
