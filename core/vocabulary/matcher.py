"""Which things answer to which words: the one matcher for stories, tables, events and programs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..world.arrays import Mask
from ..world.semantics import Sort, Thing
from ..world.spelling import noun_of, plain
from .nouns import COLOURS, SAME_LOOK, SHAPES, Nouns, singulars, squashed, words_of

LOOKS = {*COLOURS, *SHAPES}
_ALTERNATIVES = re.compile(r"\s+or\s+|\|", re.IGNORECASE)
_OF_EVERY = {
    Sort.SOLID: "thing",
    Sort.MARK: "mark",
    Sort.ROOM: "room",
    Sort.CURVE: "path",
    Sort.CHARACTER: "character",
    Sort.CROWD: "crowd",
}


class Label(NamedTuple):
    """As much of a story's Thing as it takes to name it."""

    name: str
    sort: Sort
    noun: str = ""
    """Empty if only its name says what it is."""
    colour: str = ""
    shape: str = ""
    also: tuple[str, ...] = ()
    """Other words that are exactly its own."""


def label_of(name: str, sort: Sort, noun: str, kind: str = "") -> Label:
    """`kind` is what a built-in character is. A noun that was made from the name says less."""
    from_name = noun_of(name)
    noun = plain(noun) or from_name
    return Label(name, sort, kind if noun == from_name else noun, also=(noun, kind))


class NounMatcher:
    """Its masks are by place among the things that it was given."""

    def __init__(self, things: Sequence[Thing | Label], nouns: Nouns) -> None:
        self._things, self._nouns = things, nouns
        self.kinds: dict[str, list[int]] = {}
        """The things of each noun that there are any of."""
        self._named: dict[str, list[int]] = {}
        self._traits: dict[str, list[int]] = {}
        self._of_kind: dict[str, Mask] = {}
        kinds: dict[tuple[tuple[str, ...], tuple[str, ...], Sort], set[str]] = {}
        for index, thing in enumerate(things):
            also = thing.also if isinstance(thing, Label) else ()
            for name in {plain(thing.name), plain(thing.noun), *also} - {""}:
                self._named.setdefault(name, []).append(index)
            label, noun = words_of(thing.name), words_of(thing.noun)
            if (label, noun, thing.sort) not in kinds:
                kinds[label, noun, thing.sort] = self._kinds(label, noun, thing.sort)
            for kind in kinds[label, noun, thing.sort]:
                self.kinds.setdefault(kind, []).append(index)
            looks = LOOKS if thing.colour and thing.shape else set()
            own = {SAME_LOOK.get(word, word) for word in (*label, *noun)} - looks
            for word in {*own, thing.colour, thing.shape}:
                self._traits.setdefault(word, []).append(index)

    def called(self, text: str, by_kind: bool = True) -> Mask:
        """What a word or two stand for, or several such, as in `red cup or plates`.

        An exact name or Noun wins, so `food` means all that can be eaten only while nothing has
        that very name.
        """
        if plain(text) in self._named:
            return self._mask(self._named[plain(text)])
        alternatives = {plain(each) for each in (text, *_ALTERNATIVES.split(text))}
        return np.any([self._answering(each, by_kind) for each in alternatives], axis=0)

    def of_kind(self, noun: str) -> Mask:
        if noun not in self._of_kind:
            self._of_kind[noun] = self._mask(self.kinds.get(noun, []))
        return self._of_kind[noun]

    def _answering(self, name: str, by_kind: bool) -> Mask:
        forms = (name, *singulars(name))
        exact = [index for form in forms for index in self._named.get(form, ())]
        if exact or not by_kind:
            return self._mask(exact)
        return self._fitting(tuple(map(squashed, name.split())))[0]

    def _fitting(self, words: tuple[str, ...]) -> tuple[Mask, bool]:
        """What some adjectives and a noun fit, and whether the noun is plural."""
        fits, plural = self._mask([]), False
        for split in range(len(words)):  # `tea pot` and `teapot` are one noun
            noun = "".join(words[split:])
            many = [form for form in singulars(noun) if form in self.kinds]
            mask = np.any([self.of_kind(form) for form in (noun, *many)], axis=0)
            for word in words[:split]:
                mask &= self._having(word)
            fits |= mask
            plural |= bool(mask.any() and many)
        return fits, plural

    def _kinds(self, label: tuple[str, ...], noun: tuple[str, ...], sort: Sort) -> set[str]:
        kinds_of, head_of = self._nouns.kinds_of, self._nouns.head_of
        heads = {head_of(noun or label), "".join(noun or label), "".join(label)}
        if sort in {Sort.CHARACTER, Sort.CROWD}:
            heads.add(head_of(label))
            # Sheriff Peters is a sheriff.
            heads.update(word for word in label[:1] if "person" in kinds_of(word))
        kinds = {kind for head in heads for kind in kinds_of(head)}
        if sort == Sort.CHARACTER and "character" in kinds_of(head_of(noun)):
            # A woman called Cherry is no fruit.
            living = (head for head in heads if "character" in kinds_of(head))
            kinds = heads.union(*map(kinds_of, living))
        if sort != Sort.SOLID:
            kinds -= set(kinds_of("thing"))
        if sort != Sort.ROOM and sort != Sort.MARK:
            kinds.discard("room")
        return (kinds | {_OF_EVERY[sort]}) - {""}

    def _having(self, word: str) -> Mask:
        word = SAME_LOOK.get(word, word)
        mask = self._mask(self._traits.get(word, []))
        return mask if word in COLOURS else mask | self.of_kind(word)

    def _mask(self, indices: list[int]) -> Mask:
        mask = np.zeros(len(self._things), dtype=bool)
        mask[indices] = True
        return mask
