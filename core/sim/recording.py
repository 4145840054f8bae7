"""Writes down each step, and makes a Take of them."""

from dataclasses import replace

import numpy as np

from ..motion.bodies import EYE_LEVEL
from ..orders.attention import attend
from ..orders.view import Situation
from ..perform.sitting import perch
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, Ints
from ..world.stage import STEP, Locomotion, Stage
from ..world.take import Destruction, OrderLog, Take
from .state import State
from .wrap_up import wrap_up

MOST_LOGGED = 1_000_000  # changes of order; beyond that, only single characters' are kept
_ORDER_MARKS = ("index", "target", "focus", "status")


class Recorder:
    def __init__(self, stage: Stage) -> None:
        shape = stage.clock.steps, len(stage.casting)
        precision = np.float32 if stage.crowds else np.float64
        self.position = np.empty((*shape, 3), dtype=precision)
        self.heading = np.empty(shape, dtype=precision)
        self.present = np.empty(shape, dtype=bool)
        self.clip = np.empty(shape, dtype=np.int16)
        all_walk = all(each.locomotion == Locomotion.WALK for each in stage.directed)
        self.tilt = None if all_walk else np.empty((*shape, 2), dtype=np.float32)
        self.aloft = None if all_walk else np.empty(shape, dtype=bool)
        self.attention = np.empty((shape[0], len(stage.characters), 3))
        self._orders: list[Ints] = []
        self._logged, self._last_orders = 0, np.zeros((len(_ORDER_MARKS), shape[1]), dtype=int)

    def record(self, state: State) -> None:
        situation = state.situation
        bodies, now = situation.bodies, situation.step
        self.position[now], self.heading[now] = bodies.position, bodies.heading
        self.present[now] = bodies.present
        self.clip[now] = situation.clips_asked()
        if self.tilt is not None and self.aloft is not None:
            self.tilt[now, :, 0], self.tilt[now, :, 1] = bodies.pitch, bodies.bank
            self.aloft[now] = bodies.aloft
        if now:
            self._log_orders(situation)
        if situation.stage.characters:
            self.attention[now] = _attention(state)

    def _log_orders(self, situation: Situation) -> None:
        orders, holder = situation.orders, situation.slates.holder
        if situation.stage.crowds and not (situation.thinks or situation.step == 1):
            return
        marks = np.array([getattr(orders, name) for name in _ORDER_MARKS])
        rows = np.flatnonzero((marks != self._last_orders).any(axis=0))
        self._last_orders = marks
        if self._logged > MOST_LOGGED:
            rows = rows[rows < len(situation.stage.characters)]
        target = situation.things.of_targets(orders.target[rows])
        about = np.where(orders.focus[rows] != NOTHING, orders.focus[rows], target)
        step, style = np.full(len(rows), situation.step), orders.book["blend"][orders.index[rows]]
        columns = step, rows, holder[rows], orders.verb[rows], about, orders.status[rows], style
        self._orders.append(np.column_stack(columns).astype(np.int32))
        self._logged += len(rows)

    def take(self, state: State) -> Take:
        """All that has been recorded."""
        situation, interactions = state.situation, state.interactions
        stage, kept = situation.stage, slice(situation.step + 1)
        clock = stage.clock
        if situation.step + 1 < clock.steps:
            clock = replace(clock, last_frame=int(clock.frame(situation.now)))
            kept = slice(clock.steps)
        perch(stage, self.position[kept], interactions.sittings)
        state.following.restore_tracks(situation, self.position[kept])
        gone = np.flatnonzero(np.isfinite(situation.things.destroyed_at))
        gone_at = np.rint(situation.things.destroyed_at[gone] / STEP).astype(int)
        return Take(
            clock,
            tuple(character.identity for character in stage.characters),
            self.position[kept],
            self.heading[kept],
            tuple(situation.events),
            tuple(wrap_up(state)),
            self.attention[kept],
            tuple(interactions.handovers),
            tuple(interactions.sittings),
            tilt=None if self.tilt is None else self.tilt[kept],
            aloft=None if self.aloft is None else self.aloft[kept],
            present=self.present[kept],
            clip=self.clip[kept],
            purposes=tuple(situation.purposes),
            model=situation.bodies.model,
            crowds=tuple((crowd.character.identity, crowd.rows) for crowd in stage.crowds),
            targets=tuple(target.name for target in stage.targets),
            target_identities=tuple(target.identity for target in stage.targets),
            seed=stage.seed,
            orders=np.vstack([np.zeros((0, len(OrderLog)), dtype=np.int32), *self._orders]),
            styles=tuple(" + ".join(name for name, _ in blend) for blend in situation.blends),
            speeches=tuple(situation.speeches),
            uses=tuple(situation.uses),
            spans=tuple(situation.spans),
            decisions=tuple(situation.decisions),
            destroyed=tuple(map(Destruction, gone.tolist(), gone_at.tolist())),
        )


def _attention(state: State) -> Floats:
    """A mind's wish on the gaze channel comes before what an order would have it look at."""
    situation = state.situation
    singles, things = len(situation.stage.characters), situation.things
    points, gaze = attend(situation)[:singles], situation.slates.gaze[:singles]
    looking = gaze != NOTHING
    points[looking] = things.position[gaze[looking]]
    points[looking, 2] += EYE_LEVEL * things.height[gaze[looking]]
    return points
