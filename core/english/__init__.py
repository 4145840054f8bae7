"""A statistical tagger and dependency parser for English: spaCy's small model, run in NumPy."""

from .lemmas import is_a_noun, verb_of
from .tokens import ABBREVIATIONS, Piece, pieces_of
from .trees import Token, parse, parse_pieces

__all__ = [
    "ABBREVIATIONS",
    "Piece",
    "Token",
    "is_a_noun",
    "parse",
    "parse_pieces",
    "pieces_of",
    "verb_of",
]
