"""Compiles statements into steps."""

from dataclasses import replace

from ....world.spelling import nearest_spelling
from .binding import Binder, free_variables
from .code import Code, constant, together
from .compiler import Scope
from .faults import check_count
from .matching import Matcher
from .steps import Call, Choose, Do, DoAny, Join, Pick, Procedure, Return, Step, Test
from .syntax import CmlError, Declaration, Kind, Node
from .world import World

IS_PRIMITIVE = "primitiveAction"


def compile_procedures(world: World) -> dict[str, Procedure]:
    declared = world.rules.names.procedures
    procedures = {name: Procedure(_allowance(one)) for name, one in declared.items()}
    for name, declaration in declared.items():
        procedures[name].first = _Statements(world, procedures, declaration).first_step()
    return procedures


class _Statements:
    def __init__(self, world: World, procedures: dict[str, Procedure], rule: Declaration) -> None:
        self.world, self.procedures, self.rule = world, procedures, rule
        self.names, self.resolver = world.rules.names, world.rules.resolver(rule)

    def first_step(self) -> Step:
        head, body = self.rule.head, self.rule.body
        assert body is not None
        for part in head.parts:
            if part.kind == Kind.BINDER:
                self.names.members(part.parts[0])
            elif not part.is_bare_name:
                raise CmlError(part.place, "A proc's parameters are names. Write one here.")
        scope = Scope().adding(*(part.value for part in head.parts))
        return self.statement(body, scope, Return(head, Scope()))

    def statement(self, node: Node, scope: Scope, then: Step) -> Step:
        parts = node.parts
        match node.kind:
            case Kind.BLOCK:
                for part in reversed(parts):
                    then = self.statement(part, scope, then)
                return then
            case Kind.TEST:
                return self._test(node, parts[0], scope, then)
            case Kind.CHOOSE:
                then = _joined(node, scope, then)
                return Choose(node, scope, [self.statement(p, scope, then) for p in parts[::-1]])
            case Kind.IF:
                branches = (self.statement(part, scope, then) for part in parts[1:])
                return self._test(node, parts[0], scope, *branches)
            case Kind.STAR:
                options = Choose(node, scope, [])
                again = Join(node, scope, options)
                options.last_first = [self.statement(parts[0], scope, again), then]
                return again
            case Kind.WHILE:
                test = self._test(node, parts[0], scope, then, then)
                again = Join(node, scope, test)
                test.then = self.statement(parts[1], scope, again)
                return again
            case Kind.PICK:
                return self._pick(node, scope, then)
            case Kind.DO:
                return self._do(node, parts[0], scope, then)
        return self._call(node, scope, then)

    def _code(self, node: Node, scope: Scope) -> Code:
        bound = scope.codes.keys()
        closed = Binder(self.resolver).close(self.resolver.resolve(node, bound), bound)
        return self.world.compiler.compile(closed, scope)

    def _test(
        self, node: Node, condition: Node, scope: Scope, then: Step, otherwise: Step | None = None
    ) -> Test:
        bound = scope.codes.keys()
        conjuncts = self.resolver.resolve(condition, bound).conjuncts
        closed = Binder(self.resolver).solve(conjuncts, None, bound)
        holds = self.world.compiler.compile(closed, scope).run
        return Test(node, scope, closed, holds, then, otherwise)

    def _do(self, node: Node, action: Node, scope: Scope, then: Step) -> Step:
        bound = scope.codes.keys()
        if action.kind == Kind.NAME and action.value in self.names.actions.keys() - bound:
            closed = Binder(self.resolver).close(self.resolver.action(action, bound), bound)
            code = self.world.compiler.compile(closed, scope)
        else:
            code = self._code(action, scope)
        return Do(node, scope, code.run, _after_action(node, scope, then))

    def _call(self, node: Node, scope: Scope, then: Step) -> Step:
        name, as_name = node.value, replace(node, kind=Kind.NAME)
        if name in self.procedures:
            check_count(node, len(self.names.procedures[name].head.parts))
            arguments = together([self._code(part, scope) for part in node.parts])
            return Call(node, scope, self.procedures[name], arguments, then)
        if name in self.names.actions:
            return self._do(node, as_name, scope, then)
        if name == IS_PRIMITIVE:
            check_count(node, 1)
            return self._test(node, as_name, scope, then)
        if name in scope.codes:
            advice = f" To do the action that it holds, write do({name})."
        elif name in self.names.fluents or name in self.names.definitions:
            advice = f" To require it, write test({name})."
        else:
            known = [*self.procedures, *self.names.actions]
            advice = nearest_spelling(name, known, 'Declare it with "action" or "proc".')
        raise CmlError(node.place, f'The action or proc "{name}" is unknown.{advice}')

    def _pick(self, node: Node, scope: Scope, then: Step) -> Step:
        binder, body, *order = node.parts
        inner = scope.adding(binder.value)
        if binder.parts or not _is_used_as_action(binder.value, body):
            members = self._members(binder, body, scope)
        elif not order and (rest := _after_doing_any(binder.value, body)):
            operators = Matcher(self.world.primitive_operators, self.world.memory)
            following = _after_action(node, scope, self.statement(rest, scope, then))
            return DoAny(
                node, scope, operators, self.procedures[self.rule.name].allowance, following
            )
        else:
            members = constant(self.world.primitive_actions)
        cost = self._code(order[0], inner).run if order else None
        first = self.statement(body, inner, _joined(node, scope, then))
        return Pick(node, scope, members.run, cost, first)

    def _members(self, binder: Node, body: Node, scope: Scope) -> Code:
        bound = scope.codes.keys()
        if not binder.parts and (value := self._equated(binder.value, body, scope)):
            return Code(together([self._code(value, scope)]))
        resolved = self.resolver.binder(binder, bound)
        closed = resolved.having(Binder(self.resolver).close(resolved.parts[0], bound))
        return self.world.compiler.members(closed, scope)

    def _equated(self, name: str, body: Node, scope: Scope) -> Node | None:
        """The value that a pick's first test says its variable has."""
        while body.kind in (Kind.BLOCK, Kind.PICK) and body.parts:
            body = body.parts[body.kind == Kind.PICK]
        for part in body.parts[0].conjuncts if body.kind == Kind.TEST else ():
            for variable, value in (part.parts, part.parts[::-1]) if part.is_equality else ():
                needs = free_variables(self.resolver.resolve(value, scope.codes.keys() | {name}))
                is_known = name not in needs and needs.keys() <= scope.codes.keys()
                if variable.is_bare_name and variable.value == name and is_known:
                    return value
        return None


def _joined(node: Node, scope: Scope, then: Step) -> Step:
    if isinstance(then, Return | Join):
        return then
    return Join(node, scope, then)


def _after_action(node: Node, scope: Scope, then: Step) -> Step:
    """The step that counts the new situation, unless it has been seen."""
    if isinstance(then, Call | Join):
        return replace(then, follows_action=True)
    return Join(node, scope, then, follows_action=True)


def _mentions(node: Node, name: str) -> int:
    return sum(one.is_bare_name and one.value == name for one in node.walk())


def _takes_action(node: Node, name: str) -> bool:
    takes = node.kind == Kind.DO or (
        node.kind in (Kind.CALL, Kind.NAME) and node.value == IS_PRIMITIVE
    )
    return (
        takes
        and len(node.parts) == 1
        and node.parts[0].is_bare_name
        and node.parts[0].value == name
    )


def _is_used_as_action(name: str, body: Node) -> bool:
    return any(_takes_action(node, name) for node in body.walk())


def _after_doing_any(name: str, body: Node) -> Node | None:
    """The rest of a pick that begins by doing its action and then has no more use for it."""
    statements = list(body.parts) if body.kind == Kind.BLOCK else [body]
    if statements[0].kind == Kind.CALL and _takes_action(statements[0], name):
        statements.pop(0)
    if not statements or statements[0].kind != Kind.DO or not _takes_action(statements[0], name):
        return None
    rest = Node(Kind.BLOCK, body.place, None, tuple(statements[1:]))
    return None if _mentions(rest, name) else rest


def _allowance(procedure: Declaration) -> int | None:
    """The parameter that is only tested to be large enough, and passed on less a number."""
    assert procedure.body is not None
    for index, parameter in enumerate(procedure.head.parts):
        name, harmless = parameter.value, 0
        for node in procedure.body.walk():
            if node.kind == Kind.TEST:
                conjuncts = node.parts[0].conjuncts
                harmless += sum(_with_number(one, name, (">", ">=")) for one in conjuncts)
            elif node.kind == Kind.CALL and node.value == procedure.name:
                harmless += sum(_with_number(one, name, ("-",)) for one in node.parts[index:][:1])
        if harmless and harmless == _mentions(procedure.body, name):
            return index
    return None


def _with_number(node: Node, name: str, operators: tuple[str, ...]) -> bool:
    if node.kind != Kind.OPERATION or node.value not in operators:
        return False
    left, right = node.parts
    return left.is_bare_name and left.value == name and right.kind == Kind.LITERAL
