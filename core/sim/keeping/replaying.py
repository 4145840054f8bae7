"""Has those who follow the record arrive, and use things, when its journal says that they did."""

from collections.abc import Generator

import numpy as np

from ...orders.finishing import complain, finish
from ...orders.interactions.doors import open_in_passing
from ...orders.order import Status
from ...orders.presence import consume
from ...orders.traits import INTERACTS
from ...orders.verbs import VERBS
from ...orders.view import View
from ...world.arrays import Ints, Mask
from ...world.clock import STEP
from ...world.journal import Column, Complaint, Entry
from ...world.messages import Fix, Remedy
from ...world.take import Happened
from ...world.work import Progress
from .record import Record

_ENDINGS = {
    Entry.ARRIVED: (Status.DONE, Happened.ARRIVED),
    Entry.FINISHED: (Status.DONE, None),
    Entry.FAILED: (Status.FAILED, None),
}


def eat(view: View, entries: Ints) -> Ints:
    """Returns those whose food has gone."""
    meals = entries[entries[:, Column.KIND] == Entry.ATE]
    eaters, food = meals[:, Column.ROW], meals[:, Column.ABOUT]
    is_there = (food >= 0) & view.things.present[food]
    if is_there.any():
        consume(view, eaters[is_there], food[is_there])
    return eaters[~is_there]


def interact(
    view: View, record: Record, entries: Ints
) -> Generator[Progress | None, None, list[int]]:
    """Returns those who cannot do as they did."""
    failed = []
    kinds = Entry.APPROACHED, Entry.PERFORMED, Entry.OPENED
    for entry in entries[np.isin(entries[:, Column.KIND], kinds)]:
        step, row, kind, _, about = entry[: Column.PROP].tolist()
        interaction = VERBS[view.orders.verb[row]].interaction
        if kind == Entry.OPENED:
            failed += [] if _open(view, row, about - view.things.first_target) else [row]
        elif not (interaction and _is_current(view, entry[None])[0]) or view.bodies.is_held[row]:
            failed.append(row)
        elif kind == Entry.APPROACHED:
            performs = record.next_step(row, step - 1, (Entry.PERFORMED,))
            view.navigation.block(row, entry[:0], record.take.position[performs, row])
            yield from interaction.set_off(view, row)
        else:
            view.navigation.stand(np.array([row]))
            interaction.begin(view, row)
    return failed


def end_orders(view: View, entries: Ints) -> None:
    """An interaction that succeeds ends by itself."""
    for kind, (status, event) in _ENDINGS.items():
        ended = entries[entries[:, Column.KIND] == kind]
        if len(ended):
            ends = _is_current(view, ended)
            ends &= ~INTERACTS[ended[:, Column.VALUE]] | (kind == Entry.FAILED)
            finish(view, ended[ends, Column.ROW], status, event=event)


def keep_acting(view: View, follows: Mask) -> None:
    for verb in (VERBS[number] for number in view.orders.verbs_in_book):
        if not (verb.is_acted and callable(verb.run)):
            continue
        if len(rows := np.flatnonzero(verb.running(view) & follows & ~view.bodies.is_held)):
            verb.run(view, rows)


def complain_again(view: View, complaint: Complaint) -> None:
    row, _, words, remedy, values = complaint
    said = {(each.character, each.words) for each in view.log.complaints.values()}
    if (row, words) not in said:
        complain(view, row, words, words, Fix(Remedy(remedy), values) if remedy else None)


def stall(view: View, entries: Ints) -> None:
    stalled = entries[entries[:, Column.KIND] == Entry.STALLED]
    view.bodies.impose(stalled[:, Column.ROW], stalled=stalled[:, Column.VALUE] * STEP)


def _is_current(view: View, entries: Ints) -> Mask:
    """Whether each is about the order that its row is carrying out."""
    orders, rows = view.orders, entries[:, Column.ROW]
    is_same = orders.verb[rows] == entries[:, Column.VALUE]
    return is_same & (orders.about[rows] == entries[:, Column.ABOUT]) & orders.is_running[rows]


def _open(view: View, row: int, index: int) -> bool:
    door = view.interactions.doors.get(index)
    if is_shut := door is not None and door.angle == 0:
        open_in_passing(view, row, index)
    return is_shut
