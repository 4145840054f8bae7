"""The mind of every creature that has a table."""

from dataclasses import replace

import numpy as np

from ...orders.view import View
from ...vocabulary.drives import NO_ACTION
from ...world.messages import Level, OffbookError
from ...world.stage import Stage, Text
from .checking import report_slips
from .habits import Habits
from .reading import read_table
from .sheet import TableError
from .species import Species
from .table import Table


class BehaviorTables:
    """It follows the View's Stage, so a preview may swap tables between steps."""

    def __init__(self, view: View) -> None:
        self._habits = Habits(len(view.bodies))
        self._species: dict[Text, Species] = {}
        self._stage: Stage | None = None
        self._take_up_tables(view)

    def decide(self, view: View) -> None:
        if view.stage is not self._stage:
            if _outline(view.stage) != _outline(self._stage or view.stage):
                self._take_up_tables(view)
            self._stage = view.stage
        if self._species and view.thinks:
            moment = view.moment()
            for species in self._species.values():
                species.think(view, moment)

    def _take_up_tables(self, view: View) -> None:
        """Those who share a table think together. Each keeps its drives and its action."""
        stage, users = view.stage, dict[Text, list[int]]()
        for index, character in enumerate(stage.directed):
            if character.table and character.track is None:
                users.setdefault(character.table, []).append(index)
        before, self._species = self._species, {}
        has_table = np.zeros(len(view.bodies), dtype=bool)
        for text, indices in users.items():
            if table := self._table(view, text, stage.directed[indices[0]].name, before):
                species = Species(view, text.name, table, indices, self._habits)
                self._species[text], has_table[species.rows] = species, True
                report_slips(view, text.name, table, indices)
        lapsed = np.flatnonzero(~has_table & (view.drives.action != NO_ACTION))
        self._habits.release(view, lapsed)
        view.drives.action[lapsed] = NO_ACTION
        self._stage = stage

    def _table(
        self, view: View, text: Text, user: str, before: dict[Text, Species]
    ) -> Table | None:
        """A mistake refuses a bake. Typed during a preview, it leaves the last good table on."""
        view.log.retract(("table", text.name))
        try:
            return read_table(text.body)
        except TableError as error:
            refusal = OffbookError(
                f'The table "{text.name}" has a mistake. {error}', user, None, text.name, error.line
            )
        if self._stage is None:
            raise refusal
        view.log.say(("table", text.name), replace(refusal.message, level=Level.WARNING))
        return next((old.table for key, old in before.items() if key.name == text.name), None)


def _outline(stage: Stage) -> object:
    """What the tables' orders depend on. A drag in a preview changes none of it."""
    return len(stage.targets), [(each.table, each.speed, each.noun) for each in stage.directed]
