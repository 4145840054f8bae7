"""What each name in a program stands for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ....world.spelling import nearest_spelling
from .faults import argument_counts, check_count, circular, misuse
from .functions import CONSTANTS, FUNCTIONS, MISUSE, OPERATORS, compound
from .host import Host
from .syntax import CmlError, Declaration, Kind, Node, ParameterKind, Place, Program
from .values import Symbol, Value, show

LARGEST_TYPE = 100_000  # members
OPEN_TYPES = ("Number", "Vector", "int", "float")
"""These may be named for a parameter, and have no list of members."""


@dataclass
class Fluent:
    arity: int
    is_relation: bool = False
    """It is true or false, and false until something makes it true."""
    changes: bool = False


class Names:
    def __init__(self, program: Program, host: Host) -> None:
        self.program, self.host = program, host
        self.types: dict[str, tuple[Value, ...]] = {}
        self.constants: dict[str, Value] = {}
        self.fluents: dict[str, Fluent] = {}
        self.definitions: dict[str, list[Declaration]] = {}
        self.actions: dict[str, int] = dict(host.actions) | dict(host.events)
        self.procedures: dict[str, Declaration] = {}
        self.declared: dict[str, Place] = {}
        self._unvalued = {constant.name: constant for constant in program.constants}
        self._declare_values()
        self._declare_fluents()
        self._declare_actions()

    def is_constant(self, name: str) -> bool:
        if name in self.constants:
            return True
        hidden = name in self.fluents or name in self.definitions
        return not hidden and (name in self.host.constants or name in CONSTANTS)

    def constant(self, name: str) -> Value:
        if name in self.constants:
            return self.constants[name]
        return self.host.constants[name] if name in self.host.constants else CONSTANTS[name]

    def is_type(self, name: str) -> bool:
        return name in self.types or name in self.host.types

    def members(self, node: Node) -> tuple[Value, ...] | None:
        """Of the type that a node names. An open type has no list."""
        if node.value in self.types:
            return self.types[node.value]
        if node.value in self.host.types:
            return self._limited(node.place, self.host.types[node.value])
        if node.value in OPEN_TYPES:
            return None
        declare = f"Declare it, as in: type {node.value} = {{a, b}};"
        advice = nearest_spelling(node.value, [*self.types, *self.host.types], declare)
        raise CmlError(node.place, f'There is no type "{node.value}".{advice}')

    def unknown(self, node: Node) -> CmlError:
        known = [*self.constants, *self.fluents, *self.definitions, *self.actions, *FUNCTIONS]
        known += [*self.host.senses, *self.host.constants]
        declare = 'Declare it with "const", "initially" or "defined", or in a type.'
        advice = nearest_spelling(node.value, known, declare)
        if "-" in node.value:
            advice += " To subtract, put spaces round the minus."
        return CmlError(node.place, f'The name "{node.value}" is unknown.{advice}')

    def _claim(self, name: str, place: Place) -> None:
        if name in self.declared or name in CONSTANTS:
            first = self.declared.get(name)
            where = f"on line {first.line}" if first else "by CML"
            raise CmlError(place, f'"{name}" is already declared {where}. Choose another name.')
        self.declared[name] = place

    def _declare_values(self) -> None:
        program = self.program
        for declaration in program.ranges + program.lists + program.constants:
            self._claim(declaration.name, declaration.head.place)
        self._declare_parameters()
        for declaration in program.lists:
            self._declare_symbols(declaration)
        for declaration in program.constants:
            self._evaluate(declaration.head, ())
        for declaration in program.ranges:
            self.types[declaration.name] = self._range(declaration)
        for declaration in program.lists:
            values = [self._evaluate(member, ()) for member in _listed(declaration)]
            self.types[declaration.name] = tuple(dict.fromkeys(values))

    def _declare_parameters(self) -> None:
        for parameter in self.program.parameters:
            name = parameter.name
            self._claim(name, parameter.place)
            if parameter.required and name not in self.host.settings:
                advice = "Fill it in, or give it a default."
                raise CmlError(parameter.place, f'The parameter "{name}" has no value. {advice}')
            if parameter.kind == ParameterKind.GROUP:
                self.types[name] = self._limited(parameter.place, self.host.settings.get(name, ()))
            else:
                self.constants[name] = self.host.settings.get(name, parameter.default)

    def _declare_symbols(self, declaration: Declaration) -> None:
        for rank, member in enumerate(_listed(declaration)):
            name = member.value
            if member.is_bare_name and not (self.is_constant(name) or name in self._unvalued):
                self._claim(name, member.place)
                symbol = self.constants[name] = Symbol(name)
                symbol.family, symbol.rank = declaration.name, rank

    def _range(self, declaration: Declaration) -> tuple[Value, ...]:
        place = declaration.head.place
        first, last = (self._evaluate(end, ()) for end in _listed(declaration))
        if type(first) is not int or type(last) is not int or first > last:
            given = f"{show(first)}..{show(last)}"
            raise CmlError(place, f"{given} is not a range. Give whole numbers, the lower first.")
        return self._limited(place, range(first, min(last, first + LARGEST_TYPE) + 1))

    def _limited(self, place: Place, members: Iterable[Value]) -> tuple[Value, ...]:
        listed = tuple(members)
        if len(listed) > LARGEST_TYPE:
            raise CmlError(place, f"A type may have {LARGEST_TYPE:,} members. Make it smaller.")
        return listed

    def _evaluate(self, node: Node, within: tuple[str, ...]) -> Value:
        """The value of a constant expression. `within` are the constants that wait for it."""
        name = node.value
        if node.kind == Kind.LITERAL:
            return name
        if node.is_bare_name and name in self._unvalued and name not in self.constants:
            if name in within:
                raise circular(node.place, [*within[within.index(name) :], name])
            body = self._unvalued[name].body
            assert body is not None
            self.constants[name] = self._evaluate(body, (*within, name))
        if node.is_bare_name and self.is_constant(name):
            return self.constant(name)
        values = [self._evaluate(part, within) for part in node.parts]
        if node.kind == Kind.NAME and name in self.types and values:
            return compound(name, *values)
        if node.kind == Kind.NAME and name in FUNCTIONS:
            check_count(node, *argument_counts(FUNCTIONS[name]))
        elif node.kind != Kind.OPERATION:
            advice = nearest_spelling(str(name), self.declared, "Use numbers and other constants.")
            raise CmlError(node.place, f'"{node.place.words}" is not a known constant.{advice}')
        try:
            return (FUNCTIONS if node.kind == Kind.NAME else OPERATORS)[name](*values)
        except MISUSE as error:
            raise misuse(node, values, error) from None

    def _declare_fluents(self) -> None:
        for clause in self.program.definitions:
            if clause.name not in self.definitions:
                self._claim(clause.name, clause.head.place)
            clauses = self.definitions.setdefault(clause.name, [])
            clauses.append(clause)
            check_count(clause.head, len(clauses[0].head.parts))
        for rule in self.program.initial + self.program.occurrences:
            assert rule.body is not None
            for target, is_relation in _targets(rule.body):
                if target.value in self.definitions:
                    continue
                if target.value not in self.fluents:
                    self._claim(target.value, target.place)
                fluent = self.fluents.setdefault(target.value, Fluent(len(target.parts)))
                check_count(target, fluent.arity)
                fluent.is_relation |= is_relation
                fluent.changes |= bool(rule.name)

    def _declare_actions(self) -> None:
        own: dict[str, Declaration] = {}
        for declaration in self.program.actions + self.program.procedures:
            first = own.setdefault(declaration.name, declaration)
            if first is not declaration:
                raise CmlError(
                    declaration.head.place,
                    f'"{first.name}" is already declared on line {first.head.place.line}. '
                    "Join the two, or rename one.",
                )
        self.procedures = {procedure.name: procedure for procedure in self.program.procedures}
        for rule in self.program.actions + self.program.occurrences:
            if rule.name in self.procedures:
                advice = "Only a primitive action has effects, so rename one of them."
                raise CmlError(rule.head.place, f'"{rule.name}" is a proc. {advice}')
            if rule.name not in self.actions and rule.name not in own:
                self._check_spelling(rule.head)
            check_count(rule.head, self.actions.setdefault(rule.name, len(rule.head.parts)))

    def _check_spelling(self, head: Node) -> None:
        """An occurrence declares its action, unless that looks like a slip for one declared."""
        program = self.program
        with_effects = {rule.name for rule in program.occurrences}
        without = [action.name for action in program.actions if action.name not in with_effects]
        called = (node.value for proc in program.procedures for node in proc.walk())
        if (advice := nearest_spelling(head.value, without)) and head.value not in called:
            raise CmlError(head.place, f'The action "{head.value}" is unknown.{advice}')


def _listed(declaration: Declaration) -> tuple[Node, ...]:
    return declaration.body.parts if declaration.body else ()


def _targets(effect: Node) -> Iterator[tuple[Node, bool]]:
    """The fluents that an effect sets, and whether each is set as a relation."""
    for part in effect.conjuncts:
        if part.kind == Kind.QUANTIFIER and part.value == "forall":
            yield from _targets(part.parts[1])
            continue
        target = part.parts[0] if part.kind == Kind.NOT or part.is_equality else part
        if target.kind != Kind.NAME:
            raise CmlError(
                part.place,
                f'"{part.place.words}" is not an effect. Write "Fluent", "!Fluent" or '
                '"fluent = value", joined by "&&", and put conditions after "when".',
            )
        yield target, not part.is_equality
