"""Writes down each step, and makes a Take of them."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..orders.arbitration import Rank
from ..orders.attention import attend
from ..orders.view import View
from ..perform.sitting import perch
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, Ints, Mask
from ..world.clock import STEP
from ..world.journal import Entry
from ..world.stage import Stage
from ..world.take import Destruction, Event, Giver, Happened, OrderLog, Take
from ..world.tracks import Locomotion
from .beats import beats_of
from .gazing import GazeLog
from .state import State
from .wrap_up import wrap_up

MOST_LOGGED = 1_000_000  # changes of order; beyond that, only single characters' are kept
_ORDER_MARKS = ("index", "about", "prop", "status")
_GIVER_OF = {
    Rank.TABLE: Giver.TABLE,
    Rank.GOALS: Giver.GOALS,
    Rank.CROWD_DOORS: Giver.CROWD,
    Rank.CROWD: Giver.CROWD,
    Rank.PROGRAM: Giver.PROGRAM,
    Rank.STORY: Giver.STORY,
    Rank.TABLE_INTERRUPTION: Giver.REACTION,
    Rank.EVENT: Giver.REACTION,
    Rank.ARMY: Giver.REACTION,
}
_GIVERS = np.array([*(_GIVER_OF.get(rank, Giver.GUIDE) for rank in Rank), Giver.NOBODY])


class _Poses:
    """An array by step, which takes no memory for as long as every step is like the first."""

    def __init__(self, shape: tuple[int, ...], precision: type) -> None:
        self._array: Floats = np.empty(shape, dtype=precision)
        self._held_until: int | None = 0

    def __setitem__(self, step: int, values: Floats) -> None:
        if self._held_until is not None and step:
            if np.array_equal(values.astype(self._array.dtype), self._array[0]):
                self._held_until = step
                return
            self._fill()
        self._array[step] = values

    def steps(self, kept: slice, is_to_be_written: bool) -> Floats:
        if self._held_until is not None and is_to_be_written:
            self._fill()
        array = self._array[kept]
        return array if self._held_until is None else np.broadcast_to(array[0], array.shape)

    def _fill(self) -> None:
        assert self._held_until is not None
        self._array[1 : self._held_until + 1], self._held_until = self._array[0], None


class Recorder:
    def __init__(self, stage: Stage) -> None:
        shape = stage.clock.steps, len(stage.casting)
        precision = np.float32 if stage.crowds else np.float64
        self._position, self._heading = _Poses((*shape, 3), precision), _Poses(shape, precision)
        self.present = np.empty(shape, dtype=bool)
        self.clip = np.empty(shape, dtype=np.int16)
        self.walk = np.zeros(shape, dtype=np.int8)
        all_walk = all(each.locomotion == Locomotion.WALK for each in stage.directed)
        is_upright = all_walk and not stage.has_vehicles
        self.tilt = None if is_upright else np.empty((*shape, 2), dtype=np.float32)
        self.aloft = None if all_walk else np.empty(shape, dtype=bool)
        self.attention = np.empty((shape[0], len(stage.characters), 3))
        self._orders: list[Ints] = []
        self._gazes = GazeLog(stage)
        self._logged, self._last_orders = 0, np.zeros((len(_ORDER_MARKS), shape[1]), dtype=int)

    def record(self, state: State) -> None:
        view = state.view
        bodies, now = view.bodies, view.step
        self._position[now], self._heading[now] = state.aboard.in_the_world(bodies, now)
        self.present[now] = bodies.present
        self.clip[now] = view.clips_asked()
        singles = slice(len(view.stage.characters))
        self.walk[now, singles] = view.orders.column("walk", singles)
        if self.tilt is not None:
            self.tilt[now, :, 0], self.tilt[now, :, 1] = bodies.pitch, bodies.bank
        if self.aloft is not None:
            self.aloft[now] = bodies.aloft
        if now:
            self._log_orders(view)
            self._gazes.record(view)
        if view.stage.characters:
            self.attention[now] = state.aboard.seen(attend(view), now)

    def _log_orders(self, view: View) -> None:
        orders, holder = view.orders, view.arbiter.holder
        if view.stage.crowds and not (view.thinks or view.step == 1):
            return
        marks = np.array([getattr(orders, name) for name in _ORDER_MARKS])
        rows = np.flatnonzero((marks != self._last_orders).any(axis=0))
        self._last_orders = marks
        if self._logged > MOST_LOGGED:
            rows = rows[rows < len(view.stage.characters)]
        prop = view.things.of_targets(orders.prop[rows])
        about, giver = np.where(prop != NOTHING, prop, orders.about[rows]), _GIVERS[holder[rows]]
        step, style = np.full(len(rows), view.step), orders.column("blend", rows)
        columns = step, rows, giver, orders.verb[rows], about, orders.status[rows], style
        self._orders.append(np.column_stack(columns).astype(np.int32))
        self._logged += len(rows)

    def take(self, state: State) -> Take:
        """All that has been recorded."""
        view = state.view
        stage, kept = view.stage, slice(view.step + 1)
        clock = stage.clock
        if view.step + 1 < clock.steps:
            clock = replace(clock, last_frame=int(clock.frame(view.now)))
            kept = slice(clock.steps)
        orders = np.vstack([np.zeros((0, len(OrderLog)), dtype=np.int32), *self._orders])
        is_written = bool(stage.characters or view.log.sittings)
        position, heading = (e.steps(kept, is_written) for e in (self._position, self._heading))
        beats = beats_of(view, position, orders)
        stalled = np.flatnonzero(view.bodies.stalled[: len(stage.characters)])
        view.log.journal.turn_to(view.step)
        view.log.journal.add(
            stalled, Entry.STALLED, (view.bodies.stalled[stalled] / STEP).astype(int)
        )
        log = state.aboard.restated(view.log, view.bodies, view.step)
        perch(stage, position, heading, log.sittings)
        singles = slice(len(stage.characters))
        _bridge_absences(position[:, singles], heading[:, singles], self.present[kept, singles])
        state.following.restore_tracks(view, position)
        gone = np.flatnonzero(np.isfinite(view.things.destroyed_at))
        gone_at = np.rint(view.things.destroyed_at[gone] / STEP).astype(int)
        return Take(
            clock,
            tuple(character.identity for character in stage.characters),
            position,
            heading,
            tuple(sorted(view.log.events, key=partial(_is_routine, len(stage.characters)))),
            tuple(wrap_up(state)),
            self.attention[kept],
            tuple(log.handovers),
            tuple(log.sittings),
            tilt=None if self.tilt is None else self.tilt[kept],
            aloft=None if self.aloft is None else self.aloft[kept],
            present=self.present[kept],
            clip=self.clip[kept],
            walk=self.walk[kept] if self.walk[:, : len(stage.characters)].any() else None,
            purposes=tuple(view.log.purposes),
            model=view.bodies.model,
            crowds=tuple((crowd.character.identity, crowd.rows) for crowd in stage.crowds),
            targets=tuple(target.name for target in stage.targets),
            target_identities=tuple(target.identity for target in stage.targets),
            seed=stage.seed,
            orders=orders,
            styles=tuple(" + ".join(name for name, _ in blend) for blend in view.styles.blends),
            speeches=tuple(view.log.speeches),
            voice_overs=tuple(view.log.voice_overs),
            uses=tuple(log.uses),
            acts=tuple(log.acts),
            rides=tuple(log.rides),
            feelings=tuple(view.log.feelings),
            spans=tuple(view.log.spans),
            beats=beats,
            complaints=tuple(view.log.complaints.values()),
            journal=view.log.journal.entries(),
            gazes=self._gazes.changes(),
            sights=self._gazes.sights(clock.steps),
            decisions=tuple(view.log.decisions),
            destroyed=tuple(map(Destruction, gone.tolist(), gone_at.tolist())),
        )


def _bridge_absences(position: Floats, heading: Floats, present: Mask) -> None:
    """One who is offstage drifts to where it comes on, so that no curve or gait has a jump."""
    for row in np.flatnonzero(~present.all(axis=0) & present.any(axis=0)).tolist():
        there, steps = np.flatnonzero(present[:, row]), np.arange(len(present))
        for track in (*position[:, row].T, heading[:, row]):
            track[: there[-1]] = np.interp(steps[: there[-1]], there, track[there])


def _is_routine(singles: int, event: Event) -> bool:
    """Members' arrivals go last in a Take, or their thousands would bury all else."""
    return event.character >= singles and event.kind in (Happened.ARRIVED, Happened.FAILED)
