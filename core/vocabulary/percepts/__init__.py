"""Percepts: what a character can notice, and conditions made of them.

condition = parse_condition("see(dog, 6) and not in(Yard)")
holds, noticed = evaluate(condition, view.moment(), rows)
"""

from . import ledger, senses
from .checking import missing_thing, words_in
from .conditions import And, Ask, Compare, Condition, Not, Of, Or, Scope, nodes, scoped
from .evaluating import evaluate, measure
from .moment import Moment
from .nearby import gaps, nearest
from .parsing import DRIVES, Vocabulary, parse_condition
from .registry import PERCEPTS, About, Noticed, register_percept
from .replay import Replay

__all__ = [
    "DRIVES", "PERCEPTS", "About", "And", "Ask", "Compare", "Condition", "Moment", "Not", "Noticed",
    "Of", "Or", "Replay", "Scope", "Vocabulary", "evaluate", "gaps", "ledger",
    "measure", "missing_thing",
    "nearest", "nodes", "parse_condition", "register_percept", "scoped", "senses", "words_in",
]  # fmt: skip
