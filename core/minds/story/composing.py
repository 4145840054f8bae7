"""Writes the sentence that the panel's menus describe."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ...vocabulary.nouns import plural, singulars
from ...vocabulary.referents import Refusal
from ...vocabulary.referents.rooms import PARTS
from ...world.semantics import QUANTITIES
from .words import quoted


class Form(NamedTuple):
    """Its slots, in braces, are what the builder asks for."""

    label: str
    pattern: str

    @property
    def slots(self) -> list[str]:
        return [part.partition("}")[0] for part in self.pattern.split("{")[1:]]


FORMS = (
    Form("Walk To", "walk to {place}"),
    Form("Run To", "run to {place}"),
    Form("Follow", "follow {whom}"),
    Form("Face", "face {place}"),
    Form("Look At", "look at {place}"),
    Form("Point At", "point at {place}"),
    Form("Say", "say to {whom} {words}"),
    Form("Wait", "wait for {seconds} seconds"),
    Form("Pick Up", "pick up {thing}"),
    Form("Carry", "carry {thing} to {place}"),
    Form("Put On", "put {thing} on {place}"),
    Form("Put In", "put {thing} in {place}"),
    Form("Drop", "drop {thing}"),
    Form("Give", "give {thing} to {whom}"),
    Form("Deliver", "deliver {thing} to {place}"),
    Form("Sit On", "sit on {thing}"),
    Form("Stand Up", "stand up"),
    Form("Eat", "eat {thing}"),
    Form("Drink From", "drink from {thing}"),
    Form("Open", "open {thing}"),
    Form("Close", "close {thing}"),
    Form("Pin Up", "pin up {thing} on {place}"),
    Form("Water", "water {thing}"),
    Form("Fill", "fill {thing} from {place}"),
    Form("Play", "play {clip}"),
)
"""Files store a form's place in this list, so add to its end."""
TAKE_A_PLURAL = {"all", "both", *QUANTITIES} - {"any"}
AND = "and"
_REGION = re.compile(rf"the ((?:\w+ )*?(?:{'|'.join(PARTS)}) of .+)", re.IGNORECASE)
_ASKS = {"who": "who does it", "whom": "to whom", "place": "where", "thing": "what"}
_ASKS |= {"words": "what is said", "clip": "which clip", "seconds": "how long"}


def fields_for(slot: str, given: Mapping[str, str]) -> list[str]:
    """Those that fill a slot, in order. Some are of use only once another is filled in."""
    if slot == "place":
        return ["place", *["place_degree"] * _is_a_region(given.get("place", ""))]
    if slot != "thing":
        return [slot]
    fields = ["which", "look", "thing", "relation", "landmark"]
    if given.get("landmark"):
        fields += ["landmark_which", "landmark_look", "second_relation", "second_landmark"]
    return [*fields, "area", *["degree"] * _is_a_region(given.get("area", ""))]


def compose(form: Form, fields: Mapping[str, str]) -> str:
    given = defaultdict(str, {name: " ".join(value.split()) for name, value in fields.items()})
    pattern = form.pattern
    if "words" in form.slots and not given.get("whom"):
        pattern = pattern.replace(" to {whom}", "")
    for slot in ("who", *Form("", pattern).slots):
        if not given.get(slot):
            raise Refusal(f"Choose {_ASKS[slot]}.")
    given["thing"] = " ".join(filter(None, _description(given)))
    given["place"] = _to_a_degree(given["place"], given["place_degree"])
    given["words"] = quoted(given["words"])
    verb, space, rest = pattern.format_map(given).partition(" ")
    verb = verb[:-1] + "ies" if verb == "carry" else verb + "s"
    when = f"{given['when']}, " if given.get("when") else ""
    return f"{when}{given['who']} {verb}{space}{rest}{'' if rest.endswith(chr(34)) else '.'}"


def _description(given: Mapping[str, str]) -> list[str]:
    """Such as: all blue mice near a monitor and keyboard in the strict far corner of the lab."""
    which, noun = given["which"], given["thing"]
    # What has a capital is a name, and what is typed in the plural stays as it is.
    if which in TAKE_A_PLURAL and noun.islower() and not singulars(noun.split()[-1]):
        noun = plural(noun)
    words = [f"{which} of" if which == "a couple" else which, given["look"], noun]
    if given["landmark"]:
        words += [given["relation"], *_landmark(given)]
    if given["landmark"] and (second := given["second_landmark"]):
        relation = given["second_relation"] or AND
        words += [relation, second.removeprefix("the ") if relation == AND else second]
    if area := given["area"]:
        part = _REGION.fullmatch(area)
        is_a_side = part and part[1].partition(" of ")[0].endswith("side")
        words += ["on" if is_a_side else "in", _to_a_degree(area, given["degree"])]
    return words


def _landmark(given: Mapping[str, str]) -> list[str]:
    landmark = given["landmark"]
    if not landmark.startswith("the "):  # a name, or the user's own words
        return [landmark]
    return [given["landmark_which"] or "the", given["landmark_look"], landmark.removeprefix("the ")]


def _is_a_region(words: str) -> bool:
    return _REGION.fullmatch(words.strip()) is not None


def _to_a_degree(place: str, degree: str) -> str:
    part = _REGION.fullmatch(place)
    return f"the {degree} {part[1]}" if part and degree else place
