"""The language and its reasoner, which know nothing of scenes.

text ──parse──▶ Program ──with a Host──▶ Rules ──compile──▶ World and steps ──search──▶ plan
"""

from .host import Host
from .parser import LONGEST_TEXT, parse
from .reasoner import BUDGET, LARGEST_BUDGET, Outcome, Reasoner
from .syntax import CmlError, Parameter, ParameterKind, Program
from .values import Action, Interval, Symbol, Value, Vector, show

__all__ = [
    "BUDGET",
    "LARGEST_BUDGET",
    "LONGEST_TEXT",
    "Action",
    "CmlError",
    "Host",
    "Interval",
    "Outcome",
    "Parameter",
    "ParameterKind",
    "Program",
    "Reasoner",
    "Symbol",
    "Value",
    "Vector",
    "parse",
    "show",
]
