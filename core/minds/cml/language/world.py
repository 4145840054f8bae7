"""A program's actions, ready to be done: from one situation to the next."""

import math
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from itertools import product
from typing import NamedTuple

from .code import Code, Run, Variables, Write, conjunction, constant, disjunction
from .compiler import Compiler, Scope, unwrapped
from .memory import Cell, Memory, State
from .resolving import needs_type
from .rules import LAST_ACTION, Rules, argument_names, conflict
from .syntax import CmlError, Kind
from .values import Action, Value, show_call

MOST_ACTIONS = 100_000
"""For `pick(a)` to choose from, counting each set of arguments."""
FEW_INSTANCES = 1000
"""An action with no more sets of arguments than this is compiled for each of them."""
UNDESIRABLE = "Undesirable"


class Operator(NamedTuple):
    """One action with its arguments. Most need no closure, only masks."""

    action: Action
    mask: int
    wanted: int
    possible: Run | None
    """What else must hold, besides the mask's bits being as wanted."""
    keep: int
    put: int
    effects: Run | None
    """In place of keeping and putting bits."""
    variables: Variables


class World:
    def __init__(self, rules: Rules, like: "World | None" = None) -> None:
        """The situations of a world that it is `like` mean the same in it."""
        self.rules = rules
        self.memory: Memory = deepcopy(like.memory) if like else Memory(rules.fluents)
        self.compiler = Compiler(rules, self.memory)
        self._operators: dict[Action, Operator] = {}
        self._general: dict[str, tuple[Code, Code]] = {}
        self._remembered = self._remembered_cells()
        self.start: State = like.start if like else self._first_situation()
        self.compiler.unchanging = self.start
        self.compiler.origin = like.compiler.origin if like else self.start
        self.undesirable: Run | None = None
        if UNDESIRABLE in rules.definitions or UNDESIRABLE in rules.fluents:
            self.undesirable = self.reader(UNDESIRABLE, ()).run

    def reader(self, name: str, arguments: Sequence[Value]) -> Code:
        """Of a fluent, defined or not."""
        if (self.rules.fluents.get(name) or self.rules.definitions[name]).arity != len(arguments):
            advice = f'Have it take {len(arguments)}, and use "exists" to cover a whole type.'
            raise CmlError(
                self.rules.names.declared[name],
                f'"{name}" has the wrong number of arguments. {advice}',
            )
        if name in self.rules.fluents:
            return Code(lambda state, _: self.memory.read(state, name, tuple(arguments)))
        return self.compiler.defined(name, [constant(argument) for argument in arguments])

    def operator(self, action: Action) -> Operator:
        if found := self._operators.get(action):
            return found
        types = self.rules.actions[action.name].types
        if all(types) and math.prod(len(kind[1]) for kind in types if kind) <= FEW_INSTANCES:
            return self._particular(action)
        if action.name not in self._general:
            scope = Scope().adding(*argument_names(len(types)))
            self._general[action.name] = self._compile(action.name, scope)
        possible, effects = self._general[action.name]
        return Operator(action, 0, 0, possible.run, -1, 0, effects.run, action.arguments)

    def is_possible(self, operator: Operator, state: State) -> bool:
        if state & operator.mask != operator.wanted:
            return False
        return operator.possible is None or bool(operator.possible(state, operator.variables))

    def after(self, operator: Operator, state: State) -> State:
        if operator.effects is None:
            following = state & operator.keep | operator.put
        else:
            writes = self._writes(operator.effects, state, operator.variables)
            keep, put = _masks(writes, operator.action)
            following = state & keep | put
        if self._remembered:
            return self._remember(state, following, operator.action)
        return following

    def successors(self, matching: list[Operator], state: State) -> list[tuple[Action, State]]:
        """Where operators whose masks match can lead, short of what is undesirable."""
        ways = [
            (
                one.action,
                self.after(one, state)
                if one.effects or self._remembered
                else state & one.keep | one.put,
            )
            for one in matching
            if one.possible is None or one.possible(state, ())
        ]
        if self.undesirable:
            return [way for way in ways if not self.undesirable(way[1], ())]
        return ways

    @cached_property
    def primitive_actions(self) -> tuple[Action, ...]:
        """The program's own, with every set of arguments, in the order declared."""
        found: list[Action] = []
        for name, rule in self.rules.actions.items():
            if rule.head is None or rule.exogenous:
                continue
            domains = []
            for position, part in enumerate(rule.head.parts):
                members = self.rules.domains.of_position(name, position)
                if part.kind == Kind.BINDER:
                    members = self.rules.names.members(part.parts[0])
                if members is None:
                    raise needs_type(part)
                domains.append(members)
            if len(found) + math.prod(map(len, domains)) > MOST_ACTIONS:
                raise CmlError(
                    rule.place,
                    f"With every choice of arguments there are more than {MOST_ACTIONS:,} actions "
                    "to pick from. Use smaller types, or pick the arguments one at a time.",
                )
            found += [Action(name, arguments) for arguments in product(*domains)]
        return tuple(found)

    @cached_property
    def primitive_operators(self) -> list[Operator]:
        """Less those that can never be possible."""
        operators = (self._particular(action) for action in self.primitive_actions)
        return [operator for operator in operators if not operator.wanted & ~operator.mask]

    def _compile(self, name: str, scope: Scope) -> tuple[Code, Code]:
        rule, compile_ = self.rules.actions[name], self.compiler.compile
        possible = conjunction([compile_(rule.possible, scope)] if rule.possible else [])
        if possible.is_constant and not possible.value:
            return possible, possible
        return possible, disjunction(compile_(effect, scope) for effect in rule.effects)

    def _particular(self, action: Action) -> Operator:
        possible, effects = self._compile(action.name, Scope.of_arguments(action.arguments))
        mask, wanted = possible.pattern or (0, int(possible.is_constant and not possible.value))
        test = None if possible.pattern or possible.is_constant else possible.run
        operator = Operator(action, mask, wanted, test, -1, 0, effects.run, ())
        if effects.is_constant or effects.writes:
            try:
                keep, put = _masks(effects.writes or (), action)
                operator = operator._replace(keep=keep, put=put, effects=None)
            except CmlError:
                pass  # The conflict is an error only if the action is ever done.
        self._operators[action] = operator
        return operator

    def _writes(self, effects: Run, state: State, variables: Variables = ()) -> list[Write]:
        self.compiler.written.clear()
        effects(state, variables)
        return self.compiler.written

    def _first_situation(self) -> State:
        state, so_far = 0, []
        for effect in self.rules.initial:
            self.compiler.origin = state
            writes = self._writes(self.compiler.compile(effect, Scope()).run, state)
            so_far += writes
            for cell, number, _ in writes:
                state = self.memory.write(state, cell, number)
        _masks(so_far, None)
        self.compiler.origin = state
        return self._remember(state, state, None)

    def _remembered_cells(self) -> list[tuple[Cell, Run, bool]]:
        """Each instance of a remembered definition, its clauses, and whether it persists."""
        found = []
        for name, definition in self.rules.definitions.items():
            keys = disjunction(self.compiler.compile(key, Scope()) for key in definition.keys)
            for cell in dict.fromkeys(cell for cell, _, _ in self._writes(keys.run, 0)):
                scope = Scope.of_arguments(cell.arguments).adding(LAST_ACTION)
                clauses = self.compiler.compile(self.rules.definitions[name].body, scope)
                found.append((cell, clauses.run, definition.persists))
        return found

    def _remember(self, before: State, state: State, action: Action | None) -> State:
        self.compiler.before, memory = before, self.memory
        for cell, clauses, persists in self._remembered:
            if persists and action is None:
                continue
            answer = clauses(state, (action,))
            if answer or not persists:
                state = memory.write(state, cell, memory.number(cell, unwrapped(answer, None)))
        return state


def _masks(writes: Sequence[Write], action: Action | None) -> tuple[int, int]:
    """The bits to keep, and those to put in."""
    cleared = put = 0
    for cell, number, place in writes:
        bits = cell.field << cell.shift
        if cleared & bits and put & bits != number << cell.shift:
            other = next(place for same, _, place in writes if same is cell)
            cause = '"initially"' if action is None else str(action)
            raise conflict(cause, place, other, show_call(cell.name, cell.arguments))
        cleared |= bits
        put |= number << cell.shift
    return ~cleared, put
