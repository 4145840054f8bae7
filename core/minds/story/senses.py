"""Subcategorization frames: what may follow a verb in the one sense of it that can be acted.

`Turns to the key` is acted. `Turns the key` is another sense of `turn`, and is refused. These
checks need only the words. Each verb's plan checks the kinds of thing that they refer to.
"""

from typing import NamedTuple

from ...vocabulary.nouns import squashed
from ...vocabulary.referents import Refusal
from . import lexicon
from .action_words import part_in
from .plan import Plan
from .syntax import Clause

NONE, OBJECT, NAME = "(none)", "(object)", "(name)"
"""Nothing follows; a direct object does; a command's bare name does, as in `jack look jill`."""


class Frame(NamedTuple):
    example: str
    complements: tuple[str, ...] = ()
    """What may come first after the verb: one of the above, or a relation. Empty is anything."""
    foreign: tuple[str, ...] = ()
    """Particles and prepositions, as typed, that give it another sense."""


_LOOKS = (NONE, NAME, "at", "to", "in", "into", "from", "through", "around")
_SEATED = (
    *(NONE, NAME, "on", "onto", "in", "into", "at", "near", "nearest", "with", "opposite"),
    *("facing", "in front of", "behind", "left of", "right of", "under"),
)
_FRAMES = {
    "turn, spin": Frame("turns to Tom", (NONE, "to", "from", "facing"), ("off", "out of")),
    "look, glance, stare, gaze, peer, have a look, take a look": Frame(
        "looks at Tom", _LOOKS, ("away from", "off")
    ),
    "watch, examine, inspect, study, admire": Frame("watches Tom", (OBJECT,), ("out", "over")),
    "read": Frame("reads the letter", (OBJECT,)),
    "point, gesture": Frame("points at the door", (NONE, NAME, "at", "to")),
    "reach, approach, visit, join, meet": Frame(
        "reaches the door", (OBJECT,), ("up", "down", "out", "over", "back", "in")
    ),
    "hold, lift, grab, collect": Frame("holds the cup", foreign=("back",)),
    "take, get, fetch, retrieve, remove, clear": Frame("takes the cup from the table"),
    "sit, flop, plop, perch, settle, slump": Frame("sits on the sofa", _SEATED),
    "stand, rise": Frame("stands by the door", foreign=("up to",)),
    "fill, refill, load": Frame("fills the cup from the teapot", (OBJECT,), ("out",)),
    "pin, pinup, hang": Frame("pins up the poster on the wall", (OBJECT,)),
    "throw, toss": Frame("throws the ball to Tom", (OBJECT,)),
    "put, place, set, lay, drop, dump": Frame("puts the cup on the table", (NONE, OBJECT)),
}
FRAMES = {verb: frame for verbs, frame in _FRAMES.items() for verb in verbs.split(", ")}
_UNACTED = {("take", "off"), ("get", "off")}
_UNACTED |= {("settle", ""), ("flop", "")}
"""A verb and its only particle, with no preposition, in a sense that has no motion."""


def check_sense(plan: Plan, is_an_action: bool) -> None:
    """The words of an action have been matched to their sense already."""
    clause = plan.clause
    if adverbs := sorted(lexicon.NOT_QUITE.intersection(clause.adverbs)):
        raise Refusal(f"'{adverbs[0]}' cannot be acted. Say only what does happen.")
    frame = None if is_an_action else FRAMES.get(clause.lemma)
    if not is_an_action and clause.parts and part_in(clause.parts, 0) and _lacks_the_thing(plan):
        raise plan.other_sense("Use one of the actions, such as 'touches', 'hugs' or 'bows'.")
    if _is_idiom(clause) or (frame and not _fits(clause, frame)):
        remedy = f"Write it as '{frame.example}'" if frame else "Say what the body does"
        raise plan.other_sense(f"{remedy}, or play a clip.")


def _lacks_the_thing(plan: Plan) -> bool:
    """In `hangs his head`, it is no prop that is meant."""
    return not plan.resolver.fits(plan.clause.parts[0].phrase)


def _fits(clause: Clause, frame: Frame) -> bool:
    prepositions = [part.written.lower() for part in clause.parts if part.relation]
    if set(frame.foreign).intersection([*clause.particles, *prepositions[:1]]):
        return False
    if not prepositions and (clause.lemma, " ".join(clause.particles)) in _UNACTED:
        return False
    return not frame.complements or not _complements(clause).isdisjoint(frame.complements)


def _complements(clause: Clause) -> set[str]:
    if not clause.parts:
        return {NONE}
    first = clause.parts[0]
    if first.relation:
        return {first.relation}
    is_command = clause.written.lower() == clause.lemma and not clause.particles
    if clause.verb == "point" and clause.particles == ("out",):
        return {"at"}
    return {OBJECT, NAME} if is_command and not first.phrase.determiner else {OBJECT}


def _is_idiom(clause: Clause) -> bool:
    """`Takes a picture` is one, but not `takes a picture off the wall`."""
    said = " ".join([clause.lemma, *clause.particles, *(part.text for part in clause.parts)])
    return squashed(said) in map(squashed, lexicon.IDIOMS)
