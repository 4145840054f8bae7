"""Filming, from end to end."""

from dataclasses import replace

import numpy as np

from ..world.messages import Level, Message, OffbookError
from ..world.stage import Stage
from ..world.stretches import overlap
from ..world.take import Take
from ..world.work import Progress, Work, share
from .beats import Beat, find_action
from .beats.cognitive import Rig
from .brief import Brief, Handling
from .continuity import Continuity
from .cuts import CUT_RULES
from .cutting import Cut, cut_film
from .empty_set import film_empty_set
from .footage import Footage
from .holding import Holding
from .idioms import script_for
from .lighting import key_side, light
from .noting import Digests, cues_of, style_of
from .offstage import with_the_wings_hidden
from .places import Places
from .placing import place_locked
from .programmed import is_lit, place_programmed, relit
from .review import Screened
from .shots import HALFWAY, Lamp, Shot, ShotList
from .sight import Sight
from .ties import Ties
from .vocabulary import Placement

LONGEST_FILM = 3600.0  # seconds


def film(stage: Stage, take: Take, brief: Brief | None = None) -> Work[ShotList]:
    """Choose the cameras and the cuts, with the whole Take in view. The Take is not altered."""
    brief = brief or Brief()
    script = script_for(brief.style, brief.script)
    brief = replace(brief, handling=Handling(**script.handling))
    _check_size(take)
    if not len(stage.casting):
        return film_empty_set(stage, brief)
    footage = Footage(stage, take, with_the_wings_hidden(Footage(stage, take, brief)))
    sight, ties, messages = Sight(footage), Ties(footage), list[Message]()
    places = Places(footage, sight)
    yield Progress("Watching the action", 0)
    action = find_action(footage, sight, places, [*brief.watches, *script.watches])
    cues, digests = cues_of(footage, action), Digests(footage, action)

    holding = Holding(footage, action, cues, digests)
    placed = place_locked(footage, ties, digests, holding.still_until, messages)
    placed += place_programmed(footage, action, placed)
    if any(pin.is_loose for pin in brief.pins):
        placed += holding.place(placed)
    cut = yield from cut_film(footage, sight, places, script, action, placed)
    if lost := {shot.pin for shot in cut.shots if _is_beyond_mending(shot)}:
        placed = [each for each in placed if each not in lost]
        again = yield from share(cut_film(footage, sight, places, script, action, placed), 1, 1)
        cut = min(cut, again, key=lambda each: each.shortfall)

    side = brief.key_side or key_side(footage, cut.shots)
    listed = tuple(
        _listed(
            footage,
            ties,
            digests,
            shot,
            _reason(cut, shot, action.beats),
            _lamps(footage, sight, action.rig, shot, side),
            _telling(shot, action.beats),
        )
        for shot in cut.shots
    )
    continuity = Continuity(style_of(stage, brief), cues, take.clock.last_frame, side)
    messages = [*action.messages, *messages, *_summary(listed)]
    return ShotList(listed, footage.fps, tuple(messages), continuity)


def _check_size(take: Take) -> None:
    if take.clock.seconds(take.clock.last_frame) > LONGEST_FILM:
        raise OffbookError(
            f"The director films {LONGEST_FILM / 60:.0f} minutes at most. Shorten the frame range."
        )


def _is_beyond_mending(shot: Screened) -> bool:
    """Whether an old shot breaks a new rule from any camera, so that its frames need recutting."""
    if shot.pin is None or shot.pin.asked or shot.is_undisturbed:
        return False
    if shot.pin.pin.is_sized or not shot.pin.pin.is_loose:
        return False
    return bool(shot.newly_broken - CUT_RULES)


def _reason(cut: Cut, shot: Screened, beats: list[Beat]) -> str:
    """A pinned shot keeps its reason, but for words or doings that have changed."""
    if shot.pin is None:
        return cut.pool.reason_for(shot.cutting, beats)
    was, setup = shot.pin.pin.shot.reason, shot.candidate.setup
    during = [beat for beat in beats if overlap(beat.frames, shot.frames)]
    if any(was.endswith(beat.reason) for beat in during):
        return was
    lead, quote, _ = was.partition('"')
    own = [
        beat
        for beat in during
        if quote and lead.endswith(beat.reason.partition('"')[0]) and quote in beat.reason
    ]
    if line := _foremost(own, shot.frames):
        return lead + quote + line.reason.partition('"')[2]
    if (
        shot.is_undisturbed
        or not shot.pin.pin.is_loose
        or setup.placement == Placement.ESTABLISHING
    ):
        return was
    beat = _foremost([b for b in during if setup.subject in (b.subject, b.other)], shot.frames)
    return beat.reason if beat else was


def _foremost(beats: list[Beat], frames: range) -> Beat | None:
    return max(
        beats, key=lambda beat: beat.weight * len(overlap(beat.frames, frames)), default=None
    )


def _telling(shot: Screened, beats: list[Beat]) -> float:
    """How far through a shot comes the weightiest moment of those who are in it."""
    setup, frames = shot.candidate.setup, shot.frames
    named = setup.subject, *setup.company
    own = (b for b in beats if b.moment in frames and (b.subject in named or b.other in named))
    beat = max(own, key=lambda each: each.weight, default=None)
    if beat is None or beat.moment is None:
        return HALFWAY
    return (beat.moment - frames.start) / max(len(frames) - 1, 1)


def _lamps(
    footage: Footage, sight: Sight, rig: Rig, shot: Screened, side: float
) -> tuple[Lamp, ...]:
    uses_lights = footage.brief.taste.lights
    if is_lit(rig, shot.frames):
        return relit(rig, shot.frames, light(footage, sight, shot, side), uses_lights)
    return light(footage, sight, shot, side) if uses_lights else ()


def _listed(
    footage: Footage,
    ties: Ties,
    digests: Digests,
    shot: Screened,
    reason: str,
    lamps: tuple[Lamp, ...],
    telling: float,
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
        lamps,
        pin.number if pin else None,
        shot.candidate.is_given,
        pin.shift if pin and shot.candidate.is_given else None,
        digests.of(shot.frames, footage.name(setup.subject)),
        telling,
    )


def _summary(shots: tuple[Shot, ...]) -> list[Message]:
    faulty = [(number, shot) for number, shot in enumerate(shots, start=1) if shot.broken]
    if not faulty:
        return []
    numbers = ", ".join(str(number) for number, _ in faulty)
    which = f"shots {numbers}" if len(faulty) > 1 else f"shot {numbers}"
    text = f"The director could not keep every rule in {which}. The shot list says which."
    return [Message(Level.INFO, text, frame=faulty[0][1].first)]
