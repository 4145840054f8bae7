"""Turns the rows of a Take that share their clips into the columns that are stored for them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..world.arrays import Floats, Ints, Mask, direction_of, dot, length
from ..world.clips import NO_CLIP, ClipSet
from ..world.clock import STEP
from ..world.stage import Character
from ..world.take import Take
from ..world.tracks import Locomotion
from .members import Player
from .pose_cache import ABSENT, FADE_STEPS
from .sitting import sitting_clips
from .strokes import Strokes

FORESIGHT = FADE_STEPS + 1
"""Steps. A member leaves its clip this long before it sets off, so that its feet do not drag."""
BACKWARDS = 0.7  # the cosine within which travel is behind a body

Columns = dict[str, NDArray[Any]]


class Chunker:
    def __init__(
        self, take: Take, rows: Ints, character: Character, sizes: Floats, chance: Floats
    ) -> None:
        clip_set = character.clip_set or ClipSet()
        self.player = Player(clip_set, chance)
        self._take, self._rows, self._sizes = take, rows, sizes
        self._own_clips = clip_set.indices(take.purposes)
        self._sitters = np.flatnonzero(np.isin(rows, [each.character for each in take.sittings]))
        sitters = rows[self._sitters].tolist()
        self._sitting = sitting_clips(take, dict.fromkeys(sitters, clip_set))
        self._strokes = None
        if character.locomotion != Locomotion.WALK:
            self._strokes = Strokes(take, rows, character, clip_set, chance[:, 1])

    def steps(self) -> Iterator[Columns]:
        take, rows = self._take, self._rows
        moves = [self._move(step) for step in range(FORESIGHT)]
        for step in range(take.clock.steps):
            travel, turn = moves[0]
            soon = np.abs([each for each, _ in moves]).max(axis=0) / STEP
            present, aloft = self._flags(take.present, step, True), self._flags(take.aloft, step)
            ordered = np.full(len(rows), NO_CLIP) if take.clip is None else take.clip[step, rows]
            asked = self._own_clips[ordered]
            sitting = self._sitting[step]
            asked[self._sitters[sitting != NO_CLIP]] = sitting[sitting != NO_CLIP]
            asked, rate = self._strokes.at(step, asked) if self._strokes else (asked, None)
            cycle, phase = self.player.advance(travel, soon, turn, asked, aloft, present, rate)
            columns: Columns = {
                "position": take.position[step, rows],
                "heading": take.heading[step, rows],
                "reel": np.where(present, cycle, ABSENT).astype(np.int32),
                "phase": phase.astype(np.float32),
                "doing": (2 * (ordered + 1) + aloft).astype(np.int16),
            }
            if self._strokes and take.tilt is not None:
                columns["pitch"], columns["bank"] = take.tilt[step, rows].T
            yield columns
            moves = [*moves[1:], self._move(step + FORESIGHT)]

    def _move(self, step: int) -> tuple[Floats, Floats]:
        """The ground covered in coming to a step, in the model's metres, and the rate of turn."""
        take, rows = self._take, self._rows
        step = min(max(step, 1), take.clock.steps - 1)  # a shot may open and close on the move
        stays = self._flags(take.present, step, True) & self._flags(take.present, step - 1, True)
        move = take.position[step, rows, :2] - take.position[step - 1, rows, :2]
        heading, distance = take.heading[step, rows], length(move)
        backs = dot(move, direction_of(heading)) < -BACKWARDS * distance
        travel = np.where(backs, -distance, distance) / self._sizes
        return travel * stays, (heading - take.heading[step - 1, rows]) / STEP * stays

    def _flags(self, flags: Mask | None, step: int, usual: bool = False) -> Mask:
        return np.full(len(self._rows), usual) if flags is None else flags[step, self._rows]
