"""A script's breakdown: its scenes, cast, places and props, before anything is made."""

from dataclasses import dataclass
from itertools import takewhile

from ..world.work import Progress, Work
from .cast import Parsed, settle_nouns, silent_roles
from .mentions import Mentions, Role
from .model import Direction, Event, Scene, Screenplay, Speech
from .parsing import Sentence, sentences_in
from .places import Place, places_of
from .props import Prop, props_in
from .speakers import directions_of, speaking_roles


@dataclass(eq=False)
class Breakdown:
    play: Screenplay
    roles: list[Role]
    places: list[Place]
    """Of each scene."""
    props: list[list[Prop]]
    """Of each scene."""
    parsed: Parsed


def break_down(play: Screenplay) -> Work[Breakdown]:
    speakers = speaking_roles(play)
    mentions, parsed = Mentions(speakers), dict[str, list[Sentence]]()
    texts = list(dict.fromkeys(direction.text for direction, _ in directions_of(play)))
    for number, text in enumerate(texts):
        parsed[text] = sentences_in(text, mentions.found_in(text))
        yield Progress("Reading the directions", number / len(texts))
    settle_nouns(play, speakers, parsed)  # for `Mrs Mayo` is Allie Mayo only if Allie is a woman
    roles = [*speakers, *silent_roles(play, speakers, parsed)]
    settle_nouns(play, roles, parsed)
    places, props = places_of(play.scenes), []
    for scene, place in zip(play.scenes, places, strict=True):
        named = _props_of(scene, parsed, play.is_for_the_stage)
        # Nobody who is in a car has another beside them.
        props.append([each for each in named if place.is_exterior or each.name != place.name])
    return Breakdown(play, roles, places, props, parsed)


def _props_of(scene: Scene, parsed: Parsed, is_for_the_stage: bool) -> list[Prop]:
    """A play describes its set before the first speech, and a screenplay in its first paragraph."""
    opening = list(takewhile(lambda event: not isinstance(event, Speech), scene.events))
    split = len(opening) if is_for_the_stage else min(len(opening), 1)

    def sentences(events: list[Event]) -> list[Sentence]:
        parts = (part for e in events for part in (e.parts if isinstance(e, Speech) else [e]))
        return [each for part in parts if isinstance(part, Direction) for each in parsed[part.text]]

    return props_in(sentences(scene.events[:split]), sentences(scene.events[split:]))
