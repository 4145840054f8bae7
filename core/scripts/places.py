"""Where each scene is: from its heading, or from the description that opens it."""

import re
from dataclasses import dataclass
from itertools import takewhile

from .formats.plays.outline import heading_in
from .model import Direction, Scene
from .names import key_of, name_from
from .words import PLACES

UNNAMED = "Location"
OPENING = 300  # characters, within which a description says where it is
_PLACE = re.compile(
    rf"\b(?:(\w+)([- ]))?({'|'.join(PLACES)})\b(?![-'\u2019]| (?:door|table))", re.I
)
_SAME = re.compile(
    r"\b(?:same|as)\b.{0,20}\b(?P<act>act \w+|first act)|^\W*(?:the )?same\b|\bsame (?:room|place)",
    re.I,
)
_KINDS_OF_ROOM = {"living", "sitting", "drawing", "dining", "morning", "waiting", "music", "back"}
_KINDS_OF_ROOM |= {"front", "garden", "hotel", "reception", "throne", "dressing", "smoking"}
_WHOLES = {"house", "flat", "apartment", "cottage", "palace", "castle", "hotel", "school"}


@dataclass(eq=False)
class Place:
    label: str
    """In full, such as `House - Kitchen`, so that two kitchens are told apart."""
    name: str
    is_exterior: bool = False


def places_of(scenes: list[Scene]) -> list[Place]:
    """One for each scene. A scene that says nothing stays where the last one was."""
    known: dict[tuple[str, bool], Place] = {}
    places: list[Place] = []
    for scene in scenes:
        place = _headed(scene) if scene.location else _described(scenes, places)
        places.append(known.setdefault((key_of(place.label), place.is_exterior), place))
    for (key, is_exterior), place in known.items():
        if is_exterior and (key, False) in known:
            place.label += " (outside)"
    return places


def _headed(scene: Scene) -> Place:
    names = [name_from(part, UNNAMED) for part in scene.location]
    return Place(" - ".join(names), names[-1], scene.is_exterior)


def _described(scenes: list[Scene], earlier: list[Place]) -> Place:
    scene = scenes[len(earlier)]
    told = takewhile(lambda event: isinstance(event, Direction), scene.events)
    description = " ".join(event.text for event in told if isinstance(event, Direction))
    opening = " ".join(re.split(r"(?<=\w{4})\. ", description[:OPENING])[:2])
    if earlier and (same := _SAME.search(opening)):
        act = heading_in(same["act"] or "")
        own = (k for k in range(len(earlier)) if act and scenes[k].heading.startswith(act.act))
        return earlier[next(own, -1)]
    found = sorted(_PLACE.finditer(opening), key=lambda match: match[3].lower() in _WHOLES)
    if not found:
        return earlier[-1] if earlier else Place(UNNAMED, UNNAMED, scene.is_exterior)
    kind, joint, noun = found[0].groups()
    is_one_name = kind and (joint == "-" or kind.lower() in _KINDS_OF_ROOM)
    name = name_from(f"{kind} {noun}" if is_one_name else noun, UNNAMED)
    return Place(name, name, PLACES[noun.lower()])
