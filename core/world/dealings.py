"""Who is tied to its marks in a Take, and who can be moved afterwards."""

from collections.abc import Sequence

import numpy as np

from .arrays import Mask
from .interactions import Manner
from .parts import track_of
from .set_pieces import in_set_pieces
from .stage import Stage
from .take import Happened, Take

HAS_A_SEAT = "it has a seat to keep to"
_ON_THE_MOVE = {Manner.NOD, Manner.SHAKE, Manner.GLANCE, Manner.CLIP}


def dealings_in(take: Take) -> dict[int, str]:
    """By row: what ties it to its marks, in words."""
    acts = [act for act in take.acts if act.partner is not None or act.point is not None]
    meals = [each.character for each in take.events if each.kind == Happened.CONSUMED]
    sitters = [each.character for each in take.events if each.kind == Happened.SAT_DOWN]
    reasons: dict[str, Sequence[int | None]] = {
        "it rides or is ridden": [
            row for each in take.rides for row in (each.character, each.mount)
        ],
        "it eats or is eaten": [*meals, *(each.entity for each in take.destroyed)],
        "it talks": [row for each in take.speeches for row in (each.speaker, each.listener)],
        "it uses something": [u.character for u in take.uses if u.manner not in _ON_THE_MOVE],
        "it acts on its mark": [row for act in acts for row in (act.character, act.partner)],
        HAS_A_SEAT: [*(each.character for each in take.sittings), *sitters],
        "it handles a prop": [row for each in take.handovers for row in (each.giver, each.taker)],
    }
    return {row: reason for reason, rows in reasons.items() for row in rows if row is not None}


def leads_in(take: Take, stage: Stage) -> Mask:
    """By row: it acts a story's lines, or has times to keep."""
    rows = [beat.character for beat in take.beats if beat.line or beat.is_timed]
    rows += [pin.row for pin in stage.pins if pin.timing and pin.timing.length]
    return np.isin(
        np.arange(len(stage.casting)), [row for row in rows if row < len(take.identities)]
    )


def extras_in(take: Take, stage: Stage) -> Mask:
    """By row: it can be moved a little, for a while, to make way."""
    has_dealings = np.isin(np.arange(len(stage.casting)), list(dealings_in(take)))
    has_dealings |= np.array([bool(each.chassis) for each in stage.directed])[stage.casting]
    return ~(leads_in(take, stage) | has_dealings | given_in(stage) | in_set_pieces(stage))


def given_in(stage: Stage) -> Mask:
    """By row: it is locked, or keyed by hand."""
    is_given = [bool(track_of(each) or each.by_hand) for each in stage.characters]
    is_given += [crowd.kept is not None for crowd in stage.crowds]
    return np.array(is_given)[stage.casting]
