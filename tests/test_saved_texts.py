# ruff: noqa: RUF001
"""Text files as people save them: imported, or opened in Blender's Text Editor."""

import bpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.readers import CROWD_SCRIPT, PROGRAM, READERS
from support.staging import agent, bake, ground, wall

from offbook import api
from offbook.addon.scene.characters import text_of
from offbook.core.world.files import decode, read_text
from offbook.core.world.messages import OffbookError

TABLE = ",Wander,Pursuit\nSee({}),0,1\nalways,0.5,0\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]
LEGACY = {
    "cp1252": ["Café", "Möwe", "Crème brûlée", "niño", "pão"],
    "cp1251": ["Крошка", "Хлеб", "еда"],
    "cp932": ["パン", "餌", "犬", "パンくず"],
    "cp1250": ["Kočka"],
    "gb18030": ["面包"],
}


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters="\ufeff"))),
    st.sampled_from(UNICODE),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_unicode_is_never_misread_whatever_it_says(lines, encoding, newline):
    assert decode(newline.join(lines).encode(encoding)) == ("\n".join(lines), "")


@pytest.mark.parametrize("encoding", LEGACY)
def test_a_guess_is_always_owned_up_to_and_can_be_overruled(encoding):
    for word in LEGACY[encoding]:
        data = TABLE.format(word).encode(encoding)
        assert "encoding was guessed" in decode(data).doubt("a.csv", "Encoding")
        assert decode(data, encoding) == (TABLE.format(word), "")


@pytest.mark.parametrize(
    ("data", "encoding", "told"),
    [
        (b"{\\rtf1 Mia sits.}", "AUTO", "but rich text"),
        (b"%PDF-1.4", "AUTO", "but a PDF"),
        ("Mia sits.".encode("utf-16-le"), "AUTO", "UTF-16 that has no byte order mark"),
        ("Café".encode("cp1252"), "utf_8", "not in the encoding UTF-8"),
        ("é".encode() * 51, "AUTO", "over the limit of 100 bytes"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(tmp_path, data, encoding, told):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(OffbookError, match=told):
        read_text(tmp_path / "a.txt", 100, "CSV", encoding)


@pytest.fixture
def mia(scene):
    ground(5)
    bpy.context.view_layer.objects.active = obj = agent((0, 0))
    return obj


@pytest.mark.every_blender
@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "Крошка"), ("cp1252", "Café"), ("cp932", "パン")]
)
def test_a_short_table_from_a_spreadsheet_is_imported(mia, tmp_path, encoding, word):
    (tmp_path / "a.csv").write_text(TABLE.format(word), encoding, newline="\r")
    bpy.ops.offbook.import_table(filepath=str(tmp_path / "a.csv"))
    assert mia.offbook.table.as_string() == TABLE.format(word)


def test_the_encoding_can_be_chosen(mia, tmp_path):
    (tmp_path / "a.csv").write_text(TABLE.format("Kočka"), "cp1250")
    bpy.ops.offbook.import_table(filepath=str(tmp_path / "a.csv"), encoding="cp1250")
    assert mia.offbook.table.as_string() == TABLE.format("Kočka")


def opened(folder, text, encoding, newline="\n"):
    (folder / "a.txt").write_text(text, encoding, newline=newline)
    return bpy.data.texts.load(str(folder / "a.txt"))


@pytest.mark.every_blender
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", UNICODE)
def test_what_the_text_editor_opened_reads_as_it_was_saved(scene, tmp_path, encoding, newline):
    text = '# Крошка\nMia says "Ça va?\t猫"\n'
    assert text_of(opened(tmp_path, text, encoding, newline)).body == text


def test_a_story_with_mac_line_ends_is_acted(scene, mia, tmp_path):
    wall(3, -0.2, 3.4, 0.2, 0, 1, name="Крошка")
    scene.offbook.story = opened(tmp_path, "# One\nMia goes to Крошка.\n", "utf-16", "\r")
    assert bake(4) == []
    scene.frame_set(scene.frame_end)
    assert mia.matrix_world.translation.x > 2


def test_the_block_counts_once_it_or_its_file_has_changed_or_gone(scene, tmp_path):
    block = opened(tmp_path, "Mia sits.\n", "utf-8-sig")
    (tmp_path / "a.txt").write_text("Tom sits down.\n")
    assert text_of(block).body == "Mia sits.\n"
    (tmp_path / "a.txt").unlink()
    assert text_of(block).body == "Mia sits.\n"
    block = opened(tmp_path, "Mia sits.\n", "utf-8")
    block.from_string("\ufeffMia waves.\rTom sits.\r\n")
    assert text_of(block).body == "Mia waves.\nTom sits.\n"


@pytest.mark.parametrize(
    ("encoding", "word", "is_edited", "told"),
    [
        ("cp1251", "Крошка", False, "not saved as UTF-8"),
        ("cp1251", "Крошка", True, 'as in "Êðîøêà"'),
        ("cp932", "パン", False, "not saved as UTF-8"),
        ("utf-16", "Крошка", True, "opened from UTF-16"),
    ],
)
def test_what_the_text_editor_garbled_is_named(
    scene, mia, tmp_path, encoding, word, is_edited, told
):
    mia.offbook.table = block = opened(tmp_path, f"# {word}\n{TABLE.format('dog')}", encoding)
    if is_edited:
        block.from_string(block.as_string() + "hungry,0,1\n")
    assert any(told in message.text for message in bake(0.2))


def test_a_western_file_in_the_text_editor_keeps_its_quotes(scene, tmp_path):
    text = "Mia says “Olá, o pão’s here.”\n"
    assert text_of(opened(tmp_path, text, "cp1252")).body == text


def test_every_reader_takes_a_block_with_a_byte_order_mark_and_crs(scene):
    for name, sample in {"program": PROGRAM, "crowd script": CROWD_SCRIPT}.items():
        block = bpy.data.texts.new(name)
        block.from_string("\ufeff" + sample.replace("\n", "\r"))
        assert READERS[name].read(text_of(block).body)


def test_a_script_may_pass_on_what_it_read_from_a_file():
    crowd = "\ufeff# Walkers\rGR_0 GROUP_NATURE AUTONOMOUS NB_AGENTS 3 END_GROUP\r"
    assert api.simulate(crowd, frames=3).take.position.shape[1] == 3
