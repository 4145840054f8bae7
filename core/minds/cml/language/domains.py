"""What a variable with no declared type ranges over, worked out from where it is used.

Argument positions that an untyped variable joins are pooled. A pool holds the members of every
type, and every constant, that is put in one of its positions.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from .functions import compound
from .names import Names
from .syntax import Declaration, Kind, Node
from .values import Value

RESULT = -1  # as a position: the value that a fluent holds


@dataclass
class _Pool:
    typed: dict[Value, None] = field(default_factory=dict)
    named: dict[Value, None] = field(default_factory=dict)
    has_type: bool = False
    is_open: bool = False
    """Computed values are put in it, so its constants are not all there is."""


class Domains:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._joined: dict[Hashable, Hashable] = {}
        self._pools: defaultdict[Hashable, _Pool] = defaultdict(_Pool)
        self._typed: set[tuple[Hashable, str, bool]] = set()
        for rule in names.program.rules:
            self._study(rule)

    def of_variable(self, rule: Declaration, name: str) -> tuple[Value, ...] | None:
        return self._values((rule, name))

    def of_position(self, name: str, position: int) -> tuple[Value, ...] | None:
        return self._values((name, position))

    def _values(self, key: Hashable) -> tuple[Value, ...] | None:
        pool = self._pools[self._root(key)]
        if pool.has_type or (pool.named and not pool.is_open):
            return tuple(pool.typed | pool.named)
        return None

    def _root(self, key: Hashable) -> Hashable:
        while key in self._joined:
            key = self._joined[key]
        return key

    def _join(self, a: Hashable, b: Hashable) -> None:
        a, b = self._root(a), self._root(b)
        if a != b:
            self._joined[b] = a
            kept, merged = self._pools[a], self._pools.pop(b, _Pool())
            kept.typed |= merged.typed
            kept.named |= merged.named
            kept.has_type |= merged.has_type
            kept.is_open |= merged.is_open

    def _study(self, rule: Declaration) -> None:
        heads = (part for head in (rule.head, *rule.after) for part in head.parts)
        binders = {part.value: part for part in heads if part.kind == Kind.BINDER}
        trees = (rule.head, *rule.after, rule.body, rule.where, rule.when)
        for tree in filter(None, trees):
            self._study_part(tree, rule, binders)
        if rule.name in self._names.definitions and rule.body is not None:
            self._put((rule.name, RESULT), rule.body, rule, binders)

    def _study_part(self, node: Node, rule: Declaration, binders: dict[str, Node]) -> None:
        if node.kind in (Kind.QUANTIFIER, Kind.PICK):
            binders = binders | {node.parts[0].value: node.parts[0]}
        elif node.kind in (Kind.NAME, Kind.CALL) and self._has_positions(node.value):
            for position, argument in enumerate(node.parts):
                self._put((node.value, position), argument, rule, binders)
        elif node.kind == Kind.NAME and node.parts and self._names.is_type(node.value):
            if node.parts[0].is_bare_name:
                self._add_type((rule, node.parts[0].value), node)
        elif node.is_equality:
            for side, other in (node.parts, node.parts[::-1]):
                if self._holds_values(side) and side.value not in binders:
                    self._put((side.value, RESULT), other, rule, binders)
        for part in node.parts:
            self._study_part(part, rule, binders)

    def _holds_values(self, node: Node) -> bool:
        names = self._names
        return node.kind == Kind.NAME and (
            node.value in names.fluents or node.value in names.definitions
        )

    def _has_positions(self, name: str) -> bool:
        names = self._names
        tables = (names.fluents, names.definitions, names.actions, names.procedures)
        return any(name in table for table in tables)

    def _put(self, key: Hashable, node: Node, rule: Declaration, binders: dict[str, Node]) -> None:
        names, pool = self._names, self._pools[self._root(key)]
        binder = binders.get(node.value) if node.is_bare_name or node.kind == Kind.BINDER else None
        if binder and binder.parts and binder.parts[0].kind == Kind.TYPE:
            self._add_type(key, binder.parts[0])
        elif node.kind == Kind.LITERAL:
            pool.named[node.value] = None
        elif node.is_bare_name and not binder and names.is_constant(node.value):
            pool.named[names.constant(node.value)] = None
        elif not binder and self._holds_values(node):
            self._join(key, (node.value, RESULT))
        elif node.is_bare_name and node.value not in names.host.senses:
            self._join(key, (rule, node.value))
        elif node.kind == Kind.NAME and names.is_type(node.value):
            self._add_type(key, node, as_objects=True)
        else:
            pool.is_open = True

    def _add_type(self, key: Hashable, node: Node, as_objects: bool = False) -> None:
        if (key, node.value, as_objects) in self._typed:
            return
        self._typed.add((key, node.value, as_objects))
        members, pool = self._names.members(node), self._pools[self._root(key)]
        if members is None:
            pool.is_open = True
            return
        pool.has_type = True
        for member in members:
            pool.typed[member_of(node.value, member) if as_objects else member] = None


def member_of(type_name: str, member: Value) -> Value:
    """What `Raptor(i)` names: an object is itself, and a number is made into one."""
    return member if isinstance(member, str) else compound(type_name, member)
