"""A Take's interactions in the decks' berths, where a seat or a table aboard stands still."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..nav.decks import Boards
from ..world.arrays import UP, Floats, Ints, transform, turned
from ..world.berths import ASHORE
from ..world.interactions import Point
from ..world.riding import reframed
from ..world.stage import Stage, Target
from ..world.take import Take
from .carried import Carriage
from .handled import PropPath
from .props import nearness
from .rotations import about, between, compose, from_vector, to_axes, to_vector
from .sitting import seatedness_of

ON_A_TABLE = 2.0  # metres over a deck, within which a prop goes with it


class Berthed:
    """Only single characters are moved there, since members handle nothing up close."""

    def __init__(self, stage: Stage, take: Take) -> None:
        self._carriage = Carriage(stage, take)
        self._world, self._steps = (stage, take), np.arange(take.clock.steps)
        self._boards = [Boards(deck, stage.scenery) for deck in self._carriage.decks]

    @cached_property
    def stage(self) -> Stage:
        stage = self._world[0]
        if not self._boards:
            return stage
        return replace(stage, targets=tuple(map(self._berthed_prop, stage.targets)))

    @cached_property
    def take(self) -> Take:
        take = self._world[1]
        if not self._boards:
            return take
        position, heading = take.position.astype(float), take.heading.astype(float)
        for row, decks in self._decks.items():
            position[:, row], heading[:, row] = self._carriage.at_home(decks, self._steps, row)
            position[:, row] += self._lifts(decks)
        records = {
            kind: tuple(reframed(each, self._frame) for each in getattr(take, kind))
            for kind in ("sittings", "handovers", "uses", "acts")
        }
        return replace(take, position=position, heading=heading, **records)  # type: ignore[arg-type]

    def lean(self, row: int) -> Floats | None:
        """By step, a turn about the feet. One who sits or reaches tilts with its deck."""
        if row not in self._decks:
            return None
        stage, take = self._world
        own = (each for each in take.handovers if row in (each.giver, each.taker))
        near = [nearness(each, len(self._steps)) for each in own]
        share = np.max([seatedness_of(take, stage, row), *near], axis=0)
        return from_vector(self._tilts(self._decks[row]) * share[:, None])

    def from_world(self, row: int) -> Floats | None:
        """By step: the matrices that take a character's whole body to where `take` has it."""
        if (lean := self.lean(row)) is None:
            return None
        world, own = self._world[1], self.take
        turn = about(UP, own.heading[:, row] - world.heading[:, row])
        matrices = np.tile(np.eye(4), (len(lean), 1, 1))
        matrices[:, :3, :3] = to_axes(compose(turn, lean * (1, -1, -1, -1)))
        feet = matrices[:, :3, :3] @ world.position[:, row, :, None]
        matrices[:, :3, 3] = own.position[:, row] - feet[..., 0]
        return matrices

    def in_the_world(self, paths: dict[int, PropPath]) -> dict[int, PropPath]:
        """By target. Props that only stand on a deck are added."""
        if not self._boards:
            return paths
        pairs = enumerate(zip(self._world[0].targets, self.stage.targets, strict=True))
        idle = {
            k: PropPath.at_rest(own, len(self._steps)) for k, (it, own) in pairs if own is not it
        }
        return {index: self._in_the_world(index, path) for index, path in (idle | paths).items()}

    def _in_the_world(self, index: int, path: PropPath) -> PropPath:
        carriage, middle = self._carriage, UP * self.stage.targets[index].height / 2
        decks, matrices = (
            carriage.berths.deck_at(path.base),
            np.tile(np.eye(4), (len(path.turn), 1, 1)),
        )
        yaw, tilt = np.zeros(len(decks)), self._tilts(decks)
        for number in set(decks.tolist()) - {ASHORE}:
            deck, own = carriage.decks[number], self._steps[decks == number]
            matrices[own] = deck.motion[own] @ np.linalg.inv(carriage.berths.lifts[number])
            yaw[own] = deck.yaw[own]
        # In a hand it keeps upright with its holder, who leans with the deck to take it.
        for each in (each for each in self.take.handovers if each.prop == index):
            later = (h.step for h in self.take.handovers if h.prop == index and h.step > each.step)
            held = slice(each.step, min(later, default=None))
            if each.taker is not None and (inward := self.from_world(each.taker)) is not None:
                lean = self.lean(each.taker)
                assert lean is not None
                matrices[held], tilt[held] = np.linalg.inv(inward[held]), to_vector(lean[held])
        centre = (matrices[:, :3, :3] @ (path.base + middle)[..., None])[..., 0] + matrices[
            :, :3, 3
        ]
        return PropPath(centre - middle, np.unwrap(path.turn + yaw), turned(path.tip, yaw) + tilt)

    @cached_property
    def _decks(self) -> dict[int, Ints]:
        """By row and step. Two who meet across a docked deck's edge are taken to one side of it."""
        stage, take = self._world
        singles = len(stage.characters) if self._boards else 0
        decks = {row: self._carriage.decks_under(row) for row in range(singles)}
        for each in take.handovers if singles else ():
            rows = [row for row in (each.giver, each.taker) if row is not None and row < singles]
            deck = self._deck_under(np.array(each.base), each.step)
            for row in rows:
                decks[row][max(each.step - each.reach, 0) : each.step + each.reach + 1] = deck
        for act in (each for each in take.acts if each.partner in decks and not each.is_reaction):
            assert act.partner is not None
            span = slice(max(act.start, 0), act.end + 1)
            decks[act.partner][span] = decks[act.character][span]
        return {row: own for row, own in decks.items() if (own != ASHORE).any()}

    def _deck_under(self, point: Floats, step: int) -> int:
        for number, boards in enumerate(self._boards):
            pose = boards.deck.motion[self._carriage.berths.clamped(step)]
            if boards.bear(pose, point[None], None, ON_A_TABLE)[0]:
                return number
        return ASHORE

    def _frame(self, row: int, step: int, point: Point | None) -> tuple[Floats, float] | None:
        berths = self._carriage.berths
        now = berths.clamped(step)
        if row not in self._decks or (number := int(self._decks[row][now])) == ASHORE:
            return None
        deck = berths.decks[number]
        return berths.lifts[number] @ deck.inverse[now], -float(deck.yaw[now])

    def _berthed_prop(self, target: Target) -> Target:
        if not target.is_prop or (number := self._deck_under(target.position, 0)) == ASHORE:
            return target
        berths = self._carriage.berths
        offset = transform(berths.lifts[number] @ berths.decks[number].inverse[0], target.position)
        offset -= target.position
        handle = None if target.handle_part is None else target.handle_part + offset
        moved = target.position + offset, target.triangles + offset
        return replace(target, position=moved[0], triangles=moved[1], handle_part=handle)

    def _lifts(self, decks: Ints) -> Floats:
        return np.vstack([self._carriage.berths.lifts[:, :3, 3], np.zeros(3)])[decks]

    def _tilts(self, decks: Ints) -> Floats:
        """By step, as rotation vectors."""
        ups = np.tile(UP, (len(decks), 1))
        for number in set(decks.tolist()) - {ASHORE}:
            own = self._steps[decks == number]
            ups[own] = self._carriage.decks[number].motion[own, :3, 2]
        return to_vector(between(np.broadcast_to(UP, ups.shape), ups))
