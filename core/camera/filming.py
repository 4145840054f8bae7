"""Filming, from end to end."""

import numpy as np

from ..world.arrays import Ints, Mask
from ..world.messages import Level, Message, OffbookError
from ..world.stage import Stage
from ..world.stretches import as_slice, overlap, runs
from ..world.take import Take
from ..world.work import Progress, Work, share
from .beats import Action, Beat, Duty, find_action
from .brief import Brief
from .coverage import cover
from .editor import Editor
from .extra_coverage import ExtraCoverage
from .footage import Footage
from .idioms import Occasion, script_for
from .lighting import key_side, light
from .pins import Placed, pinned_candidates, place_pins
from .places import Places
from .review import Review, Screened
from .shot_pool import ShotPool
from .shots import Shot, ShotList
from .sight import Sight
from .ties import Ties
from .vocabulary import Framing, Rule

LONGEST_FILM = 3600.0  # seconds
CUTS_A_SECOND = 4
MOST_CUTS_OF_THE_FILM = 4
MORE_URGENT, CLOSER = 4.0, 1.2
AT_ONCE = 1.0  # seconds
FIRST_SHOOT = 0.7  # of the work


def film(stage: Stage, take: Take, brief: Brief | None = None) -> Work[ShotList]:
    """Choose the cameras and the cuts, with the whole Take in view. The Take is not altered."""
    brief = brief or Brief()
    script = script_for(brief.script)
    _check_size(stage, take)
    footage = Footage(stage, take, brief)
    sight, ties, messages = Sight(footage), Ties(footage), list[Message]()
    places = Places(footage, sight)
    yield Progress("Watching the action", 0)
    action = find_action(footage, sight, places, [*brief.watches, *script.watches])
    beats = action.beats + _for_the_gaps(footage, action.beats)

    placed = place_pins(footage, sight, ties, messages)
    points = _cut_points(footage, placed, beats)
    talks = _talks_at(action, points)
    pool = ShotPool(footage, sight, points, action.duties)
    for candidate in pinned_candidates(footage, sight, placed, points):
        pool.add_pinned(candidate)
    extra_coverage = ExtraCoverage(footage, sight, places, script, beats)
    yield from share(
        pool.shoot(cover(footage, script, beats) | extra_coverage.opening()), 0, FIRST_SHOOT
    )

    editor = Editor(footage, points, talks, _mid_deed(footage, action, points))
    review = Review(footage, sight, places, points, talks)
    cuts: list[tuple[int, list[Screened]]] = []
    for cut in range(1, MOST_CUTS_OF_THE_FILM + 1):
        done = FIRST_SHOOT + (1 - FIRST_SHOOT) * (cut - 1) / MOST_CUTS_OF_THE_FILM
        yield Progress("Editing", done)
        shots = review.screen((yield from editor.edit(pool.candidates, pool.costs())))
        neglected = review.neglected(shots, action.duties)
        neglected = [duty for duty in neglected if not _is_overruled(duty, action)]
        more = extra_coverage.after(shots, neglected)
        is_too_wide = review.is_too_wide_in_talk(shots, action.duties)
        cuts.append((sum(len(shot.broken) for shot in shots) + is_too_wide, shots))
        if not (more or is_too_wide) or cut == MOST_CUTS_OF_THE_FILM:
            break
        pool.wide_in_talk += CLOSER * is_too_wide
        for duty in neglected:
            pool.urgency[duty] *= MORE_URGENT
        for shot in shots:
            for frames in shot.faults.values() if shot.candidate.pin is None else ():
                pool.mark(shot.candidate, shot.frames.start + np.flatnonzero(frames))
        yield from share(pool.shoot(more), done, done)

    _, shots = min(reversed(cuts), key=lambda each: each[0])
    side = key_side(footage, shots)
    listed = tuple(
        _listed(footage, sight, ties, shot, _reason(pool, brief, shot, beats), side)
        for shot in shots
    )
    return ShotList(listed, footage.fps, (*action.messages, *messages, *_summary(listed)))


def _check_size(stage: Stage, take: Take) -> None:
    if not len(stage.casting):
        raise OffbookError("There is nobody to film. Set a character's Role to Agent or Hero.")
    if take.clock.seconds(take.clock.last_frame) > LONGEST_FILM:
        raise OffbookError(
            f"The director films {LONGEST_FILM / 60:.0f} minutes at most. Shorten the frame range."
        )


def _for_the_gaps(footage: Footage, beats: list[Beat]) -> list[Beat]:
    """Every frame needs a camera, even when nobody who matters is there."""
    idle = np.ones(footage.count, dtype=bool)
    for beat in beats:
        idle[beat.frames.start : beat.frames.stop] = False
    fillers = []
    for frames in runs(idle):
        there = footage.present(
            np.array(frames[:: len(frames) // 4 + 1]), np.arange(len(footage.radius))
        )
        row = int(there.sum(axis=0).argmax())
        fillers.append(Beat(Occasion.WAITING, frames, 0.1, "Nothing else is going on", row))
    return fillers


def _is_overruled(duty: Duty, action: Action) -> bool:
    return any(2 * len(overlap(duty.frames, each)) > len(duty.frames) for each in action.directed)


def _cut_points(footage: Footage, placed: list[Placed], beats: list[Beat]) -> Ints:
    """The frames on which a shot may begin, and the one after the last. A pin is one interval."""
    may_cut = np.zeros(footage.count + 1, dtype=bool)
    times = np.arange(0, footage.count / footage.fps, 1 / CUTS_A_SECOND)
    may_cut[np.ceil(times * footage.fps - 1e-6).astype(int)] = True
    asked_for = [beat.frames for beat in beats if isinstance(beat.occasion, Framing)]
    may_cut[[end for frames in asked_for for end in (frames.start, frames.stop)]] = True
    for each in placed:
        may_cut[each.frames.start : each.frames.stop] = False
    may_cut[[-1, *(end for each in placed for end in (each.frames.start, each.frames.stop))]] = True
    return np.flatnonzero(may_cut)


def _talks_at(action: Action, points: Ints) -> list[tuple[int, int] | None]:
    talks: list[tuple[int, int] | None] = [None] * len(points)
    for beat in action.beats:
        if beat.scene is not None and beat.other is not None:
            for index in range(*np.searchsorted(points, (beat.frames.start, beat.frames.stop))):
                talks[index] = beat.subject, beat.other
    return talks


def _mid_deed(footage: Footage, action: Action, points: Ints) -> Mask:
    """By cut point: whether a cut there would take the eye off something that is over at once."""
    during = np.zeros(footage.count + 1, dtype=bool)
    for duty in action.duties:
        if duty.rule == Rule.ACTION_SEEN and len(duty.frames) < footage.frames(AT_ONCE):
            during[as_slice(footage.around(duty.frames, AT_ONCE / 4, 0))] = True
    return during[points]


def _reason(pool: ShotPool, brief: Brief, shot: Screened, beats: list[Beat]) -> str:
    """A pinned shot keeps its reason, but quotes the line as it now reads."""
    if shot.candidate.pin is None:
        return pool.reason_for(shot.cutting, beats)
    was = brief.pins[shot.candidate.pin].shot.reason
    lead, quote, _ = was.partition('"')
    lines = [
        beat
        for beat in beats
        if quote and overlap(beat.frames, shot.frames) and beat.reason.startswith(lead + quote)
    ]
    line = max(lines, key=lambda beat: len(overlap(beat.frames, shot.frames)), default=None)
    return line.reason if line else was


def _listed(
    footage: Footage, sight: Sight, ties: Ties, shot: Screened, reason: str, side: float
) -> Shot:
    setup, pin = shot.candidate.setup, shot.candidate.pin
    start, stop = footage.first + shot.frames.start, footage.first + shot.frames.stop
    eyes = footage.bearing(setup.subject).eyes[np.array(shot.frames)]
    return Shot(
        start,
        stop - 1,
        footage.name(setup.subject),
        "" if setup.other is None else footage.name(setup.other),
        shot.size,
        setup.placement,
        setup.fragment,
        reason,
        tuple(sorted(shot.broken)),
        (ties.tie(start), ties.tie(stop)),
        shot.views,
        np.abs(shot.views.project(eyes, footage.gate)[2]),
        light(footage, sight, shot, side) if footage.brief.taste.lights else (),
        pin,
    )


def _summary(shots: tuple[Shot, ...]) -> list[Message]:
    faulty = [(number, shot) for number, shot in enumerate(shots, start=1) if shot.broken]
    if not faulty:
        return []
    numbers = ", ".join(str(number) for number, _ in faulty)
    which = f"shots {numbers}" if len(faulty) > 1 else f"shot {numbers}"
    text = f"The director could not keep every rule in {which}. The shot list says which."
    return [Message(Level.INFO, text, frame=faulty[0][1].first)]
