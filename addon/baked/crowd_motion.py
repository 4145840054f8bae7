"""Reads members' motion back from the tables that a bake left."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.perform.crowd.storing import restore_doings, restore_keys
from ...core.world.arrays import Ints
from ...core.world.clips import NO_CLIP
from ...core.world.clock import Clock
from ...core.world.take import COLUMNS, Take
from .crowd_data import read_column, read_table


def with_members(take: Take, records: list[Any]) -> Take:
    """A Take of single characters, with the rows of some crowds after theirs."""
    played: list[list[str]] = [
        record["purposes"].split("\n") if record["purposes"] else [] for record in records
    ]
    purposes = tuple(dict.fromkeys([*take.purposes, *(each for own in played for each in own)]))
    ends = np.cumsum([len(take.identities), *(record["rows"] for record in records)]).tolist()
    tilts = take.tilt is not None or any(record["tilts"] for record in records)
    whole = _blank(take.clock, ends[-1], tilts, take.walk is not None)
    _copy(take, _part(whole, slice(ends[0])), slice(None))
    for record, own, first, end in zip(records, played, ends, ends[1:], strict=False):
        part, clock = _part(whole, slice(first, end)), Clock(**record["clock"])
        clips = np.array([*map(purposes.index, own), NO_CLIP])
        if clock == take.clock:
            _restore(record, part, clips)
        else:
            stored = _blank(clock, end - first, tilts, False)
            _restore(record, stored, clips)
            _copy(stored, part, clock.nearest_steps(take.clock.step_frames))
            part.model[:] = stored.model
    columns: dict[str, Any] = {name: getattr(whole, name) for name in (*COLUMNS, "model")}
    return replace(take, purposes=purposes, **columns)


def _blank(clock: Clock, rows: int, tilts: bool, walks: bool) -> Take:
    shape = clock.steps, rows
    return Take(
        clock,
        (),
        np.zeros((*shape, 3), dtype=np.float32),
        np.zeros(shape, dtype=np.float32),
        tilt=np.zeros((*shape, 2), dtype=np.float32) if tilts else None,
        aloft=np.zeros(shape, dtype=bool) if tilts else None,
        present=np.ones(shape, dtype=bool),
        clip=np.full(shape, NO_CLIP, dtype=np.int16),
        walk=np.zeros(shape, dtype=np.int8) if walks else None,
        model=np.zeros(rows, dtype=int),
    )


def _part(take: Take, rows: slice) -> Take:
    """A view of some rows."""
    columns: dict[str, Any] = {
        name: array[:, rows] for name in COLUMNS if (array := getattr(take, name)) is not None
    }
    return replace(take, model=take.model[rows], **columns)


def _copy(source: Take, take: Take, steps: slice | Ints) -> None:
    for name in COLUMNS:
        if (array := getattr(source, name)) is not None:
            getattr(take, name)[:] = array[steps]


def _restore(record: Any, take: Take, clips: Ints) -> None:
    assert take.present is not None
    take.present[:] = False
    if "members" not in record:
        return
    rows = read_column(record["members"], "id")
    take.model[rows] = read_column(record["members"], "model")
    for first, spool in record["spools"].items():
        if "indexes" in record:
            firsts = read_column(record["indexes"][first], "position")[:, 0].astype(int)
            restore_keys(take, rows, firsts, read_table(spool))
        else:
            _restore_points(take, rows, int(first), read_table(spool), record["scale"], clips)
    if "doings" in record:
        restore_doings(take, rows, read_column(record["doings"], "position"), clips)


def _restore_points(
    take: Take, rows: Ints, first: int, stored: dict[str, Any], scale: float, clips: Ints
) -> None:
    """0.1.0 left one point for each member at each step."""
    assert take.present is not None and take.clip is not None
    stored = {name: each.reshape(-1, len(rows), *each.shape[1:]) for name, each in stored.items()}
    at, doing = (slice(first, first + len(stored["heading"])), rows), stored.get("doing", 0)
    take.position[at], take.heading[at] = stored["position"] * scale, stored["heading"]
    take.present[at], take.clip[at] = stored["reel"] >= 0, clips[doing // 2 - 1]
    if "pitch" in stored and take.tilt is not None and take.aloft is not None:
        take.tilt[at] = np.stack([stored["pitch"], stored["bank"]], axis=-1)
        take.aloft[at] = doing % 2 == 1
