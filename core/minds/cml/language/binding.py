"""Gives free variables their values, by putting conditions in an order that can be run.

A variable is bound by an equality where it can be, and otherwise ranges over its domain. One that
appears only inside a negation belongs to it: `!Talking(A, B)` says that nobody is talking.
"""

import re
from collections import Counter
from collections.abc import Sequence, Set

from .resolving import Resolver, is_condition
from .syntax import CmlError, Kind, Node

MOST_BRANCHES = 2000
LOOKS_LIKE_A_VARIABLE = re.compile(r"[^\W\d]\d*|_\w*")
SCOPES = (Kind.NOT, Kind.OR, Kind.QUANTIFIER)


def free_variables(node: Node, exposed_only: bool = False) -> dict[str, Node]:
    """In the order written, each with its first use."""
    if node.kind == Kind.VARIABLE:
        return {node.value: node}
    found: dict[str, Node] = {}
    if not (exposed_only and node.kind in SCOPES):
        for part in node.parts:
            for name, use in free_variables(part, exposed_only).items():
                found.setdefault(name, use)
    if node.kind == Kind.QUANTIFIER:
        found.pop(node.parts[0].value, None)
    return found


class Binder:
    """For one declaration."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._branches = 0
        rule = resolver.rule
        self._mentions = Counter(node.value for node in rule.walk() if node.is_bare_name)
        heads = (rule.head, *rule.after)
        self._of_use = {node.value for head in heads for part in head.parts for node in part.walk()}
        """Names that are variables even where nothing reads them. Others are then misspelt."""

    def close(self, node: Node, bound: Set[str]) -> Node:
        """An expression in which every variable has a value."""
        if is_condition(node):
            return self.solve(node.conjuncts, None, bound)
        for name, use in free_variables(node, exposed_only=True).items():
            if name not in bound and node.kind != Kind.EITHER:
                raise self._resolver.names.unknown(use)
        return self._inside(node, bound)

    def solve(self, conditions: Sequence[Node], last: Node | None, bound: Set[str]) -> Node:
        """A conjunction that tries `last` with each set of values that meets the conditions."""
        waiting, ready = list(conditions), []
        place = (waiting[0] if waiting else last or self._resolver.rule.head).place
        uses = Counter(name for one in (*waiting, last) if one for name in free_variables(one))
        while waiting:
            index = next(
                (
                    index
                    for index, one in enumerate(waiting)
                    if not _lacks(one, uses, bound) or _equation(one, uses, bound)
                ),
                None,
            )
            if index is None or _lacks(waiting[index], uses, bound):
                break
            ready.append(self._inside(waiting.pop(index), bound))
        if waiting or (last and _lacks(last, uses, bound)):
            ready.append(self._bind_one(waiting, last, uses, bound))
        elif last:
            ready.append(self._inside(last, bound))
        return ready[0] if len(ready) == 1 else Node(Kind.AND, place, None, tuple(ready))

    def _inside(self, node: Node, bound: Set[str]) -> Node:
        if node.kind == Kind.QUANTIFIER:
            binder, body = node.parts
            domain = binder.having(self.close(binder.parts[0], bound))
            return node.having(domain, self._condition(body, bound | {binder.value}))
        if node.kind in (Kind.NOT, Kind.OR):
            return node.having(*(self._condition(part, bound) for part in node.parts))
        return node.having(*(self.close(part, bound) for part in node.parts))

    def _condition(self, node: Node, bound: Set[str]) -> Node:
        return self.solve(node.conjuncts, None, bound)

    def _bind_one(
        self, waiting: list[Node], last: Node | None, uses: Counter[str], bound: Set[str]
    ) -> Node:
        for one in waiting:
            if equation := _equation(one, uses, bound):
                variable, value = equation
                if uses[variable.value] == 1 and variable.value not in self._of_use:
                    raise self._resolver.names.unknown(variable)
                rest = [other for other in waiting if other is not one]
                body = self.solve(rest, last, bound | {variable.value})
                return Node(Kind.LET, one.place, variable.value, (self.close(value, bound), body))
        for one in waiting:
            if one.kind == Kind.OR and _sides_of_equalities([one]) - bound:
                self._of_use |= {name for name, count in uses.items() if count > 1}
                return self._branch(one, waiting, last, bound)
        return self._range_over(waiting, last, uses, bound)

    def _branch(
        self, either: Node, waiting: list[Node], last: Node | None, bound: Set[str]
    ) -> Node:
        """Each side of an `||` binds its own values, and all the rest follows each."""
        self._branches += len(either.parts)
        if self._branches > MOST_BRANCHES:
            advice = "Move some of them into defined fluents."
            raise CmlError(either.place, f'Too many "||" bind variables here. {advice}')
        rest = [other for other in waiting if other is not either]
        return either.having(*(self.solve(s.conjuncts + rest, last, bound) for s in either.parts))

    def _range_over(
        self, waiting: list[Node], last: Node | None, uses: Counter[str], bound: Set[str]
    ) -> Node:
        lacking = [use for one in (*waiting, last) if one for use in _lacks(one, uses, bound)]
        equated, resolver = _sides_of_equalities(waiting), self._resolver
        lacking.sort(key=lambda use: use.value in equated)
        for use in lacking:
            members = resolver.domains.of_variable(resolver.rule, use.value)
            if members is not None and self._is_meant_as_variable(use.value):
                binder = Node(
                    Kind.BINDER, use.place, use.value, (Node(Kind.LITERAL, use.place, members),)
                )
                body = self.solve(waiting, last, bound | {use.value})
                return Node(Kind.QUANTIFIER, use.place, "exists", (binder, body))
        raise resolver.names.unknown(lacking[0])

    def _is_meant_as_variable(self, name: str) -> bool:
        """A long name that is used once is more likely a misspelt constant."""
        if self._mentions[name] > 1 or LOOKS_LIKE_A_VARIABLE.fullmatch(name):
            return True
        rules = self._resolver.names.program.rules
        return any(part.value == name for rule in rules for part in rule.head.parts)


def _lacks(node: Node, uses: Counter[str], bound: Set[str]) -> list[Node]:
    """The variables that must have values before it can be evaluated."""
    exposed = free_variables(node, exposed_only=True)
    return [
        use
        for name, use in free_variables(node).items()
        if name not in bound and (name in exposed or uses[name] > 1)
    ]


def _equation(node: Node, uses: Counter[str], bound: Set[str]) -> tuple[Node, Node] | None:
    """The variable that it can bind now, and its value."""
    if node.is_equality:
        for variable, value in (node.parts, node.parts[::-1]):
            is_unbound = variable.kind == Kind.VARIABLE and variable.value not in bound
            if is_unbound and not _lacks(value, uses, bound):
                return variable, value
    return None


def _sides_of_equalities(conditions: Sequence[Node]) -> set[str]:
    equalities = (node for one in conditions for node in one.walk() if node.is_equality)
    return {side.value for node in equalities for side in node.parts if side.kind == Kind.VARIABLE}
