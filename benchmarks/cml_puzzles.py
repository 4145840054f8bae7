"""Blocks-world and gripper problems, each in CML and in PDDL with the same states and actions."""

import random
from typing import NamedTuple

ANY_ACTION = "pick(a) { primitiveAction(a); do(a); }"
BLIND = f"proc main() {{ star {ANY_ACTION} test(goal); }}"
BOUNDED = f"""
proc planner(n) {{ choose test(goal); or {{ test(n > 0); {ANY_ACTION} planner(n - 1); }} }}
proc main() {{ planner(100); }}"""

BLOCKS_CML = """
action pickup(Block x) possible when Clear(x) && OnTable(x) && Empty;
action putdown(Block x) possible when Holding(x);
action stack(Block x, Block y) possible when x != y && Holding(x) && Clear(y);
action unstack(Block x, Block y) possible when x != y && On(x, y) && Clear(x) && Empty;
occurrence pickup(x) results in Holding(x) && !Clear(x) && !OnTable(x) && !Empty;
occurrence putdown(x) results in !Holding(x) && Clear(x) && OnTable(x) && Empty;
occurrence stack(x, y) results in !Holding(x) && !Clear(y) && Clear(x) && On(x, y) && Empty;
occurrence unstack(x, y) results in Holding(x) && Clear(y) && !Clear(x) && !On(x, y) && !Empty;
"""
BLOCKS_PDDL = """(define (domain puzzle) (:requirements :strips)
(:predicates (on ?x ?y) (ontable ?x) (clear ?x) (empty) (holding ?x))
(:action pickup :parameters (?x) :precondition (and (clear ?x) (ontable ?x) (empty))
 :effect (and (holding ?x) (not (clear ?x)) (not (ontable ?x)) (not (empty))))
(:action putdown :parameters (?x) :precondition (and (holding ?x))
 :effect (and (not (holding ?x)) (clear ?x) (ontable ?x) (empty)))
(:action stack :parameters (?x ?y) :precondition (and (holding ?x) (clear ?y))
 :effect (and (not (holding ?x)) (not (clear ?y)) (clear ?x) (on ?x ?y) (empty)))
(:action unstack :parameters (?x ?y) :precondition (and (on ?x ?y) (clear ?x) (empty))
 :effect (and (holding ?x) (clear ?y) (not (clear ?x)) (not (on ?x ?y)) (not (empty)))))"""

GRIPPER_CML = """
type Room = {rooma, roomb};
type Hand = {left, right};
initially robot = rooma && Free(left) && Free(right) && forall(Ball b) at(b) = rooma;
action move(Room r) possible when robot != r;
action take(Ball b, Room r, Hand h) possible when at(b) = r && robot = r && Free(h);
action drop(Ball b, Room r, Hand h) possible when at(b) = h && robot = r;
occurrence move(r) results in robot = r;
occurrence take(b, r, h) results in at(b) = h && !Free(h);
occurrence drop(b, r, h) results in at(b) = r && Free(h);
defined goal := forall(Ball b) at(b) = roomb;
"""
GRIPPER_PDDL = """(define (domain puzzle) (:requirements :strips)
(:predicates (room ?r) (ball ?b) (hand ?h) (robot ?r) (at ?b ?r) (free ?h) (carry ?b ?h))
(:action move :parameters (?a ?b) :precondition (and (room ?a) (room ?b) (robot ?a))
 :effect (and (robot ?b) (not (robot ?a))))
(:action take :parameters (?b ?r ?h)
 :precondition (and (ball ?b) (room ?r) (hand ?h) (at ?b ?r) (robot ?r) (free ?h))
 :effect (and (carry ?b ?h) (not (at ?b ?r)) (not (free ?h))))
(:action drop :parameters (?b ?r ?h)
 :precondition (and (ball ?b) (room ?r) (hand ?h) (carry ?b ?h) (robot ?r))
 :effect (and (at ?b ?r) (free ?h) (not (carry ?b ?h)))))"""


class Puzzle(NamedTuple):
    name: str
    cml: str
    """Its knowledge, with no `main`."""
    domain: str
    problem: str


Fact = tuple[str, ...]


def blocks(count: int) -> Puzzle:
    """From two shuffled towers to one tower in order."""
    names = [f"b{number}" for number in range(count)]
    shuffled = random.Random(count).sample(names, count)
    start: list[Fact] = [("Empty",)]
    for tower in (shuffled[: count // 2], shuffled[count // 2 :]):
        start += [("Clear", tower[0]), ("OnTable", tower[-1]), *_stacked(tower)]
    cml = f"""type Block = {{{", ".join(names)}}};
        initially {_in_cml(start)}; defined goal := {_in_cml(_stacked(names))}; {BLOCKS_CML}"""
    return Puzzle(f"{count} blocks", cml, BLOCKS_PDDL, _problem(names, start, _stacked(names)))


def gripper(count: int) -> Puzzle:
    balls, rooms, hands = [f"b{n}" for n in range(count)], ["rooma", "roomb"], ["left", "right"]
    start: list[Fact] = [("robot", "rooma"), *(("room", room) for room in rooms)]
    start += [(word, hand) for hand in hands for word in ("hand", "free")]
    start += [fact for ball in balls for fact in (("ball", ball), ("at", ball, "rooma"))]
    problem = _problem(balls + rooms + hands, start, [("at", ball, "roomb") for ball in balls])
    cml = f"type Ball = {{{', '.join(balls)}}}; {GRIPPER_CML}"
    return Puzzle(f"{count} balls", cml, GRIPPER_PDDL, problem)


def _stacked(tower: list[str]) -> list[Fact]:
    return [("On", tower[at], tower[at + 1]) for at in range(len(tower) - 1)]


def _in_cml(facts: list[Fact]) -> str:
    return " && ".join(f"{name}({', '.join(arguments)})" for name, *arguments in facts)


def _problem(objects: list[str], start: list[Fact], goal: list[Fact]) -> str:
    first, last = (" ".join(f"({' '.join(fact)})" for fact in facts) for facts in (start, goal))
    return f"""(define (problem one) (:domain puzzle) (:objects {" ".join(objects)})
        (:init {first}) (:goal (and {last})))"""
