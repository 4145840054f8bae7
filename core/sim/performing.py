"""Has every character with clips perform its part in a Take."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..nav.solids import Solids
from ..perform import Cues, Individual, Performance, perform
from ..perform.looks import looks_of
from ..perform.path import Ground
from ..perform.sitting import sitting_clips
from ..perform.strokes import add_strokes
from ..world.arrays import Floats, Ints
from ..world.chance import draw
from ..world.clips import NO_CLIP, ClipSet
from ..world.feelings import strengths
from ..world.parts import track_of
from ..world.stage import Stage
from ..world.take import Take
from ..world.walks import PLAIN
from ..world.work import Progress, Work

FOOT_REACH = 0.45  # metres above and below a foot in which to look for the ground
BURIED = 0.35  # metres: a floor with another this near above it is inside a flight of steps
MOST_BURIALS = 2
SAME_FLOOR = 0.005
PACE_SPREAD = 0.06  # either way


def own_pace(seed: int, identity: int) -> float:
    """What a character's natural speed is multiplied by, so that copies do not march as one."""
    chance = float(draw(seed, np.array([identity]), "pace")[0, 0])
    return 1 + PACE_SPREAD * (2 * chance - 1)


def perform_take(stage: Stage, take: Take, solids: Solids) -> Work[dict[int, Performance]]:
    """By the character's row."""
    clip_sets = {
        row: character.clip_set
        for row, character in enumerate(stage.characters)
        if character.clip_set and track_of(character) is None
    }
    if not clip_sets:
        return {}
    rows = list(clip_sets)
    ground = _ground_of(solids, take.position[0, rows])
    sitting = sitting_clips(take, clip_sets)
    clips = np.where(sitting >= 0, sitting, _asked_clips(take, clip_sets))
    cast = [
        Individual(stage.seed, take.identities[row], stage.characters[row].individuality)
        for row in rows
    ]
    chance = np.array([each.phase for each in cast])
    clips, rates = add_strokes(take, {row: stage.characters[row] for row in rows}, clips, chance)
    performances, looks = {}, looks_of(stage, take)
    for column, (row, clip_set) in enumerate(clip_sets.items()):
        yield Progress("Placing feet", column / len(rows))
        character = stage.characters[row]
        aloft, asked = (_column(each, row) for each in (take.aloft, take.walk))
        eyes, attention, glance = (each[:, row] for each in looks)
        walk = np.full(take.clock.steps, character.walk)
        walk = walk if asked is None else np.where(asked == PLAIN, walk, asked)
        played = clips[:, column], _column(rates, column)
        felt = strengths(take.feelings, row, character.mood, np.arange(take.clock.steps))
        track, own_eyes = (
            (take.position[:, row], take.heading[:, row]),
            eyes if clip_set.is_person else None,
        )
        cues = Cues(*track, attention, *played, aloft, walk, felt, own_eyes, glance)
        performances[row] = perform(clip_set, cues, cast[column], ground)
    return performances


def _column(array: NDArray[Any] | None, column: int) -> NDArray[Any] | None:
    return None if array is None else array[:, column]


def _asked_clips(take: Take, clip_sets: dict[int, ClipSet]) -> Ints:
    """By step, for each of some characters, which of its own clips it is asked for, if any."""
    clips = np.full((take.clock.steps, len(clip_sets)), NO_CLIP)
    if take.clip is not None:
        for column, (row, clip_set) in enumerate(clip_sets.items()):
            clips[:, column] = clip_set.indices(take.purposes)[take.clip[:, row]]
    return clips


def _ground_of(solids: Solids, starts: Floats) -> Ground:
    """The set's floors, and between them the planes of those who start with none beneath."""
    floorless = np.isnan(solids.floor_near(starts, FOOT_REACH, FOOT_REACH))
    planes = np.unique(starts[floorless, 2])

    def ground(points: Floats) -> Floats:
        heights = _open_floor(solids, points)
        if len(planes):
            bare = np.isnan(heights)
            heights[bare] = planes[np.abs(points[bare, 2:] - planes).argmin(axis=1)]
        return heights

    return ground


def _open_floor(solids: Solids, points: Floats) -> Floats:
    """The nearest floor, or its tread where stairs are built of slabs or boxes on one another."""
    heights = solids.floor_near(points, FOOT_REACH, FOOT_REACH)
    rows = np.flatnonzero(~np.isnan(heights))
    for _ in range(MOST_BURIALS):
        if not len(rows):
            break
        overhead = np.column_stack([points[rows, :2], heights[rows] + BURIED])
        cover = solids.floor_near(overhead, BURIED - SAME_FLOOR, 0)
        covered = ~np.isnan(cover)
        rows = rows[covered]
        heights[rows] = cover[covered]
    return heights
