"""What things are called, and what a misspelt name may have meant."""

import difflib
import re
from collections.abc import Iterable


def plain(name: str) -> str:
    """A name as it is compared: in one case, with single spaces."""
    return " ".join(name.casefold().replace("_", " ").split())


def without_number(name: str) -> str:
    """A name without the number that Blender gives to a duplicate."""
    return re.sub(r"\.\d{3,}$", "", name)


def noun_of(name: str) -> str:
    """What an object is, going by its name: `Banana.003` is a banana."""
    return plain(re.sub(r"[\s._-]*\d+$", "", name)) or plain(name)


def nearest_spelling(word: str, known: Iterable[str]) -> str:
    """A question to end a message with, or nothing when no name is close."""
    by_key = {plain(name): name for name in known}
    close = difflib.get_close_matches(plain(word), by_key, n=1, cutoff=0.55)
    return f' Did you mean "{by_key[close[0]]}"?' if close else ""
