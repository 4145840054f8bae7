"""The Take for a Stage: a new one, or the last with only that changed which an edit reaches."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..nav.router import Router
from ..sim.keeping import DIRECTION, LENGTH, WORLD, Differences, Record, basis_of, differences
from ..sim.lengthening import ending_on
from ..sim.run import AFTER_THE_STORY, simulate
from ..world.arrays import Mask, length
from ..world.clock import STEP
from ..world.messages import Level, Message, OffbookError
from ..world.set_pieces import in_set_pieces
from ..world.stage import Stage
from ..world.take import Take
from ..world.work import Work, share
from .acted_notes import with_acted_notes
from .dodging import left_in_the_way
from .fitting import begin_alike, fitted, for_replay
from .older_takes import journal_of

AS_IT_WAS, CHECKED_EVERY = 0.05, 4  # metres, and steps
IS_WHOLE = "is whole"
"""In the basis of a take that was simulated from end to end, with nothing kept."""
MOST_RETRIES = 2
MOST_REMEMBERED, MOST_POSES_REMEMBERED = 12, 10_000_000
NOT_APPLIED = (
    "Some notes were left for later, since the scene has changed in other ways too. Bake, with "
    "Approved off, to apply them."
)


@dataclass(frozen=True)
class Keep:
    """How much of the last Take to keep. By default, all that no edit reaches."""

    last: Take | None = None
    until: int | None = None
    """Also all before a step, whatever has changed."""
    everything: bool = False
    """All that no note reaches. Other edits wait for a later bake."""


class History:
    """The takes that have come of one another, so that undoing an edit gives back the very same."""

    def __init__(self) -> None:
        self._takes: list[Take] = []

    def add(self, take: Take) -> None:
        takes = [*(each for each in self._takes if each.basis != take.basis), take]
        poses = np.cumsum([each.heading.size for each in reversed(takes)])
        count = min(MOST_REMEMBERED, int(np.count_nonzero(poses <= MOST_POSES_REMEMBERED)))
        self._takes = takes[len(takes) - count :]

    def find(self, basis: dict[str, object]) -> Take | None:
        same = (
            t for t in reversed(self._takes) if t.basis and not differences(t.basis, basis).keys
        )
        return next(same, None)

    def forget(self) -> None:
        self._takes.clear()


def can_be_kept(last: Take | None, stage: Stage) -> bool:
    """Not if it was baked by an earlier release, or if modules may act otherwise this time."""
    has_record = last is not None and last.basis is not None and last.journal is not None
    return bool(last and has_record and begin_alike(last.clock, stage.clock) and not stage.modules)


def take_for(stage: Stage, router: Router, keep: Keep, history: History) -> Work[tuple[Take, bool]]:
    """And whether it is a new one, which owes nothing to the last."""
    last = keep.last
    if last and stage.ends_with_its_story and begin_alike(last.clock, stage.clock):
        stage = ending_on(stage, last.clock.last_frame)
    if last and keep.until is not None:
        history.forget()
        return (yield from _joined(stage, router, last, keep.until)), False
    if last and keep.everything:
        return (yield from _with_notes_alone(stage, router, last, history)), False
    if last and len(stage.casting) and can_be_kept(last, stage):
        take = yield from _revised(stage, router, last, history)
        if take is not None:
            return (yield from _settled(stage, router, take, history)), False
    history.forget()
    return (yield from _settled(stage, router, (yield from _whole(stage, router)), history)), True


def _whole(stage: Stage, router: Router) -> Work[Take]:
    take = yield from simulate(stage, router)
    return replace(take, basis=_basis_for(take, stage) | {IS_WHOLE: True})


def _basis_for(take: Take, stage: Stage) -> dict[str, Any]:
    is_as_long = take.clock.last_frame == stage.clock.last_frame
    return basis_of(stage if is_as_long else ending_on(stage, take.clock.last_frame))


def _ends_with_its_story(take: Take) -> bool:
    after = take.clock.steps - max((span.end for span in take.spans), default=0)
    return abs(after - AFTER_THE_STORY) < AFTER_THE_STORY / 2


def _settled(stage: Stage, router: Router, take: Take, history: History) -> Work[Take]:
    """Which notes must be acted out is known only once it is seen who deals with what."""
    if not stage.notes:
        return take
    if can_be_kept(take, stage):
        return (yield from _revised(stage, router, take, history)) or take
    noted = with_acted_notes(stage, take)
    return take if noted is stage else (yield from _whole(noted, router))


def _revised(stage: Stage, router: Router, last: Take, history: History) -> Work[Take | None]:
    """None after a change that reaches everybody."""
    assert last.basis is not None
    old, known = fitted(last, stage)
    stage = with_acted_notes(stage, old)
    basis = basis_of(stage)
    changes = _changes(last, stage, basis)
    if WORLD in changes.keys:
        return None
    if stage.ends_with_its_story and not _ends_with_its_story(last):
        changes = changes._replace(keys=changes.keys | {DIRECTION})
    if not changes.keys:
        return replace(old, messages=tuple(m for m in old.messages if m.text != NOT_APPLIED))
    history.add(last)
    if not stage.ends_with_its_story and (earlier := history.find(basis)):
        return fitted(earlier, stage)[0]
    # It comes out the same as far as it went, and goes on just as its warnings foretold.
    if changes.keys == {LENGTH} and last.basis.get(IS_WHOLE):
        return (yield from _whole(stage, router))
    assert old.journal is not None
    take = yield from _following(Record(stage, old, known, old.journal, changes), router)
    return replace(take, seed=old.seed, basis=_basis_for(take, stage))


def _changes(last: Take, stage: Stage, basis: dict[str, Any]) -> Differences:
    """What is keyed after the last Take's end is no change to it."""
    assert last.basis is not None
    if stage.clock.last_frame <= last.clock.last_frame:
        return differences(last.basis, basis)
    changes = differences(last.basis, basis_of(ending_on(stage, last.clock.last_frame)))
    return changes._replace(keys=changes.keys | {LENGTH})


def _following(record: Record, router: Router) -> Work[Take]:
    """Leads go round those extras who turn out to have no room to make way for them."""
    for _ in range(1 + MOST_RETRIES):
        take = yield from simulate(record.stage, router, record)
        stuck = yield from share(left_in_the_way(take, record.stage, router.surface.solids), 1, 1)
        if stuck <= record.unyielding:
            break
        record = replace(record, unyielding=record.unyielding | stuck)
    return take


def _joined(stage: Stage, router: Router, last: Take, until: int) -> Work[Take]:
    old, known = fitted(last, stage)
    # The joined take has a basis, even if the last has none.
    stage = with_acted_notes(stage, replace(old, basis=old.basis or basis_of(stage)))
    basis, changes = basis_of(stage), Differences({WORLD}, *np.zeros((2, 0, 2, 3)))
    if last.basis and can_be_kept(last, stage):
        changes = _changes(last, stage, basis)
    journal = journal_of(old) if old.journal is None else old.journal
    take = yield from _following(Record(stage, old, known, journal, changes, until), router)
    _check_set_pieces(stage, old, take, known, until)
    return replace(take, seed=old.seed, basis=_basis_for(take, stage))


def _check_set_pieces(stage: Stage, old: Take, new: Take, known: Mask, until: int) -> None:
    """They are simulated from the start, so nothing but a check keeps them as they were."""
    rows = np.flatnonzero(known & in_set_pieces(stage))
    if not len(rows):
        return
    for step in range(0, min(until, old.clock.steps, new.clock.steps), CHECKED_EVERY):
        is_moved = length(new.position[step, rows] - old.position[step, rows]) > AS_IT_WAS
        if is_moved.any():
            name = stage.character_at(rows[is_moved.argmax()]).name
            raise OffbookError(
                f'"{name}" is in an audience, a formation or a fight, which cannot be taken up '
                f"half way, and your change would move it from frame "
                f"{new.clock.frame_by(step * STEP)}. Tick its Lock Motion, make the change with a "
                "later goal or event, or press Bake.",
                name,
            )


def _with_notes_alone(stage: Stage, router: Router, last: Take, history: History) -> Work[Take]:
    take = for_replay(last, stage)
    noted = with_acted_notes(replace(stage, seed=take.seed), take)
    basis = basis_of(noted)
    changes = differences(take.basis or basis_of(replace(stage, pins=())), basis)
    if changes.of_notes and changes.of_notes == changes.keys and can_be_kept(last, stage):
        return (yield from _revised(replace(stage, seed=take.seed), router, last, history)) or take
    said = [*(each for each in take.messages if each.text != NOT_APPLIED), *stage.messages]
    said += [Message(Level.WARNING, NOT_APPLIED)] * bool(changes.of_notes)
    return replace(take, messages=tuple(dict.fromkeys(said)))
