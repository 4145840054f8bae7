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
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from typing import Any

from ..core.nav.router import Router
from ..core.sim.search import Judge, Verdict, try_seed
from ..core.world.messages import OffbookError
from ..core.world.stage import Stage
from ..core.world.work import finish

Workers = Callable[[], AbstractContextManager[Executor]]
"""Starts some workers, or joins them. It is called again if they are lost."""

MOST_RESTARTS = 3
CONNECT_WITHIN = 30  # seconds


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


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        raise OffbookError(
            'A cluster needs Dask. Install Offbook with its extra: pip install ".[bpy,dask]".'
        ) from error
    try:
        client = Client(address, timeout=CONNECT_WITHIN)
    except (OSError, ValueError) as error:
        raise OffbookError(
            f'No Dask scheduler answers at "{address}". Check the address.'
        ) from error
    with client:
        yield client.get_executor(pure=False)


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
    while True:
        for stage in islice(waiting, at_once - len(running)):
            unfinished[stage.seed] = stage
            running.add(executor.submit(judged, stage, judge))
        if not running:
            return
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for future in done:
            verdict = future.result()
            del unfinished[verdict.seed]
            yield verdict
