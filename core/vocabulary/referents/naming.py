"""What a story's phrases name. It guesses where the matcher finds nothing, and says why not."""

import numpy as np

from ...english import is_a_noun
from ...world.arrays import Mask
from ...world.semantics import Sort, Thing
from ...world.spelling import nearest_spelling, without_number
from ..matcher import LOOKS, NounMatcher
from ..nouns import COLOURS, SAME_LOOK, Nouns, singulars, squashed, words_of
from .phrases import Lacking, Phrase, Refusal, listed

DRINKS = {"coffee", "tea", "water", "milk", "juice", "wine", "beer", "drink", "espresso"}


class Names(NounMatcher):
    def __init__(self, things: tuple[Thing, ...], nouns: Nouns) -> None:
        super().__init__(things, nouns)
        self.labels = [words_of(thing.name) for thing in things]
        """The words of each thing's name."""
        self._exact: dict[str, list[int]] = {}
        self._ends: dict[str, list[int]] = {}
        self._described: dict[tuple[str, ...], tuple[Mask, bool]] = {}
        for index, (thing, label) in enumerate(zip(things, self.labels, strict=True)):
            self._exact.setdefault(squashed(thing.name), []).append(index)
            self._ends.setdefault("".join(label[-1:]), []).append(index)
        # Blender numbers a name that another scene has too.
        numbered: dict[str, list[int]] = {}
        for index, thing in enumerate(things):
            numbered.setdefault(squashed(without_number(thing.name)), []).append(index)
        self._exact = {name: own for name, own in numbered.items() if len(own) == 1} | self._exact

    def exactly(self, name: str) -> list[int]:
        return self._exact.get(squashed(name), [])

    def named(self, phrase: Phrase) -> list[int]:
        """Those whose very name it is. Of twins such as `Cup` and `cup`, the one as typed."""
        found = self._exact.get("".join(phrase.words), [])
        return [k for k in found if phrase.text.endswith(self._things[k].name)] or found

    def ending_in(self, word: str) -> Mask:
        """Those whose name ends in a noun, or in its singular."""
        return self._mask(
            [k for form in (word, *singulars(word)) for k in self._ends.get(form, ())]
        )

    def noun_of(self, index: int) -> str:
        words = words_of(self._things[index].noun) or self.labels[index]
        head = self._nouns.head_of(words)
        return "thing" if head in {"", "one", "ones"} else head

    def is_a(self, index: int, *nouns: str) -> bool:
        return any(self.of_kind(noun)[index] for noun in nouns)

    def described(self, words: tuple[str, ...]) -> tuple[Mask, bool]:
        """What some adjectives and a noun fit, and whether the noun is plural."""
        if words not in self._described:
            self._described[words] = self._guess(words)
        fits, plural = self._described[words]
        return fits.copy(), plural

    def _guess(self, words: tuple[str, ...]) -> tuple[Mask, bool]:
        fits, plural = self._fitting(words)
        if not fits.any():  # part of a name, as `Tom` is of `Tom Baker`
            fits = np.all([self._having(word) for word in words], axis=0)
            fits &= not {*words} <= LOOKS
            if self._nouns.known(words[-1]):  # a Table Lamp is no table, but Bell Adams is Bell
                fits &= self.of_kind("character")
        if not fits.any() and words[-1] in DRINKS:
            return self.described((*words[:-1], "cup"))
        return fits, plural

    def why_none(self, phrase: Phrase, words: tuple[str, ...]) -> Refusal:
        """For words that fit nothing: the one at fault, and the remedy."""
        if not self.described(words[-1:])[0].any():
            cast = [thing.name for thing in self._things if thing.sort == Sort.CHARACTER]
            kinds = [kind for kind in self.kinds if self._nouns.known(kind) or is_a_noun(kind)]
            known = [*cast, *kinds, *(thing.name for thing in self._things)]
            typed = " ".join(phrase.text.split()[-len(words) :])
            if not words[-1].isdigit():
                typed = typed.split()[-1]
            is_a_word = typed.islower() and any(map(is_a_noun, [typed, *singulars(typed)]))
            slips = [] if is_a_word or self._nouns.known(words[-1]) else known
            remedy = nearest_spelling(typed, slips, "Name an object so, or set its Noun.", "'")
            return Lacking(f"there is no '{typed}'.{remedy}")
        kind = [self._things[k] for k in np.flatnonzero(self.described(words[-1:])[0]).tolist()]
        wrong = next(
            (word for word in words[:-1] if not self.described((word, words[-1]))[0].any()), ""
        )
        if (look := SAME_LOOK.get(wrong, wrong)) in LOOKS:
            found = {thing.colour if look in COLOURS else thing.shape for thing in kind}
            remedy = f" The set has {listed(sorted(found - {''})) or 'plain'} ones."
        else:
            others = listed([f'"{thing.name}"' for thing in kind])
            remedy = nearest_spelling(wrong, self._traits, f"The set has {others}.", "'")
        return Lacking(f"there is no '{' '.join(words)}'.{remedy}")
