"""Why there is no plan: how far the search got, and what stopped it there."""

from .code import Variables, constant
from .compiler import Scope
from .memory import State
from .search import actions_of
from .steps import DoAny, Failure, Frontier, Test
from .syntax import Kind, Node, Place
from .values import Action, show
from .world import UNDESIRABLE, World

MOST_REASONS = 3
MOST_ACTIONS = 12  # of the furthest trail that are listed


def why_no_plan(frontier: Frontier, budget: int) -> tuple[str, Place | None]:
    """And the place of the first thing that stopped it."""
    opening = "There is no plan."
    if frontier.situations > budget:
        opening = (
            f"No plan was found within the budget of {budget:,} situations. "
            "Raise the budget, or narrow the choices."
        )
    done = [show(action, 2) for action in actions_of(frontier.furthest)]
    listed = ", ".join(done if len(done) <= MOST_ACTIONS else ["...", *done[-MOST_ACTIONS:]])
    progress = f"It got {len(done)} action{'s' * (len(done) != 1)} far: {listed}."
    reasons: dict[Place, str] = {}
    for failure in frontier.failures:
        place, reason = _reason(frontier.world, failure)
        reasons.setdefault(place, f"Line {place.line}, column {place.column}: {reason}.")
        if len(reasons) == MOST_REASONS:
            break
    if not done:
        progress = "It could not do a first action." if reasons else ""
    lines = [opening, progress, *reasons.values()]
    return "\n".join(filter(None, lines)), next(iter(reasons), None)


def _reason(world: World, failure: Failure) -> tuple[Place, str]:
    step, state = failure.step, failure.state
    if failure.action:
        return why_not(world, failure.action, state)
    if isinstance(step, Test):
        part = _false_part(world, step.condition, step.scope, state, failure.variables)
        test = step.node.place.words.rstrip(";")
        return step.node.place, f"{test} fails, as {part.place.words} is false"
    if isinstance(step, DoAny) and world.primitive_actions:
        place, reason = why_not(world, world.primitive_actions[0], state)
        return place, f"no action can be done; for one, {reason}"
    return step.node.place, "there is nothing to pick from"


def why_not(world: World, action: Action, state: State) -> tuple[Place, str]:
    rule, name = world.rules.actions[action.name], show(action, 2)
    if world.is_possible(world.operator(action), state):
        definition = world.rules.definitions.get(UNDESIRABLE)
        return definition.body.place if definition else rule.place, f"{name} would be Undesirable"
    for kind, argument in zip(rule.types, action.arguments, strict=True):
        if kind and argument not in kind[1]:
            return rule.place, f"{name} is not possible, as {show(argument, 2)} is no {kind[0]}"
    assert rule.possible is not None
    part = _false_part(world, rule.possible, Scope.of_arguments(action.arguments), state, ())
    return part.place, f"{name} is not possible, as {part.place.words} is false"


def _false_part(world: World, node: Node, scope: Scope, state: State, given: Variables) -> Node:
    """The smallest part of a false condition that is enough to make it false."""

    def value(part: Node) -> object:
        return world.compiler.compile(part, scope).run(state, given)

    if node.kind == Kind.AND:
        part = next((part for part in node.parts if not value(part)), None)
        return node if part is None else _false_part(world, part, scope, state, given)
    if node.kind == Kind.LET:
        inner = scope.fixing(node.value, constant(value(node.parts[0])))
        return _false_part(world, node.parts[1], inner, state, given)
    if node.kind == Kind.DEFINED:
        clauses = world.rules.definitions[node.value].body.parts
        if len(clauses) == 1 and world.rules.definitions[node.value].is_relation:
            inner = Scope.of_arguments([value(part) for part in node.parts])
            return _false_part(world, clauses[0], inner, state, ())
    return node
