"""Which things answer to which words."""

import numpy as np

from ...world.arrays import Mask
from ...world.semantics import Sort, Thing
from ..nouns import COLOURS, SAME_LOOK, SHAPES, Nouns, singulars, squashed, words_of
from .phrases import Phrase, Refusal, listed, suggestion

_OF_EVERY = {
    Sort.SOLID: "thing",
    Sort.MARK: "mark",
    Sort.ROOM: "room",
    Sort.CURVE: "path",
    Sort.CHARACTER: "character",
    Sort.CROWD: "crowd",
}
_LOOKS = {*COLOURS, *SHAPES}
DRINKS = {"coffee", "tea", "water", "milk", "juice", "wine", "beer", "drink", "espresso"}


class Names:
    def __init__(self, things: tuple[Thing, ...], nouns: Nouns) -> None:
        self._things, self._nouns = things, nouns
        self.exact: dict[str, list[int]] = {}
        self.labels: list[tuple[str, ...]] = []
        """The words of each thing's name."""
        self._heads: dict[str, list[int]] = {}
        self._ends: dict[str, list[int]] = {}
        self._described: dict[tuple[str, ...], tuple[Mask, bool]] = {}
        self._of_kind: dict[str, Mask] = {}
        self._traits: dict[str, list[int]] = {}
        kinds: dict[tuple[tuple[str, ...], tuple[str, ...], Sort], set[str]] = {}
        for index, thing in enumerate(things):
            label, noun = words_of(thing.name), words_of(thing.noun)
            self.exact.setdefault(squashed(thing.name), []).append(index)
            self.labels.append(label)
            self._ends.setdefault("".join(label[-1:]), []).append(index)
            if (label, noun, thing.sort) not in kinds:
                kinds[label, noun, thing.sort] = self._kinds(label, noun, thing.sort)
            for kind in kinds[label, noun, thing.sort]:
                self._heads.setdefault(kind, []).append(index)
            looks = _LOOKS if thing.colour and thing.shape else set()
            own = {SAME_LOOK.get(word, word) for word in (*label, *noun)} - looks
            for word in {*own, thing.colour, thing.shape}:
                self._traits.setdefault(word, []).append(index)

    def named(self, phrase: Phrase) -> list[int]:
        """Those whose very name it is. Of twins such as `Cup` and `cup`, the one as typed."""
        found = self.exact.get("".join(phrase.words), [])
        return [k for k in found if phrase.text.endswith(self._things[k].name)] or found

    def of_kind(self, noun: str) -> Mask:
        if noun not in self._of_kind:
            self._of_kind[noun] = self._mask(self._heads.get(noun, []))
        return self._of_kind[noun]

    def ending_in(self, word: str) -> Mask:
        """Those whose name ends in a noun, or in its singular."""
        return self._mask(
            [k for form in (word, *singulars(word)) for k in self._ends.get(form, ())]
        )

    def noun_of(self, index: int) -> str:
        words = words_of(self._things[index].noun) or self.labels[index]
        return (
            "thing"
            if self._nouns.head_of(words) in {"", "one", "ones"}
            else self._nouns.head_of(words)
        )

    def is_a(self, index: int, *nouns: str) -> bool:
        return any(self.of_kind(noun)[index] for noun in nouns)

    def described(self, words: tuple[str, ...]) -> tuple[Mask, bool]:
        """What some adjectives and a noun fit, and whether the noun is plural."""
        if words not in self._described:
            self._described[words] = self._fitting(words)
        fits, plural = self._described[words]
        return fits.copy(), plural

    def _fitting(self, words: tuple[str, ...]) -> tuple[Mask, bool]:
        fits, plural = self._mask([]), False
        for split in range(len(words)):  # `tea pot` and `teapot` are one noun
            noun = "".join(words[split:])
            many = [form for form in singulars(noun) if form in self._heads]
            mask = np.any([self.of_kind(form) for form in (noun, *many)], axis=0)
            for word in words[:split]:
                mask &= self._having(word)
            fits |= mask
            plural |= bool(mask.any() and many)
        if not fits.any():  # part of a name, as `Tom` is of `Tom Baker`
            fits = np.all([self._having(word) for word in words], axis=0)
            fits &= not {*words} <= _LOOKS and not self._nouns.known(words[-1])
        if not fits.any() and words[-1] in DRINKS:
            return self.described((*words[:-1], "cup"))
        return fits, plural

    def why_none(self, phrase: Phrase, words: tuple[str, ...]) -> Refusal:
        """For words that fit nothing: the one at fault, and the remedy."""
        if not self.described(words[-1:])[0].any():
            cast = [thing.name for thing in self._things if thing.sort == Sort.CHARACTER]
            known = [*cast, *self._heads, *(thing.name for thing in self._things)]
            typed = " ".join(phrase.text.split()[-len(words) :])
            if not words[-1].isdigit():
                typed = typed.split()[-1]
            remedy = "Name an object so, or set its Noun."
            if not self._nouns.known(words[-1]):
                remedy = suggestion(typed, known, remedy)
            return Refusal(f"there is no '{typed}'. {remedy}")
        kind = [self._things[k] for k in np.flatnonzero(self.described(words[-1:])[0])]
        wrong = next(
            (word for word in words[:-1] if not self.described((word, words[-1]))[0].any()), ""
        )
        if (look := SAME_LOOK.get(wrong, wrong)) in (*COLOURS, *SHAPES):
            found = {thing.colour if look in COLOURS else thing.shape for thing in kind}
            remedy = f"The set has {listed(sorted(found - {''})) or 'plain'} ones."
        else:
            others = listed([f'"{thing.name}"' for thing in kind])
            remedy = suggestion(wrong, filter(None, self._traits), f"The set has {others}.")
        return Refusal(f"there is no '{' '.join(words)}'. {remedy}")

    def _kinds(self, label: tuple[str, ...], noun: tuple[str, ...], sort: Sort) -> set[str]:
        heads = {self._nouns.head_of(noun or label), "".join(noun or label), "".join(label)}
        if sort in {Sort.CHARACTER, Sort.CROWD}:
            heads.add(self._nouns.head_of(label))
        kinds = {kind for head in heads for kind in self._nouns.kinds_of(head)}
        if sort != Sort.SOLID:
            kinds -= set(self._nouns.kinds_of("thing"))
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
