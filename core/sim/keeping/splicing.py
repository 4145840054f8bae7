"""Makes all that was kept the very same as in the last bake, which was rounded to be stored."""

from dataclasses import replace
from itertools import filterfalse
from typing import Any

import numpy as np

from ...orders.attention import PASSING
from ...world.arrays import Ints, Mask, length
from ...world.beats import MOVED, Revision, during
from ...world.dealings import extras_in
from ...world.stretches import runs
from ...world.take import COLUMNS, RECORDS, Decision, Take
from .keeper import Keeper
from .record import Record

ROUNDING = 1e-4


def spliced(new: Take, keeper: Keeper) -> Take:
    old, heads = keeper.record.take, keeper.heads
    purposes = tuple(dict.fromkeys((*new.purposes, *old.purposes)))
    if old.clip is not None:
        old = replace(old, clip=np.array([*map(purposes.index, old.purposes), -1])[old.clip])
    steps = min(new.clock.steps, old.clock.steps)
    is_kept = (np.arange(steps)[:, None] <= heads.kept_until) & (heads.kept_until > 0)
    # A story can change a look or a gesture, and leave the way that it is acted on.
    is_unmoved, actors = is_kept.copy(), [beat.character for beat in new.beats if beat.line]
    otherwise = [start for _, start, _ in _times_of(new) ^ _times_of(old)]
    otherwise.append(steps if keeper.diverged_at is None else keeper.diverged_at)
    is_unmoved[max(min(otherwise), keeper.record.until) :, actors] = False
    for name in (*COLUMNS, "attention"):
        before, now = getattr(old, name), getattr(new, name)
        if before is not None and now is not None and now.flags.writeable:
            kept = is_unmoved if name in {"clip", "attention"} else is_kept
            kept = kept[:, : now.shape[1]]
            if name == "attention":
                kept = kept & ~_near_a_changed_hero(new, keeper.record, steps)
            _keep(now[:steps], before[:steps], kept)
    records: dict[str, Any] = {
        kind: _as_before(getattr(new, kind), getattr(old, kind)) for kind in RECORDS
    }
    records["revisions"] = _revisions(new, old) if keeper.record.holds_for.any() else ()
    records["yields"] = _yields(new, old, keeper) if records["revisions"] else ()
    new = replace(new, purposes=purposes, **records)
    return _with_doings_of(new, old, is_unmoved.sum(axis=0))


def _near_a_changed_hero(new: Take, record: Record, steps: int) -> Mask:
    """By step and single character: it may now look at one who passes, or no longer."""
    stage, singles = record.stage, len(new.identities)
    reach = PASSING * np.array([each.height for each in stage.characters])
    now, then = new.position[:steps, :singles], record.take.position[:steps, :singles]
    is_near = np.zeros((steps, singles), dtype=bool)
    for row in stage.tracks:
        is_changed = (length(now[:, row] - then[:, row]) > MOVED) | ~record.known[row]
        gaps = np.minimum(*(length(now - each[:, [row]]) for each in (now, then)))
        is_near |= is_changed[:, None] & (gaps < reach)
    is_near[: record.until] = False
    return is_near


def _times_of(take: Take) -> set[tuple[str, int, int]]:
    return {(beat.key, beat.start, beat.end) for beat in take.beats if beat.line}


def _keep(now: Any, before: Any, is_kept: Mask) -> None:
    is_same = np.abs(now - before) < ROUNDING if now.dtype.kind == "f" else False
    np.copyto(
        now, before, "unsafe", is_kept.reshape(*is_kept.shape, *[1] * (now.ndim - 2)) | is_same
    )


def _as_before(new: tuple[Any, ...], old: tuple[Any, ...]) -> tuple[Any, ...]:
    """Each record as the last bake had it, where only rounding tells the two apart."""
    earlier: dict[str, list[Any]] = {}
    for record in old:
        earlier.setdefault(_words_of(record), []).append(record)
    found = []
    for record in new:
        numbers, alike = _numbers_of(record), earlier.get(_words_of(record), [])
        same = (each for each in alike if _are_close(numbers, _numbers_of(each)))
        found.append(next(same, record))
    return tuple(found)


def _are_close(one: list[float], other: list[float]) -> bool:
    return len(one) == len(other) and all(
        abs(a - b) < ROUNDING for a, b in zip(one, other, strict=True)
    )


def _words_of(record: Any) -> str:
    return repr([str(each) for each in _flat(record) if not isinstance(each, float)])


def _numbers_of(record: Any) -> list[float]:
    return [each for each in _flat(record) if isinstance(each, float)]


def _flat(record: Any) -> list[Any]:
    values = (part for each in record for part in (each if isinstance(each, tuple) else [each]))
    return [each.item() if isinstance(each, np.generic) else each for each in values]


def _revisions(new: Take, old: Take) -> tuple[Revision, ...]:
    """Those of the last bake go on holding for what was kept of it."""
    singles, steps = len(new.identities), np.arange(new.clock.steps)
    then = np.minimum(steps, old.clock.steps - 1)
    was_revised = during(old.revisions, (old.clock.steps, singles))
    is_moved = length(new.position[:, :singles] - old.position[then, :singles]) > MOVED
    is_revised = is_moved | was_revised[then]
    return tuple(
        Revision(row, run.start, run.stop)
        for row in np.flatnonzero(is_revised.any(axis=0)).tolist()
        for run in runs(is_revised[:, row])
    )


def _yields(new: Take, old: Take, keeper: Keeper) -> tuple[Revision, ...]:
    """An extra that is given a line or a prop still makes way as it did, until its part changes."""
    stage = keeper.record.stage
    promoted = np.flatnonzero(extras_in(old, stage) & ~extras_in(new, stage)).tolist()
    spans = [*old.yields, *(Revision(row, 0, new.clock.steps) for row in promoted if old.revisions)]
    kept_until = keeper.heads.kept_until.tolist()
    return tuple(each._replace(end=min(each.end, kept_until[each.character])) for each in spans)


def _with_doings_of(new: Take, old: Take, kept_for: Ints) -> Take:
    """A mind that ran beside the record may have had whims, which came to nothing."""
    thinkers = {each.character for each in (*new.decisions, *old.decisions) if each.mind != "story"}

    def is_kept(each: Decision) -> bool:
        return each.character in thinkers and each.step < kept_for[each.character]

    decisions = [*filter(is_kept, old.decisions), *filterfalse(is_kept, new.decisions)]
    return replace(new, decisions=tuple(sorted(decisions, key=lambda each: each.step)))
