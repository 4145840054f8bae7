"""Repeatable choices for a variant number."""

import random
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

Choice = TypeVar("Choice")

STATURES = (1.0, 0.95, 1.03, 0.97, 1.05, 0.93, 1.01)


def pick(choices: Sequence[Choice], variant: int, purpose: str) -> Choice:
    """Deal choices like cards: first in the order given, then shuffled for each further round.

    So the first few variants are designed, and all differ, and later ones mix freely.
    """
    deal, place = divmod(variant, len(choices))
    return choices[_shuffled(len(choices), purpose, deal)[place] if deal else place]


@cache
def _shuffled(count: int, purpose: str, deal: int) -> list[int]:
    deck = list(range(count))
    random.Random(f"{purpose} {deal}").shuffle(deck)
    return deck


def stature(variant: int) -> float:
    return pick(STATURES, variant, "stature")
