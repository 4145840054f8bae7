"""Decides which members are posed one by one, and performs them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....core.acting.stances import is_seated
from ....core.nav.solids import Solids
from ....core.perform import Cues, Individual
from ....core.perform.carried import Carriage
from ....core.perform.crowd.bending import bend
from ....core.perform.crowd.cages import can_look, segments_of
from ....core.perform.crowd.close_ups import Chooser, CloseUp, Room
from ....core.perform.crowd.events import Events
from ....core.perform.crowd.slopes import LIES, SITS, STANDS, Slopes
from ....core.perform.crowd.troupe import ALOFT, Trace
from ....core.perform.crowd.watching import Watching
from ....core.perform.path import Ground
from ....core.sim.performing import ground_under
from ....core.world.arrays import Floats, Ints, Mask
from ....core.world.chance import draw
from ....core.world.feelings import strengths
from ....core.world.interactions import SIT, SIT_DOWN, STAND_UP
from ....core.world.packing import BLOCK
from ....core.world.stage import Crowd
from ....core.world.take import Take
from ....core.world.work import Progress, Work
from ...baked.crowd_data import Store
from .casting import Company, Poses, can_be_bent
from .close_ups import Bends
from .outfits import Dressed

MOST_TRIANGLES = (
    600_000  # that are skinned on each frame for those whom the cut does not show large
)
FEW_WEARERS, LIGHT = 2, 200_000
"""An outfit with so few is quicker to skin on each frame than to keep in every pose, while they all
come to no more triangles than this."""
FINEST_SHIFT = 1 / 1500  # of the tallest model
LYING_DOWN = ("fall", "lie down")


class Members(NamedTuple):
    """Those of a crowd who ever appear, in order."""

    crowd: Crowd
    take: Take
    own: Take
    """With their own motion, and not that of whatever carries them."""
    spawns: Ints
    rows: Ints
    heights: Floats
    dressed: Dressed
    carriage: Carriage
    solids: Callable[[], Solids]

    def ground(self, member: int | None = None) -> Ground:
        """The still set's, or what one member walks on."""
        row, carriage = int(self.rows[member or 0]), self.carriage
        track = carriage.own_track(row) if member is not None and row in carriage.rides else None
        return ground_under(
            self.solids(), carriage, track, self.take.position[0, row].astype(float)
        )

    @property
    def tilts(self) -> bool:
        tilt, span = self.take.tilt, slice(self.rows[0], self.rows[-1] + 1)
        return tilt is not None and bool(
            self.crowd.character.locomotion & ALOFT or tilt[:, span].any()
        )


class Plan(NamedTuple):
    slopes: Slopes
    watching: Watching | None
    bent: list[CloseUp]
    is_near: dict[int, Mask]
    """For each member who is ever posed by itself: whether it is, by block."""


def plan(store: Store, members: Members, shown: list[Ints], most: int) -> Work[Plan]:
    """With those who are `shown` large in each block, and the crowd's limit on close-ups."""
    crowd, take, _, spawns, rows, heights, (outfits, worn), *_ = members
    actors = [outfit.actor for outfit in outfits]
    has_legs = np.array([bool(each.skeleton and each.clip_set.walk_speed) for each in actors])[worn]
    # What tilts as it goes over the ground needs no shear, and a deck is not the still set.
    has_legs &= bool(crowd.character.locomotion & ALOFT) or not members.tilts
    has_legs &= ~np.isin(rows, list(members.carriage.rides))
    slopes = Slopes(len(rows))
    if has_legs.any():
        stances = np.array([*map(_stance_in, take.purposes), STANDS])
        yield from slopes.survey(take, rows, heights * has_legs, stances, members.ground())
    watching = None
    if any(can_look(each.skeleton) for each in actors):
        watching = Watching.of(take, rows, draw(take.seed, crowd.identities[spawns], "look")[:, 0])
    bends = dict.fromkeys(actors, False)
    for actor in bends if any(map(len, shown)) or np.any(slopes.is_uneven) else ():
        bends[actor] = yield from can_be_bent(store, actor)

    triangles = np.array([each.triangles for each in actors])[worn]
    room = Room(most, min(most, int(MOST_TRIANGLES // triangles.mean())))
    can_bend = np.array([bends[each] for each in actors])[worn]
    bent, watchful = Chooser(take.clock.steps, room).choose(shown, slopes, watching, can_bend)
    is_rare = (np.bincount(worn) <= FEW_WEARERS) & [bool(each.clip_set.clips) for each in actors]
    rare = np.flatnonzero(is_rare[worn])
    rare = rare[np.cumsum(triangles[rare]) <= LIGHT]
    blocks = -(-(take.clock.steps - 1) // BLOCK)
    is_near = {member: np.ones(blocks, dtype=bool) for member in rare.tolist()}
    for member, steps in (*bent, *watchful):
        own = is_near.setdefault(member, np.zeros(blocks, dtype=bool))
        own[steps.start // BLOCK : -(-steps[-1] // BLOCK)] = True
    for member, steps in bent:
        slopes.level(member, steps)
    return Plan(slopes, watching, bent, is_near)


def perform_close_ups(
    store: Store,
    members: Members,
    planned: Plan,
    cast: dict[Company, Poses],
) -> Work[tuple[Events, Bends | None]]:
    """The events that say who is posed by itself, and the tables of those who are bent too."""
    finest = FINEST_SHIFT * max(company.actor.body.height for company in cast)
    skeletons = filter(None, (company.actor.skeleton for company in cast))
    bends: list[Floats] = [
        np.zeros((max((len(segments_of(each)) for each in skeletons), default=1), 3))
    ]
    mixes, firsts, first_pose, done = list[Floats](), list[Ints](), 0, 0
    rows: dict[int, list[tuple[range, int]]] = {}
    for company, poses in cast.items():
        for member, steps in (each for each in planned.bent if each.member in company.members):
            yield Progress("Performing close-ups", (done := done + 1) / len(planned.bent))
            place, troupe = int(np.searchsorted(company.members, member)), company.troupe
            trace = troupe.trace.at((slice(None), np.searchsorted(troupe.traced, place)))
            cues, who = _cues(members, member, troupe.beat, trace)
            assert poses.repertoire
            own = bend(
                poses.repertoire,
                steps,
                cues,
                trace,
                who,
                float(troupe.sizes[place]),
                members.ground(member),
            )
            if own:
                rows.setdefault(member, []).append((steps, sum(map(len, mixes))))
                mixes.append(own.mixes + np.array([first_pose, first_pose, 0]))
                firsts.append(sum(map(len, bends)) + np.arange(len(steps)) * own.turns.shape[1])
                bends.append(own.packed(finest).reshape(-1, 3))
        first_pose += len(poses.joints)
    events = _events(len(members.rows), planned.is_near, rows)
    if not mixes:
        return events, None
    steps_table = store.table(
        "Steps", position=np.concatenate(mixes), bend=np.concatenate(firsts) * 1.0
    )
    return events, Bends(steps_table, store.table("Bends", position=np.concatenate(bends)), finest)


def _stance_in(purpose: str) -> int:
    is_sitting = purpose in (SIT, SIT_DOWN, STAND_UP) or is_seated(purpose)
    return SITS if is_sitting else LIES if purpose in LYING_DOWN else STANDS


def _cues(
    members: Members, member: int, beat: Floats | None, trace: Trace
) -> tuple[Cues, Individual]:
    crowd, take, row = members.crowd, members.own, int(members.rows[member])
    character, steps = crowd.character, np.arange(take.clock.steps)
    who = Individual(
        take.seed, int(crowd.identities[members.spawns[member]]), character.individuality
    )
    # One who marches is held to its shared cycle all the way.
    in_step = () if beat is None else tuple((k, trace.phase[k]) for k in steps[::BLOCK].tolist())
    cues = Cues(
        take.position[:, row].astype(float),
        take.heading[:, row].astype(float),
        aloft=None if take.aloft is None else take.aloft[:, row],
        felt=strengths(take.feelings, row, character.mood, steps),
        in_step=in_step,
    )
    return cues, who


def _events(
    count: int, is_near: dict[int, Mask], rows: dict[int, list[tuple[range, int]]]
) -> Events:
    parts = [Events.of(np.setdiff1d(np.arange(count), list(is_near)), 0)]
    for member, own in is_near.items():
        values = np.column_stack([own, np.zeros((len(own), 2))])
        for steps, first in rows.get(member, ()):
            values[steps.start // BLOCK : -(-steps[-1] // BLOCK), 1:] = 1, first - steps.start
        changes = np.flatnonzero(np.diff(values, axis=0, prepend=np.nan).any(axis=1))
        parts.append(Events.of(np.full(len(changes), member), changes * BLOCK, *values[changes].T))
    return Events.in_order(parts)
