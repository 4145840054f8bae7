"""What minds keep about each body that percepts can read: its drives and its current action."""

import numpy as np

from ..world.arrays import Floats

NO_ACTION = -1


class Drives:
    def __init__(self, count: int) -> None:
        self.actions: list[str] = []
        self.action = np.full(count, NO_ACTION)
        """By row: an index into `actions`."""
        self.sounded_at = np.full(count, -np.inf)
        """The second at which it last made a sound."""
        self.levels: dict[str, Floats] = {}
        """By name, in lower case: each row's level, from 0 to 1."""

    def level(self, name: str) -> Floats:
        """Every row's level, to read or to change in place."""
        if name not in self.levels:
            self.levels[name] = np.zeros(len(self.action))
        return self.levels[name]

    def action_number(self, name: str) -> int:
        if name not in self.actions:
            self.actions.append(name)
        return self.actions.index(name)
