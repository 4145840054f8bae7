"""Stand-ins for the characters that a story declares and the scene lacks."""

import zlib
from collections.abc import Container, Iterable
from itertools import count

from ....core.vocabulary.nouns import Nouns, squashed, words_of
from ....core.vocabulary.pronouns import guess_pronoun
from ...cast.bodies import appearance

CAST = {"child": "CHILD", "dog": "DOG", "bird": "BIRD", "shark": "SHARK", "fish": "FISH"}
CAST |= {"merman": "MERMAN", "trex": "TREX", "dinosaur": "RAPTOR", "animal": "DOG"}
CAST |= {"character": "HUMAN"}
_DEALERS = {"HUMAN": appearance.adult, "CHILD": appearance.child}
_OLD = {"old", "elderly", "grandmother", "grandfather", "grandma", "grandpa", "granny"}
_HER_ENDINGS = ("a", "ine", "ette", "elle", "een", "lyn", "ily")
LOOKS = 100_000
_ALIKE = (
    *("Brick Berry Wine", "Rose Lilac Plum", "Sky Denim", "Navy Charcoal Slate"),
    *("Olive Moss Pine", "Mint Lime", "Cream Chalk Dove"),
)
_HUES = {paint: group for group in _ALIKE for paint in group.split()}
TOLD_APART = 6  # people in a row, which is no more than a child's wardrobe has hues for


def kind_for(noun: str, nouns: Nouns) -> str:
    """Empty if the noun is not a character's."""
    return next((CAST[each] for each in nouns.kinds_of(noun) if each in CAST), "")


def variants_for(company: Iterable[tuple[str, str]], nouns: Nouns) -> dict[str, int]:
    """By plain name, from nouns and names. Each gives way to the colours of those before it."""
    variants, worn = dict[str, int](), list[str]()
    for noun, name in company:
        if (kind := kind_for(noun, nouns)) and squashed(name) not in variants:
            variants[squashed(name)] = variant_for(kind, noun, name, worn[1 - TOLD_APART :])
            worn += [_hue_of(kind, variants[squashed(name)])] if kind in _DEALERS else []
    return variants


def _hue_of(kind: str, variant: int) -> str:
    paint = _DEALERS[kind](variant).colours["top"]
    return _HUES.get(paint, paint)


def variant_for(kind: str, noun: str, name: str, worn: Container[str] = ()) -> int:
    """From its name and its noun, so that it looks the same in every scene."""
    first = appearance.FIRST_NAMED + zlib.crc32(squashed(name).encode()) % LOOKS
    if kind not in _DEALERS:
        return first
    pronoun, words = guess_pronoun(noun, name), words_of(name)
    is_a_she = pronoun == "she" if pronoun else "".join(words[:1]).endswith(_HER_ENDINGS)
    is_old = not _OLD.isdisjoint(words)

    def fits(variant: int) -> bool:
        who = _DEALERS[kind](variant)
        is_of_an_age = kind == "CHILD" or who.is_old == is_old
        suits = is_of_an_age and who.build.wears_skirts == is_a_she == who.outfit.has_skirt
        return suits and _hue_of(kind, variant) not in worn

    return next(filter(fits, count(first)))
