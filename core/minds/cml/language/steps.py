"""Procedures as graphs of small steps, which a search runs with no use of Python's stack.

Running a step pushes what may follow it. A point of the search is a step, the values of the
variables, the calls to return to, the situation, and the trail of actions that led there.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .code import Run, Variables
from .compiler import Scope
from .faults import misuse
from .functions import MISUSE
from .matching import Matcher
from .memory import State
from .syntax import CmlError, Node
from .values import Action, show
from .world import World

Trail = tuple[int, Any, Any]
"""How many actions there have been, the last, and the trail before it."""
Point = tuple["Step", Variables, int, State, Trail]
NO_ACTIONS: Trail = (0, None, None)
NO_CALLER = 0
MOST_IDLE = 200_000
"""Calls and choices that may be made without coming to a new situation."""


@dataclass
class Failure:
    step: "Step"
    variables: Variables
    state: State
    action: Action | None = None


@dataclass(eq=False)
class Frontier:
    """What a search has yet to try, and what it has seen."""

    world: World
    now: list[Point] = field(default_factory=list)
    later: list[Point] = field(default_factory=list)
    """Where actions lead. Depth first, it is the same list as `now`."""
    seen: dict[object, Any] = field(default_factory=dict)
    calls: list[tuple["Step", Variables, int]] = field(default_factory=list)
    call_numbers: dict[object, int] = field(default_factory=dict)
    wants_shortest: bool = False
    situations: int = 0
    idle: int = 0
    finished: Trail | None = None
    furthest: Trail = NO_ACTIONS
    failures: list[Failure] = field(default_factory=list)
    """What stopped the furthest trail."""

    def fail(self, trail: Trail, *failure: Any) -> None:
        if trail[0] > self.furthest[0]:
            self.furthest, self.failures = trail, []
        if trail is self.furthest:
            self.failures.append(Failure(*failure))

    def spend(self, node: Node, choices: int) -> None:
        self.idle += choices
        if self.idle > MOST_IDLE + self.situations:
            raise CmlError(
                node.place,
                f"This has made {MOST_IDLE:,} calls and choices without doing an action. "
                "Give the recursion an end, or pick from less.",
            )


@dataclass(eq=False)
class Step:
    node: Node
    scope: Scope

    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        raise NotImplementedError


class Return(Step):
    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        if caller == NO_CALLER:
            at.finished = trail
        else:
            at.now.append((*at.calls[caller - 1], state, trail))


@dataclass(eq=False)
class Join(Step):
    """Where ways meet. It drops variables that are out of scope, and goes on only once."""

    then: Step
    follows_action: bool = False

    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        variables = variables[: self.then.scope.size]
        key = self.then, variables, caller, state
        if key not in at.seen:
            at.seen[key] = None
            if self.follows_action:
                at.situations += 1
                at.idle = 0
            self.then.run(at, variables, caller, state, trail)


@dataclass(eq=False)
class Test(Step):
    condition: Node
    holds: Run
    then: Step
    otherwise: Step | None = None

    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        if self.holds(state, variables):
            at.now.append((self.then, variables, caller, state, trail))
        elif self.otherwise:
            at.now.append((self.otherwise, variables, caller, state, trail))
        elif trail[0] > at.furthest[0] or trail is at.furthest:
            at.fail(trail, self, variables, state)


@dataclass(eq=False)
class Choose(Step):
    last_first: list[Step]

    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        for option in self.last_first:
            at.now.append((option, variables, caller, state, trail))


@dataclass(eq=False)
class Pick(Step):
    members: Run
    cost: Run | None
    then: Step

    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        choices = [(*variables, member) for member in self.members(state, variables)]
        at.spend(self.node, len(choices))
        if not choices:
            at.fail(trail, self, variables, state)
        if self.cost:
            costs = [self.cost(state, choice) for choice in choices]
            try:
                order = sorted(range(len(costs)), key=costs.__getitem__)
            except MISUSE as error:
                worst = None if None in costs else costs[0]
                raise misuse(self.node.having(self.node.parts[2]), [worst], error) from None
            choices = [choices[index] for index in order]
        at.now += [(self.then, choice, caller, state, trail) for choice in reversed(choices)]


@dataclass(eq=False)
class Do(Step):
    action: Run
    then: Step

    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        world, action = at.world, self.action(state, variables)
        if type(action) is not Action:
            advice = 'Give "do" an action, such as one from pick(a).'
            raise CmlError(self.node.place, f"{show(action)} is not an action. {advice}")
        operator = world.operator(action)
        if world.is_possible(operator, state):
            following = world.after(operator, state)
            if not (world.undesirable and world.undesirable(following, ())):
                longer = trail[0] + 1, action, trail
                at.later.append((self.then, variables, caller, following, longer))
                return
        if trail[0] > at.furthest[0] or trail is at.furthest:
            at.fail(trail, self, variables, state, action)


@dataclass(eq=False)
class DoAny(Step):
    """`pick(a) { primitiveAction(a); do(a); }` in one step: planners spend their time here."""

    operators: Matcher
    allowance: int | None
    """That of the procedure which it is in."""
    then: Step

    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        world, then, length = at.world, self.then, trail[0] + 1
        ways = world.successors(self.operators.matching(state), state)
        if not ways:
            at.fail(trail, self, variables, state)
        if at.wants_shortest:
            # The first way to a situation is as short as any, so later ones need not wait in line.
            others, left = _apart(variables, self.allowance)
            queued = at.seen.setdefault((self, others, caller), {})
            for action, following in ways:
                if following not in queued or queued[following] < left:
                    queued[following] = left
                    at.later.append((then, variables, caller, following, (length, action, trail)))
            return
        for action, following in reversed(ways) if at.later is at.now else ways:
            at.later.append((then, variables, caller, following, (length, action, trail)))


def _apart(values: Variables, allowance: int | None) -> tuple[Variables, int]:
    """The other values, and the allowance."""
    if allowance is None or type(values[allowance]) is not int:
        return values, 0
    return values[:allowance] + values[allowance + 1 :], values[allowance]


@dataclass(eq=False)
class Procedure:
    allowance: int | None
    """Which argument, if any, only counts down to a limit: more of it can do all that less can."""
    first: Step = field(init=False)


@dataclass(eq=False)
class Call(Step):
    procedure: Procedure
    arguments: Callable[[State, Variables], Variables]
    then: Step
    follows_action: bool = False

    def run(
        self, at: Frontier, variables: Variables, caller: int, state: State, trail: Trail
    ) -> None:
        procedure, arguments = self.procedure, self.arguments(state, variables)
        if type(self.then) is not Return:
            call = self.then, variables, caller
            if call not in at.call_numbers:
                at.calls.append(call)
                at.call_numbers[call] = len(at.calls)
            caller = at.call_numbers[call]
        others, left = _apart(arguments, procedure.allowance)
        key = procedure, others, caller, state
        most = at.seen.get(key)
        if most is not None and left <= most:
            return
        at.seen[key] = left
        if self.follows_action:
            at.situations += 1
            at.idle = 0
        else:
            at.spend(self.node, 1)
        at.now.append((procedure.first, arguments, caller, state, trail))
