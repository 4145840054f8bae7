"""What is to be watched: whose program, and the things that it cares about."""

from typing import NamedTuple

import numpy as np

from ...minds.cml.mind import Programs
from ...nav.router import Router
from ...sim.state import begin
from ...sim.step import step
from ...vocabulary.percepts import Scope
from ...vocabulary.things import Things
from ...world.arrays import Mask
from ...world.messages import OffbookError
from ...world.stage import Shape, Stage
from ...world.work import Work

MOST_TOPICS = 8


class Topic(NamedTuple):
    word: str
    """A name or a noun, as a table would have it."""
    moves: bool
    is_place: bool


class Syllabus(NamedTuple):
    row: int
    topics: tuple[Topic, ...]
    sight: Scope
    seconds: float
    """The longest that a trial lasts."""


def syllabus_for(stage: Stage, name: str, seconds: float, router: Router) -> Work[Syllabus]:
    """It takes one step, since a program says what it looks out for only once it is running."""
    row = _row_of(stage, name)
    state = yield from begin(stage, router)
    yield from step(state)
    briefing, things = state.mind(Programs).briefing_of(row), state.view.things
    wanted = briefing.interests.wanted.copy()
    wanted[row] = False
    given = [value for _, value in briefing.character.program_settings if isinstance(value, str)]
    topics = [_topic(things, word) for word in _words_for(things, wanted, given)]
    return Syllabus(row, tuple(topics[:MOST_TOPICS]), briefing.sight, seconds)


def _row_of(stage: Stage, name: str) -> int:
    for row, character in enumerate(stage.characters):
        if character.name == name and character.program:
            if character.track is None and character.part is None:
                return row
            raise OffbookError(
                f"{name} follows its keys, so its program does not run. Unlock its motion, or "
                "Clear it, and learn again.",
                name,
            )
    raise OffbookError(
        f"{name} is not simulated, so its program does not run. Let it render, and learn again.",
        name,
    )


def _words_for(things: Things, wanted: Mask, given: list[str]) -> list[str]:
    """The animator's own words first, and then nouns for whatever those leave out."""
    words = [word for word in dict.fromkeys(given) if word and (things.called(word) & wanted).any()]
    left = wanted.copy()
    for word in words:
        left &= ~things.called(word)
    for entity in np.flatnonzero(left).tolist():
        if left[entity]:
            thing = things.target(entity) or things.stage.character_at(entity)
            words.append(thing.noun or thing.name)
            left &= ~things.called(words[-1])
    return [word for word in words if '"' not in word]


def _topic(things: Things, word: str) -> Topic:
    targets = [things.target(entity) for entity in np.flatnonzero(things.called(word)).tolist()]
    moves = any(each is None or each.track is not None for each in targets)
    return Topic(word, moves, any(each and each.shape == Shape.PLACE for each in targets))
