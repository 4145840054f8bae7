"""From a sheet's cells to a Table, or to an error that names the cell at fault."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeGuard, TypeVar

import numpy as np

from ...vocabulary.percepts import Ask, Condition, Scope, Vocabulary, nodes, parse_condition, scoped
from ...world.messages import OffbookError
from ...world.spelling import nearest_spelling, plain
from . import cells
from .labels import OF_A_DRIVE, Setting, SettingLabel, definition_in, setting_of
from .sheet import HIDDEN, RANGE, VIEW, Row, Sheet, TableError, number_in, read_sheet
from .table import Action, Drive, Mode, Pace, PerceptRow, Table

Value = TypeVar("Value")

USUAL_RISES = {"hunger": 0.02, "thirst": 0.02, "tiredness": 0.01, "fear": -0.1}
USUAL_STARTS = {"hunger": (0.4, 0.8), "fear": (0.0, 0.0)}
OTHER_RISE, OTHER_START = 0.02, (0.0, 0.4)
USUAL_RELIEF = -0.15
RELIEVED_BY = {
    "hunger": re.compile(r"(eat|feed|graz|peck)(e|s|es|ing)?\b"),
    "thirst": re.compile(r"drink(s|ing)?\b"),
    "tiredness": re.compile(r"(rest|sleep)(s|ing)?\b"),
}
"""With no cell to say otherwise, an action or a clip with such a name relieves the drive."""

_FIELDS: dict[Setting, tuple[str, Callable[[str], Any]]] = {
    Setting.STYLE: ("travel", cells.travel),
    Setting.ANIMATION: ("clip", cells.clip),
    Setting.SOUND: ("sound", cells.word),
    Setting.TARGET: ("target", cells.word),
    Setting.SPEED: ("pace", cells.pace),
    Setting.DISTANCE: ("distance", cells.metres),
    Setting.LEAST_DURATION: ("least_duration", cells.seconds),
    Setting.INTERRUPTS: ("interrupts", cells.truth),
    Setting.CONSUMES: ("consumes", cells.word),
}


def read_table(text: str) -> Table:
    return _Reader(read_sheet(text)).table()


def _read(reader: Callable[[str], Value], cell: str, row: Row, column: str = "") -> Value:
    try:
        return reader(cell)
    except OffbookError as error:
        raise TableError(str(error), row.line, row.label, column) from None


class _Reader:
    def __init__(self, sheet: Sheet) -> None:
        self._names = sheet.actions
        self._settings: dict[SettingLabel, Row] = {}
        self._percept_rows: list[Row] = []
        self._definitions: dict[str, Condition] = {}
        _check_actions(sheet)
        above = [Row(line[0], line[1:], line=1) for line in sheet.titles if setting_of(line[0])]
        for row in [*(row for row in above if row.cells), *sheet.rows]:
            if not row.is_comment:
                self._sort(row)

    def table(self) -> Table:
        drives = [*dict.fromkeys(label.drive for label in self._settings if label.drive)]
        vocabulary = Vocabulary(self._definitions, self._names, drives)
        self._define(vocabulary)
        percepts = tuple(self._percept(row, vocabulary) for row in self._percept_rows)
        weights = [
            [_read(cells.weight, cell, row, name) for name, cell in self._by_action(row)]
            for row in self._percept_rows
        ]
        actions = tuple(map(self._action, range(len(self._names))))
        asked = (node for each in percepts for node in nodes(each.condition))
        drives += [plain(ask.word) for ask in asked if _is_ask(ask, "drive")]
        return Table(
            actions,
            percepts,
            np.array(weights).reshape(len(percepts), len(actions)),
            tuple(self._drive(name, actions) for name in dict.fromkeys(drives)),
            self._single(Setting.MODE, cells.mode) or Mode.HIGHEST,
        )

    def _sort(self, row: Row) -> None:
        label = setting_of(row.label)
        if not row.label:
            raise TableError("this row has no name. Put a percept in its first cell.", row.line)
        if label is None:
            self._percept_rows.append(row)
            return
        if label in self._settings:
            problem = f"line {self._settings[label].line} sets this already. Remove one of the two."
            raise TableError(problem, row.line, row.label)
        self._settings[label] = row

    def _by_action(self, row: Row) -> list[tuple[str, str]]:
        return list(zip(self._names, row.cells, strict=False))

    def _define(self, vocabulary: Vocabulary) -> None:
        """The user's own percepts may use one another in any order, but not in a circle."""
        waiting: dict[str, tuple[Row, str]] = {}
        for row in self._percept_rows:
            if definition := definition_in(row.label):
                if plain(definition[0]) in map(plain, (*waiting, *self._names)):
                    problem = f'"{definition[0]}" names something else in this table. Rename it.'
                    raise TableError(problem, row.line, row.label)
                waiting[definition[0]] = row, definition[1]
        while waiting:
            for name, (row, text) in waiting.items():
                with suppress(OffbookError):
                    self._definitions[name] = _condition(text, row, vocabulary)
            left = {name: own for name, own in waiting.items() if name not in self._definitions}
            if len(left) == len(waiting):
                _refuse_definitions(left, vocabulary)
            waiting = left

    def _percept(self, row: Row, vocabulary: Vocabulary) -> PerceptRow:
        if definition := definition_in(row.label):
            return PerceptRow(definition[0], self._definitions[definition[0]])
        if any(cell and number_in(cell) is None for cell in row.cells):
            _refuse_if_a_setting(row)
        return PerceptRow(row.label, _condition(row.label, row, vocabulary))

    def _action(self, column: int) -> Action:
        name, given = self._names[column], {}
        for label, row in self._settings.items():
            if label.setting in _FIELDS and any(row.cells[column : column + 1]):
                field, reader = _FIELDS[label.setting]
                given[field] = _read(reader, row.cells[column], row, name)
        if "travel" not in given:
            given["travel"] = cells.travel("")
            with suppress(OffbookError):  # a column called Wander wanders
                given["travel"] = cells.travel(name)
        if given.get("clip") == "run":
            given.setdefault("pace", Pace(of_top=1))
        action = Action(name, **given)
        if "consumes" not in given and _relieves(action, "hunger"):
            return replace(action, consumes=self._food_of(action))
        return action

    def _food_of(self, action: Action) -> str:
        """A row `Eating(feed)` says what Eating consumes."""
        pattern = re.compile(rf"\b{re.escape(action.name)} ?\(([^(),]+)", re.IGNORECASE)
        found = (pattern.search(row.label) for row in self._percept_rows)
        return next((match[1].strip(' "') for match in found if match), "")

    def _drive(self, name: str, actions: tuple[Action, ...]) -> Drive:
        effects = [USUAL_RELIEF if _relieves(action, name) else None for action in actions]
        if row := self._settings.get(SettingLabel(Setting.EFFECT, name)):
            own = {key: _read(cells.rate, c, row, key) for key, c in self._by_action(row) if c}
            effects = [own.get(key, usual) for key, usual in zip(self._names, effects, strict=True)]
        starts = self._single(Setting.STARTS, cells.levels, name)
        rises = self._single(Setting.RISES, cells.rate, name)
        return Drive(
            name,
            starts or USUAL_STARTS.get(name, OTHER_START),
            USUAL_RISES.get(name, OTHER_RISE) if rises is None else rises,
            tuple(effects),
        )

    def _single(
        self, setting: Setting, reader: Callable[[str], Value], drive: str = ""
    ) -> Value | None:
        row = self._settings.get(SettingLabel(setting, drive))
        values = [_read(reader, cell, row) for cell in row.cells if cell] if row else []
        if row and len(set(values)) > 1:
            problem = "this is one value for the whole table. Empty all but its first cell."
            raise TableError(problem, row.line, row.label)
        return values[0] if values else None


def _is_ask(node: Condition, percept: str) -> TypeGuard[Ask]:
    return isinstance(node, Ask) and node.percept == percept


def _relieves(action: Action, drive: str) -> bool:
    names = plain(action.name), action.clip
    return drive in RELIEVED_BY and any(map(RELIEVED_BY[drive].match, names))


def _condition(text: str, row: Row, vocabulary: Vocabulary) -> Condition:
    def given(column: str, reader: Callable[[str], Value]) -> Value | None:
        return _read(reader, row.scope[column], row, column) if row.scope.get(column) else None

    scope = Scope(
        given(RANGE, cells.metres), given(VIEW, cells.radians), given(HIDDEN, cells.truth)
    )
    return scoped(_read(lambda cell: parse_condition(cell, vocabulary), text, row), scope)


def _check_actions(sheet: Sheet) -> None:
    if not sheet.actions:
        raise TableError("the header names no action. Add one.", sheet.header_line)
    names = [plain(name) for name in sheet.actions]
    for index, name in enumerate(sheet.actions):
        if plain(name) in names[:index]:
            problem = "two actions have this name. Rename one."
            raise TableError(problem, sheet.header_line, column=name)


def _refuse_definitions(left: dict[str, tuple[Row, str]], vocabulary: Vocabulary) -> None:
    """Each has a mistake of its own, or else they wait for one another."""
    stand_ins = {**vocabulary.definitions, **dict.fromkeys(left, Ask("always"))}
    for row, text in left.values():
        _condition(text, row, replace(vocabulary, definitions=stand_ins))
    row, _ = next(iter(left.values()))
    problem = f"{' and '.join(left)}: a percept cannot be defined by itself. Break the circle."
    raise TableError(problem, row.line, row.label)


def _refuse_if_a_setting(row: Row) -> None:
    """A row of words under an unknown label is more likely a setting than a percept."""
    labels = [setting.value for setting in Setting if setting not in OF_A_DRIVE]
    if "(" not in row.label and (hint := nearest_spelling(row.label, labels)):
        raise TableError(f'there is no setting "{row.label}".{hint}', row.line, row.label)
