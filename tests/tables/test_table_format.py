"""Reading and writing tables, as people and spreadsheets type them."""

import csv
import io
import math
from contextlib import suppress
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from table_stages import PIGEON

from offbook.core.minds.behavior.reading import read_table
from offbook.core.minds.behavior.sheet import (
    Row,
    Sheet,
    TableError,
    number_in,
    read_sheet,
    write_sheet,
)
from offbook.core.minds.behavior.table import Mode
from offbook.core.vocabulary.percepts import Ask, Not, Or, Scope
from offbook.core.world.files import decode
from offbook.core.world.presets import presets

SEMICOLONS = PIGEON.replace(",", ";")
AS_PRINTED = PIGEON.replace("Style,wander,still,pursuit", ",NS_2DWander,NS_2DStill,NS_2DPursuit")
SPELLINGS = {
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": PIGEON.replace("0.2", '"0,2"'),
    "tabs": PIGEON.replace(",", "\t"),
    "capitals": PIGEON.upper(),
    "small letters": PIGEON.lower(),
    "blank rows": PIGEON.replace("\n", "\n\n,,,\n"),
    "a title": "Pigeon,,,\n\n" + PIGEON,
    "a title with commas": "Pigeons, doves, and other birds, too, 2024\n" + SEMICOLONS,
    "a title in the second column": ",Pigeon\n" + PIGEON,
    "a named corner": "Birds\nWhat it notices" + PIGEON,
    "an empty first column": "".join(f",{line}\n" for line in PIGEON.splitlines()),
    "Windows line ends": PIGEON.replace("\n", "\r\n"),
    "spaces": PIGEON.replace(",", " , "),
    "empty zeros": PIGEON.replace("0.0", ""),
    "percentages": PIGEON.replace("0.8", "80%"),
    "Excel's hint": "sep=;\n" + SEMICOLONS,
    "a column of notes": PIGEON.replace("Pursuit", "Pursuit,Notes").replace("0.8\n", "0.8,Keen\n"),
    "a comment": PIGEON + "# Not bad, for a bird\n",
    "spaces alone": PIGEON.replace(",", " "),
    "spaces in columns, under a title": "My pigeon\n# Hungry\nWhen" + PIGEON.replace(",", "   "),
    "spaces and decimal commas": PIGEON.replace(",", " ").replace(".", ","),
    "the paper's names": AS_PRINTED.replace("walk,eat", "walk.asf,eat.asf"),
}


def meaning(table):
    return repr(
        (table.actions, [each.condition for each in table.percepts], table.weights.tolist())
    ).casefold()


def test_the_papers_table_reads_as_typed():
    table = read_table(PIGEON + "Sound,wander.wav,eat.wav,pursuit.wav")
    wander, eating, pursuit = table.actions
    assert table.weights.tolist() == [
        [0.2, 0, 0.8],
        [0.7, 0, 0.3],
        [0, 0.5, 0.5],
        [0.7, 0, 0.3],
        [0.2, 0.8, 0],
    ]
    assert [each.condition for each in table.percepts[3:]] == [
        Ask("doing", "Wander"),
        Ask("reach", "feed"),
    ]
    assert (wander.travel.blend, pursuit.clip) == ((("wander", 1),), "run")
    assert (eating.sound, eating.consumes, wander.consumes) == ("eat.wav", "feed", "")
    assert table.drives[0].effects == (None, -0.15, None)


FIGURE_3 = """Wander Eating Pursuit
See(feed) 0.2 0.0 0.8
Destroyed(feed) 0.7 0.0 0.3
Hungry 0.0 0.5 0.5
Wander 0.7 0.0 0.3
Eating(feed) 0.2 0.8 0.0
NS_2DWander NS_2DStill NS_2DPursuit
Animation wander.asf eat.asf pursuit.asf
Sound wander.wav eat.wav pursuit.wav
"""
"""Of Guan and others' Conceptual Farm, as it is printed."""


def test_the_papers_figure_reads_as_printed():
    with_commas = "," + FIGURE_3.replace(" ", ",").replace("\nNS_", "\nStyle,NS_")
    assert meaning(read_table(FIGURE_3)) == meaning(read_table(with_commas))
    assert read_table(FIGURE_3).weights[0].tolist() == [0.2, 0, 0.8]


def test_among_spaces_a_percept_may_have_several_words_but_no_cell_may_be_missing():
    sheet = read_sheet(FIGURE_3 + "see(dog, 6) and not hungry 1 0 0")
    assert sheet.rows[-1] == Row("see(dog, 6) and not hungry", ["1", "0", "0"])
    with pytest.raises(TableError, match=r'Line 4, row "Hungry".*needs all 3'):
        read_table(FIGURE_3.replace("Hungry 0.0", "Hungry"))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_table(spelling):
    assert meaning(read_table(SPELLINGS[spelling])) == meaning(read_table(PIGEON))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_may_be_in_any_usual_encoding(encoding):
    data = ",Wander,Café\nalways,1,0".encode(encoding)
    assert read_sheet(decode(data).body).actions == ["Wander", "Café"]


@pytest.mark.parametrize("corner", ["", "What it notices"])
def test_columns_may_be_in_any_order(corner):
    rows = [
        [corner, "Wander", "Eat", "Range", "Notes"],
        ["see(feed)", "0.2", "0.8", "6", "Keen"],
        ["hungry", "0", "1", "", "Very"],
        ["Style", "wander", "still", "", ""],
    ]

    def read(order):
        lines = [",".join(row[column] for column in order) for row in rows]
        sheet = read_sheet("\n".join(["Pigeon", *lines, "# The end"]))
        cells = [dict(zip(sheet.actions, row.cells, strict=True)) for row in sheet.rows]
        return cells, [(row.label, row.scope) for row in sheet.rows]

    for order in permutations(range(5)):
        assert read(order) == read(range(5)), order


def test_scopes_and_the_users_own_percepts():
    table = read_table(
        "Mode,proportional\n"
        ",Rest,Range (m),Field of view,Hidden by scenery\n"
        "Safe = not Danger,1\n"
        "Danger = see(dog, 2) or near(cat),-1,6 m,90,no\n"
    )
    scopes = [Scope(reach, math.pi / 2, False) for reach in (2, 6)]
    danger = Or((Ask("see", "dog", scopes[0]), Ask("near", "cat", scopes[1])))
    assert table.percepts == (("Safe", Not(danger)), ("Danger", danger))
    assert table.mode == Mode.PROPORTIONAL


@pytest.mark.parametrize(
    ("typed", "instead", "told"),
    [
        ("0.5,0.5", "0.5,half", 'Line 4, row "Hungry", column "Pursuit": "half" is not a number'),
        ("0.5,0.5", "nan,0.5", 'column "Eating": "nan" is not a number'),
        ("0.5,0.5", "1e99,0.5", "out of range"),
        ("0.5,0.5", "0,5,0,5", 'row "Hungry": "0" is in a column with no name'),
        ("Destroyed", "Distroyed", 'Line 3.*Did you mean "destroyed"'),
        ("Eating(", "Eatting(", 'Did you mean "Eating"'),
        ("still", "stil", 'row "Style", column "Eating".*Did you mean "still"'),
        ("Animation", "Animaton", 'Did you mean "Animation"'),
        ("Animation,walk,eat,run", "Style,,,", "line 7 sets this already"),
        ("Animation,walk,eat,run", "Mode,random", "highest or proportional"),
        ("Animation,walk,eat,run", "Interrupts,,maybe", 'column "Eating".*neither yes nor no'),
        ("Animation,walk,eat,run", "Hunger rises,0.1,0.2", "one value"),
        ("Animation,walk,eat,run", "A = B,1\nB = not A,1", "A and B.*circle"),
        ("Animation,walk,eat,run", "A = B,1\nB = sea(dog),1", 'Line 9.*Did you mean "see"'),
        ("Eating,Pursuit", "Eating,eating", "two actions have this name"),
        (PIGEON, "Just a note", "no header"),
        (PIGEON, PIGEON + "always,1\n" * 200, "limits are 64 and 200"),
        (PIGEON, PIGEON * 1000, "limit is 100,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_by_row_and_column(typed, instead, told):
    with pytest.raises(TableError, match=told):
        read_table(PIGEON.replace(typed, instead))


def test_percepts_that_double_at_each_step_are_refused():
    chain = "".join(f"P{k + 1} = P{k} and P{k},1\n" for k in range(60))
    with pytest.raises(TableError, match="200 parts"):
        read_table(f",Rest\nP0 = always,1\n{chain}")


CELLS = st.text(" =+-@';|\t\"a1,", max_size=6).map(lambda cell: " ".join(cell.split()))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(CELLS, min_size=2, max_size=2))
def test_exported_text_never_opens_as_a_formula_and_reads_back(cells):
    sheet = Sheet(["Eat", "Rest"], [Row("Sound", cells), Row("always", ["-0.5", "1"])])
    text = write_sheet(sheet)
    for delimiter in ",;\t":
        for line in csv.reader(io.StringIO(text), delimiter=delimiter):
            for cell in line:
                assert not cell.strip().startswith(tuple("=+-@")) or number_in(cell) is not None
    assert read_sheet(text) == sheet


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, len(PIGEON)), st.integers(0, 30), st.text(max_size=5) | CELLS)
def test_a_damaged_table_is_read_or_refused(at, lost, added):
    with suppress(TableError):
        table = read_table(PIGEON[:at] + added + PIGEON[at + lost :])
        assert table.weights.shape == (len(table.percepts), len(table.actions))


def test_the_presets_read_and_the_pigeon_is_as_large_as_the_papers():
    tables = {name: read_table(text.body) for name, text in presets("tables").items()}
    assert set(tables) >= {"pigeon", "dog", "child", "schooling_fish", "predator", "pedestrian"}
    actions = tables["pigeon"].actions
    assert (len(actions), len(tables["pigeon"].percepts)) == (13, 8)
    assert len({each.clip for each in actions}) == 12
    assert len({each.sound for each in actions if each.sound}) == 4
