"""Reads a condition, such as `see(dog, 6) and not (hunger > 0.8 or in(Yard))`."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, islice
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from ...world.messages import OffbookError
from ...world.spelling import nearest_spelling, plain
from .conditions import And, Ask, Compare, Condition, Not, Of, Or, Scope, nodes
from .registry import PERCEPTS, About

MOST_LETTERS = 500
MOST_NESTED_BRACKETS = 20  # which keeps the parser within Python's stack
MOST_PARTS = 200  # once the user's own percepts are written out
FELT_FROM = 0.5  # the level at which a drive's name alone holds
DRIVES = {"hunger": "hungry", "thirst": "thirsty", "fear": "afraid", "tiredness": "tired"}
"""The drives that need no declaring, and what a creature is while it feels each."""

_GRAMMAR = r"""
?either: both (_OR both)*
?both: negation (_AND negation)*
?negation: _NOT negation -> negated
    | "(" either ")"
    | QUANTIFIER "(" ARGUMENT "," either ")" -> quantified
    | value SIGN value -> comparison
    | call
?value: call | NUMBER
call: name ("(" (ARGUMENT ("," ARGUMENT)*)? ")")?
name: WORD (WORD | NUMBER)*

_OR.2: /or\b/i | "||"
_AND.2: /and\b/i | "&&"
_NOT.2: /not\b/i | /!(?!=)/
QUANTIFIER.2: /(any|all)(?=\s*\()/i
SIGN: /<=|>=|==|!=|[<>=≤≥≠]/
NUMBER: /-?(\d+([.,]\d+)?|\.\d+)%?/
WORD: /[^\W\d]\w*/
ARGUMENT: /"[^"]*"|“[^”]*”|[^\s(),"“][^(),]*/
%ignore /\s+/
"""
_SAME_SIGN = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_SAME_PERCEPT = {
    "sees": "see",
    "hears": "hear",
    "touches": "touch",
    "inside": "in",
    "flying": "aloft",
}
_AMOUNT = re.compile(r"(\d+\.?\d*|\.\d+)\s*(m|°|deg|degrees)?", re.IGNORECASE)


@dataclass(frozen=True)
class Vocabulary:
    """The names that one text adds to the percepts."""

    definitions: Mapping[str, Condition] = field(default_factory=dict)
    actions: Collection[str] = ()
    """`Eating` holds during that action, and `Eating(feed)` when feed is within reach."""
    drives: Collection[str] = ()


def parse_condition(text: str, vocabulary: Vocabulary | None = None) -> Condition:
    """A refusal says what is wrong in the text. The caller adds where the text is."""
    if len(text) > MOST_LETTERS:
        raise OffbookError(
            f"This condition has {len(text):,} letters, and the limit is {MOST_LETTERS}. "
            "Split it into several."
        )
    if (
        max(accumulate((each == "(") - (each == ")") for each in text), default=0)
        > MOST_NESTED_BRACKETS
    ):
        raise OffbookError(f"Brackets may go {MOST_NESTED_BRACKETS} deep at most. Take some away.")
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise OffbookError(_syntax_problem(text, error)) from None
    # Before it is built, so that the building cannot go too deep, and again once written out.
    _check_size(each for each in tree.iter_subtrees() if each.data != "name")
    condition = _Builder(vocabulary or Vocabulary()).condition(tree)
    _check_size(nodes(condition))
    return condition


def _check_size(parts: Iterator[object]) -> None:
    if any(islice(parts, MOST_PARTS, None)):
        raise OffbookError(f"This condition has more than {MOST_PARTS} parts. Make it simpler.")


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="either", parser="lalr")


def _syntax_problem(text: str, error: UnexpectedInput) -> str:
    example = "Write it like this: see(dog) and not hunger > 0.5"
    if not text.strip():
        return f"The condition is empty. {example}"
    if text.count("(") != text.count(")"):
        missing = "closing" if text.count("(") > text.count(")") else "opening"
        return f'"{text}" lacks its {missing} bracket. Add it.'
    if isinstance(error, UnexpectedCharacters):
        return f'"{error.char}" does not belong in "{text}". {example}'
    if isinstance(error, UnexpectedToken) and error.token:
        return f'"{error.token}" is out of place in "{text}". {example}'
    return f'"{text}" ends too soon. {example}'


class _Builder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._definitions = {plain(name): own for name, own in vocabulary.definitions.items()}
        self._actions = {plain(name): name for name in vocabulary.actions}
        self._drives = {plain(name): plain(name) for name in (*DRIVES, *vocabulary.drives)}
        self._drives |= {feeling: drive for drive, feeling in DRIVES.items()}
        self._known = [*PERCEPTS, *self._drives, *vocabulary.actions, *vocabulary.definitions]

    def condition(self, tree: Tree[Any]) -> Condition:
        parts: list[Any] = tree.children
        match tree.data:
            case "either":
                return Or(tuple(map(self.condition, parts)))
            case "both":
                return And(tuple(map(self.condition, parts)))
            case "negated":
                return Not(self.condition(parts[0]))
            case "quantified":
                return Of(_word(parts[1]), self.condition(parts[2]), parts[0].lower() == "all")
            case "comparison":
                sign = _SAME_SIGN.get(parts[1], str(parts[1]))
                return Compare(self._number(parts[0]), sign, self._number(parts[2]))
        called = self._call(tree)
        if not (isinstance(called, Ask) and PERCEPTS[called.percept].measures):
            return called
        if called.percept == "drive":
            return Compare(called, ">=", FELT_FROM)
        raise OffbookError(f'"{_name(tree)}" is a number. Compare it with another, as in "> 2".')

    def _number(self, value: Tree[Any] | Token) -> Ask | float:
        if isinstance(value, Token):
            number = float(value.rstrip("%").replace(",", "."))
            return number / 100 if value.endswith("%") else number
        called = self._call(value)
        if isinstance(called, Ask) and PERCEPTS[called.percept].measures:
            return called
        raise OffbookError(
            f'"{_name(value)}" is not a number, so it cannot be compared. Use it by itself.'
        )

    def _call(self, tree: Tree[Any]) -> Condition:
        name, arguments = _name(tree), [_word(each) for each in tree.children[1:]]
        key = plain(name)
        percept = _SAME_PERCEPT.get(key, key)
        is_percept = percept in PERCEPTS
        if not arguments:
            if key in self._definitions:
                return self._definitions[key]
            if key in self._actions:
                return Ask("doing", self._actions[key])
            if key in self._drives:
                return Ask("drive", self._drives[key])
        elif key in self._actions and not is_percept:
            return _ask("reach", arguments)
        if is_percept:
            return _ask(percept, arguments)
        if key in self._definitions or key in self._drives:
            raise OffbookError(f'"{name}" takes nothing in brackets. Take them away.')
        first, _, rest = name.partition(" ")
        if rest and plain(first) in PERCEPTS and PERCEPTS[plain(first)].about != About.NOTHING:
            raise OffbookError(f'There is no percept "{name}". Did you mean "{first}({rest})"?')
        hint = nearest_spelling(name, self._known, "Use see, hear, near, touch or in, say.")
        raise OffbookError(f'There is no percept "{name}".{hint}')


def _ask(name: str, arguments: list[str]) -> Ask:
    """After the word may come a range in metres and a field of view in degrees."""
    about = PERCEPTS[name].about
    if arguments and about == About.NOTHING:
        raise OffbookError(f'"{name}" takes nothing in brackets. Take them away.')
    if not any(arguments[:1]) and about not in (About.NOTHING, About.ANYTHING):
        raise OffbookError(f'"{name}" needs {about.value} in brackets, as in "{name}(Name)".')
    word, *rest = arguments or [""]
    amounts = [_AMOUNT.fullmatch(each) for each in rest]
    if rest and (about in (About.PLACE, About.WORD) or len(rest) > 2 or not all(amounts)):
        ranged = "" if about in (About.PLACE, About.WORD) else ", a range and a field of view"
        raise OffbookError(
            f'"{name}" cannot take "{", ".join(rest)}". It takes {about.value}{ranged}. '
            "Put a name that has a comma in quotes."
        )
    reach, degrees, *_ = *(float(each[1]) for each in amounts if each), None, None
    return Ask(name, word, Scope(reach, None if degrees is None else math.radians(degrees)))


def _name(call: Tree[Any]) -> str:
    return " ".join(map(str, call.children[0].children))


def _word(argument: Any) -> str:
    return str(argument).strip().strip('"“”')
