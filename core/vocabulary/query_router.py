"""Passes one module's query to the module that a routing rule names."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Tree, UnexpectedInput

from ..world.arrays import Floats
from ..world.messages import OffbookError

LOCATIONAL = "LOCATIONAL"
MOST_NESTED_QUERIES = 32  # that are asked in answering one, beyond which it is a circle
_GRAMMAR = r"""
start: rule*
rule: "SEND"i WORD "(" WORD ")" "QUERY"i "TO"i WORD
WORD: /\w+/
%ignore /\s+/
%ignore /#[^\n]*/
"""

Routes = dict[tuple[str, str], str]
"""The name of the module that answers each kind of query about each kind of subject."""


class Query(NamedTuple):
    """Such as `Query("LOCATIONAL", "PLACE", "Park")`."""

    kind: str
    about: str
    name: str


def parse_rules(text: str) -> Routes:
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise OffbookError(
            f"Line {max(error.line, 1)} of the routing rules is not a rule. Write it like "
            '"SEND LOCATIONAL(PLACE) QUERY TO ENV".'
        ) from None
    rules = [
        [str(word).upper() for word in rule.children]
        for rule in tree.children
        if isinstance(rule, Tree)
    ]
    return {(kind, about): module for kind, about, module in rules}


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


class QueryRouter:
    def __init__(self) -> None:
        self.routes: Routes = {}
        self.answerers: dict[str, Callable[[Query], Any]] = {}
        self._depth = 0

    def ask(self, kind: str, about: str, name: str = "") -> Any:
        query = Query(kind.upper(), about.upper(), name)
        topic, module = f"{query.kind}({query.about})", self.routes.get((query.kind, query.about))
        if module is None:
            raise OffbookError(
                f'No rule says who answers {topic}. Add "SEND {topic} QUERY TO" and a module.'
            )
        if module not in self.answerers:
            raise OffbookError(
                f'A rule sends {topic} to "{module}", which is not running or has no answer(). '
                "Add it to the scene's Modules."
            )
        if self._depth >= MOST_NESTED_QUERIES:
            raise OffbookError(f"{topic} goes round in a circle. Mend the routing rules.")
        self._depth += 1
        try:
            return self.answerers[module](query)
        finally:
            self._depth -= 1

    def locate(self, name: str) -> Floats | None:
        """Where something is, from the first module that knows."""
        subjects = [about for kind, about in self.routes if kind == LOCATIONAL]
        answers = (self.ask(LOCATIONAL, about, name) for about in subjects)
        return next((each for each in answers if each is not None), None)
