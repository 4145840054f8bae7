"""Cuts text into the pieces that the model was trained on, in the Penn Treebank's manner."""

import re
from typing import NamedTuple

ABBREVIATIONS = (
    *("mrs", "mr", "ms", "dr", "st", "mme", "mlle", "prof", "rev", "hon", "capt", "col"),
    *("gen", "sgt", "lt", "det", "insp", "messrs"),
)
"""Titles whose full stop ends no sentence."""
_PIECE = re.compile(
    rf"\b(?:{'|'.join(ABBREVIATIONS)}|jr|sr)\."
    r"""
    | \b(?:[^\W\d_]\.){2,}
    | \d+(?:[.,:]\d+)+
    | \w+?(?=n['\u2019]t\b) | n['\u2019]t\b
    | \bcan(?=not\b)
    | (?<=\w)['\u2019](?:s|d|m|ll|re|ve)\b
    | \w+(?:['\u2019](?!(?:s|d|m|ll|re|ve)\b)\w+)*
    | --+ | \.\.+ | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Piece(NamedTuple):
    text: str
    start: int
    end: int
    """Where it is in the text, of which it need not be a copy."""
    is_spaced: bool = True
    """A space follows it."""


def pieces_of(text: str) -> list[Piece]:
    matches = _PIECE.finditer(text)
    return [Piece(m[0], *m.span(), text[m.end() : m.end() + 1].isspace()) for m in matches]
