"""The reasoner: all that a host needs to run a program."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ....world.spelling import nearest_spelling
from .explaining import why_no_plan, why_not
from .functions import Function
from .host import Host
from .memory import State
from .names import Names
from .procedures import compile_procedures
from .rules import Rules
from .search import Plan, PlanGraph, first_plan
from .steps import NO_ACTIONS, NO_CALLER, Frontier, Point
from .syntax import CmlError, Place, Program
from .values import Action, Value, show, show_call
from .world import World

BUDGET = 1_000_000  # situations
LARGEST_BUDGET = 20_000_000


@dataclass(frozen=True)
class Outcome:
    plan: Plan | None
    situations: int
    """How many the search came to."""
    why: str = ""
    """With no plan: how far it got, and what stopped it."""
    place: Place | None = None


class Reasoner:
    """Situations are values that it hands out: `start`, and what `after` makes of that.

    Any method may raise CmlError, for a fault in the program.
    """

    def __init__(
        self, program: Program, host: Host | None = None, like: "Reasoner | None" = None
    ) -> None:
        """It can carry on from the situations of one that it is `like`."""
        self.program = program
        with self._within_the_stack():
            self._world: World = World(
                Rules(Names(program, host or Host())), like._world if like else None
            )
            self._procedures = compile_procedures(self._world)
        self.start: State = self._world.start

    def with_senses(self, senses: Mapping[str, Function]) -> "Reasoner":
        """A copy that asks other functions. Compiled code holds on to them, so it compiles anew."""
        return Reasoner(self.program, replace(self._world.rules.names.host, senses=senses), self)

    def plan(
        self,
        state: State | None = None,
        *,
        budget: int = BUDGET,
        breadth: bool = False,
    ) -> Outcome:
        """The first plan in the order written or, breadth first, a shortest."""
        frontier, start = Frontier(self._world), self._begin(state)
        with self._within_the_stack():
            plan = first_plan(frontier, start, budget, breadth)
            if plan is None:
                return Outcome(None, frontier.situations, *why_no_plan(frontier, budget))
        return Outcome(plan, frontier.situations)

    def every_plan(self, budget: int = BUDGET, state: State | None = None) -> PlanGraph:
        with self._within_the_stack():
            return PlanGraph(Frontier(self._world), self._begin(state), budget)

    def after(self, state: State, action: Action) -> State:
        """The situation once an action, planned or exogenous, has happened."""
        with self._within_the_stack():
            return self._world.after(self._world.operator(action), state)

    def obstacle(self, state: State, action: Action) -> str:
        """Why an action is not possible, or nothing if it is."""
        with self._within_the_stack():
            if self._world.is_possible(self._world.operator(action), state):
                return ""
            return why_not(self._world, action, state)[1]

    def constant(self, name: str) -> Value:
        """One of the program's own constants or parameters, or None."""
        return self._world.rules.names.constants.get(name)

    def place_of(self, name: str) -> Place:
        return self._world.rules.names.declared[name]

    def has(self, fluent: str) -> bool:
        return fluent in self._world.rules.fluents or fluent in self._world.rules.definitions

    def value(self, state: State, fluent: str, *arguments: Value) -> Value:
        with self._within_the_stack():
            return self._world.reader(fluent, arguments).run(state, ())

    def beliefs(self, state: State, digits: int = 2) -> list[str]:
        """The fluents that actions can change and that are true or have a value."""
        fluents, lines = self._world.rules.fluents, []
        for cell, value in self._world.memory.facts(state):
            if fluents[cell.name].changes:
                name = show_call(cell.name, cell.arguments, digits)
                lines.append(name if value is True else f"{name} = {show(value, digits)}")
        return lines

    def forget_all_but(self, state: State) -> None:
        """Free what searches have left behind. No other situation may be used again."""
        world = self._world
        world.memory.forget_all_but(state, self.start, world.compiler.origin)

    def _begin(self, state: State | None) -> Point:
        name, declared = "main", self._world.rules.names.procedures
        if name not in declared:
            advice = nearest_spelling(name, declared) and "Check its spelling."
            raise CmlError(
                Place(self.program.source, 1, 1),
                f'There is no proc "{name}". {advice or f"Add one: proc {name}() {{ ... }}"}',
            )
        head = declared[name].head
        if head.parts:
            raise CmlError(head.place, f'"{name}" must take 0 arguments. Change it.')
        state = self._world.compiler.origin = self.start if state is None else state
        return self._procedures[name].first, (), NO_CALLER, state, NO_ACTIONS

    @contextmanager
    def _within_the_stack(self) -> Iterator[None]:
        """Procedures use none of Python's stack, but a chain of definitions does."""
        try:
            yield
        except RecursionError:
            raise CmlError(
                Place(self.program.source, 1, 1),
                "Definitions, constants or bound variables build on each other too deeply. "
                "Keep each chain of them under 50.",
            ) from None
