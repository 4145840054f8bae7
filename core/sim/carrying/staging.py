"""The Stage as it is simulated when decks are in use: docked in the set, or still in a berth."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ...nav.decks import Boards, Landing
from ...nav.solids import Solids
from ...world.arrays import UP, Floats, transform
from ...world.berths import Berths
from ...world.decks import ON_BOARD, Deck
from ...world.scenery import Mover, Scenery
from ...world.stage import Shape, Stage, Target

WITHIN_REACH = 2.0  # metres over a deck, in which a mark or a prop is on it

Pose = tuple[Floats, float]


class Staging:
    def __init__(self, stage: Stage, berths: Berths, boards: list[Boards], still: Solids) -> None:
        self.stage, self.berths, self.boards, self._still = stage, berths, boards, still

    def __deepcopy__(self, memo: dict[int, object]) -> "Staging":
        return self

    @cached_property
    def landings(self) -> list[list[list[Landing]]]:
        """By deck and dock."""
        return [
            [boards.landings(dock, self._still) for dock in docks]
            for boards, docks in zip(self.boards, self.berths.docks, strict=True)
        ]

    def opening(self) -> Stage:
        """With every deck standing where the shot finds it, for all to take their places on."""
        movers = [*self.stage.scenery.movers, *self.stage.scenery.spinners]
        for index, piece in (each for deck in self.berths.decks for each in deck.pieces.items()):
            still = np.broadcast_to(piece.matrices[0], piece.matrices.shape)
            movers[index] = replace(piece, matrices=still)
        scenery = replace(
            self.stage.scenery, movers=tuple(movers[: len(self.stage.scenery.movers)])
        )
        return replace(self.stage, scenery=scenery)

    def with_decks_at(self, poses: list[Pose]) -> Stage:
        targets = list(self.stage.targets)
        for index, (deck, at_home) in self._aboard.items():
            targets[index] = _placed(at_home, *poses[deck])
        return replace(self.stage, scenery=self._scenery, targets=tuple(targets))

    @cached_property
    def deck_of_mover(self) -> dict[int, int]:
        """Of those in the set, which are no obstacle to their own passengers."""
        count, decks = len(self.stage.scenery.movers), enumerate(self.berths.decks)
        return {k: number for number, deck in decks for k in deck.pieces if k < count}

    @cached_property
    def _scenery(self) -> Scenery:
        scenery, berths = self.stage.scenery, self.berths
        movers, added, passages = list(scenery.movers), [], list(scenery.passages)
        for number, deck in enumerate(berths.decks):
            docks, lift = berths.docks[number], berths.lifts[number]
            for index, piece in deck.pieces.items():
                added.append(replace(piece, matrices=lift @ deck.at_home[index]))
                if index < len(movers):
                    matrices = piece.matrices.copy()
                    for steps, pose in docks:
                        own = slice(steps.start, steps.stop)
                        matrices[own] = deck.motion[pose] @ deck.at_home[index][own]
                    movers[index] = replace(piece, matrices=matrices)
            added += self._gangways(number)
            poses = [lift, *(deck.motion[dock.pose] for dock in docks)]
            openings = [deck.inverse[0] @ box for box in scenery.passages]
            openings = [box for box in openings if _is_within(deck, box[None, :3, 3])]
            passages += [pose @ box for pose in poses for box in openings]
        return replace(scenery, movers=(*movers, *added), passages=tuple(passages))

    def _gangways(self, number: int) -> list[Mover]:
        deck, found = self.berths.decks[number], []
        unmoved = np.broadcast_to(np.eye(4), deck.motion.shape)
        for dock, landings in enumerate(self.landings[number]):
            if any(len(each.gangway) for each in landings):
                triangles = np.concatenate([each.gangway for each in landings])
                shown = self.berths.dock_numbers[number] == dock
                found.append(Mover(deck.fixed[0][0], triangles, unmoved, shown))
        return found

    @cached_property
    def _aboard(self) -> dict[int, tuple[int, Target]]:
        """By target, of the marks and the furniture that go with a deck: which, and as at home."""
        found = {}
        for number, deck in enumerate(self.berths.decks):
            for index, target in enumerate(self.stage.targets):
                is_free = not (target.is_prop or deck.is_all_of(target))
                if is_free and target.shape != Shape.CHARACTER and self._goes_with(number, target):
                    found[index] = number, _at_home(deck, target)
        return found

    def _goes_with(self, number: int, target: Target) -> bool:
        deck = self.berths.decks[number]
        if target.line_track:
            steps = np.linspace(0, len(deck.motion) - 1, 4).astype(int)
            ends = [transform(deck.inverse[k], target.line_at(k)[[0, -1]]) for k in steps]
            return bool(np.ptp(ends, axis=0).max() < ON_BOARD)
        if (track := deck.track_at_home(target)) is not None:
            return deck.is_fixed_to(target) or _is_within(deck, track)
        # A mark that was put down on a deck is meant to be there, parented or not.
        points = target.line if target.shape == Shape.CURVE else target.position[None]
        stands = self.boards[number].bear(deck.motion[0], points, self._still, WITHIN_REACH)
        return target.shape != Shape.SOLID and bool(stands.all())


def _is_within(deck: Deck, points: Floats) -> bool:
    low, high = deck.bounds
    return bool(((points > low - ON_BOARD) & (points < high + UP * WITHIN_REACH)).all())


def _at_home(deck: Deck, target: Target) -> Target:
    still = replace(target, track=None, line_track=None)
    still = _placed(still, deck.inverse[0], -float(deck.yaw[0]))
    return still if deck.is_fixed_to(target) else replace(still, track=deck.track_at_home(target))


def _placed(target: Target, matrix: Floats, yaw: float) -> Target:
    return replace(
        target,
        position=transform(matrix, target.position),
        triangles=transform(matrix, target.triangles),
        line=transform(matrix, target.line),
        track=None if target.track is None else transform(matrix, target.track),
        heading=target.heading + yaw,
    )
