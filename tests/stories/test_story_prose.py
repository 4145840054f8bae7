"""English as writers write it: each clause that can be acted is, and the reading is shown."""

import random
import re
from dataclasses import replace
from pathlib import Path

import bpy
import pytest
from story_staging import act, cafe_set, check, tell, thing

from offbook.addon.bake.stories import read_as_it_stands
from offbook.core.minds.story import lexicon
from offbook.core.minds.story.grammar import parse_sentence
from offbook.core.minds.story.prose.table import NO_MOTION, SLOT, built_in_table
from offbook.core.minds.story.reading import Owned, read_script, vocabulary_of
from offbook.core.minds.story.rehearsal import rehearse
from offbook.core.minds.story.syntax import Cue, Script
from offbook.core.minds.story.words import words_in
from offbook.core.world.messages import Level
from offbook.core.world.stage import Text

MANUAL = Path(__file__).parents[2] / "docs" / "prose.md"
READINGS = """\
Tom: rubbing his chin and edging toward the window
    Tom rubs his chin. Tom slowly walks toward the window.
Mia: with a little laugh, flinging herself into a chair
    Mia laughs. Mia sits on a chair.
Tom: to MIA, stroking her hair
    Tom turns to Mia. Tom pats Mia on the hair.
Mia: she snatches up the letter, skims it, and thrusts it into the bin
    Mia picks up the letter. Mia reads it. Mia puts it in the bin.
TOM, after a glance at ANA, retreats to the counter.
    Tom glances at Ana. Tom goes to the counter.
Ana goes to the window after depositing the book on the sofa.
    Ana puts the book on the sofa. Ana goes to the window.
As Tom ambles to the sofa, Mia buries her face in her hands.
    Tom slowly walks to the sofa. Meanwhile, Mia covers her face.
The women exchange a glance; the man shifts uneasily.
    Ana and Mia look at each other. Tom (uneasily) looks around.
Tom peers into Mia's face, and grasps both her hands.
    Tom looks at Mia. Tom holds hands with Mia.
Mia snatches up the book, and lets it fall.
    Mia picks up the book. Mia drops it.
Ana thumps Tom on the back.
    Ana pats Tom on the back.
A slow smile comes over Tom's face.
    Tom smiles.
Tom is livid, and too stunned to move.
    Tom is furious.
Mia gazes at the window, her chin in her hand.
    Mia gazes at the window. Mia thinks.
Without rising, Mia sighs.
    Mia sighs.
Ana's eyes fall on the cake.
    Ana looks at the cake.
Tom lays a trembling hand on Mia's shoulder.
    Tom touches Mia on the shoulder.
Mia catches hold of Tom, but he tries to break free.
    Mia takes Tom by the arm. Tom steps back.
Tom, who has been watching the door, begins to munch an apple.
    Tom eats the apple.
Mia makes as if to take the book, but does not touch it, and sighs.
    Mia sighs.
The old teapot stands on the counter. Ana scoops it up.
    Ana picks up Teapot.
Tom is a stout man of fifty. He sinks onto the sofa.
    Tom sits on the sofa.
Mia: sternly
    Mia is annoyed.
At frame 48, Tom saunters over to Mia and gives her a big hug.
    At frame 48, Tom slowly walks over to Mia. Tom hugs Mia.
Ana curtsies twice.
    Ana bows twice.
The old teapot stands on the counter. Ana picks it up.
    Ana picks up Teapot.
Mia takes a chair.
    Mia sits down.
Mia pulls out the letter and draws back.
    Mia picks up the letter. Mia steps back.
Mia eats the cake, sitting on the sofa.
    Mia sits on the sofa. Mia eats the cake.
Mia asks Tom to open the cupboard.
    Mia turns to Tom.
Tom whirls round and gasps "No!"
    Tom turns around. Tom gasps. Tom says "No!"
Ana glances at Mia, at the sofa, at the bin; then groans.
    Ana glances at Mia. Ana glances at the sofa. Ana glances at the bin. Ana sighs.
The old waiter, TOM, ambles to the counter.
    Tom slowly walks to the counter.
Tom snatches up the cake pieces.
    Tom picks up the cake.
Tom: letting Mia go
    Tom steps away from Mia.
Mia throws herself on her knees beside Ana.
    Mia kneels.
Mia motions Tom to sit. He does so.
    Mia beckons to Tom. Tom sits down.
Mia starts to run after Tom, then buries her face in her hands.
    Mia steps forward. Mia covers her face.
The light is golden, like a memory. We PULL BACK to reveal the street.
    """
CASES = list(zip(*[iter(map(str.strip, READINGS.split("\n")))] * 2, strict=True))


@pytest.fixture(scope="module")
def semantics(_addon):
    bpy.ops.wm.read_homefile(use_empty=True)
    cafe_set(bpy.context.scene)
    bpy.context.view_layer.update()
    return read_as_it_stands(bpy.context.scene).semantics


def rehearsed(text, semantics):
    return rehearse(read_script([Owned(Text("Story", text))], semantics.things), semantics)


def reading_of(text, semantics):
    rehearsal = rehearsed(text, semantics)
    warnings = [each.text for each in rehearsal.messages if each.level != Level.INFO]
    sentences = [each for reading in rehearsal.readings.values() for each in reading.sentences]
    return " ".join(sentences), warnings


def clauses_of(rehearsal):
    sentences = rehearsal.script.stories[0].sentences
    return [clause for sentence in sentences for clause in sentence.clauses]


@pytest.mark.parametrize(("text", "reading"), CASES)
def test_a_direction_is_read_in_phrase_book_words(semantics, text, reading):
    assert reading_of(text, semantics) == (reading, [])
    first, again = (
        rehearsed(f"Ana looks at the bin.\n{each}", semantics) for each in (text, reading)
    )
    assert not again.readings, "a reading needs no reading"
    assert (clauses_of(again), again.found) == (clauses_of(first), first.found)


@pytest.mark.parametrize(
    "typed",
    [str.upper, str.lower, lambda text: f"(_{text}_)", lambda text: text.replace(" ", "  ")],
)
def test_case_emphasis_and_spacing_change_no_reading(semantics, typed):
    text = "Tom ambles to the counter, and seizes Mia's hand"
    reading = "Tom slowly walks to the counter. Tom holds hands with Mia."
    assert reading_of(typed(text), semantics) == (reading, [])


@pytest.mark.parametrize(
    ("text", "reading", "warning"),
    [
        ("Mia snatches the dagger and hurls it down, sobbing.", "Mia sobs.", "no 'dagger'"),
        ("Tom juggles, then plops onto the sofa.", "Tom sits on the sofa.", "no verb 'juggles'"),
        ("Ana peers into the abyss.", "", "no 'abyss'"),
        ("The waiter ambles to the sofa.", "", "no 'waiter'"),
        ("Tom kicks the bin.", "Tom goes to the bin.", "no motion for 'Tom kicks the bin'"),
    ],
)
def test_what_cannot_be_acted_is_warned_of_and_the_rest_is_acted(semantics, text, reading, warning):
    read, warnings = reading_of(f"Mia takes the book. Mia looks at Tom.\n{text}", semantics)
    assert read == reading
    assert warning in warnings[0]


def test_doing_so_is_doing_what_was_just_ordered(semantics):
    order = 'Mia says to Tom "Well? Please give me the book."\n! He does so.'
    assert reading_of(order, semantics) == ("Tom gives the book to Mia.", [])
    reading, [warning] = reading_of('Mia says to Tom "It is late."\n! He does so.', semantics)
    assert not reading and "does so" in warning


def test_a_pronoun_that_fits_two_people_says_whom_it_was_taken_for(semantics):
    reading, [warning] = reading_of("Mia looks at Ana.\n! Tom ambles over to her.", semantics)
    assert "'her' is taken to be Ana" in warning and "Ana" in reading
    assert not reading_of("Mia nods.\n! Tom ambles over to her.", semantics)[1]


def test_the_manuals_examples_are_read_as_it_says(semantics):
    rows = re.findall(r"^\| [^|]+ \| `([^`]+)` \|([^|]*)\|$", MANUAL.read_text("utf-8"), re.M)
    assert len(rows) >= 10
    for text, reading in rows:
        assert reading_of(text, semantics) == (reading.strip(), [])


def test_a_character_answers_to_a_part_of_its_name(semantics):
    things = [
        replace(each, name=each.name.replace("Tom", "Tom Okoro.002")) for each in semantics.things
    ]
    renamed = replace(semantics, things=tuple(things))
    for name in ("TOM", "Okoro", "Mr. Okoro", "Tom Okoro"):
        assert reading_of(f"{name} groans.", renamed) == ("Tom Okoro sighs.", [])


@pytest.mark.parametrize(
    ("line", "acted"),
    [
        ("Mia is on the phone.", []),
        ("Morning light", []),
        ("Voice of a child", []),
        ("A table is a mess.", []),
        ("Camera: a wide shot.", []),
        ("To camera: Mia waves.", ["wave"]),
        ("When Tom sits down, Mia laughs.", ["sit", "laugh"]),
        ("After 20 minutes, Mia sighs.", ["sigh"]),
    ],
)
def test_a_marked_direction_is_no_header_definition_shot_or_cue(semantics, line, acted):
    rehearsal = rehearsed(f"! {line}", semantics)
    script, clauses = rehearsal.script, clauses_of(rehearsal)
    assert not (script.declarations or script.placements or script.voices or script.kinds)
    assert not script.definitions
    assert [(each.verb, each.cue) for each in clauses] == [(verb, Cue()) for verb in acted]


def test_an_arrow_after_a_name_makes_no_sense(semantics):
    [clause] = clauses_of(rehearsed("Mia -> walks to the sofa.", semantics))
    assert clause.verb == "go"


def test_a_story_can_add_senses(semantics):
    senses = "loaf, laze: on|in <seat>, about? -> sit on <seat>, then yawn\nmosey -> walk slowly\n"
    reading = "Tom slowly walks to Mia. Tom sits on the sofa, then yawns."
    text = f"{senses}Tom moseys to Mia and lazes on the sofa."
    assert reading_of(text, semantics) == (reading, [])
    [warning] = reading_of("loaf: on <seat! -> sit", semantics)[1]
    assert warning.startswith("Line 1: 'on <seat!' cannot follow a verb")


def test_every_reading_in_the_table_is_in_the_phrase_books_grammar(semantics):
    vocabulary, table = vocabulary_of(Script(), semantics.things), built_in_table()
    fillers = {"person": "Tom", "part": "arm", "way": "left"}
    readings = {
        r for verb in table.verbs() for each in table.senses_of(verb) for r in each.readings
    }
    for reading in readings - {"nothing", NO_MOTION}:
        words = SLOT.sub(lambda slot: fillers.get(slot[1], "the cup"), reading)
        words = words.removeprefix("roughly ").replace(" my ", " her ")
        sentence = f"Mia {lexicon.third_person(words)}"
        assert parse_sentence(sentence, words_in(sentence), vocabulary), reading


def test_any_jumble_of_directions_is_read_or_refused(semantics):
    chance, words = random.Random(18), [*READINGS.split(), "(", ")", "--", "{", "'", "R.C.", "3"]
    for _ in range(150):
        text = "Mia looks at Tom.\n" + " ".join(chance.choices(words, k=chance.randint(1, 14)))
        rehearsal = rehearsed(text, semantics)
        is_acted = len(clauses_of(rehearsal)) > 1
        assert is_acted or rehearsal.messages or not words_in(text.split("\n")[1]), text


def test_prose_is_acted_and_description_takes_no_time(scene):
    cafe_set(scene)
    acted = act(
        "A dull afternoon. The café is all but empty, and nobody has swept it.\n"
        "Mia: snatching up the tattered book and presenting it to TOM, who collapses into a chair"
    )
    assert not acted.warnings
    assert acted.span(2).start == 0
    assert acted.held_by("Tom") == ["Book"]
    assert acted.seat_of("Tom").startswith("Chair")


def test_one_click_makes_the_reading_the_line(scene):
    cafe_set(scene)
    thing("Parcel", (0, 0))
    line = "Tom, a little pale, snatches the battered parcel without a word."
    assert not check(f"Mia waves.\n{line}")
    typed, prose = scene.offbook.story_lines
    assert not typed.is_prose
    assert prose.reading == "Tom picks up the parcel."
    assert "without a word" in prose.left_out
    assert bpy.ops.offbook.use_reading(index=1) == {"FINISHED"}
    assert scene.offbook.story.as_string() == f"Mia waves.\nTom picks up the parcel.  # {line}"
    assert not scene.offbook.story_lines[1].is_prose

    check(line)
    tell("Tom nods.")
    scene.offbook.story_lines[0].source.from_string("Tom nods.")
    with pytest.raises(RuntimeError, match="has changed since it was read"):
        bpy.ops.offbook.use_reading(index=0)
