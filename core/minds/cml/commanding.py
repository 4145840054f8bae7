"""A leader's orders to a crowd's groups, and what it hears back, so that many share one plan."""

import math
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from ...orders.arbitration import Rank
from ...orders.order import Order, Status
from ...orders.verb import Ends, Needs
from ...orders.view import View
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, angle_of, turned
from ...world.messages import OffbookError
from ...world.spelling import nearest_spelling, plain
from ...world.stage import Shape
from .language import Value, Vector, show
from .words import COMMANDS, Misuse

DISMISS = "dismiss"
RUNNING = "run to"
ABOUT_A_BODY = ("chase", "follow", "take cover")
SPACING = 4.0  # radii between neighbours who are sent to one point


def command(view: View, group: Value, what: Value, about: int, point: Vector | None) -> None:
    """It stands until the next. `about` is an entity, or NOTHING for a point or for neither."""
    rows, layer, name = _members(view, group), view.layer(Rank.PROGRAM), plain(show(what))
    if not len(rows):
        hint = nearest_spelling(show(group), _names(view))
        raise Misuse(f"a crowd or one of its groups first.{hint}")
    if name == DISMISS:
        layer.release(rows)
        return
    order = _order(view, name, about, point)
    if name == RUNNING:
        order = order._replace(speed=float(view.bodies.top_speed[rows].min()))
    # A new plan that repeats a command must not make them start afresh.
    has_it = layer.has_given(rows, order) & (layer.about[rows] == about)
    if COMMANDS[name].ends == Ends.ON_A_CATCH:
        has_it &= layer.status[rows] == Status.RUNNING
    if point is None:
        layer.give(rows[~has_it], order, about)
    elif not (has_it.all() and np.allclose(layer.point[rows].mean(axis=0), point)):
        gathers = COMMANDS[name].ends == Ends.ON_ARRIVAL
        middle = np.array(point, dtype=float)
        layer.give(rows, order, about, point=_ranks(view, rows, middle) if gathers else middle)


def _ranks(view: View, rows: Ints, middle: Floats) -> Floats:
    """A spot for each, in a square about a point. They keep their order, so no ways cross."""
    here, files = view.bodies.position[rows], math.ceil(math.sqrt(len(rows)))
    heading = float(angle_of(middle - here.mean(axis=0)))
    ahead, beside, _ = turned(here, -heading).T
    rank = np.argsort(np.argsort(ahead, kind="stable")) // files
    file = np.argsort(np.lexsort((beside, rank))) % files
    spots = np.column_stack([rank, file, np.zeros(len(rows))])
    spacing = SPACING * float(np.mean(view.navigation.girth(rows) + view.navigation.spine(rows)))
    return middle + turned(spacing * (spots - spots.mean(axis=0)), heading)


def _order(view: View, name: str, about: int, point: Vector | None) -> Order:
    if name not in COMMANDS:
        hint = nearest_spelling(name, [*COMMANDS, DISMISS])
        raise Misuse(f'a command second, such as "go to", "chase" or "wait".{hint}')
    verb, target = COMMANDS[name], view.things.target(about)
    if verb.needs == Needs.CURVE and not (target and target.shape == Shape.CURVE):
        raise Misuse("a curve last")
    if name in ABOUT_A_BODY and about == NOTHING:
        raise Misuse("something in the scene last")
    if verb.needs == Needs.TARGET and about == NOTHING and point is None:
        raise Misuse("something in the scene, or a point, last")
    if point is not None and not all(type(p) in (int, float) and np.isfinite(p) for p in point):
        raise Misuse("an exact point, such as the middle() of an interval")
    is_trial = point is not None or verb.ends == Ends.ON_A_CATCH
    return Order(verb.number, is_trial=is_trial, keeps_on=name == "face")


def reports(view: View) -> Mapping[str, Callable[..., Value]]:
    """The fluents by which a leader knows how its groups are getting on."""
    return {
        "headcount": partial(_headcount, view),
        "midpoint": partial(_midpoint, view),
        "obeyed": partial(_obeyed, view),
    }


def _headcount(view: View, group: Value) -> int:
    return len(_present(view, group))


def _midpoint(view: View, group: Value) -> Value:
    rows = _present(view, group)
    return Vector(view.bodies.position[rows].mean(axis=0).tolist()) if len(rows) else None


def _obeyed(view: View, group: Value) -> float:
    """The share who have carried out their last command."""
    rows, layer = _present(view, group), view.layer(Rank.PROGRAM)
    is_done = layer.wants[rows] & (layer.status[rows] == Status.DONE)
    return float(is_done.mean()) if len(rows) else 0.0


def _members(view: View, group: Value) -> Ints:
    """Single characters are left to minds of their own."""
    if not isinstance(group, str):
        return np.zeros(0, dtype=int)
    rows = np.flatnonzero(view.things.called(str(group))[: len(view.bodies)])
    return rows[rows >= len(view.stage.characters)]


def _present(view: View, group: Value) -> Ints:
    rows = _members(view, group)
    if not len(rows) and group not in _names(view):
        hint = nearest_spelling(show(group), _names(view), "Name a crowd, or one of its groups.")
        raise OffbookError(
            f'A program asks after "{show(group)}", and there is no such group.{hint}'
        )
    return rows[view.bodies.present[rows]]


def _names(view: View) -> list[str]:
    return [*view.stage.groups, *(crowd.character.name for crowd in view.stage.crowds)]
