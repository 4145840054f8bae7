"""A disk that fills up."""

from contextlib import contextmanager

import pytest


@contextmanager
def room_for(size):
    """No file of this process, or of one that it starts, can grow past so many bytes."""
    resource = pytest.importorskip("resource", reason="Windows cannot limit a file's size")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
