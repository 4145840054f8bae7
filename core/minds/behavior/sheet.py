"""A table as its cells, just as typed: reading them from CSV and writing them back.

A sheet may hold mistakes, so that the grid editor can show and mend them.
"""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

from ...world.messages import OffbookError
from ...world.spelling import plain

MOST_LETTERS = 100_000
MOST_ACTIONS, MOST_ROWS = 64, 200
DELIMITERS = (",", ";", "\t", "|")
RANGE, VIEW, HIDDEN = "Range", "Field of view", "Hidden by scenery"
NOTES = "Notes"
SIDE_COLUMNS = (RANGE, VIEW, HIDDEN, NOTES)
"""The columns that are not actions."""
STYLE = "Style"

_SIDE_SPELLINGS = {
    **{plain(name): name for name in SIDE_COLUMNS},
    **{"view": VIEW, "fov": VIEW, "hidden": HIDDEN},
    **dict.fromkeys(("note", "remarks", "comment", "comments"), NOTES),
}
_CORNERS = {"", "percept", "percepts", "when", "percept/action", "percepts/actions"}
_NUMBER = re.compile(r"([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,2})?) ?(%?)", re.IGNORECASE)
_UNIT = re.compile(r"\s*[(\[](m|s|m/s|deg|degrees|metres|meters|seconds|°)[)\]]$", re.IGNORECASE)
# Another spreadsheet may split a cell at a semicolon, so what follows one is guarded too.
_FORMULA = re.compile(r"(^|[;|])(?=[ \"']*[=+\-@])")
_GUARD = re.compile(r"(^|[;|])'(?=[ \"']*[=+\-@])")
_WORD = re.compile(r'(?:\([^()]*\)|"[^"]*"|\S)+')
_LOOKALIKES = str.maketrans({"\u2212": "-", "\u200b": None, "\0": None})


@dataclass
class Row:
    label: str
    cells: list[str]
    """One for each action."""
    scope: dict[str, str] = field(default_factory=dict)
    """Its cells in the side columns, by their names."""
    line: int = field(default=0, compare=False)

    @property
    def is_comment(self) -> bool:
        return self.label.startswith("#")


@dataclass
class Sheet:
    actions: list[str]
    rows: list[Row]
    titles: list[list[str]] = field(default_factory=list)
    """The rows above the header."""
    header_line: int = field(default=1, compare=False)


class TableError(OffbookError):
    """A mistake in a table, and the cell that it is in."""

    def __init__(self, problem: str, line: int, row: str = "", column: str = "") -> None:
        place = [f'row "{row}"'] * bool(row) + [f'column "{column}"'] * bool(column)
        super().__init__(f"{', '.join([f'Line {line}', *place])}: {problem}")
        self.line, self.row, self.column = line, row, column


def number_in(cell: str) -> float | None:
    """`0.5`, `0,5` and `50%` are the same."""
    match = _NUMBER.fullmatch(cell)
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else None


def without_unit(label: str) -> str:
    """`Range (m)` is `Range`."""
    return _UNIT.sub("", label)


def side_column(name: str) -> str | None:
    return _SIDE_SPELLINGS.get(plain(without_unit(name)))


def read_sheet(text: str) -> Sheet:
    if len(text) > MOST_LETTERS:
        problem = f"the text has {len(text):,} letters, and a table's limit is {MOST_LETTERS:,}."
        raise TableError(f"{problem} Choose the right text, or shorten it.", 1)
    text = unicodedata.normalize("NFC", text.translate(_LOOKALIKES))
    readings = [_percepts_first(_split(text, delimiter)) for delimiter in DELIMITERS]
    headers = [_find_header(lines) for lines in readings]
    best = max(range(len(readings)), key=lambda index: headers[index][1:])
    lines, (start, _, width) = readings[best], headers[best]
    if not width:
        lines = _split_at_spaces(text)
        start, _, width = _find_header(lines)
    if not width:
        raise TableError(
            "there is no header. Begin with an empty cell and then the actions' names, as in "
            '",Wander,Eat".',
            1,
        )
    sheet = _sheet_of(lines, start)
    if len(sheet.actions) > MOST_ACTIONS or len(sheet.rows) > MOST_ROWS:
        raise TableError(
            f"the table has {len(sheet.actions)} actions and {len(sheet.rows)} rows, and the "
            f"limits are {MOST_ACTIONS} and {MOST_ROWS}. Remove some.",
            sheet.header_line,
        )
    return sheet


def write_sheet(sheet: Sheet) -> str:
    """As CSV in which no cell can be taken for a formula."""
    scopes = [name for name in SIDE_COLUMNS if any(row.scope.get(name) for row in sheet.rows)]
    lines = [*sheet.titles, ["", *sheet.actions, *scopes]]
    for row in sheet.rows:
        cells = [row.label, *row.cells, *(row.scope.get(name, "") for name in scopes)]
        lines.append(cells[:1] if row.is_comment else cells)
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([map(guarded, line) for line in lines])
    return file.getvalue()


def guarded(cell: str) -> str:
    cell = " ".join(cell.split())
    return cell if number_in(cell) is not None else _FORMULA.sub(r"\1'", cell)


Line = tuple[int, list[str]]


def _split(text: str, delimiter: str) -> list[Line]:
    """The rows that are not blank, with their line numbers."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    lines = []
    for record in reader:
        cells = [_GUARD.sub(r"\1", " ".join(cell.split())) for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].lower().startswith(("sep=", "```")):
            lines.append((reader.line_num, _rejoined(cells, delimiter)))
    return lines


def _split_at_spaces(text: str) -> list[Line]:
    """As a table is printed. Nothing marks an empty cell, so they are counted from the right."""
    typed = enumerate(io.StringIO(text, newline=None), start=1)
    lines = [(line, words) for line, each in typed if (words := _WORD.findall(each))]
    rows = [k for k, (_, words) in enumerate(lines) if not words[0].startswith(("#", "```"))]
    weighted = (k for k in rows if sum(number_in(word) is not None for word in lines[k][1]) > 1)
    first = next((k for k in weighted if k > rows[0]), None)
    if first is None:
        return []
    header = max(k for k in rows if k < first)
    header_line, names = lines[header]
    names = names[plain(names[0]) in _CORNERS :]
    split = [(header_line, ["", *names])]
    for line, words in (lines[k] for k in rows if k > header):
        label, cells = " ".join(words[: -len(names)]), words[-len(names) :]
        if len(cells) < len(names) or (not label and number_in(cells[-1]) is not None):
            problem = f"where spaces part the cells, a row needs all {len(names)}."
            raise TableError(f"{problem} Fill it up, or put commas between cells.", line, words[0])
        split.append((line, [label, *(cell.strip('"') for cell in cells)]))
    return split


def _rejoined(cells: list[str], delimiter: str) -> list[str]:
    """`see(dog, 6)`, typed with no quotes round it, is one cell."""
    joined: list[str] = []
    for index, cell in enumerate(cells):
        is_open = bool(joined) and joined[-1].count("(") > joined[-1].count(")")
        if is_open and any(")" in later for later in cells[index : index + MOST_ACTIONS]):
            joined[-1] += f"{delimiter} {cell}"
        else:
            joined.append(cell)
    return joined


def _percepts_first(lines: list[Line]) -> list[Line]:
    """Columns may be in any order. The percepts' is the one with words beside the weights."""
    rows = [cells for _, cells in lines if not cells[0].startswith("#")]
    weighted = [cells for cells in rows if any(number_in(cell) is not None for cell in cells)]
    words = Counter(
        column
        for cells in weighted
        for column, cell in enumerate(cells)
        if cell and number_in(cell) is None
    )
    sides = {column for cells in rows for column, cell in enumerate(cells) if side_column(cell)}
    wordy = [column for column, count in words.items() if 2 * count > len(weighted)]
    at = min(set(wordy) - sides, default=0)
    before = [cell for cells in rows for cell in cells[:at]]
    if not any(side_column(c) or number_in(c) is not None for c in before):
        return lines
    return [(line, _to_the_front(cells, at)) for line, cells in lines]


def _to_the_front(cells: list[str], at: int) -> list[str]:
    if len(cells) == 1 or cells[0].startswith("#"):  # a title or a comment
        return cells
    return [cells[at] if at < len(cells) else "", *cells[:at], *cells[at + 1 :]]


def _find_header(lines: list[Line]) -> tuple[int, bool, int]:
    """Its place among the lines, whether its corner is a usual one, and how many names it has."""
    found = 0, False, 0
    for index, (_, cells) in enumerate(lines):
        names = [cell for cell in cells[1:] if cell]
        if cells[0].startswith("#") or not names:
            continue
        if any(number_in(name) is not None for name in names):
            if found[1]:
                break
            continue
        is_usual = plain(cells[0]) in _CORNERS
        if (is_usual, len(names)) > found[1:] and (is_usual or _has_weights_below(lines, index)):
            found = index, is_usual, len(names)
    return found


def _has_weights_below(lines: list[Line], index: int) -> bool:
    below = [cell for _, cells in lines[index + 1 : index + 2] for cell in cells[1:] if cell]
    return any(number_in(cell) is not None for cell in below)


def _sheet_of(lines: list[Line], start: int) -> Sheet:
    header_line, header = lines[start]
    body = lines[start + 1 :]
    margin = min(next(i for i, cell in enumerate(cells) if cell) for _, cells in lines[start:])
    margin = margin if body else 0
    names = dict(enumerate(header[margin + 1 :], start=margin + 1))
    actions = {index: name for index, name in names.items() if name and not side_column(name)}
    rows = []
    for line, cells in body:
        if cells == header:
            continue
        label, filled = cells[margin], {i: cell for i, cell in enumerate(cells) if cell}
        if label.startswith("#"):
            rows.append(Row(", ".join(filled.values()), [""] * len(actions), line=line))
            continue
        for index, cell in filled.items():
            if index > margin and not names.get(index):
                raise TableError(
                    f'"{cell}" is in a column with no name. Name the column, or remove the cell. '
                    "Where commas part the cells, write decimals with a point.",
                    line,
                    label,
                )
        scope = {name: filled[i] for i in filled if (name := side_column(names.get(i, "")))}
        own = [filled.get(index, "") for index in actions]
        # The paper leaves its row of styles unnamed.
        is_styles = not label and any(own) and all(number_in(cell) is None for cell in own)
        rows.append(Row(STYLE if is_styles else label, own, scope, line))
    return Sheet(list(actions.values()), rows, [cells for _, cells in lines[:start]], header_line)
