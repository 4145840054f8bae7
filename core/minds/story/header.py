"""The lines that are not acted: declarations, placements and kinds of noun."""

import re
from contextlib import suppress

import numpy as np

from ...vocabulary.nouns import Nouns, squashed, words_of
from ...vocabulary.referents import Phrase, Refusal, Surroundings
from ...vocabulary.referents.geography import StageWay
from ...vocabulary.things import NOTHING
from ...world.messages import Level, Message
from ...world.semantics import Sort
from .feeling_words import FEELING_WORDS
from .syntax import OFFSTAGE, Declaration, Line, Placement, Script
from .tagging import Vocabulary
from .words import ASIDE, NAMED, QUOTE, Word, name_at

LONGEST_DECLARED = 4  # words in a name
_ARTICLES = {"a", "an"}
_NO_NAMES = {"the", "at", "on", "in", "to", ":", ",", QUOTE, ASIDE, NAMED}
_OFFSET = re.compile(r"-?\d{1,4}(\.\d+)?")


def kind_in(words: list[Word], nouns: Nouns) -> tuple[str, str] | None:
    """`A banana is a fruit.`"""
    keys = [word.key for word in words if word.key not in {"kind", "of"}]
    if len(keys) < 5 or keys[0] not in _ARTICLES or "is" not in keys:
        return None
    split = keys.index("is")
    noun, kind = "".join(keys[1:split]), "".join(keys[split + 2 :])
    if not (noun and kind and keys[split + 1] in _ARTICLES):
        return None
    return nouns.known(noun) or noun, nouns.known(kind) or kind


def declaration_in(
    line: Line, text: str, words: list[Word], vocabulary: Vocabulary, nouns: Nouns
) -> Declaration | None:
    """`Book novel`. A noun that is not known must be followed by a single word."""
    noun, *name = words
    if [word.key for word in name] == [NAMED] and nouns.known(noun.key):
        return Declaration(line, nouns.known(noun.key) or noun.key, name[0].text)
    if _is_titled(text, words, nouns) and not name_at(words, 0, vocabulary.cast):
        return Declaration(line, noun.key, text[name[0].start : name[-1].end])
    if not name or len(name) > LONGEST_DECLARED or not noun.key.isalpha():
        return None
    if _NO_NAMES & {word.key for word in words} or name_at(words, 0, vocabulary.cast):
        return None
    known = nouns.known(noun.key)
    # `Person Mark` declares him, but `Dog barks` is a sentence.
    is_acted = vocabulary.is_verb(words, 1) and (name[0].text.islower() or not known)
    if is_acted or (not known and (len(name) > 1 or vocabulary.is_verb(words, 0))):
        return None
    if not known and noun.key in vocabulary.names:
        return None
    # Nor is `Phone rings.` a declaration, though Offbook has no such verb.
    reads_as_a_verb = name[0].text.islower() and name[0].key.endswith(("s", "ed"))
    is_a_subject = reads_as_a_verb and (not known or noun.key in vocabulary.names or len(name) > 1)
    if (
        is_a_subject
        or name[0].key.isdigit()
        or text.partition("#")[0].rstrip().endswith((".", "!"))
    ):
        return None
    return Declaration(line, known or noun.key, text[name[0].start : name[-1].end])


def _is_titled(text: str, words: list[Word], nouns: Nouns) -> bool:
    """`Person Man In Black` or `Room The Kitchen`, whose capitals show that all is one name."""
    noun, *name = words
    is_a_noun = noun.text.istitle() and nouns.known(noun.key) == noun.key
    if not (is_a_noun and name) or text.rstrip().endswith((".", "!")):
        return False
    is_marked = not {QUOTE, ASIDE, NAMED, ":"}.isdisjoint(word.key for word in name)
    return not is_marked and not any(word.text[0].islower() for word in name)


def placement_in(
    line: Line, text: str, words: list[Word], vocabulary: Vocabulary
) -> Placement | None:
    """`jack at Study 2 3`, `novel on table`, or `Mia is in the kitchen`."""
    if words[0].key == "the" and not name_at(words, 0, vocabulary.names):
        words = words[1:]
    length = name_at(words, 0, vocabulary.names)
    rest = [word for word in words[length:] if word.key != ","]
    if rest and rest[0].key in {"is", "starts"}:
        rest = rest[1:]
    if length and "".join(word.key for word in rest) == OFFSTAGE:
        return Placement(line, _typed(text, words[:length]), OFFSTAGE, "")
    if not length or len(rest) < 2 or rest[0].key not in {"at", "on", "in"}:
        return None
    relation, *place = rest
    if place[0].key == "the" and place[1:] and not name_at(place, 0, vocabulary.names):
        place = place[1:]
    numbers = 0
    while numbers < min(len(place) - 1, 2) and _OFFSET.fullmatch(place[-1 - numbers].key):
        numbers += 1
    landmark, offsets = (place[:-2], place[-2:]) if numbers == 2 else (place, [])
    where = _typed(text, landmark)
    is_sentence = any(vocabulary.is_verb(landmark, k) for k in range(1, len(landmark)))
    is_sentence |= any(word.key == QUOTE for word in landmark)
    is_sentence |= " ".join(word.key for word in rest) in FEELING_WORDS  # `Mia is in tears`
    if is_sentence and squashed(where) not in vocabulary.names:
        return None
    name = _typed(text, words[:length])
    return Placement(line, name, relation.key, where, tuple(float(each.key) for each in offsets))


def _typed(text: str, words: list[Word]) -> str:
    """Without a name's braces."""
    return words[0].text if len(words) == 1 else text[words[0].start : words[-1].end]


def placed(placement: Placement, world: Surroundings) -> tuple[int, int]:
    """The thing that a placement moves, and its landmark, if that is a thing."""
    thing = _one(placement.name, world)
    if placement.relation == OFFSTAGE and world.sort[thing] != Sort.CHARACTER:
        raise Refusal(f"{world.name(thing)} is not a character. Only those can be offstage.")
    if placement.relation == OFFSTAGE or stage_way_in(placement, world):
        return thing, NOTHING
    landmark = _one(placement.landmark, world)
    if thing == landmark:
        raise Refusal(f"{world.name(thing)} cannot be placed by itself. Name something else.")
    if placement.offsets and world.sort[landmark] != Sort.ROOM:
        raise Refusal(f"{world.name(landmark)} is not a room. Leave out the numbers.")
    if placement.offsets:
        room = world.room(landmark)
        if min(placement.offsets) < 0 or (placement.offsets > room.size.round(3)).any():
            raise Refusal(
                f"that is outside {world.name(landmark)}, which is {room.size[0]:.1f} by "
                f"{room.size[1]:.1f} m. Count metres from its corner."
            )
    return thing, landmark


def stage_way_in(placement: Placement, world: Surroundings) -> StageWay | None:
    """`Stove at stage left`, unless something has that name."""
    is_a_name = world.names.named(Phrase(placement.landmark, (squashed(placement.landmark),)))
    return None if is_a_name else StageWay.of(words_of(placement.landmark))


def placings_in(script: Script, world: Surroundings) -> dict[int, tuple[Placement, int]]:
    """By thing: the last placement of it that holds, and the landmark."""
    found = {}
    for placement in script.placements:
        with suppress(Refusal):  # `header_problems` reports it
            thing, landmark = placed(placement, world)
            found[thing] = placement, landmark
    return found


def is_a_sitting(thing: int, placement: Placement, landmark: int, world: Surroundings) -> bool:
    """`Mia is on the sofa`"""
    is_on_it = placement.relation in {"on", "in"} and landmark != NOTHING
    is_free = world.sort[thing] == Sort.CHARACTER and not world.things[thing].fixed
    return bool(is_on_it and is_free and world.names.is_a(landmark, "seat", "bed"))


def header_problems(script: Script, world: Surroundings) -> list[Message]:
    problems = []
    for placement in script.placements:
        try:
            placed(placement, world)
        except Refusal as refusal:
            problems.append(placement.line.message(Level.WARNING, str(refusal)))
    return problems


def _one(name: str, world: Surroundings) -> int:
    phrase = Phrase(name, (squashed(name),))
    if named := world.names.named(phrase):
        return named[0]
    words = tuple(word for word in words_of(name) if word not in _ARTICLES) or phrase.words
    found = np.flatnonzero(world.names.described(words)[0])
    if not len(found):
        raise world.names.why_none(phrase, words)
    return int(found[0])
