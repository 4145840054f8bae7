"""Keeps the grid's fields and the table's text in step."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from uuid import uuid4

import bpy

from ....core.minds.behavior import cells, editing
from ....core.minds.behavior.labels import Setting, setting_of
from ....core.minds.behavior.sheet import (
    HIDDEN,
    RANGE,
    VIEW,
    Row,
    Sheet,
    number_in,
    read_sheet,
    write_sheet,
)
from ....core.minds.behavior.table import Table
from ....core.world.messages import OffbookError
from ....core.world.spelling import plain
from ...scene.tables import checked
from ...scene.texts import contents_of

UNDO_AFTER = 0.5  # seconds without a change, so that one drag of a slider is one undo step
ACTION_WORDS = {
    Setting.STYLE: "style",
    Setting.ANIMATION: "animation",
    Setting.SOUND: "sound",
    Setting.TARGET: "target",
    Setting.SPEED: "speed",
    Setting.DISTANCE: "distance",
    Setting.LEAST_DURATION: "least_duration",
    Setting.CONSUMES: "consumes",
}


class Shown:
    """What the grid's fields were last filled from."""

    name, filling = "", ""
    body: str | None = None
    values: list[Any] = []
    problem = ""
    """Why the last change was refused."""


def grid_of(context: Any) -> Any:
    return context.window_manager.offbook_grid


def show(grid: Any, text: Any) -> None:
    """Call when drawing. Raises if the text cannot be laid out as a grid."""
    if not _is_showing(grid, text):
        Shown.problem = ""
        _fill(grid, text)
    elif _values(grid) != Shown.values and not bpy.app.timers.is_registered(_commit_soon):
        bpy.app.timers.register(_commit_soon)


def commit(grid: Any) -> bool:
    """Write the fields that have changed into the text, and leave its other cells as typed."""
    text = bpy.data.texts.get((Shown.name, None))
    if text is None or not _is_showing(grid, text) or _values(grid) == Shown.values:
        return False
    sheet, Shown.problem = read_sheet(contents_of(text)), ""
    typed = len(sheet.rows)
    fields = list(_fields(grid, sheet))
    for (owner, name, _, write), before in zip(fields, Shown.values, strict=True):
        if getattr(owner, name) != before:
            try:
                write(getattr(owner, name))
            except OffbookError as error:
                Shown.problem = str(error)
    sheet.rows[typed:] = [row for row in sheet.rows[typed:] if any(row.cells)]
    text.from_string(write_sheet(sheet))
    _fill(grid, text)
    return True


def _commit_soon() -> None:
    context: Any = bpy.context
    if commit(grid_of(context)):
        for window in context.window_manager.windows:
            for area in window.screen.areas:
                area.tag_redraw()
        if bpy.app.timers.is_registered(_push_undo):
            bpy.app.timers.unregister(_push_undo)
        bpy.app.timers.register(_push_undo, first_interval=UNDO_AFTER)


def _push_undo() -> None:
    context: Any = bpy.context
    with context.temp_override(window=context.window_manager.windows[0]):
        bpy.ops.ed.undo_push(message="Edit Table")


def _is_showing(grid: Any, text: Any) -> bool:
    """Loading a file brings other fields, which must not be taken for edits."""
    return (Shown.name, Shown.body, Shown.filling) == (text.name, contents_of(text), grid.filling)


def _values(grid: Any) -> list[Any]:
    rows = [Row("always", [""] * len(grid.actions)) for _ in grid.percepts]
    blank = Sheet([""] * len(grid.actions), rows)
    return [getattr(owner, name) for owner, name, *_ in _fields(grid, blank)]


def _fill(grid: Any, text: Any) -> None:
    """In place, since a slider that is being dragged points into these lists."""
    body = contents_of(text)
    sheet = read_sheet(body)
    drives = _drives_in(sheet, checked(body))
    _resize(grid.percepts, len(editing.percept_rows(sheet)))
    _resize(grid.actions, len(sheet.actions))
    _resize(grid.drives, len(drives))
    for drive, name in zip(grid.drives, drives, strict=True):
        drive.name = name
    for action, name in zip(grid.actions, sheet.actions, strict=True):
        action.name = name
        _resize(action.effects, len(drives))
    for percept, row in zip(grid.percepts, editing.percept_rows(sheet), strict=True):
        _resize(percept.weights, len(sheet.actions))
        for weight, cell in zip(percept.weights, row.cells, strict=True):
            weight.is_number = cell in ("", "-") or number_in(cell) is not None
    for owner, name, value, _ in _fields(grid, sheet):
        setattr(owner, name, value)
    grid.active_percept = min(grid.active_percept, max(len(grid.percepts) - 1, 0))
    grid.active_action = min(grid.active_action, max(len(grid.actions) - 1, 0))
    grid.filling = Shown.filling = uuid4().hex
    Shown.name, Shown.body, Shown.values = text.name, body, _values(grid)


def _drives_in(sheet: Sheet, table: Table | OffbookError) -> list[str]:
    labels = filter(None, (setting_of(row.label) for row in sheet.rows))
    felt = [drive.name for drive in table.drives] if isinstance(table, Table) else []
    return sorted({*felt, *(label.drive for label in labels if label.drive)})


def _resize(collection: Any, count: int) -> None:
    while len(collection) < count:
        collection.add()
    while len(collection) > count:
        collection.remove(len(collection) - 1)


Field = tuple[Any, str, Any, Callable[[Any], None]]
"""A property, by its owner and name; its value in the sheet; and how to write it to the sheet."""


def _fields(grid: Any, sheet: Sheet) -> Iterator[Field]:
    """The settings that the sheet lacks are added to it as empty rows."""
    for percept, row in zip(grid.percepts, editing.percept_rows(sheet), strict=True):
        yield from _percept_fields(percept, sheet, row)
    for setting, name in ACTION_WORDS.items():
        row = editing.setting_row(sheet, setting)
        for column, action in enumerate(grid.actions):
            yield action, name, row.cells[column], _into(row.cells, column)
    row = editing.setting_row(sheet, Setting.INTERRUPTS)
    for column, action in enumerate(grid.actions):
        is_on = plain(row.cells[column]) in cells.YES
        yield action, "interrupts", is_on, _into(row.cells, column, lambda on: "yes" * on)
        yield action, "label", sheet.actions[column], partial(editing.rename_action, sheet, column)
    for index, drive in enumerate(grid.drives):
        row = editing.setting_row(sheet, Setting.EFFECT, drive.name)
        for column, action in enumerate(grid.actions):
            yield action.effects[index], "rate", row.cells[column], _into(row.cells, column)
        for setting, name in ((Setting.STARTS, "starts"), (Setting.RISES, "rises")):
            yield drive, name, *_one_value(editing.setting_row(sheet, setting, drive.name))
    mode, write = _one_value(editing.setting_row(sheet, Setting.MODE))
    yield grid, "mode", "proportional" if plain(mode) == "proportional" else "highest", write


def _percept_fields(percept: Any, sheet: Sheet, row: Row) -> Iterator[Field]:
    yield percept, "label", row.label, partial(editing.relabel_percept, sheet, row)
    yield percept, "range", row.scope.get(RANGE, ""), _into(row.scope, RANGE)
    yield percept, "view", row.scope.get(VIEW, ""), _into(row.scope, VIEW)
    hidden = row.scope.get(HIDDEN)
    hiding = ("yes" if plain(hidden) in cells.YES else "no") if hidden else "USUAL"
    yield percept, "hidden", hiding, _into(row.scope, HIDDEN, lambda it: it.replace("USUAL", ""))
    for column, (weight, cell) in enumerate(zip(percept.weights, row.cells, strict=True)):
        yield weight, "weight", number_in(cell) or 0, _into(row.cells, column, "{:.6g}".format)
        yield weight, "typed", cell, _into(row.cells, column)


def _into(container: Any, key: Any, spell: Callable[[Any], str] = str) -> Callable[[Any], None]:
    return lambda value: container.__setitem__(key, spell(value))


def _one_value(row: Row) -> tuple[str, Callable[[Any], None]]:
    def write(value: str) -> None:
        row.cells[:] = [value, *[""] * (len(row.cells) - 1)]

    return next(filter(None, row.cells), ""), write
