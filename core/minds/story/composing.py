"""Writes the sentence that the panel's menus describe."""

from collections.abc import Mapping
from typing import NamedTuple

from ...vocabulary.referents import Refusal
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
DESCRIPTION = ("which", "look", "thing", "relation", "landmark")
"""The fields that make up a `thing`, in order."""
_ASKS = {"who": "who does it", "whom": "to whom", "place": "where", "thing": "what"}
_ASKS |= {"words": "what is said", "clip": "which clip", "seconds": "how long"}


def compose(form: Form, fields: Mapping[str, str]) -> str:
    given = {name: " ".join(value.split()) for name, value in fields.items()}
    pattern = form.pattern
    if "words" in form.slots and not given.get("whom"):
        pattern = pattern.replace(" to {whom}", "")
    for slot in ("who", *Form("", pattern).slots):
        if not given.get(slot):
            raise Refusal(f"Choose {_ASKS[slot]}.")
    described = DESCRIPTION if given.get("landmark") else DESCRIPTION[:3]
    given["thing"] = " ".join(filter(None, (given.get(name) for name in described)))
    given["words"] = quoted(given.get("words", ""))
    verb, space, rest = pattern.format_map(given).partition(" ")
    verb = verb[:-1] + "ies" if verb == "carry" else verb + "s"
    when = f"{given['when']}, " if given.get("when") else ""
    return f"{when}{given['who']} {verb}{space}{rest}{'' if rest.endswith(chr(34)) else '.'}"
