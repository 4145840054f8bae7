"""Replaces each name in an expression by what it stands for."""

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import partial

from .domains import Domains, member_of
from .faults import argument_counts, check_count
from .functions import COMPARISONS, FUNCTIONS, compound
from .names import Names
from .syntax import CmlError, Declaration, Kind, Node
from .values import Action, Value

LOGICAL_QUANTIFIERS = ("exists", "forall")


def is_condition(node: Node) -> bool:
    """Whether its form alone shows that it is true or false."""
    if node.kind == Kind.QUANTIFIER:
        return node.value in LOGICAL_QUANTIFIERS
    if node.kind == Kind.OPERATION:
        return node.value in COMPARISONS
    if node.kind == Kind.INITIALLY:
        return is_condition(node.parts[0])
    return node.kind in (Kind.AND, Kind.OR, Kind.NOT)


def _action(name: str, *arguments: Value) -> Action:
    return Action(name, arguments)


@dataclass(frozen=True)
class Resolver:
    """For one declaration. A name that is not known is taken to be a free variable."""

    names: Names
    domains: Domains
    rule: Declaration
    remembered: Set[str]
    """The defined fluents that are stored in a situation, as they depend on the one before."""
    time: Kind | None = None
    """INITIALLY or BEFORE, when fluents are not to be read in the present situation."""
    past: str = ""
    """One fluent that is read in the situation before."""

    def resolve(self, node: Node, variables: Set[str]) -> Node:
        match node.kind:
            case Kind.NAME:
                return self._name(node, variables)
            case Kind.INITIALLY:
                return replace(self, time=Kind.INITIALLY).resolve(node.parts[0], variables)
            case Kind.QUANTIFIER:
                return self._quantifier(node, variables)
        return node.having(*(self.resolve(part, variables) for part in node.parts))

    def binder(self, binder: Node, variables: Set[str]) -> Node:
        """With what it ranges over as its one part."""
        if binder.parts and binder.parts[0].kind != Kind.TYPE:
            return binder.having(self.resolve(binder.parts[0], variables))
        if binder.parts:
            members = self.names.members(binder.parts[0])
        else:
            members = self.domains.of_variable(self.rule, binder.value)
        if members is None:
            raise needs_type(binder)
        return binder.having(Node(Kind.LITERAL, binder.place, members))

    def action(self, node: Node, variables: Set[str]) -> Node:
        check_count(node, self.names.actions[node.value])
        arguments = tuple(self.resolve(part, variables) for part in node.parts)
        return Node(Kind.FUNCTION, node.place, partial(_action, node.value), arguments)

    def _quantifier(self, node: Node, variables: Set[str]) -> Node:
        binder, body = node.parts
        if node.value == "count" and self._compares_a_relation(body):
            # In "count(Floor n) On(n) > 1" it is the count that is compared.
            counted = node.having(binder, body.parts[0])
            return self.resolve(body.having(counted, body.parts[1]), variables)
        is_sum = body.kind == Kind.OPERATION and not is_condition(body)
        if is_sum and node.value in (*LOGICAL_QUANTIFIERS, "count"):
            raise CmlError(
                body.place,
                f'"{node.value}" covers only "{body.place.words}", which is not a condition. '
                "Put the whole condition, and nothing else, in one bracket.",
            )
        inner = self.resolve(body, variables | {binder.value})
        return node.having(self.binder(binder, variables), inner)

    def _compares_a_relation(self, node: Node) -> bool:
        if node.kind != Kind.OPERATION or node.value not in COMPARISONS:
            return False
        left, right = node.parts
        return self._is_relation(left) and not self._is_relation(right)

    def _is_relation(self, node: Node) -> bool:
        if node.kind != Kind.NAME:
            return is_condition(node)
        if node.value in self.names.fluents:
            return self.names.fluents[node.value].is_relation
        clauses = self.names.definitions.get(node.value, [])
        if any(clause.body and is_condition(clause.body) for clause in clauses):
            return True
        return node.value in ("true", "false")

    def _name(self, node: Node, variables: Set[str]) -> Node:
        names, name, place = self.names, node.value, node.place
        arguments = tuple(self.resolve(part, variables) for part in node.parts)
        stored = name in names.fluents or name in names.definitions
        if name in variables and not (arguments and stored):
            return _applied(Node(Kind.VARIABLE, place, name), arguments)
        if stored:
            return self._fluent(node.having(*arguments))
        callable_here = arguments and (name in FUNCTIONS or name in names.host.senses)
        if names.is_constant(name) and not callable_here:
            if arguments and not isinstance(names.constant(name), str):
                check_count(node, 0)
            return _applied(Node(Kind.LITERAL, place, names.constant(name)), arguments)
        if name in names.host.senses:
            check_count(node, *argument_counts(names.host.senses[name]))
            return Node(Kind.SENSE, place, names.host.senses[name], arguments)
        if name in names.actions and (arguments or not names.actions[name]):
            return self.action(node, variables)
        if not arguments:
            return Node(Kind.VARIABLE, place, name)
        if names.is_type(name):
            check_count(node, 1)
            return Node(Kind.FUNCTION, place, partial(member_of, name), arguments)
        if name in FUNCTIONS:
            check_count(node, *argument_counts(FUNCTIONS[name]))
            return Node(Kind.FUNCTION, place, FUNCTIONS[name], arguments)
        raise names.unknown(node)

    def _fluent(self, node: Node) -> Node:
        name, names = node.value, self.names
        if name in names.definitions:
            check_count(node, len(names.definitions[name][0].head.parts))
        else:
            check_count(node, names.fluents[name].arity)
        is_stored = name in names.fluents or name in self.remembered
        read = replace(node, kind=Kind.FLUENT if is_stored else Kind.DEFINED)
        time = self.time or (Kind.BEFORE if name == self.past else None)
        return read if time is None else Node(time, node.place, None, (read,))


def _applied(head: Node, arguments: tuple[Node, ...]) -> Node:
    return Node(Kind.FUNCTION, head.place, compound, (head, *arguments)) if arguments else head


def needs_type(node: Node) -> CmlError:
    return CmlError(
        node.place,
        f'Nothing says what "{node.value}" may be. Put a type with a list or a range before it, '
        f"as in: Floor {node.value}.",
    )
