"""The grid editor changes the text, and the text changes the grid."""

import bpy
import pytest
from support.staging import agent
from table_stages import PIGEON

from offbook.addon.ui.tables.syncing import Shown, commit, grid_of, show
from offbook.core.minds.behavior.reading import read_table

pytestmark = pytest.mark.every_blender


@pytest.fixture
def text(scene):
    bpy.context.view_layer.objects.active = agent((0, 0))
    bpy.ops.offbook.new_table()
    text = bpy.context.object.offbook.table
    text.from_string("Our pigeon\n" + PIGEON)
    return text


@pytest.fixture
def grid(text):
    grid = grid_of(bpy.context)
    grid.active_action = grid.active_percept = 0
    show(grid, text)
    return grid


def test_a_changed_field_changes_its_own_cell_only(text, grid):
    assert not commit(grid)
    grid.percepts[0].weights[2].weight = 0.35
    assert commit(grid)
    assert text.as_string() == "Our pigeon\n" + PIGEON.replace("0.0,0.8", "0.0,0.35")


def test_settings_are_added_as_rows_and_columns(text, grid):
    grid.mode, grid.percepts[0].range, grid.percepts[0].hidden = "proportional", "4", "no"
    grid.actions[2].interrupts, grid.actions[1].effects[0].rate = True, "-0.5"
    grid.actions[0].style, grid.drives["hunger"].starts = "wander + 0.5 flocking", "0.1-0.2"
    commit(grid)
    table = read_table(text.as_string())
    scope = table.percepts[0].condition.scope
    assert (table.mode.value, scope.range, scope.hidden) == ("proportional", 4, False)
    assert table.actions[2].interrupts and len(table.actions[0].travel.blend) == 2
    assert table.drives[0][1:] == ((0.1, 0.2), 0.02, (None, -0.5, None))


def test_percepts_follow_a_renamed_action(text, grid):
    text.from_string(PIGEON + "Busy = not (Eating or see(Eating)) and Eating(feed),1\nnot Busy,1")
    show(grid, text)
    grid.actions[1].label = "Peck"
    commit(grid)
    grid.percepts[5].label = grid.percepts[5].label.replace("Busy", "Keen")
    commit(grid)
    assert [each.label for each in grid.percepts[4:]] == [
        "Peck(feed)",
        "Keen = not (Peck or see(Eating)) and Peck(feed)",
        "not Keen",
    ]
    grid.actions[1].label = "wander"
    commit(grid)
    assert grid.actions[1].label == "Peck" and "Another action" in Shown.problem


def test_rows_and_columns_are_added_moved_and_removed(text, grid):
    grid.mode = "proportional"
    bpy.ops.offbook.remove_table_part(part="ACTION")
    bpy.ops.offbook.add_table_action(name="Eating")
    bpy.ops.offbook.move_table_part(part="ACTION", by=-1)
    bpy.ops.offbook.remove_table_part(part="PERCEPT")
    bpy.ops.offbook.add_table_percept(percept="near", word="dog")
    bpy.ops.offbook.move_table_part(part="PERCEPT", by=-1)
    bpy.ops.offbook.add_table_drive(name="Boredom")
    assert text.as_string().splitlines() == [
        "Our pigeon",
        ",Eating,Eating 2,Pursuit",
        "Destroyed(feed),0.0,,0.3",
        "Hungry,0.5,,0.5",
        "near(dog),,,",
        "Eating(feed),0.8,,0.0",
        "boredom,,,",
        "Style,still,,pursuit",
        "Animation,eat,,run",
        "Mode,proportional,,",
        "Boredom rises,0.02,,",
    ]


def test_a_spreadsheets_file_comes_in_with_its_mistake_and_goes_out_mended(text, grid, tmp_path):
    saved = tmp_path / "Möwe.csv"
    saved.write_bytes(PIGEON.replace(",", ";").replace("0.5;0.5", "0,5;=A1").encode("utf-16"))
    bpy.ops.offbook.import_table(filepath=str(saved))
    bpy.ops.offbook.export_table(filepath=str(saved))
    assert 'Hungry,0.0,"0,5",\'=A1' in saved.read_text("utf-8-sig")
    show(grid, bpy.data.texts["Möwe"])
    cell = grid.percepts[2].weights[2]
    assert not cell.is_number
    cell.typed = "0.5"
    bpy.ops.offbook.export_table(filepath=str(saved))
    assert (read_table(saved.read_text("utf-8-sig")).weights == read_table(PIGEON).weights).all()


def test_a_workbook_or_a_missing_file_is_refused(text, tmp_path):
    (tmp_path / "book.xlsx").write_bytes(b"PK\x03\x04 and so on")
    for name, told in (("book.xlsx", "save it as CSV"), ("gone.csv", "No such file")):
        with pytest.raises(RuntimeError, match=told):
            bpy.ops.offbook.import_table(filepath=str(tmp_path / name))
    assert bpy.data.texts[:] == [text]
