"""Keeps the results of the last bake by their inputs, so that the next need not work them out."""

import hashlib
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any, TypeVar

import numpy as np

Value = TypeVar("Value")


class Memo:
    """Nothing in it may point into the file, or be changed once it is in."""

    def __init__(self) -> None:
        self._now: dict[Hashable, Any] = {}
        self._before: dict[Hashable, Any] = {}

    def begin(self) -> None:
        """Start a bake, and drop whatever the last one did not ask for."""
        self._before, self._now = self._now, {}

    def forget(self) -> None:
        self._before, self._now = {}, {}

    def get(self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        """The key must hold all that the result depends on."""
        if key not in self._now:
            self._now[key] = self._before.pop(key) if key in self._before else work_out()
        value: Value = self._now[key]
        return value

    def checked(
        self, key: Hashable, work_out: Callable[[], Value], holds: Callable[[Value], bool]
    ) -> Value:
        """For a result that knows what else it depends on, only once it has been worked out."""
        for kept in (self._now, self._before):
            if key in kept and not holds(kept[key]):
                del kept[key]
        return self.get(key, work_out)


MEMO = Memo()


def digest_of(*values: Any) -> str:
    """Of arrays, dataclasses and plain data. Unlike a Stage's fingerprint, it is exact."""
    digest = hashlib.sha1(usedforsecurity=False)
    _feed(digest, values)
    return digest.hexdigest()


def _feed(digest: Any, value: Any) -> None:
    if isinstance(value, np.ndarray):
        digest.update(f"{value.dtype.str}{value.shape}".encode())
        digest.update(np.ascontiguousarray(value))
    elif isinstance(value, np.generic):
        _feed(digest, value.item())
    elif isinstance(value, str | bytes | int | float | slice | range | Enum | None):
        digest.update(f"{value!r},".encode())
    else:
        digest.update(b"(")
        for member in _members(value):
            _feed(digest, member)
        digest.update(b")")


def _members(value: Any) -> Any:
    if is_dataclass(value):
        return (getattr(value, field.name) for field in fields(value))
    if isinstance(value, dict):
        return value.items()
    return sorted(value) if isinstance(value, set | frozenset) else value
