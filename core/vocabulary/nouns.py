"""Nouns: their plurals, their hierarchy, and how they are found in the names of objects."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from .kinds import KINDS, SYNONYMS

_IRREGULAR = {
    "mice": "mouse",
    "people": "person",
    "feet": "foot",
    "teeth": "tooth",
    "geese": "goose",
    "dice": "die",
    "oxen": "ox",
    "cacti": "cactus",
    "fungi": "fungus",
}
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe")),
    *(("men", "man"), ("children", "child")),
)
COLOURS = (
    *("red", "orange", "yellow", "green", "cyan", "blue"),
    *("purple", "pink", "brown", "white", "grey", "black"),
)
SHAPES = ("round", "square", "rectangular", "oval")
SAME_LOOK = {
    "gray": "grey",
    "violet": "purple",
    "teal": "cyan",
    "turquoise": "cyan",
    "circular": "round",
    "oblong": "rectangular",
}
_NO_NOUNS = {*COLOURS, *SHAPES, *SAME_LOOK, "left", "right", "big", "small", "geo", "mesh", "lod"}


@lru_cache(maxsize=1 << 14)
def squashed(text: str) -> str:
    """Without case, accents, spaces or punctuation, so that a name matches however it is typed."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


def words_of(name: str) -> tuple[str, ...]:
    """The plain words of a name, without its numbers: `RedCup_02.001` has `red` and `cup`."""
    return _words_of(name.rstrip("0123456789."))


@lru_cache(maxsize=1 << 14)
def _words_of(name: str) -> tuple[str, ...]:
    name = re.sub(r"['\u2019]s\b", "", unicodedata.normalize("NFC", name))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(squashed(word) for word in re.findall(r"[^\W\d_]+", spaced))


def singulars(word: str) -> list[str]:
    """What a word might be the plural of."""
    if word in _IRREGULAR:
        return [_IRREGULAR[word]]
    if word.endswith("ss"):
        return []
    return [word.removesuffix(many) + one for many, one in _ENDINGS if word.endswith(many)]


def plural(noun: str) -> str:
    irregular = {one: many for many, one in _IRREGULAR.items()}
    if noun in irregular:
        return irregular[noun]
    if re.search(r"[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def _pairs(table: dict[str, str]) -> list[tuple[str, str]]:
    return [(word, heading) for heading, words in table.items() for word in words.split()]


class Nouns:
    """The built-in hierarchy, and whatever a story adds to it."""

    def __init__(self, additions: Iterable[tuple[str, str]] = ()) -> None:
        self._parents: dict[str, list[str]] = {}
        synonyms = _pairs(SYNONYMS)
        both_ways = [*synonyms, *((noun, synonym) for synonym, noun in synonyms)]
        for noun, kind in (*_pairs(KINDS), *both_ways, *additions):
            self._parents.setdefault(noun, []).append(kind)
            self._parents.setdefault(kind, [])

    def known(self, word: str) -> str | None:
        """The noun that a word is, or is the plural of."""
        return next((form for form in (word, *singulars(word)) if form in self._parents), None)

    def kinds_of(self, noun: str) -> list[str]:
        """A noun and all that it is a kind of, the nearest first."""
        kinds = [noun]
        for each in kinds:
            kinds += [kind for kind in self._parents.get(each, ()) if kind not in kinds]
        return kinds

    def most_exact(self, noun: str, name: str) -> str:
        """A chair that is called Old Rocking Chair is a rocking chair."""
        head = self.head_of(words_of(name))
        is_alive = "character" in self.kinds_of(noun)
        return head if noun in self.kinds_of(head) and not is_alive and noun != "room" else noun

    def head_of(self, words: tuple[str, ...]) -> str:
        """The word of a name that says what the thing is."""
        if "of" in words[1:]:
            words = words[: words.index("of", 1)]
        telling = [word for word in words if word not in _NO_NOUNS and len(word) > 1] or words
        if not telling:
            return ""
        joined = "".join(telling[-2:])
        return self.known(joined) or self.known(telling[-1]) or telling[-1]
