"""A script's breakdown: its scenes, cast, places and props, before anything is made."""

from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from ..world.work import Progress, Work
from .cast import Parsed, settle_nouns, silent_roles
from .dividing import divided
from .mentions import Mentions, Role
from .model import Direction, Event, Scene, Screenplay, Speech
from .parsing import Sentence, sentences_in
from .passages import Passage
from .places import Place, places_of
from .props import Prop, is_furniture, merged, props_in
from .speakers import directions_of, speaking_roles
from .staging import Staging


class Part(NamedTuple):
    """What becomes one Blender scene: a scene of the script, or a piece of a long one."""

    scene: int
    events: slice
    label: str


@dataclass(eq=False)
class Breakdown:
    play: Screenplay
    roles: list[Role]
    places: list[Place]
    """Of each scene."""
    props: list[list[Prop]]
    """Of each scene."""
    parsed: Parsed
    parts: list[Part]
    passages: list[list[Passage]]
    """Of each part."""

    def with_cast(self, roles: list[Role]) -> "Breakdown":
        """Once the cast has been corrected. The parts stay as they are."""
        if list(map(vars, roles)) == list(map(vars, self.roles)):
            return self
        staged = _staged(self.play, roles, self.parsed)
        passages = [staged[part.scene][part.events] for part in self.parts]
        return replace(self, roles=roles, passages=passages)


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
    places = places_of(play.scenes)
    named = [_props_of(scene, parsed, play.is_for_the_stage) for scene in play.scenes]
    props = _furnished(places, named)
    staged = _staged(play, roles, parsed)
    parts = [part for number, own in enumerate(staged) for part in _parts(play, number, own)]
    passages = [staged[part.scene][part.events] for part in parts]
    return Breakdown(play, roles, places, props, parsed, parts, passages)


def _furnished(places: list[Place], named: list[list[Prop]]) -> list[list[Prop]]:
    """A place has the same furniture in every scene, whichever of them names it."""
    fittings: dict[Place, list[Prop]] = {place: [] for place in places}
    for place, props in zip(places, named, strict=True):
        fittings[place] += [prop for prop in props if is_furniture(prop.noun)]
    fittings = {place: merged(own) for place, own in fittings.items()}
    return [
        [*fittings[place], *(p for p in props if not is_furniture(p.noun) and _fits(p, place))]
        for place, props in zip(places, named, strict=True)
    ]


def _fits(prop: Prop, place: Place) -> bool:
    """Nobody who is in a car has another beside them."""
    return place.is_exterior or prop.name != place.name


def _staged(play: Screenplay, roles: list[Role], parsed: Parsed) -> list[list[Passage]]:
    mentions = Mentions(roles)
    return [Staging(play, number, mentions, parsed).passages for number in range(len(play.scenes))]


def _parts(play: Screenplay, number: int, passages: list[Passage]) -> list[Part]:
    label = play.scenes[number].heading or (play.title if len(play.scenes) == 1 else "")
    label, pieces = label or "Opening", divided(passages)
    return [
        Part(number, events, f"{label}, part {place}" if len(pieces) > 1 else label)
        for place, events in enumerate(pieces, start=1)
    ]


def _props_of(scene: Scene, parsed: Parsed, is_for_the_stage: bool) -> list[Prop]:
    """A play describes its set before the first speech, and a screenplay in its first paragraph."""
    opening = list(takewhile(lambda event: not isinstance(event, Speech), scene.events))
    split = len(opening) if is_for_the_stage else min(len(opening), 1)

    def sentences(events: list[Event]) -> list[Sentence]:
        parts = (part for e in events for part in (e.parts if isinstance(e, Speech) else [e]))
        return [each for part in parts if isinstance(part, Direction) for each in parsed[part.text]]

    return props_in(sentences(scene.events[:split]), sentences(scene.events[split:]))
