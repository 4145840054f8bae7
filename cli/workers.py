"""Where seeds are tried, for a search or for learning.

Each kind of worker is a `concurrent.futures.Executor`.
"""

import argparse
import multiprocessing
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from tqdm import tqdm

from ..core.nav.router import Router
from ..core.world.messages import Level, Message, OffbookError
from ..core.world.stage import Stage
from ..core.world.work import Work, finish
from .cluster import LOOK_EVERY, Cluster, dask_cluster
from .shared import report

Workers = Callable[[], AbstractContextManager[Executor]]
"""Starts some workers, or joins them. It is called again if they are lost."""

Brief = TypeVar("Brief")
Outcome = TypeVar("Outcome")
Trial = Callable[[Stage, Brief, Router], Work[Outcome]]
"""Runs one seed's Stage. The brief is the same for every seed."""

CUT_SHORT = 4  # the exit code
MOST = 10_000
MOST_RESTARTS = 3
ON_A_CLUSTER = 64  # seeds in hand at once, unless --jobs says otherwise


def how_many(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= MOST:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {MOST}")
    return int(text)


def add_worker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=how_many, metavar="N", help="how many at once (default: all cores)"
    )
    parser.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to send them to")


def chosen_workers(options: argparse.Namespace) -> tuple[Workers, int]:
    """And how many seeds to have in hand at once."""
    # Another process could not import an installed extension by the name that it has here.
    is_extension = __name__.startswith("bl_ext.")
    if is_extension and (options.cluster or (options.jobs or 1) > 1):
        raise OffbookError(
            "Inside Blender, seeds are tried one at a time. For --jobs or --cluster, install the "
            'offbook command, as in: pip install ".[bpy,dask]".'
        )
    if options.cluster:
        return partial(dask_cluster, options.cluster), options.jobs or ON_A_CLUSTER
    jobs = 1 if is_extension else options.jobs or os.cpu_count() or 1
    return (InThisProcess, 1) if jobs == 1 else (partial(processes, jobs), 2 * jobs)


def gather(coming: Iterator[Outcome], count: int, doing: str) -> list[Outcome]:
    """Seeds that have finished are kept, whatever becomes of the rest."""
    found = []
    try:
        for outcome in tqdm(coming, total=count, desc=doing, unit="take"):
            found.append(outcome)
    except OffbookError as failure:
        if not found:
            raise
        report(failure.message)
        report(Message(Level.WARNING, f"Only {len(found)} of the {count} seeds were tried."))
    return found


def _tried(trial: Trial[Brief, Outcome], brief: Brief, stage: Stage) -> tuple[int, Outcome]:
    return stage.seed, finish(trial(stage, brief, Router(stage.scenery)))


class InThisProcess(Executor):
    def submit(self, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(job(*arguments, **named))
        return future


def processes(count: int) -> Executor:
    """They start afresh, and so without Blender."""
    return ProcessPoolExecutor(count, mp_context=multiprocessing.get_context("spawn"))


def outcomes(
    trial: Trial[Brief, Outcome],
    stages: Iterable[Stage],
    brief: Brief,
    workers: Workers,
    at_once: int,
) -> Iterator[Outcome]:
    """In the order in which they come. What a lost worker was doing is done again."""
    waiting, unfinished = iter(stages), dict[int, Stage]()
    job = partial(_tried, trial, brief)
    for _ in range(MOST_RESTARTS + 1):
        try:
            with workers() as executor:
                yield from _work_through(waiting, unfinished, job, executor, at_once)
            return
        except BrokenExecutor:
            continue
    raise OffbookError(
        f"The workers were lost {MOST_RESTARTS + 1} times. They may lack memory: use fewer --jobs."
    )


def _work_through(
    waiting: Iterator[Stage],
    unfinished: dict[int, Stage],
    job: Callable[[Stage], tuple[int, Outcome]],
    executor: Executor,
    at_once: int,
) -> Iterator[Outcome]:
    running = {executor.submit(job, stage) for stage in unfinished.values()}
    try:
        while True:
            for stage in islice(waiting, at_once - len(running)):
                unfinished[stage.seed] = stage
                running.add(executor.submit(job, stage))
            if not running:
                return
            done, _ = wait(running, LOOK_EVERY, FIRST_COMPLETED)
            yield from _take_finished(running, unfinished)
            failed = done & running
            if isinstance(executor, Cluster) and (failed or not done):
                executor.check()
            for future in failed:
                _raise_failure(future)
    except OffbookError:
        yield from _take_finished(running, unfinished)
        raise


def _take_finished(
    running: set[Future[tuple[int, Outcome]]], unfinished: dict[int, Stage]
) -> Iterator[Outcome]:
    for future in [each for each in running if each.done()]:
        if not (future.cancelled() or future.exception()):
            running.remove(future)
            seed, outcome = future.result()
            del unfinished[seed]
            yield outcome


def _raise_failure(future: Future[Any]) -> None:
    """Dask cancels what it has lost track of."""
    error = BrokenExecutor() if future.cancelled() else future.exception()
    if isinstance(error, OffbookError | BrokenExecutor):
        raise error
    raise OffbookError(
        f"A worker failed: {error!r}. Read its log, or run with --jobs 1 and no --cluster."
    ) from error
