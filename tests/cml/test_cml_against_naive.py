"""Random programs, run by the reasoner and by an interpreter written straight from Figure 4.

The interpreter shares nothing with the reasoner: it runs the trees from which the text is made,
keeps situations as dictionaries, and remembers nothing.
"""

import random

import pytest
from cml_examples import reason

SPOTS = range(3)
ACTIONS = [(name, spot) for name in "abc" for spot in SPOTS]
LONGEST = 4  # actions: every action adds one to `time`, which keeps the naive search finite


class Maker:
    """Each part is made as its text together with a function of a situation and variables."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.preconditions, self.effects, self.procedures = {}, {}, {}
        self.start = {"time": 0, "at": self.random.choice(SPOTS)}
        self.start |= {spot: self.random.random() < 0.5 for spot in SPOTS}
        lights = "".join(f" && {'' if self.start[s] else '!'}On({s})" for s in SPOTS)
        lines = ["type Spot = 0..2;", f"initially time = 0 && at = {self.start['at']}{lights};"]
        lines += [self.action(name) for name in "abc"]
        bad, self.is_undesirable = self.condition([], 1)
        rare = self.random.choice(range(1, 8))
        lines.append(f"defined Undesirable := time = {rare} && {bad};")
        self.undesirable = lambda s: s["time"] == rare and self.is_undesirable(s, {})
        body, again = self.statement(["k"], 2), self.statement(["k"], 1)
        lines.append(f"void p(k) {{ choose {body[0]} or {{ test(k > 0); {again[0]} p(k - 1); }} }}")
        recur = sequence(
            check(lambda s, v: v["k"] > 0), again[1], self.call(lambda s, v: v["k"] - 1)
        )
        self.procedures["p"] = choice(body[1], recur)
        main, self.main = self.statement([], 4, calls=True)
        self.text = "\n".join([*lines, f"proc main() {main}"])

    def term(self, names):
        kind = self.random.choice(["number", "at", "next", *names, *names])
        if kind == "number":
            number = self.random.choice(SPOTS)
            return str(number), lambda s, v: number
        if kind == "next":
            return "((at + 1) % 3 + 0)", lambda s, v: (s["at"] + 1) % 3
        return kind, lambda s, v: s["at"] if kind == "at" else v[kind]

    def condition(self, names, depth):
        kind = self.random.randrange(9 if depth else 3)
        (a, left), (b, right) = self.term(names), self.term(names)
        if kind < 3:
            return [
                (f"On({a})", lambda s, v: s[left(s, v)]),
                (f"{a} != {b}", lambda s, v: left(s, v) != right(s, v)),
                (f"{a} <= {b}", lambda s, v: left(s, v) <= right(s, v)),
            ][kind]
        x = f"q{len(names)}"
        inner = [*names, x] if kind > 5 else names
        (p, first), (q, second) = self.condition(inner, depth - 1), self.condition(inner, depth - 1)

        def each(s, v):
            return [first(s, v | {x: spot}) for spot in SPOTS]

        return [
            (f"!({p})", lambda s, v: not first(s, v)),
            (f"({p} && {q})", lambda s, v: first(s, v) and second(s, v)),
            (f"({p} || {q})", lambda s, v: first(s, v) or second(s, v)),
            (f"exists(Spot {x}) ({p})", lambda s, v: any(each(s, v))),
            (f"forall(Spot {x}) ({p})", lambda s, v: all(each(s, v))),
            (
                f"({x} <= 1 && ({p}) && {x} = {a})",
                lambda s, v: left(s, v) <= 1 and first(s, v | {x: left(s, v)}),
            ),
        ][kind - 3]

    def action(self, name):
        (possible, self.preconditions[name]), (when, applies) = (
            self.condition(["n"], 1) for _ in range(2)
        )
        (spot, where), (goal, whither) = self.term(["n"]), self.term(["n"])
        lit = self.random.random() < 0.5

        def effects(s, v):
            moved = {"at": whither(s, v)} if applies(s, v) else {}
            return s | {"time": s["time"] + 1, where(s, v): lit} | moved

        self.effects[name] = effects
        return f"""action {name}(Spot n) possible when time < {LONGEST} && {possible};
            occurrence {name}(n) results in time = t + 1 && {"" if lit else "!"}On({spot})
                when time = t;
            occurrence {name}(n) results in at = {goal} when {when};"""

    def do(self, name, argument):
        def run(s, v):
            given = {"n": argument(s, v)}
            if s["time"] < LONGEST and self.preconditions[name](s, given):
                following = self.effects[name](s, given)
                if not self.undesirable(following):
                    yield following, (f"{name}({given['n']})",)

        return run

    def call(self, argument):
        return lambda s, v: self.procedures["p"](s, {"k": argument(s, v)})

    def primitive(self, names):
        name, (text, argument) = self.random.choice("abc"), self.term(names)
        return f"{name}({text});", self.do(name, argument)

    def statement(self, names, depth, calls=False):
        kind = self.random.randrange(12 if depth else 3)
        if kind < 2:
            return self.primitive(names)
        p, holds = self.condition(names, 2)
        if kind == 2:
            return f"test({p});", check(holds)
        if kind == 3:
            each = [self.do(name, lambda s, v, spot=spot: spot) for name, spot in ACTIONS]
            return "pick(any) { primitiveAction(any); do(any); }", choice(*each)
        if kind == 4 and calls:
            text, argument = self.term(names)
            return f"p({text});", self.call(argument)
        if kind == 5:
            x = f"x{len(names)}"
            a, body = self.statement([*names, x], depth - 1, calls)
            return f"pick(Spot {x}) {a}", lambda s, v: (
                end for spot in SPOTS for end in body(s, v | {x: spot})
            )
        (a, first), (b, second) = (self.statement(names, depth - 1, calls) for _ in range(2))
        c, action = self.primitive(names)
        fails = check(lambda s, v: not holds(s, v))
        return {
            6: (f"{{ star {{ {a} {c} }} }}", star(sequence(first, action))),
            7: (
                f"while ({p}) {{ {c} {a} }}",
                sequence(star(sequence(check(holds), action, first)), fails),
            ),
            8: (
                f"if ({p}) {{ {a} }} else {{ {b} }}",
                choice(sequence(check(holds), first), sequence(fails, second)),
            ),
            9: (f"{{ choose {{ {a} }} or {{ {b} }} }}", choice(first, second)),
        }.get(kind, (f"{{ {a} {b} }}", sequence(first, second)))


def check(holds):
    return lambda s, v: [(s, ())] if holds(s, v) else []


def choice(*options):
    return lambda s, v: (end for option in options for end in option(s, v))


def sequence(first, *rest):
    if not rest:
        return first
    return lambda s, v: (
        (last, done + more)
        for middle, done in first(s, v)
        for last, more in sequence(*rest)(middle, v)
    )


def star(body):
    return lambda s, v: choice(check(lambda s, v: True), sequence(body, star(body)))(s, v)


def words(plan):
    return None if plan is None else tuple(map(str, plan))


@pytest.mark.parametrize("batch", range(4))
def test_the_reasoner_finds_what_the_naive_interpreter_finds(batch):
    several = 0
    for seed in range(50 * batch, 50 * batch + 50):
        made = Maker(seed)
        expected = [plan for _, plan in made.main(made.start, {})]
        reasoner = reason(made.text)
        every = [words(plan) for plan in reasoner.every_plan().plans(breadth=False)]
        assert sorted(every) == sorted(set(expected)), made.text
        assert words(reasoner.plan().plan) == next(iter(expected), None), made.text
        shortest = words(reasoner.plan(breadth=True).plan)
        if expected:
            assert shortest in expected and len(shortest) == min(map(len, expected)), made.text
        else:
            assert shortest is None, made.text
        several += len(every) > 1
    assert several >= 8
