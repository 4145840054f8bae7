"""Reading a scene moves things about and puts them back, which must not pass for an edit."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Measuring:
    is_on = False


@contextmanager
def measuring(context: Any) -> Iterator[None]:
    context.view_layer.update()  # so that a real edit is reported first
    Measuring.is_on = True
    try:
        yield
    finally:
        try:
            context.view_layer.update()
        finally:
            Measuring.is_on = False
