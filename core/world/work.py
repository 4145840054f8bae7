"""Long jobs are generators, so that a caller can show progress and stop them without threads."""

from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")


class Progress(NamedTuple):
    doing: str
    fraction: float
    """Of the whole job, from 0 to 1."""
    blocks: bool = False
    """What comes next takes long, and cannot give way."""


Work = Generator[Progress | None, None, Result]
"""Yields its progress, or None just to give way, and returns its result."""


def finish(work: Work[Result], watch: Callable[[Progress], None] | None = None) -> Result:
    """Run a job to its end."""
    try:
        while True:
            progress = next(work)
            if progress and watch:
                watch(progress)
    except StopIteration as stop:
        result: Result = stop.value
        return result
    finally:
        work.close()


def share(work: Work[Result], start: float, end: float) -> Work[Result]:
    """A job as one part of a larger one, between two fractions of it."""
    try:
        while True:
            progress = next(work)
            if progress:
                progress = progress._replace(fraction=start + progress.fraction * (end - start))
            yield progress
    except StopIteration as stop:
        result: Result = stop.value
        return result
    finally:
        work.close()
