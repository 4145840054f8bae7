"""Crowds, groups and individuals: who walks with whom, who comes and goes, and what happens."""

from .mind import Crowds

__all__ = ["Crowds"]
