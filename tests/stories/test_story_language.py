"""Reading stories: the phrase book, messages, odd files, the builder and screenplays."""

import re

import bpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from story_staging import cafe_set, check, person, refers_to, tell, thing

from offbook.addon.bake.stories import read_as_it_stands
from offbook.addon.ui.stories.builder import MENUS, entries_for
from offbook.addon.ui.stories.panels import description_of
from offbook.core.minds.story import lexicon
from offbook.core.minds.story.composing import FORMS, compose
from offbook.core.minds.story.reading import LONGEST_TEXT, Owned, read_script
from offbook.core.minds.story.rehearsal import rehearse
from offbook.core.world.messages import Level
from offbook.core.world.stage import Text


@pytest.fixture
def semantics(scene):
    cafe_set(scene)
    return read_as_it_stands(scene).semantics


def rehearsed(text, semantics):
    return rehearse(read_script([Owned(Text("Story", text))], semantics.things), semantics)


def problems(text, semantics):
    return [each.text for each in rehearsed(text, semantics).messages if each.level != Level.INFO]


def test_every_form_of_the_builder_is_understood(semantics):
    fields = {"who": "Mia", "whom": "Tom", "place": "the counter", "seconds": "2", "clip": "wave"}
    fields |= {
        "words": 'A "b".',
        "which": "the",
        "look": "red",
        "thing": "cup",
        "when": "Meanwhile",
    }
    special = {"Sit On": "sofa", "Open": "cupboard", "Close": "cupboard", "Eat": "apple"}
    for form in FORMS:
        own = {"look": "", "thing": special[form.label]} if form.label in special else {}
        sentence = compose(form, fields | own)
        assert not problems(sentence, semantics), sentence


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n\nMia eats a bananna.", "Line 4: there is no 'bananna'. Did you mean 'banana'?"),
        ("Mai walks to the sofa.", "Line 1: there is no 'Mai'. Did you mean 'Mia'?"),
        ("Mia wlaks to the sofa.", "Line 1: there is no verb 'wlaks'. Did you mean 'walks'?"),
        ("Mia eats a blue banana.", "no 'blue banana'. The set has green and yellow ones."),
        ('Mia says "Hello', 'the speech "Hello is never closed'),
        ("Mia picks up the sofa.", "it is 1.7 m long. If it can be carried, set its Role to Prop."),
        ("Mia gives the apple to the sofa.", '"Sofa" is not a character'),
        ("Mia puts the apple.", "does not say enough"),
        ("Mia eats the apple around the sofa.", "is not around the sofa"),
        ("Mia aproaches the sofa.", "Did you mean 'approaches'?"),
        ("Mia juggles", "there is no verb 'juggles'"),
        ("Bob waves.", "put 'Person Bob' on the first line"),
        ("Mia: Hello there.", "If it is spoken, put it in quotes."),
        ("Mia and Tom somersault.", "there is no verb 'somersault'"),
        ('Mia saays "One"', "Did you mean 'says'?"),
        ("Mia sits on Tom.", "'on Tom' cannot be acted"),
        ("Mia eats the apple. Tom eats the apple.", "'the apple' is gone by now"),
        ("The sofa walks to Mia.", "Set its Role to Agent"),
        ("When Mia is happy, Tom waves.", "nobody can tell when 'Mia is happy'"),
        ("To loop: loop.\nMia loops.", "Line 2: 'loop' is defined through more than 8"),
        ("Mia at Kitchen 9 9", 'that is outside "Kitchen", which is 4.0 by 6.0 m'),
    ],
)
def test_a_problem_names_its_line_its_words_and_the_remedy(semantics, text, message):
    [problem] = problems(text, semantics)
    assert message in problem


def test_files_from_other_editors_read_alike(semantics):
    plain = "Mia takes the book.\nMia says to Tom \"It's Ana's.\"\nTom takes it."
    odd = "1. MIA: TAKE THE BOOK\r\n"
    odd += "2)\tmia says to tom \u201cIt's Ana's.\u201d\r\n3) Tom\u00a0takes it\r\n"
    assert rehearsed(odd, semantics).found == rehearsed(plain, semantics).found
    assert not problems(odd, semantics)


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_other_line_ends_read_as_clean_ones(semantics, end):
    lines = [
        "# A note",
        "Book novel",
        "",
        "Mia turns around",
        'Tom says "Hi"',
        "Mia eats a bananna",
    ]
    clean, other = (rehearsed(each.join(lines), semantics) for each in ("\n", end))
    assert (other.found, other.messages) == (clean.found, clean.messages)
    assert [line.number for line in other.found] == [4, 5]
    assert [message.line for message in other.messages] == [6]


def test_a_verb_can_be_defined_by_others(semantics):
    text = (
        "To tidy something: pick it up, then put it in the bin.\n"
        'To present something to someone: give it to someone. Say "Enjoy".\n'
        "Mia tidies all the bananas.\nAna presents the cake to Tom."
    )
    assert not problems(text, semantics)
    world = rehearsed(text, semantics).world
    assert world.holder[world.index["Cake"]] == world.index["Tom"]
    for name in ("Banana", "Banana.001", "Banana.002"):
        assert world.centre[world.index[name], :2] == pytest.approx((6.55, -0.8))


def test_a_text_past_the_limit_is_refused(scene):
    person("Mia", (0, 0))
    tell("Mia waits.\n" * (LONGEST_TEXT // 10))
    with pytest.raises(RuntimeError, match="the limit is 200,000"):
        bpy.ops.offbook.check_story()


def test_random_text_gives_messages_and_never_a_traceback(semantics):
    words = [*lexicon.VERBS, *lexicon.PREPOSITIONS, *lexicon.DETERMINERS, *lexicon.PRONOUNS]
    words += [*lexicon.PARTICLES, *lexicon.LINKS, *lexicon.WHENS, *lexicon.QUANTIFIERS, "until"]
    words += ["corner", "far", "left", "0", "2", "-1", "seconds", "frame", "'s", ":", '"Hi"', "."]
    nouns = ["Mia", "Tom", "it", "the cup", "bananas", "the kitchen", "the sofa", "the cupboard"]
    nouns += ["the front door", "the corner", "tea", "the floor", "her", "everyone", "something"]
    verbs, places = (
        st.sampled_from(sorted(each)) for each in (lexicon.VERBS, lexicon.PREPOSITIONS)
    )
    parts = st.tuples(st.just("") | places, st.sampled_from(nouns)).map(" ".join)
    clause = st.tuples(st.sampled_from(nouns[:2]), verbs, st.lists(parts, max_size=3).map(" ".join))
    clause = clause.map(" ".join)
    salad = st.lists(st.sampled_from(words + nouns * 9), max_size=9).map(" ".join)
    timed = st.tuples(clause, st.sampled_from(["when", "until", "while", "and"]), clause)
    line = st.one_of(st.text(max_size=30), salad, clause, clause, timed.map(" ".join))

    @settings(max_examples=40, deadline=None, derandomize=True, database=None)
    @given(st.lists(line, min_size=3, max_size=6).map("\n".join))
    def survives(text):
        assert all(re.match(r"Line \d+: \S", each) for each in problems(text, semantics))


def test_check_changes_nothing_and_a_line_selects_what_it_refers_to(scene):
    person("Mia", (0, 0))
    thing("Cup", (1, 0))
    thing("Plate", (2, 0))
    before = {each: len(getattr(bpy.data, each)) for each in ("objects", "meshes", "collections")}
    assert not check("Book novel\nMia at Plate\nMia takes the cup.\nMia takes the novel.")
    assert before == {each: len(getattr(bpy.data, each)) for each in before}
    assert scene.objects["Mia"].location[:] == (0, 0, 0)
    assert refers_to(4) == ["Mia", "novel"]
    bpy.ops.offbook.show_line(index=2)
    assert {obj.name for obj in bpy.context.selected_objects} == {"Mia", "Cup"}


def test_the_builder_writes_a_line_from_the_scenes_own_words(scene, semantics):
    draft = scene.offbook.draft
    draft.who, draft.verb, draft.thing, draft.look, draft.whom = "Mia", "GIVE", "cup", "red", "Tom"
    menus = {field: entries_for(field, scene) for field in MENUS}
    assert menus["who"] == ["Ana", "Mia", "Tom"]
    assert {"red", "blue", "white"} < set(menus["look"])
    assert "the far left corner of Kitchen" in menus["place"]
    assert bpy.ops.offbook.add_line() == {"FINISHED"}
    draft.look = "pink"
    with pytest.raises(RuntimeError, match="there is no 'pink cup'"):
        bpy.ops.offbook.add_line()
    assert scene.offbook.story.as_string().splitlines()[1:] == ["Mia gives the red cup to Tom."]


def test_the_panel_says_what_it_has_worked_out(scene, semantics):
    described = description_of(bpy.context, scene.objects["Banana.002"])
    assert described == "The green rectangular banana, on Kitchen Table. It is also: fruit, food."
    assert "in Cupboard" in description_of(bpy.context, scene.objects["Cup.002"])
    assert "corners of 1 by 2 m" in description_of(bpy.context, scene.objects["Kitchen"])
