"""An order that names its prop juggles what the character carries, to free the right hand."""

from ...vocabulary.things import NOTHING
from ...world.interactions import Manner, Use
from ..view import Situation
from .state import Interactions, fail

JUGGLE = 12  # steps, which end as the reach begins


def named_prop(situation: Situation, row: int) -> int:
    """The target that an order is to be carried out with, or NOTHING if it does not say."""
    focus = int(situation.orders.focus[row])
    return NOTHING if focus < 0 else focus - situation.things.first_target


def prop_to_use(situation: Situation, interactions: Interactions, row: int) -> int:
    """The one that the order names, if it has that, or else whatever is in its right hand."""
    named = named_prop(situation, row)
    if named == NOTHING:
        return int(interactions.holds[row])
    return named if interactions.holder_of(named) == row else NOTHING


def lacks_prop(situation: Situation, interactions: Interactions, row: int, verb: str) -> bool:
    """If so, the order fails."""
    if prop_to_use(situation, interactions, row) != NOTHING:
        return False
    if (named := named_prop(situation, row)) == NOTHING:
        fail(situation, row, f"has nothing to {verb}. Put a Pick Up goal before this one.")
    else:
        name = situation.stage.targets[named].name
        fail(situation, row, f'no longer has "{name}" to {verb}. Let one line end before the next.')
    return True


def stow(situation: Situation, interactions: Interactions, row: int) -> None:
    """Empty the right hand onto the left arm."""
    if interactions.holds[row] != NOTHING:
        interactions.stowed.setdefault(row, []).append(int(interactions.holds[row]))
        interactions.holds[row] = NOTHING
        _restack(situation, interactions, row)


def unstow(situation: Situation, interactions: Interactions, row: int, prop: int) -> None:
    """Bring something that it carries to its right hand."""
    if prop not in (NOTHING, interactions.holds[row]):
        interactions.stowed[row].remove(prop)
        situation.uses.append(_juggle(situation, row, Manner.DRAW, prop))
        stow(situation, interactions, row)
        _restack(situation, interactions, row)
        interactions.holds[row] = prop


def _restack(situation: Situation, interactions: Interactions, row: int) -> None:
    height = 0.0
    for prop in interactions.stowed[row]:
        situation.uses.append(_juggle(situation, row, Manner.STOW, prop)._replace(amount=height))
        height += situation.stage.targets[prop].height


def _juggle(situation: Situation, row: int, manner: Manner, prop: int) -> Use:
    return Use(row, manner, situation.step - JUGGLE // 2, situation.step + JUGGLE // 2, prop)
