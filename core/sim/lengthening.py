"""A preview or a story runs on past the shot's end, while all that is keyed holds its last pose."""

from dataclasses import replace

import numpy as np

from ..world.arrays import Floats
from ..world.clock import STEP
from ..world.stage import Character, Stage
from ..world.tracks import Track

LONGEST = 180.0  # seconds
SPARE, SECONDS_A_LETTER = 600.0, 0.2
MOST_POSES = 20_000_000


def held(values: Floats, steps: int) -> Floats:
    """A copy with exactly so many steps: cut short, or with the last repeated."""
    return values[np.minimum(np.arange(steps), len(values) - 1)]


def lengthened(stage: Stage) -> Stage:
    """With tracks of its own, which a drag may write to."""
    seconds = min(LONGEST, MOST_POSES / len(stage.casting) * STEP)
    last_frame = max(stage.clock.last_frame, int(stage.clock.frame(seconds)))
    return ending_on(stage, last_frame)


def long_enough_for_its_story(stage: Stage) -> Stage:
    """Far longer than it can be expected to need. Steps that are never reached cost nothing."""
    texts = (stage.story, *(each.story for each in stage.directed))
    seconds = SPARE + SECONDS_A_LETTER * sum(len(text.body) for text in texts if text)
    seconds = min(seconds, MOST_POSES / max(len(stage.casting), 1) * STEP)
    return ending_on(stage, max(stage.clock.last_frame, int(stage.clock.frame(seconds))))


def ending_on(stage: Stage, last_frame: int) -> Stage:
    clock = replace(stage.clock, last_frame=last_frame)
    steps = clock.steps
    characters = tuple(_held_character(each, steps) for each in stage.characters)
    targets = tuple(
        each if each.track is None else replace(each, track=held(each.track, steps))
        for each in stage.targets
    )
    movers, spinners = (
        tuple(
            replace(each, matrices=held(each.matrices, steps), shown=each.shown[:steps])
            for each in own
        )
        for own in (stage.scenery.movers, stage.scenery.spinners)
    )
    ground = tuple(replace(zone, going=zone.going[:steps]) for zone in stage.ground)
    stage = replace(
        stage, scenery=replace(stage.scenery, movers=movers, spinners=spinners), ground=ground
    )
    if lens := stage.lens:
        cut = replace(lens, position=lens.position[:steps], projection=lens.projection[:steps])
        stage = replace(stage, lens=cut)
    return replace(stage, clock=clock, characters=characters, targets=targets)


def _held_character(character: Character, steps: int) -> Character:
    if part := character.part:
        return replace(character, part=replace(part, track=_held_track(part.track, steps)))
    return replace(character, track=character.track and _held_track(character.track, steps))


def _held_track(track: Track, steps: int) -> Track:
    return Track(held(track.position, steps), held(track.heading, steps))
