"""A Dask cluster as an Executor that finds out, and says, when it cannot do the work."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from typing import Any

from ..core.world.messages import OffbookError
from .shared import version

# All in seconds.
ANSWER_WITHIN = 10
WORKERS_WITHIN = 10  # for a first worker to join, or a lost one to come back
CLOSE_WITHIN = 2
LOOK_EVERY = 1
INSTALL = 'Install this version of Offbook there, as in: pip install ".[dask]".'


class Cluster(Executor):
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._executor = client.get_executor(pure=False)
        self._examined: set[str] = set()
        self._had_workers_at = time.monotonic()

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        with self._reaching():
            return self._executor.submit(job, *arguments, **named)

    def wait_until_ready(self) -> None:
        self._examine_scheduler()
        while not self.check():
            time.sleep(LOOK_EVERY)

    def check(self) -> bool:
        """Whether it has a worker now. It refuses if the work cannot go on."""
        with self._reaching():
            workers = set(self._client.nthreads(callback_timeout=ANSWER_WITHIN))
        if newcomers := workers - self._examined:
            self._examine_workers(sorted(newcomers))
        if workers:
            self._had_workers_at = time.monotonic()
        elif time.monotonic() - self._had_workers_at > WORKERS_WITHIN:
            raise OffbookError(
                f'The Dask scheduler at "{self._address}" has had no workers for {WORKERS_WITHIN} '
                f"seconds. Start some, as in: dask worker {self._address}"
            )
        return bool(workers)

    def _examine_scheduler(self) -> None:
        try:
            answer = self._client.run_on_scheduler(version, callback_timeout=ANSWER_WITHIN)
        except Exception as error:  # whatever it raised, as it tried to import Offbook
            answer = error
        if isinstance(answer, OSError):
            raise self._lost() from answer
        _check_version(f'scheduler at "{self._address}"', answer)

    def _examine_workers(self, workers: list[str]) -> None:
        """One that is busy or has gone is left until the next check."""
        with self._reaching(), suppress(TimeoutError):
            answers = self._client.run(
                version, workers=workers, on_error="return", callback_timeout=ANSWER_WITHIN
            )
            for worker, answer in answers.items():
                if not isinstance(answer, OSError):
                    _check_version(f'worker at "{worker}"', answer)
                    self._examined.add(worker)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except OffbookError:
            raise
        except Exception as error:  # Dask has many, by how far its client has got in giving up
            raise self._lost() from error

    def _lost(self) -> OffbookError:
        return OffbookError(
            f'The Dask scheduler at "{self._address}" has stopped answering. Start it again, or '
            "run without --cluster."
        )


def _check_version(machine: str, answer: object) -> None:
    if isinstance(answer, Exception):
        raise OffbookError(f"The Dask {machine} cannot load Offbook: {answer}. {INSTALL}")
    if answer != version():
        raise OffbookError(f"The Dask {machine} has Offbook {answer}, not {version()}. {INSTALL}")


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        raise OffbookError(
            'A cluster needs Dask. Install Offbook with its extra: pip install ".[bpy,dask]".'
        ) from error
    # Its tracebacks would bury the message that says what to do.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=ANSWER_WITHIN)
    except (OSError, ValueError) as error:
        raise OffbookError(
            f'No Dask scheduler answers at "{address}". Check the address.'
        ) from error
    try:
        cluster = Cluster(client, address)
        cluster.wait_until_ready()
        yield cluster
    finally:
        with suppress(OSError):  # a scheduler that is lost cannot be told
            client.close(timeout=CLOSE_WITHIN)
