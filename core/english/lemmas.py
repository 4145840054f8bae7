"""The dictionary form of a word, by WordNet's lists and its rules of detachment."""

from functools import cache

from .weights import weights

_ENDINGS = (
    *(("ies", "y"), ("s", ""), ("es", "")),
    *(("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
)
_EITHER_WAY = {"singing": "sing", "swinging": "swing", "bathing": "bathe", "routing": "rout"}
"""Where the first rule that fits gives the rarer verb."""


def verb_of(word: str, is_past: bool = False) -> str:
    """Empty if it is no form of any verb. `is_past` settles `lay`, `saw` and `fell`."""
    word = word.lower()
    if word in _verbs() and not (is_past and word in _irregular()):
        return word
    if found := _EITHER_WAY.get(word) or _irregular().get(word):
        return found
    stems = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
    return next((stem for stem in stems if stem in _verbs()), "")


def is_a_noun(word: str) -> bool:
    """In the singular."""
    return word.lower() in _nouns()


@cache
def _nouns() -> frozenset[str]:
    return frozenset(weights("nouns").tolist())


@cache
def _verbs() -> frozenset[str]:
    return frozenset(weights("verbs").tolist())


@cache
def _irregular() -> dict[str, str]:
    return dict(weights("irregular").tolist())
