"""A journal for a Take that has none, from what else it records."""

from ..orders.order import Status
from ..orders.traits import INTERACTS
from ..world.arrays import Ints
from ..world.journal import Entry, Journal, no_entries
from ..world.take import OrderLog, Take

_ENDINGS = {Status.DONE: Entry.ARRIVED, Status.FAILED: Entry.FAILED}


def journal_of(take: Take) -> Ints:
    """It says when orders ended and when things were used, which is all that a join needs."""
    entries = []
    for step, row, _, verb, about, status, _ in take.orders.tolist():
        if status != Status.RUNNING:
            entries.append((step - 1, row, _ENDINGS[status], verb, about))
    for step, row in sorted(_uses_begun(take)):
        own = take.orders[take.orders[:, OrderLog.ROW] == row]
        for verb, about in own[own[:, OrderLog.STEP] <= step + 1][
            -1:, OrderLog.VERB : OrderLog.STATUS
        ]:
            kinds = (Entry.APPROACHED, Entry.PERFORMED) if INTERACTS[verb] else ()
            entries += [(step, row, kind, verb, about) for kind in kinds]
    journal = Journal()
    for step, *entry in sorted(entries, key=lambda entry: entry[0]):
        journal.turn_to(step)
        journal.add(*entry)
    found = journal.entries()
    return no_entries() if found is None else found


def _uses_begun(take: Take) -> set[tuple[int, int]]:
    """Each a step and a row."""
    begun = {(each.sits, each.character) for each in take.sittings if each.sits >= 0}
    begun |= {(use.start, use.character) for use in take.uses}
    begun |= {(act.start, act.character) for act in take.acts}
    for each in take.handovers:
        row = each.taker if each.giver is None else each.giver
        begun |= set() if row is None else {(each.step - each.reach, row)}
    return begun
