"""Has decks carry whoever stands on them. `world/berths` says how."""

import numpy as np

from ...motion.aboard import Aboard
from ...motion.bodies import Control
from ...motion.crowd import LOOK_EVERY
from ...nav.decks import Boards
from ...nav.solids import Solids
from ...orders.view import View
from ...world.arrays import Floats, Ints, transform
from ...world.berths import ASHORE, Berths
from ...world.decks import Deck, decks_of
from ...world.stacks import Placing
from ...world.stage import Stage
from .staging import WITHIN_REACH, Staging

LONGEST_FALL = 3.0  # metres from where a character is put, to a deck under it


class Carrying:
    def __init__(self, stage: Stage, decks: list[Deck], still: Solids) -> None:
        self._still = still
        self._boards = [Boards(deck, stage.scenery) for deck in decks]
        berths = Berths(decks, stage.scenery, LOOK_EVERY)
        self.staging = Staging(stage, berths, self._boards, still)
        self.aboard = Aboard(len(stage.casting), berths)

    @classmethod
    def of(cls, stage: Stage, still: Solids) -> "Carrying | None":
        """None unless somebody starts on a deck, or could get onto one."""
        decks = [each for each in decks_of(stage.scenery) if _is_in_use(stage, each, still)]
        return cls(stage, decks, still) if decks else None

    def restage(self, stage: Stage) -> None:
        """For the same decks, in a longer shot or among things that have been dragged."""
        now = {deck.key: deck for deck in decks_of(stage.scenery)}
        decks = [now.get(deck.key, deck) for deck in self.staging.berths.decks]
        lifts, berths = self.staging.berths.lifts, Berths(decks, stage.scenery, LOOK_EVERY)
        if np.array_equal(lifts, berths.lifts):
            self.staging = Staging(stage, berths, self._boards, self._still)
            self.aboard.berths = berths

    def stage(self) -> Stage:
        return self.staging.with_decks_at(self.aboard.poses)

    def sense(self, view: View) -> bool:
        """Call before each step. Returns whether a deck has docked or set off."""
        if view.step % LOOK_EVERY:
            return False
        aboard, berths, has_changed = self.aboard, self.staging.berths, False
        self._take_wing(view)
        aboard.look(view.bodies, self._boards, self._still, view.step)
        for deck, (was, yaw) in enumerate(aboard.poses):
            pose = berths.pose_at(deck, view.step)
            if not np.array_equal(pose[0], was):
                matrix, turn = pose[0] @ np.linalg.pinv(was), pose[1] - yaw
                self._carry_props(view, deck, matrix, turn)
                self._carry_orders(view, deck, matrix)
                rows = aboard.move_deck(view.bodies, deck, pose)
                view.navigation.carry(rows, matrix, turn)
                view.interactions.carry(rows, matrix, turn)
                has_changed = True
        return has_changed

    def follow(self, view: View) -> None:
        """Call once all have moved. Those whose motion is given have been put in the world."""
        bodies, aboard = view.bodies, self.aboard
        is_keyed = bodies.control & (Control.TRACK | Control.HAND_RANGE).value != 0
        is_given = is_keyed | (bodies.control == Control.RECORD.value)
        if len(rows := np.flatnonzero(is_given & bodies.present & ~bodies.aloft)):
            aboard.take_in(bodies, rows, self._boards, self._still, view.step)
        aboard.settle(bodies)

    def steady(self, view: View) -> None:
        """Call once the velocities of those are known, which so far count in their decks'."""
        bodies = view.bodies
        is_given = bodies.control & ~(Control.INTERACTION | Control.CARRIED).value != 0
        for deck in set(bodies.deck[is_given].tolist()) - {ASHORE}:
            rows = np.flatnonzero(is_given & (bodies.deck == deck))
            bodies.impose(rows, velocity=self.aboard.pace(rows))

    def _on_deck(self, deck: int, points: Floats) -> Ints:
        pose = self.aboard.poses[deck][0]
        return np.flatnonzero(self._boards[deck].bear(pose, points, self._still, WITHIN_REACH))

    def _carry_props(self, view: View, deck: int, matrix: Floats, turn: float) -> None:
        loose = view.interactions.loose_props(view.things)
        indices, bases = list(loose), np.reshape([each.base for each in loose.values()], (-1, 3))
        for index in (indices[k] for k in self._on_deck(deck, bases)):
            base, turned = loose[index]
            view.things.move(index, Placing(transform(matrix, base), turned + turn))

    def _carry_orders(self, view: View, deck: int, matrix: Floats) -> None:
        def carried(points: Floats) -> Floats:
            rows, moved = self._on_deck(deck, points), points.copy()
            moved[rows] = transform(matrix, points[rows])
            return moved

        view.navigation.carry_origins(carried)
        view.arbiter.carry_points(carried)

    def _take_wing(self, view: View) -> None:
        """A bird that leaves a deck is in the world's air again."""
        bodies, aboard = view.bodies, self.aboard
        rows = np.flatnonzero(bodies.aloft & (bodies.deck != ASHORE))
        if len(rows):
            position, heading = aboard.in_the_world(bodies, view.step)
            bodies.impose(rows, position=position[rows], heading=heading[rows])
            aboard.put_off(bodies, rows, view.step)
            view.navigation.take_over(rows)


def _is_in_use(stage: Stage, deck: Deck, still: Solids) -> bool:
    boards = Boards(deck, stage.scenery)
    starts = [np.reshape([each.position for each in stage.characters], (-1, 3))]
    for crowd in stage.crowds:
        starts += [crowd.triangles.mean(axis=1), crowd.triangles.reshape(-1, 3)]
    if (
        deck.is_always_docked
        or boards.bear(deck.motion[0], np.vstack(starts), still, LONGEST_FALL).any()
    ):
        return True
    return any(boards.landings(dock, still) for dock in deck.docks)
