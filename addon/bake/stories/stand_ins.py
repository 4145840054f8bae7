"""Stand-ins for the characters that a story declares and the scene lacks."""

import zlib
from itertools import count
from typing import Any

from ....core.vocabulary.nouns import Nouns, squashed, words_of
from ....core.vocabulary.pronouns import guess_pronoun
from ...cast import build_character
from ...cast.bodies import appearance

CAST = {"child": "CHILD", "dog": "DOG", "bird": "BIRD", "shark": "SHARK", "fish": "FISH"}
CAST |= {"merman": "MERMAN", "trex": "TREX", "dinosaur": "RAPTOR", "animal": "DOG"}
CAST |= {"character": "HUMAN"}
_DEALERS = {"HUMAN": appearance.adult, "CHILD": appearance.child}
_OLD = {"old", "elderly", "grandmother", "grandfather", "grandma", "grandpa", "granny"}
_HER_ENDINGS = ("a", "ine", "ette", "elle", "een", "lyn", "ily")
LOOKS = 100_000


def new_character(noun: str, name: str, nouns: Nouns, collection: Any) -> Any:
    """None if the noun is not a character's."""
    kind = next((CAST[each] for each in nouns.kinds_of(noun) if each in CAST), None)
    return kind and build_character(kind, collection, variant_for(kind, noun, name))


def variant_for(kind: str, noun: str, name: str) -> int:
    """From nothing but its name and its noun, so that it looks the same in every scene."""
    first = appearance.FIRST_NAMED + zlib.crc32(squashed(name).encode()) % LOOKS
    if kind not in _DEALERS:
        return first
    pronoun, words = guess_pronoun(noun, name), words_of(name)
    is_a_she = pronoun == "she" if pronoun else "".join(words[:1]).endswith(_HER_ENDINGS)
    is_old = not _OLD.isdisjoint(words)

    def fits(variant: int) -> bool:
        who = _DEALERS[kind](variant)
        is_of_an_age = kind == "CHILD" or who.is_old == is_old
        return is_of_an_age and who.build.wears_skirts == is_a_she == who.outfit.has_skirt

    return next(filter(fits, count(first)))
