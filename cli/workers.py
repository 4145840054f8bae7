"""Where a search's seeds are tried. Each kind of worker is a `concurrent.futures.Executor`."""

import multiprocessing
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
from itertools import islice
from typing import Any

from ..core.nav.router import Router
from ..core.takes.search import Judge, Verdict, try_seed
from ..core.world.messages import OffbookError
from ..core.world.stage import Stage
from ..core.world.work import finish
from .cluster import LOOK_EVERY, Cluster

Workers = Callable[[], AbstractContextManager[Executor]]
"""Starts some workers, or joins them. It is called again if they are lost."""

MOST_RESTARTS = 3


def judged(stage: Stage, judge: Judge) -> Verdict:
    return finish(try_seed(stage, judge, Router(stage.scenery)))


class InThisProcess(Executor):
    def submit(self, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(job(*arguments, **named))
        return future


def processes(count: int) -> Executor:
    """They start afresh, and so without Blender."""
    return ProcessPoolExecutor(count, mp_context=multiprocessing.get_context("spawn"))


def verdicts(
    stages: Iterable[Stage], judge: Judge, workers: Workers, at_once: int
) -> Iterator[Verdict]:
    """In the order in which they come. What a lost worker was doing is done again."""
    waiting, unfinished = iter(stages), dict[int, Stage]()
    for _ in range(MOST_RESTARTS + 1):
        try:
            with workers() as executor:
                yield from _work_through(waiting, unfinished, judge, executor, at_once)
            return
        except BrokenExecutor:
            continue
    raise OffbookError(
        f"The workers were lost {MOST_RESTARTS + 1} times. They may lack memory: use fewer --jobs."
    )


def _work_through(
    waiting: Iterator[Stage],
    unfinished: dict[int, Stage],
    judge: Judge,
    executor: Executor,
    at_once: int,
) -> Iterator[Verdict]:
    running = {executor.submit(judged, stage, judge) for stage in unfinished.values()}
    try:
        while True:
            for stage in islice(waiting, at_once - len(running)):
                unfinished[stage.seed] = stage
                running.add(executor.submit(judged, stage, judge))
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
    running: set[Future[Verdict]], unfinished: dict[int, Stage]
) -> Iterator[Verdict]:
    for future in [each for each in running if each.done()]:
        if not (future.cancelled() or future.exception()):
            running.remove(future)
            del unfinished[future.result().seed]
            yield future.result()


def _raise_failure(future: Future[Verdict]) -> None:
    """Dask cancels what it has lost track of."""
    error = BrokenExecutor() if future.cancelled() else future.exception()
    if isinstance(error, OffbookError | BrokenExecutor):
        raise error
    raise OffbookError(
        f"A worker failed: {error!r}. Read its log, or search with --jobs 1 and no --cluster."
    ) from error
