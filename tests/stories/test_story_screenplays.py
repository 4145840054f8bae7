"""Any heading and any cue imports and bakes, and the words stay as they were typed."""

import bpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from story_staging import act, check, person, room, thing
from support.staging import bake, ground, texts

from offbook.addon.baked.store import stored_take
from offbook.core.minds.story import lexicon
from offbook.core.minds.story.fountain import story_from_fountain
from offbook.core.minds.story.reading import Owned, read_script, spoken_clauses
from offbook.core.minds.story.screenplay import Speech, scenes_in
from offbook.core.minds.story.words import quoted, words_in
from offbook.core.world.semantics import Semantics
from offbook.core.world.stage import Text

KEYWORDS = [*lexicon.VERBS, *lexicon.PREPOSITIONS, *lexicon.DETERMINERS, *lexicon.PRONOUNS]
KEYWORDS += [*lexicon.LINKS, *lexicon.WHENS, *lexicon.QUANTIFIERS, *lexicon.NUMBERS, "meanwhile"]
KEYWORDS += ["person", "room", "camera", "says", "goes", "corner", "floor", "phone", "is", "not"]
ODDITIES = ["tom's", "o'neil", "#1", "2", "3.5", "mrs.", "&", "/", '"red"', "[x]", "{y}", "?!"]
ODDITIES += ["zoë", "иван", "straße", "r2-d2", "a_b", "tom", "slowly", "x" * 70]
NAMES = st.lists(st.sampled_from(KEYWORDS) | st.sampled_from(ODDITIES), min_size=1, max_size=9)
NAMES = NAMES.map(lambda words: " ".join(words).upper())


@pytest.fixture
def imported(scene, tmp_path):
    def run(screenplay):
        file = tmp_path / "Scene.fountain"
        file.write_text(screenplay, encoding="utf-8")
        assert bpy.ops.offbook.import_fountain(filepath=str(file)) == {"FINISHED"}
        return [each.text for each in scene.offbook.messages if each.level != "INFO"]

    return run


def said_in(acted):
    name = acted.view.stage.character_at
    return [(name(each.speaker).name, each.words) for each in acted.take.speeches]


def read(screenplay):
    story = story_from_fountain(screenplay, Semantics())
    return read_script([Owned(Text("Story", story))], ())


@pytest.mark.parametrize(
    ("heading", "place", "cue", "speaker"),
    [
        ("INT. THE KITCHEN", "The Kitchen", "MAN IN BLACK", "Man In Black"),
        ("EXT. ROAD TO TOWN - DAY", "Road To Town", "COP #1 (CONT'D)", "Cop #1"),
    ],
)
def test_a_heading_and_a_cue_bake(scene, imported, heading, place, cue, speaker):
    assert not imported(f"{heading}\n\n{cue}\nHello.\n\nTOM\nHi.\n")
    assert not texts(bake(4))
    assert {obj.name for obj in scene.objects if obj.type == "ARMATURE"} == {speaker, "Tom"}
    assert scene.objects[place].offbook.role == "PLACE"
    assert [each.words for each in stored_take(scene).speeches] == ["Hello.", "Hi."]


@pytest.mark.parametrize(
    ("heading", "cue", "names"),
    [
        ("INT./EXT. O'NEIL'S CAR -- NIGHT", "MRS. McCOY", ["O'Neil's Car", "MRS. McCOY"]),
        ("INT. ROOM 101", "PERSON", ["Room 101", "Person"]),
        ("INT. TOM", "TOM (V.O.) ^", ["Tom 2", "Tom"]),
        ("EXT. CAFÉ, TERRACE #12A#", "店员", ["Café, Terrace", "店员"]),
        (".BRIDGE OF THE R2-D2", "HENRY VIII:", ["Bridge Of The R2-D2", "Henry VIII"]),
    ],
)
def test_people_and_rooms_are_called_as_they_were_typed(heading, cue, names):
    assert [each.name for each in read(f"{heading}\n\n{cue}\nHello.\n").declarations] == names


def test_any_headings_and_cues_are_acted(scene, imported):
    @settings(max_examples=4, deadline=None, derandomize=True, database=None)
    @given(NAMES, NAMES)
    def is_acted(place, cue):
        assert not imported(f"INT. {place} - DAY\n\n@{cue}\nOne.\n\nZED\nTwo.\n")
        acted = act(seconds=6)
        assert not acted.warnings
        (first, one), second = said_in(acted)
        assert (first != "Zed", one, second) == (True, "One.", ("Zed", "Two."))

    is_acted()


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=3))
def test_any_headings_and_cues_are_read(scenes):
    script = read("".join(f"EXT. {at}\n\n@{cue}\nOne.\n\nZED\nTwo.\n\n" for at, cue in scenes))
    assert not script.stories[0].problems
    assert [each.quote for each in spoken_clauses(script)] == ["One.", "Two."] * len(scenes)
    assert all(len(each.name.encode()) < 64 for each in script.declarations)


def test_names_go_to_the_set_where_it_has_them_and_never_to_a_lamp_or_a_radio(scene, imported):
    ground()
    room("Kitchen", [(-3, -3), (3, -3), (3, 3), (-3, 3)])
    person("Person", (0, 0))
    thing("Radio", (2, 2))
    scene.collection.objects.link(bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN")))
    assert not imported("INT. THE KITCHEN\n\nRADIO\nRain.\n\nSUN\nNo.\n\nPERSON\nOh.\n")
    acted = act()
    assert said_in(acted) == [("Radio 2", "Rain."), ("Sun 2", "No."), ("Person", "Oh.")]
    assert not acted.warnings


def test_importing_again_keeps_the_stand_ins_of_the_last_time(scene, imported):
    for words in ("First draft.", "Second draft."):
        assert not imported(f"INT. THE OFFICE\n\nTHE BOSS\n{words}\n")
        assert said_in(act()) == [("The Boss", words)]


@pytest.mark.parametrize(
    "transition", ["FADE IN:", "FADE IN", "CUT TO:", "SMASH CUT:", "FADE TO BLACK.", "OVER BLACK"]
)
def test_a_transition_is_nobody(transition):
    script = read(f"{transition}\nA quiet room.\n\n{transition}\nINT. OFFICE\nIRIS\nHello.\n")
    assert [each.name for each in script.declarations] == ["Office", "Iris"]
    assert script.stories[0].sentences[0].clauses[0].text == "A quiet room."


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("What the f*** is my_file? Oh s***.", None),
        ('She said "no", and \u201cnever\u201d.', None),
        ("#1 fan: 2 * 3 = 6 [sic] {really} C:\\", None),
        ("> 5 is too many (I think)", None),
        ("It is *very* _**bad**_, 5\\* at best.", "It is very bad, 5* at best."),
    ],
)
def test_words_are_kept_as_typed(typed, said):
    [clause] = spoken_clauses(read(f"TOM\n{typed}\n"))
    assert clause.quote == (said or typed)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.text("ab \\\"'#[{}\u201c\u201d\u00bb", max_size=12))
def test_any_words_can_be_quoted(speech):
    assert [word.text for word in words_in(f'{quoted(speech)}  # "note"')] == [speech.strip()]


def test_someone_may_be_called_as_a_clip_is(scene, imported):
    assert not imported("PHONE\nRing.\n\nIDLE\nWho is it?\n")
    assert said_in(act()) == [("Phone", "Ring."), ("Idle", "Who is it?")]


def test_action_alone_is_imported_into_an_empty_scene():
    assert story_from_fountain("Rain falls.", Semantics()).startswith("[Rain falls.]")


def test_a_long_speech_loses_no_word():
    speech = " ".join(f"word{number}" for number in range(1500))
    clauses = spoken_clauses(read(f"TOM\n{speech}\n"))
    assert " ".join(each.quote for each in clauses) == speech


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_other_line_ends_make_the_same_scenes(end):
    lines = ["INT. HALL", "", "TOM", "Hi.", "", "He waves."]
    [scene] = scenes_in(end.join(lines))
    assert scene.events == [Speech("TOM", "Hi.", "", False, True), "He waves."]


@pytest.mark.parametrize(
    ("place", "name"), [("Office", "Mrs. Smith"), ("The Kitchen", "Man In Black")]
)
def test_a_story_that_the_first_release_imported_is_acted(scene, place, name):
    story = (
        f"Room {place}\nPerson {name}\nPerson Tom\n{name} in {place}\nTom in {place}\n\n"
        f"# INT. X\n{name} says to Tom \"Is it 'here'?\"  # softly\nPause.\n"
        f'Meanwhile, Tom says to {name} "C:\\"\n'
    )
    assert not check(story)
    assert said_in(act()) == [(name, "Is it 'here'?"), ("Tom", "C:\\")]
