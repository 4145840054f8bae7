"""Fills all the tables that a crowd plays from."""

from typing import Any, NamedTuple

import numpy as np

from ....core.perform.crowd.chunks import Chunk, Chunker
from ....core.perform.crowd.events import Events, firsts_of
from ....core.perform.crowd.showing import Stock, Usage
from ....core.perform.crowd.storing import Columns, event_columns, key_columns
from ....core.perform.crowd.troupe import ALOFT
from ....core.world.arrays import Floats, Ints
from ....core.world.packing import BLOCK, Channel
from ....core.world.work import Progress, Work, share
from ...baked.crowd_data import Store
from .casting import Company, Poses, companies_of, cycle_rows, poses_of, posing_of
from .dressing import Dresser
from .following import Sights
from .planning import Members, Plan, perform_close_ups
from .playback import Searched, Stored
from .tinting import TINT

PLAYED_UNTIL = 0.7  # of the work


class Job(NamedTuple):
    store: Store
    members: Members
    plan: Plan
    dresser: Dresser
    table: Any
    """Of the members."""
    tints: Floats
    scale: float


class _Chunks:
    def __init__(self, store: Store, count: int) -> None:
        self._store, self._count = store, count
        self.firsts: list[int] = []
        self.indexes: list[Any] = []
        self.keys, self.plays = Searched([], 0), Searched([], 0)
        self.columns: set[str] = set()

    def add(self, chunk: Chunk, channels: list[Channel]) -> None:
        store, columns = self._store, key_columns(chunk, channels)
        keys, plays = (firsts_of(each.member, self._count) for each in (chunk.keys, chunk.plays))
        self.firsts.append(chunk.first)
        self.indexes.append(_index(store, keys, plays))
        self.columns |= columns.keys()
        # A member's last key is never the latest.
        self.keys = _with(self.keys, store.table("Keys", **columns), np.diff(keys).max() - 1)
        table = store.table("Plays", **event_columns(chunk.plays))
        self.plays = _with(self.plays, table, np.diff(plays).max())


def fill_tables(job: Job, most_keys: int) -> Work[Stored]:
    """A chunk ends once it has about `most_keys`."""
    store, members, plan = job.store, job.members, job.plan
    crowd, take, own, spawns, rows, heights, dressed, *_ = members
    companies = yield from companies_of(store, crowd, dressed, own, rows, spawns)
    usage, chunks = Usage(dressed.worn, heights, plan.watching), _Chunks(store, len(rows))
    yield from share(_play(job, companies, usage, chunks, most_keys), 0, PLAYED_UNTIL)

    cast: dict[Company, Poses] = {}
    for company in companies:
        carries = any(dressed.outfits[each].carries for each in company.outfits)
        cast[company] = yield from poses_of(store, company, carries)
    posing = yield from posing_of(store, job.dresser, dressed, cast, plan.watching is not None)
    stocks, cycles, first_pose = dict[int, Stock](), list[Floats](), 0
    first_cycle = np.zeros(len(rows))
    for company, poses in cast.items():
        stocks |= dict.fromkeys(company.outfits, Stock(poses.library, poses.joints, first_pose))
        first_cycle[company.members] = sum(map(len, cycles))
        cycles.append(cycle_rows(poses.library, first_pose))
        first_pose += len(poses.joints)
    shown, shared, banks = usage.banks([stocks[outfit] for outfit in sorted(stocks)])
    holders = [store.table("Bank", position=bank[None]) for bank in banks]
    if holders:
        posing.banks(store.table("Poses", position=shared), holders)

    performing = perform_close_ups(store, members, plan, cast)
    near, bends = yield from share(performing, PLAYED_UNTIL, 1)
    watching = plan.watching
    gazes, gaze_firsts = _events(
        store, "Gazes", watching.events if watching else None, dressed.places
    )
    close_ups, near_firsts = _events(store, "Near", near if plan.is_near else None, dressed.places)
    sights = watching.sights if watching else None
    starts = crowd.sizes(take.seed)[spawns], first_cycle, dressed.worn * shown[0].size / 3
    points: Columns = {"position": np.column_stack(starts), "id": spawns, TINT: job.tints}
    return Stored(
        members=job.table,
        points=store.table(
            "Points", **{name: each[dressed.order] for name, each in points.items()}
        ),
        firsts=chunks.firsts,
        indexes=chunks.indexes,
        keys=chunks.keys,
        columns=chunks.columns,
        plays=chunks.plays,
        index=_index(store, gaze_firsts, near_firsts) if gazes or close_ups else None,
        gazes=gazes,
        sights=None
        if sights is None
        else Sights(store.table("Sights", position=sights.reshape(-1, 3)), sights.shape[1]),
        close_ups=close_ups,
        bends=bends,
        cycles=store.table("Cycles", position=np.concatenate(cycles)),
        shown=store.table("Shown", position=shown.reshape(-1, 3)),
        banks=holders,
        posing=posing,
        scale=job.scale,
        tilts_about_middle=bool(crowd.character.locomotion & ALOFT),
    )


def _play(
    job: Job, companies: list[Company], usage: Usage, chunks: _Chunks, most_keys: int
) -> Work[None]:
    members, plan = job.members, job.plan
    for company in companies:
        company.troupe.follow(
            np.flatnonzero(np.isin(company.members, [e.member for e in plan.bent]))
        )
    troupes = [company.troupe for company in companies]
    chunker = Chunker(members.take, members.own, members.rows, troupes, plan.slopes)
    near, is_near = list(plan.is_near), np.array(list(plan.is_near.values()))
    for played in chunker.played(members.dressed.places, most_keys):
        yield Progress("Writing the crowd", played.steps.start / members.take.clock.steps)
        is_shared = np.ones(len(members.rows), dtype=bool)
        if near:
            is_shared[near] = ~is_near[:, played.steps.start // BLOCK]
        usage.note(played, is_shared)
        if played.chunk:
            chunks.add(played.chunk, chunker.channels)


def _events(
    store: Store, label: str, events: Events | None, places: Ints
) -> tuple[Searched | None, Ints]:
    if events is None:
        return None, np.zeros(len(places) + 1, dtype=int)
    events = events.renumbered(places)
    firsts = firsts_of(events.member, len(places))
    return Searched(
        [store.table(label, **event_columns(events))], int(np.diff(firsts).max())
    ), firsts


def _index(store: Store, one: Ints, other: Ints) -> Any:
    return store.table("Index", position=np.column_stack([one, other, 0.0 * one]))


def _with(searched: Searched, table: Any, most: int) -> Searched:
    return Searched([*searched.tables, table], max(searched.most, int(most)))
