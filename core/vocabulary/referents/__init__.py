"""Referents pick things out: a name, a noun, "the red cup on the table"."""

from .phrases import Note, Phrase, Refusal
from .resolving import Memory, Resolver
from .surroundings import Surroundings

__all__ = ["Memory", "Note", "Phrase", "Refusal", "Resolver", "Surroundings"]
