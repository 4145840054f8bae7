"""Who and what a script's scenes hold, and the stories that are written for them."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.readers import stories_from

from offbook.core.minds.story import lexicon
from offbook.core.minds.story.reading import LONGEST_TEXT, Owned, read_script, spoken_clauses
from offbook.core.minds.story.words import LONGEST_LINE, quoted, words_in
from offbook.core.scripts.breakdown import break_down
from offbook.core.scripts.formats import read_screenplays
from offbook.core.world.stage import Text
from offbook.core.world.work import finish

KEYWORDS = [*lexicon.VERBS, *lexicon.PREPOSITIONS, *lexicon.DETERMINERS, *lexicon.PRONOUNS]
KEYWORDS += [*lexicon.LINKS, *lexicon.WHENS, *lexicon.QUANTIFIERS, *lexicon.NUMBERS, "meanwhile"]
KEYWORDS += ["person", "room", "camera", "says", "goes", "corner", "floor", "phone", "is", "not"]
ODDITIES = ["tom's", "o'neil", "#1", "2", "3.5", "mrs.", "&", "/", '"red"', "[x]", "{y}", "?!"]
ODDITIES += ["zoë", "иван", "straße", "r2-d2", "a_b", "tom", "slowly", "x" * 70]
NAMES = st.lists(st.sampled_from(KEYWORDS) | st.sampled_from(ODDITIES), min_size=1, max_size=9)
NAMES = NAMES.map(lambda words: " ".join(words).upper())
PLAY = """THE LODGER

GEORGE MARSH (Local Doctor)

PIKE, a manservant

MRS MARSH

ROBIN

SCENE: A kitchen in the house of JOHN WRIGHT. A loaf on the table, and two chairs. The light has
a certain sadness. ROBIN sits by the stove, her head in her hands.

ROBIN: Nobody comes.

(Enter DR MARSH and MRS MARSH, followed by a FOOTMAN.)

DOCTOR: (to MRS MARSH) After you. (takes off his coat) Good evening.

MRS MARSH: (picks up the thimble, and gives him a hug) Are you cold, Robin?

ROBIN: (aside) Fool. (to the PHYSICIAN) Very.

(Goes out.)

PIKE: (off) Dinner!

BOTH: At last.
"""


def broken_down(script):
    [play] = read_screenplays(script)
    return finish(break_down(play))


def cast_of(script):
    return {role.name: role.noun for role in broken_down(script).roles}


def read(story):
    return read_script([Owned(Text("Story", story))], ())


def action_of(script):
    return [story.partition("\n\n")[2].splitlines() for story in stories_from(script)]


def test_a_play_becomes_a_story():
    [story] = stories_from(PLAY)
    assert story.splitlines() == [
        "# The Lodger",
        "Room Kitchen",
        "Woman Robin",
        "Man Doctor",
        "Woman Mrs Marsh",
        "Man Footman",
        "Voice Pike",
        "A thimble is a thing.",
        "Table Table",
        "Chair Chair",
        "Chair {Chair 2}",
        "Stove Stove",
        "Loaf Loaf",
        "Thimble Thimble",
        "Loaf on Table",
        "Robin at Stove",
        "Doctor is offstage.",
        "Mrs Marsh is offstage.",
        "Footman is offstage.",
        "",
        "! A kitchen in the house of JOHN WRIGHT. A loaf on the table, and two chairs. The light "
        "has a certain sadness. Robin sits by the stove, her head in her hands.",
        'Robin says "Nobody comes."',
        "! Enter Doctor and Mrs Marsh, followed by a Footman.",
        'Doctor says to Mrs Marsh "After you."',
        "! Doctor: takes off his coat",
        'Doctor says to Mrs Marsh "Good evening."',
        "! Mrs Marsh: picks up the thimble, and gives him a hug",
        'Mrs Marsh says to Robin "Are you cold, Robin?"',
        "! Robin: aside",
        'Robin says "Fool."',
        'Robin says to Doctor "Very."',
        "! Robin: Goes out.",
        'Pike says "Dinner!"',
        'Mrs Marsh says "At last."',
        'Meanwhile, Doctor says "At last."',
    ]


def test_only_those_who_are_seen_get_bodies():
    cast = cast_of(
        "INT. OFFICE - DAY\n\nMIA walks to the desk, and looks at a photo of Harry. "
        "A phone RINGS.\nA WAITER brings tea. SAM (8) runs in. He waves. Rain falls on London.\n\n"
        "PRINTER\nOut of paper.\n\nOLGA (V.O.)\nIt was Monday.\n\nEDWARD\nOne.\n\nWILL\nTwo.\n\n"
        "EDWARD AND WILL\nThree.\n\nEDWARD'S VOICE\nFour.\n\nVOICE ON PHONE\nFive.\n"
    )
    assert cast == {
        **{"Mia": "woman", "Waiter": "man", "Sam": "boy", "Edward": "man", "Will": "man"},
        **dict.fromkeys(("Printer", "Olga", "Voice On Phone"), "voice"),
    }


def test_one_who_is_only_mentioned_stays_out_of_a_scene():
    _, second = stories_from(
        "INT. OFFICE\n\nTOM\nHi.\n\nINT. KITCHEN\n\nMia looks at a photo of Tom.\n\nMIA\nGone.\n"
    )
    assert [each.name for each in read(second).declarations] == ["Kitchen", "Mia", "Photo"]


def test_a_narrator_is_not_seen_to_speak_in_his_own_scene():
    [lines] = action_of("INT. HALL\n\nTOM (V.O.)\nI waited.\n\nTOM\n(nods)\nHi.\n")
    assert lines == ['Tom VO says "I waited."', "! Tom: nods", 'Tom says "Hi."']


def test_comings_and_goings_that_a_play_takes_for_granted_are_written_in():
    chat = "ANN: Yes.\n\nSUE: No.\n\n"
    [lines] = action_of(f"ACT I\n\nTOM: Bye.\n\n{chat * 6}(Enter TOM.)\n\nBEN: Hi.\n\nTOM: Hi.")
    assert [line for line in lines if "says" not in line] == [
        "Tom exits.",
        "! Enter Tom.",
        "Ben enters.",
    ]
    assert lines[1] == "Tom exits."


def test_one_who_calls_from_the_next_room_stays_there():
    [story] = stories_from(
        "ACT I\n\nANN: (looking off) Tom?\n\nTOM: (calls from his study) What?\n\nANN: Tea.\n\n"
        "TOM: Soon.\n\n(He comes in.)\n\nTOM: Well?"
    )
    assert story.splitlines()[-10:] == [
        *("Tom is offstage.", "", "! Ann: looking off", 'Ann says "Tom?"'),
        *("# calls from his study", 'Tom says "What?"', 'Ann says "Tea."', 'Tom says "Soon."'),
        *("! Tom: He comes in.", 'Tom says to Ann "Well?"'),
    ]


@pytest.mark.parametrize(
    ("heading", "cue", "names"),
    [
        ("INT./EXT. O'NEIL'S CAR -- NIGHT", "MRS. McCOY", ["O'Neil's Car", "Mrs McCoy"]),
        ("INT. ROOM 101", "PERSON", ["Room 101", "Person"]),
        ("INT. TOM", "TOM ^", ["Tom 2", "Tom"]),
        (
            "INT. HOUSE - KITCHEN - LATER THAT NIGHT (1998)",
            "COP #1 (CONT'D)",
            ["Kitchen", "Cop #1"],
        ),
        ("EXT. CAFÉ, TERRACE #12A#", "店员", ["Café, Terrace", "店员"]),
        (".BRIDGE OF THE R2-D2", "HENRY VIII:", ["Bridge Of The R2-D2", "Henry VIII"]),
        ("EXT. THE ROAD TO TOWN - DAY", "THE MAN IN BLACK", ["Road To Town", "Man In Black"]),
    ],
)
def test_people_and_places_are_called_as_they_were_typed(heading, cue, names):
    [story] = stories_from(f"{heading}\n\n{cue}\nHello.\n")
    assert [each.name for each in read(story).declarations] == names


def test_a_place_has_the_same_furniture_in_every_scene():
    found = broken_down(
        "INT. HALL\n\nTom takes a cup from the table.\n\nINT. SHED\n\nTom waits.\n\n"
        "INT. HALL - NIGHT\n\nTom sits on the sofa.\n"
    )
    names = [[prop.name for prop in props] for props in found.props]
    assert names == [["Table", "Sofa", "Cup"], [], ["Table", "Sofa"]]


def test_a_play_says_where_its_acts_are():
    settings = ("Morning-room in a flat.", "The garden of the house.", "The same.", "As in Act I.")
    acts = [
        f"ACT {k + 1}\n\nSCENE: {each}\n\nTOM: A.\n\nTOM: B.\n\n" for k, each in enumerate(settings)
    ]
    found = [(place.name, place.is_exterior) for place in broken_down("".join(acts)).places]
    assert found == [
        ("Morning Room", False),
        ("Garden", True),
        ("Garden", True),
        ("Morning Room", False),
    ]


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(NAMES, NAMES)
def test_any_heading_and_cue_is_read(place, cue):
    [story] = stories_from(f"EXT. {place}\n\nZED\nOne.\n\n@{cue}\nTwo.\n")
    script = read(story)
    assert not script.stories[0].problems
    assert list(dict.fromkeys(each.quote for each in spoken_clauses(script))) == ["One.", "Two."]
    assert all(len(each.name.encode()) < 60 for each in script.declarations)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.text("ab \\\"'#[{}\u201c\u201d\u00bb", max_size=12))
def test_any_words_can_be_quoted(speech):
    assert [word.text for word in words_in(f'{quoted(speech)}  # "note"')] == [speech.strip()]


def test_the_importer_breaks_no_limit_and_loses_no_word():
    speech = " ".join(f"word{number}" for number in range(1500))
    crowd = "".join(f"GUARD {number}\nHere.\n\n" for number in range(310))
    direction = "Tom nods" + ", then waves" * 300
    stories = stories_from(f"INT. HALL\n\n{direction}.\n\n{crowd}" + f"TOM\n{speech}\n\n" * 20)
    lines = [line for story in stories for line in story.splitlines()]
    said = " ".join(re.findall(r'^Tom says.*? "(.*)"$', "\n".join(lines), re.M))
    assert said == " ".join([speech] * 20)
    assert max(map(len, stories)) < LONGEST_TEXT and max(map(len, lines)) < LONGEST_LINE
    assert (
        max(len(each.split()) for line in lines if "nods" in line for each in line.split(".")) < 120
    )
    assert len({line for line in lines if line.startswith("Person {Guard")}) == 310
    assert max(story.count("\nPerson ") for story in stories) < 150


def test_a_long_scene_is_divided_at_an_entrance_and_goes_on_with_the_same_people():
    talk = f"ANN: {'Well then. ' * 20}\n\nSUE: {'I see. ' * 20}\n\n"
    hour = 60 * 60 // 36
    stories = stories_from(
        "ACT I\n\n" + f"{talk * (hour // 8)}(Enter TOM.)\n\n(TOM goes out.)\n\n" * 8
    )
    assert len(stories) > 1
    for story in stories[1:]:
        assert "Ann is offstage" not in story and "Tom is offstage." in story
    assert sum(story.count("Enter Tom") for story in stories) == 8
    assert all(re.search(r"\n\n! Enter Tom|Tom goes out.\n\Z", a + b) for a, b in pairwise(stories))


def test_the_plays_as_downloaded(outside_data):
    trifles, *others = read_screenplays((outside_data / "text/glaspell-plays.txt").read_text())
    assert [play.title for play in others] == ["The Outside", "The Verge", "Inheritors"]
    assert {
        role.name: (role.noun, role.speeches) for role in finish(break_down(trifles)).roles
    } == {
        "County Attorney": ("man", 33),
        "Sheriff": ("man", 10),
        "Hale": ("man", 10),
        "Mrs Peters": ("woman", 46),
        "Mrs Hale": ("woman", 51),
    }
    earnest = broken_down((outside_data / "text/wilde-earnest.txt").read_text())
    assert [place.name for place in earnest.places] == ["Morning Room", "Garden", "Morning Room"]
    assert [role.name for role in earnest.roles if not role.speeches] == ["Footman"]
