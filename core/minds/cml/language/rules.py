"""A program's knowledge, checked and made into expressions with no free variables.

An effect is an expression that writes as it is evaluated and is always false, so that every way
of meeting its conditions is tried. A definition's value is the first ANSWER that is reached.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter

from ....world.spelling import nearest_spelling
from .binding import Binder
from .domains import Domains
from .faults import check_count, circular
from .names import Fluent, Names
from .resolving import Resolver, is_condition
from .syntax import CmlError, Declaration, Kind, Node, Place
from .values import Action, Value

LAST_ACTION = "#action"


def argument_names(count: int) -> list[str]:
    return [f"#{position}" for position in range(count)]


@dataclass
class ActionRule:
    place: Place
    types: list[tuple[str, frozenset[Value]] | None]
    """For each argument that has a type with members."""
    possible: Node | None = None
    effects: list[Node] = field(default_factory=list)
    head: Node | None = None
    """Where the program declares it. Without one, it is the host's."""
    exogenous: bool = False


@dataclass
class Definition:
    arity: int
    body: Node
    is_relation: bool
    keys: list[Node]
    """If it is remembered: effects that write once to each of its instances."""
    persists: bool
    """It names itself, and keeps its value when no clause applies."""


class Rules:
    def __init__(self, names: Names) -> None:
        self.names, self.domains = names, Domains(names)
        self.remembered = {
            name
            for name, clauses in names.definitions.items()
            if any(clause.after or _names_itself(clause) for clause in clauses)
        }
        self.definitions = {name: self._definition(name) for name in self._definition_order()}
        """Each comes after those that it needs."""
        self.fluents = names.fluents | {
            name: Fluent(definition.arity, definition.is_relation, changes=True)
            for name, definition in self.definitions.items()
            if name in self.remembered
        }
        self.initial = [one for rule in names.program.initial for one in self._effects(rule)]
        self.actions = self._actions()
        self._check_conflicts()

    def resolver(self, rule: Declaration) -> Resolver:
        return Resolver(self.names, self.domains, rule, self.remembered)

    def _actions(self) -> dict[str, ActionRule]:
        program, actions = self.names.program, {}
        for rule in program.actions:
            head, types = rule.head, [self._type_of(part) for part in rule.head.parts]
            actions[rule.name] = ActionRule(head.place, types, self._precondition(rule), [], head)
            actions[rule.name].exogenous = rule.exogenous
        for rule in program.occurrences:
            if rule.name not in actions:
                types = [self._type_of(part) for part in rule.head.parts]
                own = None if rule.name in self.names.host.actions else rule.head
                actions[rule.name] = ActionRule(rule.head.place, types, head=own)
            actions[rule.name].effects += self._effects(rule)
        for name, arity in self.names.actions.items():
            actions.setdefault(name, ActionRule(Place(program.source, 1, 1), [None] * arity))
            actions[name].exogenous |= name in self.names.host.events
        return actions

    def _type_of(self, part: Node) -> tuple[str, frozenset[Value]] | None:
        members = self.names.members(part.parts[0]) if part.kind == Kind.BINDER else None
        return None if members is None else (part.parts[0].value, frozenset(members))

    def _match(
        self, resolver: Resolver, head: Node, given: Sequence[Node] | None = None
    ) -> tuple[list[Node], set[str]]:
        """Conditions that match a head to its arguments, and the variables that they bind."""
        variables = {
            node.value
            for part in head.parts
            for node in part.walk()
            if node.kind == Kind.BINDER
            or (node.is_bare_name and node.value not in self.names.constants)
        } - {"true", "false", "none"}
        conditions = []
        for position, part in enumerate(head.parts):
            argument = given[position] if given else Node(Kind.VARIABLE, part.place, f"#{position}")
            if part.kind == Kind.BINDER:
                pattern = Node(Kind.VARIABLE, part.place, part.value)
            else:
                pattern = resolver.resolve(part, variables)
            conditions.append(Node(Kind.OPERATION, part.place, "=", (pattern, argument)))
            if kind := self._type_of(part):
                conditions.append(Node(Kind.FUNCTION, part.place, kind[1].__contains__, (pattern,)))
        return conditions, variables

    def _precondition(self, rule: Declaration) -> Node:
        resolver = self.resolver(rule)
        conditions, variables = self._match(resolver, rule.head)
        if rule.when:
            conditions += resolver.resolve(rule.when, variables).conjuncts
        return Binder(resolver).solve(conditions, None, set(argument_names(len(rule.head.parts))))

    def _effects(self, rule: Declaration) -> list[Node]:
        assert rule.body is not None
        resolver, bound = self.resolver(rule), set(argument_names(len(rule.head.parts)))
        conditions, variables = self._match(resolver, rule.head)
        if rule.when:
            conditions += resolver.resolve(rule.when, variables).conjuncts
        writes = [self._write(resolver, part, variables) for part in rule.body.conjuncts]
        if rule.name:
            # As one, so that the conditions are evaluated once.
            writes = [Node(Kind.ALL_OF, rule.body.place, None, tuple(writes))]
        elif not conditions:
            return [Binder(resolver).close(write, bound) for write in writes]
        return [Binder(resolver).solve(conditions, write, bound) for write in writes]

    def _write(self, resolver: Resolver, effect: Node, variables: Set[str]) -> Node:
        if effect.kind == Kind.QUANTIFIER:
            binder, body = effect.parts
            inner = variables | {binder.value}
            writes = tuple(self._write(resolver, part, inner) for part in body.conjuncts)
            each = resolver.binder(binder, variables), Node(Kind.ALL_OF, body.place, None, writes)
            return Node(Kind.QUANTIFIER, effect.place, "exists", each)
        target = effect if effect.kind == Kind.NAME else effect.parts[0]
        name = target.value
        if name in self.definitions and (resolver.rule.name or name not in self.remembered):
            advice = "Set the fluents that it is defined by."
            raise CmlError(target.place, f'"{name}" is defined, so nothing can set it. {advice}')
        check_count(target, self.fluents[name].arity)
        value = Node(Kind.LITERAL, effect.place, effect.kind == Kind.NAME)
        parts = (*target.parts, effect.parts[1] if effect.is_equality else value)
        return resolver.resolve(Node(Kind.WRITE, effect.place, name, parts), variables)

    def _definition_order(self) -> list[str]:
        definitions = self.names.definitions
        needs = {
            name: list(dict.fromkeys(used for one in clauses for used in self._needs(one)))
            for name, clauses in definitions.items()
        }
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            raise circular(definitions[cycle[0]][0].head.place, cycle) from None

    def _needs(self, clause: Declaration) -> list[str]:
        local = {node.value for node in clause.walk() if node.kind == Kind.BINDER}
        local |= {part.value for part in clause.head.parts if part.is_bare_name}
        return [
            node.value
            for tree in (clause.body, clause.where, clause.when)
            if tree
            for node in tree.walk()
            if node.kind == Kind.NAME and node.value in self.names.definitions
            if node.parts or node.value not in local
            if not (tree is clause.when and node.value == clause.name)
        ]

    def _definition(self, name: str) -> Definition:
        clauses = self.names.definitions[name]
        head = clauses[0].head
        answers = [self._clause(one, after) for one in clauses for after in one.after or [None]]
        return Definition(
            len(head.parts),
            Node(Kind.OR, head.place, None, tuple(answers)),
            is_relation=any(one.body and is_condition(one.body) for one in clauses),
            keys=[self._keys(one) for one in clauses] if name in self.remembered else [],
            persists=any(map(_names_itself, clauses)),
        )

    def _clause(self, clause: Declaration, after: Node | None) -> Node:
        assert clause.body is not None
        resolver = self.resolver(clause)
        conditions, variables = self._match(resolver, clause.head)
        if after:
            about_action, more = self._match_last_action(resolver, after)
            conditions, variables = about_action + conditions, variables | more
        if clause.when:
            earlier = replace(resolver, time=Kind.BEFORE if after else None, past=clause.name)
            conditions += earlier.resolve(clause.when, variables).conjuncts
        if clause.where:
            conditions += resolver.resolve(clause.where, variables).conjuncts
        value = resolver.resolve(clause.body, variables)
        if is_condition(value) and not _names_itself(clause):
            conditions += value.conjuncts
            value = Node(Kind.LITERAL, value.place, True)
        bound = {*argument_names(len(clause.head.parts)), LAST_ACTION}
        answer = Node(Kind.ANSWER, value.place, None, (value,))
        return Binder(resolver).solve(conditions, answer, bound)

    def _match_last_action(self, resolver: Resolver, head: Node) -> tuple[list[Node], set[str]]:
        actions = self.names.actions
        if head.value not in actions:
            advice = nearest_spelling(head.value, actions, 'Declare it with "action".')
            raise CmlError(head.place, f'The action "{head.value}" is unknown.{advice}')
        if head.parts:
            check_count(head, actions[head.value])
        action = (Node(Kind.VARIABLE, head.place, LAST_ACTION),)

        def is_it(done: Action | None) -> bool:
            return done is not None and done.name == head.value

        given = [
            Node(Kind.FUNCTION, head.place, lambda done, at=position: done.arguments[at], action)
            for position in range(len(head.parts))
        ]
        conditions, variables = self._match(resolver, head, given)
        return [Node(Kind.FUNCTION, head.place, is_it, action), *conditions], variables

    def _keys(self, clause: Declaration) -> Node:
        resolver, head = self.resolver(clause), clause.head
        conditions, _ = self._match(resolver, head)
        arguments = [one.parts[0] for one in conditions if one.is_equality]
        parts = (*arguments, Node(Kind.LITERAL, head.place, True))
        return Binder(resolver).solve([], Node(Kind.WRITE, head.place, clause.name, parts), set())

    def _check_conflicts(self) -> None:
        """Those that are plain from the text. The rest are found when the action is done."""
        first: dict[object, tuple[Value, Node]] = {}
        for rule in self.names.program.occurrences:
            if rule.when or rule.body is None:
                continue
            head = tuple(part.place.words for part in rule.head.parts)
            for effect in rule.body.conjuncts:
                value = effect.parts[1] if effect.is_equality else None
                if effect.kind == Kind.QUANTIFIER or (value and value.kind != Kind.LITERAL):
                    continue
                target = effect if effect.kind == Kind.NAME else effect.parts[0]
                given = value.value if value else effect.kind == Kind.NAME
                key = rule.name, head, target.place.words
                held, other = first.setdefault(key, (given, effect))
                if held != given:
                    raise conflict(f'"{rule.name}"', effect.place, other.place, target.place.words)


def conflict(cause: str, place: Place, other: Place, fluent: str) -> CmlError:
    return CmlError(
        place,
        f'The effects of {cause} conflict: "{place.words}" and "{other.words}" on line '
        f'{other.line} give {fluent} different values. Use "when" so that only one applies.',
    )


def _names_itself(clause: Declaration) -> bool:
    nodes = clause.when.walk() if clause.when else ()
    return any(node.kind == Kind.NAME and node.value == clause.name for node in nodes)
