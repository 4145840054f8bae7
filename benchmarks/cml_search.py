"""Breadth-first search by the CML reasoner and by pyperplan, from text to plan, in CPU time."""

import gc
import platform
import tempfile
import time
from collections.abc import Callable, Sized
from functools import partial
from pathlib import Path

from cml_puzzles import BLIND, BOUNDED, Puzzle, blocks, gripper
from pyperplan.planner import search_plan
from pyperplan.search import breadth_first_search

from offbook.core.minds.cml.language import Reasoner, parse

ROUNDS = 3


def with_cml(text: str) -> Sized | None:
    parse.cache_clear()
    return Reasoner(parse(text)).plan(breadth=True).plan


def with_pyperplan(puzzle: Puzzle) -> Sized | None:
    with tempfile.TemporaryDirectory() as folder:
        domain, problem = Path(folder, "domain.pddl"), Path(folder, "problem.pddl")
        domain.write_text(puzzle.domain)
        problem.write_text(puzzle.problem)
        return search_plan(str(domain), str(problem), breadth_first_search, None)


def fastest(solve: Callable[[], Sized | None]) -> tuple[float, int]:
    times = []
    for _ in range(ROUNDS):
        gc.collect()
        began = time.process_time()
        plan = solve()
        times.append(time.process_time() - began)
    assert plan is not None
    return min(times), len(plan)


def main() -> None:
    print(f"Python {platform.python_version()} on {platform.machine()}, best of {ROUNDS}, seconds")
    print(f"{'problem':<10}{'steps':>6}{'pyperplan':>11}{'star':>8}{'planner(n)':>12}")
    for puzzle in (blocks(5), blocks(6), blocks(7), gripper(6), gripper(8), gripper(10)):
        peer, steps = fastest(partial(with_pyperplan, puzzle))
        star, bounded = (fastest(partial(with_cml, puzzle.cml + way)) for way in (BLIND, BOUNDED))
        assert steps == star[1] == bounded[1], "the shortest plans differ in length"
        print(f"{puzzle.name:<10}{steps:>6}{peer:>11.3f}{star[0]:>8.3f}{bounded[0]:>12.3f}")


if __name__ == "__main__":
    main()
