"""A sentence is acted as it was meant, or refused. Verbs come before the names of clips."""

from dataclasses import replace

import bpy
import pytest
from story_staging import act, cafe_set, check, person, thing
from support.staging import ground

from offbook.addon.bake.stories import read_as_it_stands
from offbook.addon.models import interiors
from offbook.core.minds.story.beats import Thread
from offbook.core.minds.story.meanings import Planner
from offbook.core.minds.story.reading import Owned, read_script
from offbook.core.minds.story.rehearsal import rehearse
from offbook.core.vocabulary.nouns import Nouns
from offbook.core.vocabulary.referents import Surroundings
from offbook.core.world.messages import Level
from offbook.core.world.stage import Text
from offbook.sample_scenes.kit.layout import Layout

OTHER_SENSES = """\
turns Tom around | crosses the letter out | enters the key | circles the letter
goes through the letter | stands on the sofa | steps on the letter | goes under the round table
stands up to Tom | leaves the book | looks up the book | points the banana | takes a picture
throws the apple back | throws the apple over the sofa | pushes in the counter
puts the key in the front door | hangs up the hat | gives the book to Tom and Ana
gives the book to everyone | sits on the cake | sits the book on the sofa | fills out the letter
fills the letter | waters Tom | idles to the counter | nearly drops the book | enters Tom
exits Tom | draws a gun | cheers up | blocks the front door"""
CLIP_NAMES = (
    *("walk", "sit", "sit down", "stand up", "pick up", "pick up book", "turn left", "get up"),
    *("look around", "walk back", "open door", "run fast", "walking", "put down", "take a seat"),
)


@pytest.fixture(scope="module")
def semantics(_addon):
    bpy.ops.wm.read_homefile(use_empty=True)
    cafe_set(bpy.context.scene)
    for number, name in enumerate(("Key", "Lamp", "Mia's Hat", "Phone")):
        thing(name, (number / 4, 0))
    bpy.context.view_layer.update()
    return read_as_it_stands(bpy.context.scene).semantics


def script_of(text, semantics):
    return read_script([Owned(Text("Story", text))], semantics.things)


def planned(text, semantics):
    """Each move's deed, with its target's name or its clip's."""
    script, world = script_of(text, semantics), Surroundings(semantics, Nouns())
    assert not any(sentence.problem for sentence in script.stories[0].sentences)
    thread, planner, moves = Thread(script.stories[0], []), Planner(world, {}), []
    for beat in thread.beats:
        memory = thread.memory_for(beat)
        beat.subjects, _ = planner.subjects(beat.clause, memory, "")
        moves += planner.part(beat.clause, memory, beat.subjects[0]).moves
        beat.mentions = memory.since_start()
    names = [each.name for each in semantics.things]
    about = [move.words or (names[move.target] if move.target >= 0 else "") for move in moves]
    deeds = [move.deed.name.upper().replace(" ", "_") for move in moves]
    return [f"{deed} {what}".strip() for deed, what in zip(deeds, about, strict=True)]


@pytest.mark.parametrize("words", OTHER_SENSES.replace("\n", " | ").split(" | "))
def test_a_sense_that_cannot_be_acted_is_not_taken_for_another(semantics, words):
    messages = rehearse(script_of(f"Mia {words}.", semantics), semantics).messages
    [warning] = [each.text for each in messages if each.level == Level.WARNING]
    assert "there is no '" not in warning, "it is the sense that is refused"


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("Mia turns to the key.", ["FACE Key"]),
        ("Mia turns the key.", ["TWIST Key"]),
        ("Mia writes a note to Tom.", ["WRITE"]),
        ("Mia rings Tom.", ["CLIP phone"]),
        ("Mia slaps Tom on the back, then slaps her knee.", ["PAT Tom", "PAT"]),
        ("Mia punches Tom in the stomach.", ["PUNCH_LOW Tom"]),
        ("Mia puts her hand on Tom's shoulder.", ["TOUCH Tom"]),
        ("Mia holds out her hand.", ["REACH"]),
        ("Mia covers her mouth.", ["TOUCH"]),
        ("Mia helps Tom to his feet.", ["HELP_UP Tom"]),
        ("Mia takes the key and claps.", ["PICK_UP Key", "PUT_DOWN Round Table", "CLIP clap"]),
        ("Mia sits back down.", ["SIT Chair"]),
        ("Mia sits down, then jumps up.", ["SIT Chair", "STAND_UP"]),
        ("Tom sits on the counter. Mia sits next to Tom.", ["SIT Counter", "SIT Counter"]),
        ("Mia plays a nod.", ["NOD nod"]),
        ("Mia catches Tom.", ["CHASE Tom"]),
        ("Mia goes to the sofa and the window.", ["GO_TO Sofa", "GO_TO Window"]),
        ("Mia nods to Tom and Ana.", ["NOD nod", "NOD nod"]),
        ("Mia goes out and comes back in.", ["GO_TO Street", "GO_TO Café"]),
        ("Mia goes to the street and comes in slowly.", ["GO_TO Street", "GO_TO Café"]),
        ("Mia goes into the other room.", ["GO_TO Street"]),
        ("Mia leaves the book on the round table.", []),
        ("Mia sits on the sofa. She stays on the sofa.", ["SIT Sofa", "WAIT"]),
        ("Mia puts the poster on the noticeboard.", ["PICK_UP Poster", "PIN_UP Noticeboard"]),
        ("Mia looks in the cupboard.", ["OPEN Cupboard Door", "LOOK Cupboard"]),
        ("Mia throws the letter in the bin.", ["PICK_UP Letter", "THROW_IN Bin"]),
        ("Mia throws the apple.", ["PICK_UP Apple", "THROW"]),
        ("Mia throws the apple at the sofa.", ["PICK_UP Apple", "THROW_AT Sofa"]),
        ("Mia tosses Tom the apple. He catches it.", ["PICK_UP Apple", "THROW Tom"]),
        ("Mia drops the book on the sofa.", ["PICK_UP Book", "DROP_ON Sofa"]),
        (
            "Mia takes the cake. She sits on the sofa, eating it.",
            ["PICK_UP Cake", "SIT Sofa", "EAT Cake"],
        ),
        (
            "Tom takes the key. Picking up the book, Mia goes to him.",
            ["PICK_UP Key", "PICK_UP Book", "GO_TO Tom"],
        ),
    ],
)
def test_the_sense_that_can_be_acted_is(semantics, text, moves):
    assert planned(text, semantics) == moves


def test_no_clip_changes_what_a_verb_does(semantics):
    def with_clips(clips):
        things = [replace(each, clips=clips) if each.clips else each for each in semantics.things]
        return replace(semantics, things=tuple(things))

    text = (
        "Mia walks to the sofa, sits down, stands up, takes a seat, gets up and turns left. She "
        "picks up book, looks around, runs fast to the front door, opens door and walks back. "
        "She puts down the book."
    )
    rigged = with_clips((*CLIP_NAMES, "walk injured", "take off"))
    assert planned(text, rigged) == planned(text, with_clips(("idle",)))
    for name in CLIP_NAMES:
        assert planned(f"Mia plays {name}.", rigged) == [f"CLIP {name}"]
    assert planned("Mia walks injured and takes off.", rigged) == [
        "CLIP walk injured",
        "CLIP take off",
    ]


def test_a_refusal_offers_the_clip_of_that_name(scene):
    person("Mia", (0, 0))
    [warning] = check("Mia sits down.")
    assert warning.endswith("or name what to sit on. For the clip alone, write 'plays sit down'.")


def test_a_dog_sits_where_it_is(scene):
    person("Rex", (0, 0), kind="DOG")
    acted = act("Rex sits down.")
    assert (acted.did("sit"), acted.warnings) == ([""], [])


def test_a_bird_that_is_told_to_fly_does_not_walk(scene):
    ground()
    person("Gull", (0, 0), kind="BIRD")
    thing("Crumb", (1.5, 0), (0.02, 0.02, 0.02))
    acted = act("Gull flies to the crumb.")
    assert acted.take.position[:, 0, 2].max() > 0.1
    assert acted.gap("Gull", "Crumb") < 0.5


def test_someone_walks_onto_a_platform_and_not_up_to_it(scene):
    ground()
    thing("Platform", (3, 0), (3, 3, 0.1))
    person("Mia", (0, 0))
    acted = act("Mia steps onto the platform.")
    assert acted.at("Mia") == pytest.approx((3, 0, 0.1), abs=0.06)


def test_a_downloaded_rig_sits_on_the_chair_and_stands_up(scene, outside_data):
    ground()
    bpy.ops.import_scene.gltf(
        filepath=str(outside_data / "rigs/AnimationLibrary_Godot_Standard.gltf")
    )
    [rig] = [obj for obj in scene.objects if obj.type == "ARMATURE"]
    rig.name, rig.offbook.role = "Mia", "AGENT"
    Layout(scene, "Seats").put(interiors.chair(), (2, 0))
    acted = act("Mia sits down, then stands up.")
    assert {"sit down", "stand up"} <= set(acted.view.stage.semantics.named["Mia"].clips)
    assert (acted.did("sat down"), acted.seat_of("Mia")) == (["Chair"], None)
    assert not acted.warnings
