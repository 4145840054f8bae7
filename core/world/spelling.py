"""What things are called, and what a misspelt name may have meant."""

import difflib
import re
from collections.abc import Iterable

LIKENESS = 0.66  # of their letters, in common between a slip and its name: two in three


def plain(name: str) -> str:
    """A name as it is compared: in one case, with single spaces."""
    return " ".join(name.casefold().replace("_", " ").split())


def without_number(name: str) -> str:
    """A name without the number that Blender gives to a duplicate."""
    return re.sub(r"\.\d{3,}$", "", name)


def in_natural_order(name: str) -> str:
    """A key for sorting names, with `2` before `10`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.lower())


def noun_of(name: str) -> str:
    """What an object is, going by its name: `Banana.003` is a banana."""
    return plain(re.sub(r"[\s._-]*\d+$", "", name)) or plain(name)


def nearest_spelling(word: str, known: Iterable[str], otherwise: str = "", quote: str = '"') -> str:
    """What to end a message with, after a space: "Did you mean", or else another remedy, if any."""
    key, by_key = plain(word), dict[str, str]()
    for name in known:
        if name != word:
            by_key.setdefault(plain(name), name)
    jumbled = [each for each in by_key if sorted(each) == sorted(key)]
    if close := jumbled or difflib.get_close_matches(key, by_key, n=1, cutoff=LIKENESS):
        return f" Did you mean {quote}{by_key[close[0]]}{quote}?"
    return otherwise and f" {otherwise}"
