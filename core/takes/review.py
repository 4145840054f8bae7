"""A Take's blemishes: overlaps, stuck characters, sliding feet and missed arrivals."""

from collections.abc import Iterator

import numpy as np

from ..minds.goals.kinds import kind_of
from ..orders.finishing import LATE
from ..orders.order import Status
from ..orders.traits import where
from ..orders.verb import Ends
from ..perform.crowd.player import OFF_THE_GROUND
from ..world.arrays import Ints, Mask, flat_distance, length
from ..world.clips import GAITS
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.messages import Message
from ..world.naming import entity_name, message_about, row_name
from ..world.pairs import close_pairs
from ..world.parts import track_of
from ..world.stage import Stage
from ..world.take import Happened, OrderLog, Take
from ..world.work import Progress, Work
from .meetings import Sizes, overlapping

OVERLAP = 0.75  # of the two radii
LOOK_EVERY = 3  # steps
STUCK_FOR = 4 * STEPS_PER_SECOND
STUCK_WITHIN = 1.0  # radii
SLIDING_FOR = STEPS_PER_SECOND // 2
CREEP = 0.3  # of its walk's speed
BEYOND_THE_RUN = 1.3
MOST_OF_A_KIND = 50
ARRIVES = np.flatnonzero(where(lambda verb: verb.ends == Ends.ON_ARRIVAL))

Found = Iterator[tuple[int, int, str]]
"""The step, the row, and words that follow its name."""


def review(take: Take, stage: Stage) -> Work[list[Message]]:
    """In order of time. The Take has the Stage's rows."""
    sizes = Sizes.of(stage)
    kinds = [
        (yield from _overlaps(take, stage, sizes)),
        list(_stuck(take, sizes)),
        list(_sliding(take, stage)),
        list(_missed(take, stage)),
    ]
    found = sorted(each for kind in kinds for each in sorted(kind)[:MOST_OF_A_KIND])
    return [message_about(stage, row, step, words) for step, row, words in found]


def _overlaps(take: Take, stage: Stage, sizes: Sizes) -> Work[list[tuple[int, int, str]]]:
    firsts: dict[tuple[int, int], int] = {}
    for step in range(0, take.clock.steps, LOOK_EVERY):
        yield Progress("Reviewing", step / take.clock.steps)
        here = np.flatnonzero(_there(take)[step])
        pairs = close_pairs(take.position[step, here], 2 * float(np.max(sizes)))
        one, other = np.sort([here[side] for side in pairs], axis=0)
        deep = overlapping(take, sizes, np.array(step), one, other, OVERLAP)
        for pair in zip(one[deep].tolist(), other[deep].tolist(), strict=True):
            firsts.setdefault(pair, step)
        if len(firsts) >= MOST_OF_A_KIND:
            break
    return [(step, a, f"overlaps {row_name(stage, b)}.") for (a, b), step in firsts.items()]


def _stuck(take: Take, sizes: Sizes) -> Found:
    """Under way to somewhere, having set off, and getting nowhere."""
    starts = np.arange(0, take.clock.steps - STUCK_FOR, STEPS_PER_SECOND // 2)
    if not len(starts):
        return
    stuck = np.zeros((len(starts), len(sizes.radius)), dtype=bool)
    for index, start in enumerate(starts.tolist()):
        end = start + STUCK_FOR
        # All through the spell, since one who has been there and back is not stuck.
        strayed = length(take.position[start : end + 1 : STEPS_PER_SECOND] - take.position[start])
        still = strayed.max(axis=0) < STUCK_WITHIN * sizes.radius
        has_moved = length(take.position[start] - take.position[0]) > sizes.radius
        going = _going(take, start) & _going(take, end)
        stuck[index] = still & has_moved & going & _there(take)[end]
    for row in np.flatnonzero(stuck.any(axis=0))[:MOST_OF_A_KIND].tolist():
        yield int(starts[stuck[:, row].argmax()]), row, "is stuck for four seconds or more."


def _sliding(take: Take, stage: Stage) -> Found:
    """Covering ground in a clip that stands still, or faster than its legs can go."""
    on_the_spot = np.array([*(p not in {*GAITS, *OFF_THE_GROUND} for p in take.purposes), False])
    for index, character in enumerate(stage.directed):
        clip_set = character.clip_set
        if track_of(character) or clip_set is None or not clip_set.walk_speed:
            continue
        rows = np.flatnonzero(stage.casting == index)
        position, late = take.position[::SLIDING_FOR, rows], slice(SLIDING_FOR, None, SLIDING_FOR)
        speed = flat_distance(position[1:], position[:-1]) / (SLIDING_FOR * STEP)
        there = _there(take)[::SLIDING_FOR, rows]
        speed *= there[1:] & there[:-1] & (True if take.aloft is None else ~take.aloft[late, rows])
        fastest = BEYOND_THE_RUN * (clip_set.run_speed or 2 * clip_set.walk_speed)
        yield from _firsts(speed > fastest, rows, "slides: it goes faster than its clips can.")
        # A member leaves such a clip by itself as it sets off.
        if take.clip is not None and index < len(stage.characters):
            has_clip = np.array([*(bool(clip_set.clip(p)) for p in take.purposes), False])
            posing = (on_the_spot & has_clip)[take.clip[::SLIDING_FOR, rows]]
            slides = posing[1:] & posing[:-1] & (speed > CREEP * clip_set.walk_speed)
            yield from _firsts(slides, rows, "slides: it travels in a clip that stands still.")


def _firsts(slides: Mask, rows: Ints, words: str) -> Found:
    for column in np.flatnonzero(slides.any(axis=0))[:MOST_OF_A_KIND].tolist():
        yield int(slides[:, column].argmax()) * SLIDING_FOR, int(rows[column]), words


def _missed(take: Take, stage: Stage) -> Found:
    log, last = take.orders, take.clock.steps - 1
    travels = np.isin(log[:, OrderLog.VERB], ARRIVES)
    failed = log[travels & (log[:, OrderLog.STATUS] == Status.FAILED)]
    for entry in failed[np.unique(failed[:, OrderLog.ROW], return_index=True)[1]].tolist():
        about = entity_name(stage, entry[OrderLog.ABOUT]) or "where it was going"
        yield entry[OrderLog.STEP], entry[OrderLog.ROW], f"cannot reach {about}."
    # It is no fault in a crowd that some are on their way when the shot ends.
    singles = len(stage.characters)
    promoted = {note.stand_in for note in stage.notes if note.row >= singles}
    for row in set(np.flatnonzero(_going(take, last)[:singles]).tolist()) - promoted:
        yield last, row, "has not arrived when the shot ends."
    for row in range(singles):
        yield from _late(take, stage, row)


def _late(take: Take, stage: Stage, row: int) -> Found:
    """Each goal has the next arrival at its target, since a place may be visited twice."""
    arrivals = [e for e in take.events if e.kind == Happened.ARRIVED and e.character == row]
    for goal in stage.characters[row].goals:
        if kind_of(goal).ends != Ends.ON_ARRIVAL or not goal.targets:
            continue
        target = stage.targets[goal.targets[0]].name
        arrival = next((each for each in arrivals if each.target == target), None)
        if arrival is None:
            continue
        del arrivals[: arrivals.index(arrival) + 1]
        if goal.arrive is not None and arrival.seconds > goal.arrive + LATE:
            words = f"reaches {target} late, not by frame {take.clock.frame_by(goal.arrive)}."
            yield round(arrival.seconds / STEP), row, words


def _going(take: Take, step: int) -> Mask:
    log = take.orders[take.orders[:, OrderLog.STEP] <= step]
    going = np.zeros(take.heading.shape[1], dtype=bool)
    runs = log[:, OrderLog.STATUS] == Status.RUNNING
    going[log[:, OrderLog.ROW]] = runs & np.isin(log[:, OrderLog.VERB], ARRIVES)
    return going & _there(take)[step]


def _there(take: Take) -> Mask:
    return np.ones(take.heading.shape, dtype=bool) if take.present is None else take.present
