"""Changes to a sheet's rows and columns, as the grid editor makes them."""

import re
from itertools import count

from ...world.messages import OffbookError
from ...world.spelling import plain
from .labels import OF_WHOLE_TABLE, Setting, SettingLabel, definition_in, setting_of
from .sheet import MOST_ACTIONS, MOST_ROWS, Row, Sheet, side_column

_NAME = re.compile(r"[^\W\d][\w ]*")
_KEYWORDS = {"and", "or", "not"}


def percept_rows(sheet: Sheet) -> list[Row]:
    return [row for row in sheet.rows if not row.is_comment and setting_of(row.label) is None]


def setting_row(sheet: Sheet, setting: Setting, drive: str = "") -> Row:
    """An empty one is added if there is none."""
    wanted = SettingLabel(setting, plain(drive))
    for row in sheet.rows:
        if setting_of(row.label) == wanted:
            return row
    label = setting.value.format(drive)
    sheet.rows.append(Row(label[0].upper() + label[1:], [""] * len(sheet.actions)))
    return sheet.rows[-1]


def add_action(sheet: Sheet, name: str) -> None:
    """A name that is taken gets a number."""
    if len(sheet.actions) >= MOST_ACTIONS:
        raise OffbookError(f"A table can have {MOST_ACTIONS} actions. Remove one first.")
    taken = set(map(plain, sheet.actions))
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    name = next(each for each in names if plain(each) not in taken)
    _check_name(name)
    sheet.actions.append(name)
    for row in sheet.rows:
        row.cells.append("")


def remove_action(sheet: Sheet, column: int) -> None:
    """The rows that ask about this action alone go with it."""
    if len(sheet.actions) == 1:
        raise OffbookError("A table needs an action. Add another before removing this one.")
    alone = re.compile(rf"{re.escape(sheet.actions.pop(column))} ?(\([^()]*\))?", re.IGNORECASE)
    gone = [id(row) for row in percept_rows(sheet) if alone.fullmatch(row.label)]
    sheet.rows = [row for row in sheet.rows if id(row) not in gone]
    for row in sheet.rows:
        cell = row.cells.pop(column)
        if _has_one_value(row) and cell:
            row.cells[0] = cell


def move_action(sheet: Sheet, column: int, to: int) -> None:
    for cells in [sheet.actions, *(row.cells for row in sheet.rows if not _has_one_value(row))]:
        cells.insert(to, cells.pop(column))


def rename_action(sheet: Sheet, column: int, name: str) -> None:
    """The percepts that name it follow."""
    name, others = " ".join(name.split()), sheet.actions[:column] + sheet.actions[column + 1 :]
    _check_name(name)
    if plain(name) in map(plain, others):
        raise OffbookError(f'Another action is called "{name}". Choose another name.')
    _rename_in_percepts(sheet, sheet.actions[column], name)
    sheet.actions[column] = name


def relabel_percept(sheet: Sheet, row: Row, label: str) -> None:
    """When a percept of the user's own gets another name, those that use it follow."""
    if not label.strip():
        raise OffbookError("A percept cannot be empty. To take its row away, press Remove.")
    if setting_of(label) is not None:
        raise OffbookError(
            f'"{label}" names one of the table\'s settings. Call the percept something else.'
        )
    before, after = definition_in(row.label), definition_in(label)
    if before and after:
        _rename_in_percepts(sheet, before[0], after[0])
    row.label = label


def add_percept(sheet: Sheet, label: str) -> None:
    """After the last percept, and so above the settings."""
    if len(sheet.rows) >= MOST_ROWS:
        raise OffbookError(f"A table can have {MOST_ROWS} rows. Remove one first.")
    percepts = [id(row) for row in percept_rows(sheet)]
    last = max((k for k, row in enumerate(sheet.rows) if id(row) in percepts), default=-1)
    sheet.rows.insert(last + 1, Row(label, [""] * len(sheet.actions)))


def remove_percept(sheet: Sheet, index: int) -> None:
    gone = percept_rows(sheet)[index]
    sheet.rows = [row for row in sheet.rows if row is not gone]


def move_percept(sheet: Sheet, index: int, to: int) -> None:
    """It changes places with the other."""
    rows = percept_rows(sheet)
    swapped = {id(rows[index]): rows[to], id(rows[to]): rows[index]}
    sheet.rows = [swapped.get(id(row), row) for row in sheet.rows]


def _has_one_value(row: Row) -> bool:
    label = setting_of(row.label)
    return label is not None and label.setting in OF_WHOLE_TABLE


def _check_name(name: str) -> None:
    is_reserved = side_column(name) or _KEYWORDS & set(plain(name).split())
    if is_reserved or not _NAME.fullmatch(name):
        raise OffbookError(
            f'"{name}" cannot name an action. Use letters, digits and spaces, beginning with a '
            "letter, and not the words and, or, not, Range, View, Hidden or Notes."
        )


def _rename_in_percepts(sheet: Sheet, old: str, new: str) -> None:
    """Only where it stands as a whole percept: not in `see(old)`, nor in a longer name."""
    before = r"(^|[=:&|!]\s*|(?<![\w])\(\s*|\b(?:and|or|not)(?:\s+|\s*\(\s*)|\bdoing\s*\(\s*)"
    after = r"(?=\s*(?:$|[()=:&|]|(?:and|or)\b))"
    pattern = re.compile(before + re.escape(old) + after, re.IGNORECASE)
    for row in percept_rows(sheet):
        row.label = pattern.sub(lambda match: match[1] + new, row.label)
