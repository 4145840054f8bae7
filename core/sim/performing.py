"""Has every character with clips perform its part in a Take."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ..nav.decks import Boards
from ..nav.solids import Solids
from ..perform import Cues, Individual, Performance, perform
from ..perform.carried import Carriage, OwnTrack
from ..perform.looks import Looks, looks_of
from ..perform.memo import MEMO, digest_of
from ..perform.path import Ground
from ..perform.sitting import sitting_clips
from ..perform.strokes import add_strokes, paced_by
from ..world.arrays import Floats, Ints
from ..world.berths import ASHORE
from ..world.chance import draw
from ..world.clips import NO_CLIP, ClipSet
from ..world.feelings import strengths
from ..world.parts import track_of
from ..world.stage import Character, Stage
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
    """By the character's row. One with the same cues as last time is not performed again."""
    MEMO.begin()
    clip_sets = {
        row: character.clip_set
        for row, character in enumerate(stage.characters)
        if character.clip_set and track_of(character) is None
    }
    if not clip_sets:
        return {}
    sitting = sitting_clips(take, clip_sets)
    clips = np.where(sitting >= 0, sitting, _asked_clips(take, clip_sets))
    digests = {each: digest_of(each) for each in set(clip_sets.values())}
    performances, looks, carriage = {}, looks_of(stage, take), Carriage(stage, take)
    for column, (row, clip_set) in enumerate(clip_sets.items()):
        yield Progress("Placing feet", column / len(clip_sets))
        character = stage.characters[row]
        who = Individual(stage.seed, take.identities[row], character.individuality)
        cues = _cues(take, row, character, clips[:, column], looks)
        track = carriage.own_track(row) if row in carriage.rides else None
        cues = _less_its_carriage(cues, track) if track else cues
        decks = track and (track, [deck.triangles for deck in carriage.decks])
        inputs = digest_of(cues, who, paced_by(character), digests[clip_set], decks)
        ground = partial(ground_under, solids, carriage, track, take.position[0, row])
        performing = partial(_perform, take, row, character, cues, who, ground)
        performances[row] = MEMO.get(("performance", inputs, solids), performing)
    return performances


def _cues(take: Take, row: int, character: Character, clips: Ints, looks: Looks) -> Cues:
    """Without its strokes. An array that the Take lacks is the same as one that says nothing."""
    assert character.clip_set
    steps = take.clock.steps
    aloft = np.zeros(steps, dtype=bool) if take.aloft is None else take.aloft[:, row]
    walk = np.full(steps, character.walk)
    if take.walk is not None:
        walk = np.where(take.walk[:, row] == PLAIN, walk, take.walk[:, row])
    felt = strengths(take.feelings, row, character.mood, np.arange(steps))
    eyes, attention, glance = (each[:, row] for each in looks)
    own_eyes = eyes if character.clip_set.is_person else None
    track = take.position[:, row], take.heading[:, row]
    return Cues(*track, attention, clips, None, aloft, walk, felt, own_eyes, glance)


def _less_its_carriage(cues: Cues, track: OwnTrack) -> Cues:
    attention, eyes = (
        None if points is None else track.seen(points, cues.position, cues.heading)
        for points in (cues.attention, cues.eyes)
    )
    return replace(
        cues, position=track.position, heading=track.heading, attention=attention, eyes=eyes
    )


def ground_under(
    solids: Solids, carriage: Carriage, track: OwnTrack | None, start: Floats
) -> Ground:
    if track is None:
        return ground_of(solids, start)
    boards = (Boards(deck, carriage.stage.scenery) for deck in carriage.decks)
    grounds = enumerate(each.solids for each in boards)
    return track.ground({k: partial(_open_floor, own) for k, own in (*grounds, (ASHORE, solids))})


def _perform(
    take: Take,
    row: int,
    character: Character,
    cues: Cues,
    who: Individual,
    ground: Callable[[], Ground],
) -> Performance:
    assert character.clip_set and cues.gesture is not None
    clips, rates = add_strokes(take, row, character, cues.gesture, who.phase)
    return perform(character.clip_set, replace(cues, gesture=clips, rate=rates), who, ground())


def _asked_clips(take: Take, clip_sets: dict[int, ClipSet]) -> Ints:
    """By step, for each of some characters, which of its own clips it is asked for, if any."""
    clips = np.full((take.clock.steps, len(clip_sets)), NO_CLIP)
    if take.clip is not None:
        for column, (row, clip_set) in enumerate(clip_sets.items()):
            clips[:, column] = clip_set.indices(take.purposes)[take.clip[:, row]]
    return clips


def ground_of(solids: Solids, start: Floats) -> Ground:
    """The set's floors. For one who starts with none beneath, its own plane lies between them."""
    is_floorless = np.isnan(solids.floor_near(start[None], FOOT_REACH, FOOT_REACH)[0])

    def ground(points: Floats) -> Floats:
        heights = _open_floor(solids, points)
        if is_floorless:
            heights[np.isnan(heights)] = start[2]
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
