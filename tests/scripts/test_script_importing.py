"""A script becomes Blender scenes, each with its own story and bake."""

import bpy
import opentimelineio as otio
import pytest
from support.shapes import block, floor
from support.staging import mesh_object

from offbook.addon import baked
from offbook.addon.baked.store import stored_take
from offbook.addon.cast import build_character
from offbook.addon.scripts import made_scenes
from offbook.addon.ui.sequence import scenes_to_join
from offbook.cli import main

SCRIPT = """INT. HOUSE - KITCHEN - DAY

MIA picks up the cup.

MIA
Tea?

TOM
Yes.

EXT. GARDEN - DAY

TOM
Rain.

MIA
(nods)
Oh.

INT. HOUSE - KITCHEN - NIGHT

Tom picks up the cup.

TOM
Cold.
"""


@pytest.fixture
def imported(scene, tmp_path):
    """Returns the scenes, in order."""

    def run(script=SCRIPT, encoding="utf-8", **options):
        file = tmp_path / "Tea.txt"
        file.write_text(script, encoding=encoding)
        assert bpy.ops.offbook.import_script(filepath=str(file), **options) == {"FINISHED"}
        return [row.scene for row in scene.offbook.script.scenes]

    return run


def own_set(scene):
    mesh_object("Floor", floor(3))
    mesh_object("Kitchen", floor(3), "PLACE")
    mesh_object("Table", block(-1, 1, 1, 2, 0, 0.75))
    mesh_object("Cup", block(-0.04, -0.04, 0.04, 0.04, 0, 0.1)).location = 0, 1.2, 0.75
    mia = build_character("HUMAN", scene.collection, 1)
    mia.name, mia.offbook.role, mia.location.x = "Mia_rig", "AGENT", 1
    scene.view_layers[0].update()
    return mia


def said_in(scene):
    return [each.words for each in stored_take(scene).speeches]


def warnings_of(scene):
    return [each.text for each in scene.offbook.messages if each.level != "INFO"]


def named(scene, name):
    [obj] = (obj for obj in scene.objects if obj.name.partition(".")[0] == name)
    return obj


def look_of(character):
    [body] = character.children
    return (
        len(body.data.vertices),
        character.scale[:],
        [m.diffuse_color[:] for m in body.data.materials],
    )


@pytest.mark.every_blender
def test_each_scene_has_its_own_bake_of_the_animators_objects(scene, imported):
    mia = own_set(scene)
    scene.render.fps = 12
    day, garden, night = scenes = imported()
    assert [each.name for each in scenes] == [
        "1 INT. HOUSE - KITCHEN - DAY",
        "2 EXT. GARDEN - DAY",
        "3 INT. HOUSE - KITCHEN - NIGHT",
    ]
    for each in scenes:
        each.offbook.use_director = False
    assert bpy.ops.offbook.bake_script() == {"FINISHED"}
    assert [warnings_of(each) for each in scenes] == [[], [], []]
    assert [said_in(each) for each in scenes] == [["Tea?", "Yes."], ["Rain.", "Oh."], ["Cold."]]
    assert all(each.render.fps == 12 and each.frame_end < 250 for each in scenes)

    assert named(day, "Table") == named(night, "Table") == scene.objects["Table"]
    assert "Table" not in garden.objects
    motions = [baked.motion_of(named(each, "Cup")) for each in (day, night)]
    motions += [baked.motion_of(named(each, "Mia")) for each in (day, garden)]
    assert all(motions) and len(set(motions)) == 4
    assert not any(map(baked.motion_of, scene.objects))
    assert named(garden, "Mia").data == mia.data
    assert (
        look_of(named(day, "Tom")) == look_of(named(garden, "Tom")) == look_of(named(night, "Tom"))
    )


def test_only_the_picked_scenes_are_joined(scene, imported):
    first, second, _ = imported()
    for each in (scene, first, second):
        each.offbook.shots.add()
    scene.offbook.script.scenes[0].is_picked = False
    assert scenes_to_join(second) == [second]


def test_the_breakdown_is_corrected_before_anything_is_made(scene, imported):
    own_set(scene)
    before = set(bpy.data.objects)
    assert imported(SCRIPT + "\nTHOMAS\nWell.\n\nRADIO\nNews.\n", make_scenes=False) == [None] * 3
    assert set(bpy.data.objects) == before and not bpy.data.texts
    script = scene.offbook.script
    assert {row.name: row.object and row.object.name for row in (*script.cast, *script.places)} == {
        **{"Mia": "Mia_rig", "Tom": None, "Thomas": None, "Radio": None},
        **{"House - Kitchen": "Kitchen", "Garden": None},
    }
    script.cast["Thomas"].same_as, script.cast["Tom"].kind = "Tom", "BOY"
    script.cast["Radio"].kind, script.places["House - Kitchen"].object = "NONE", None
    script.props["Cup"].object = scene.objects["Table"]
    script.scenes[0].is_picked = script.scenes[1].is_picked = False
    assert bpy.ops.offbook.make_script_scenes() == {"FINISHED"}
    made = script.scenes[2].scene
    assert len(bpy.data.scenes) == 2
    assert named(made, "Cup").data == scene.objects["Table"].data
    lines = made.offbook.story.as_string().splitlines()
    assert {"Room Kitchen", "Boy Tom", 'Tom says "Well."', "# RADIO: News."} <= set(lines)


def test_importing_again_loses_nothing(scene, imported):
    day, garden, night = imported(encoding="utf-16")
    edited = garden.offbook.story.as_string() + "Tom waves.\n"
    garden.offbook.story.from_string(edited)
    night.collection.objects.link(bpy.data.objects.new("Mine", None))
    scene.offbook.script.cast["Tom"].kind = "BOY"
    earlier = "INT. HOUSE - KITCHEN - NIGHT\n\nANN\nFirst.\n\n"
    first, *rest = imported(earlier + SCRIPT.replace("Rain", "Snow").replace("Tea?", "Coffee?"))
    assert rest == [day, garden, night] and first not in rest and "Mine" in night.objects
    assert "Coffee?" in day.offbook.story.as_string() and "Boy Tom" in day.offbook.story.as_string()
    assert garden.offbook.story.as_string() == edited
    assert "Snow" in bpy.data.texts[f"{garden.offbook.story.name} (new)"].as_string()

    scene.offbook.script.cast["Mia"].object = own_set(scene)
    bpy.ops.offbook.make_script_scenes()
    assert named(scene.offbook.script.scenes[2].scene, "Mia").type == "ARMATURE"
    assert garden.name.startswith("Old ") and garden.offbook.story.as_string() == edited


def test_a_file_that_is_refused_changes_nothing(scene, imported):
    scenes = imported()
    with pytest.raises(RuntimeError, match="XML is broken"):
        imported("<FinalDraft><Content>")
    assert [row.scene for row in scene.offbook.script.scenes] == scenes


def test_nobody_is_played_by_a_lamp_or_a_radio(scene, imported):
    own_set(scene)
    mesh_object("Judge", block(2, 2, 2.2, 2.2, 0, 0.2))
    scene.collection.objects.link(bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN")))
    [made] = imported("INT. THE KITCHEN\n\nJUDGE\nRain.\n\nSUN\nNo.\n\nIDLE\nOh.\n\nCOP #1\nHm.\n")
    assert bpy.ops.offbook.check_story() == {"FINISHED"}
    assert not warnings_of(made)
    subjects = [
        row.refers_to.split("\n")[0] for row in made.offbook.story_lines if "says" in row.name
    ]
    assert subjects == ["Judge 2", "Sun 2", "Idle", "Cop #1"]


def command(*arguments):
    return main(["script", *map(str, arguments)])


def test_the_command_lists_the_scenes_that_are_asked_for(scene, tmp_path, capsys):
    play = tmp_path / "play.txt"
    play.write_text("".join(f"ACT {k}\n\nTOM: A.\n\nANN: B.\n\n" for k in ("I", "II", "III")))
    assert command(play, "--list", "--scenes", "act ii", "3") == 0
    listed = capsys.readouterr().out
    assert "Act 2" in listed and "Act 3" in listed and "Act 1" not in listed
    assert "Ann (woman)" in listed
    assert command(play, "--list", "--scenes", "2-4") == 1
    assert 'no scene "2-4"' in capsys.readouterr().err


def test_the_command_goes_from_a_file_to_a_video_and_a_cut_list(scene, tmp_path):
    script, video = tmp_path / "tea.fountain", tmp_path / "tea.mp4"
    script.write_text("EXT. YARD\n\nTOM\nOne.\n\nEXT. ROAD\n\nTOM\nTwo.\n")
    assert command(script, "--no-voices", "--quality", "stills", "-o", video) == 0
    timeline = otio.adapters.read_from_file(str(video.with_suffix(".otio")))
    frames = sum(each.frame_end - each.frame_start + 1 for each in made_scenes(bpy.context.scene))
    assert timeline.duration().value == frames
    assert bpy.data.movieclips.load(str(video)).frame_duration > 0


def test_a_play_opens_with_people_where_it_finds_them(scene, imported):
    [act] = imported(
        "ACT I\n\n(MRS. ASHBY is discovered on the sofa. Enter COLIN, left.)\n\n"
        "COLIN. Aunt?\n\nMRS. ASHBY. (without rising) Wait.\n\nCOLIN. Yes.\n\n"
        "(The MAID brings in a tray.)\n\nMAID. Tea.\n"
    )
    act.offbook.use_director = False
    bpy.ops.offbook.bake_script()
    take = stored_take(act)
    done = [(each.character.name, each.label) for each in act.offbook.beats]
    assert {("Colin", "enters left"), ("Maid", "enters with the tray")} < set(done)
    assert take.present[0].sum() == 1 and take.present[-1].all()
    assert not [each for each in take.events if each.kind == "stood up"]
    assert len(take.sittings) == 1 and next(b.last for b in act.offbook.beats) < 5


def test_the_story_has_what_the_directions_imply(imported):
    [made] = imported(
        "INT. OFFICE\n\nA desk. Door left. A fireplace, right.\n\n"
        "The waiter, TOM, stands by the desk, holding the lantern high.\n\nTOM\nOh.\n\n"
        "Nora joins him.\n\nNORA\nWell.\n"
    )
    lines = set(made.offbook.story.as_string().splitlines())
    assert {"{Left Door} at left", "Fireplace at right", "Lantern Lantern"} <= lines
    assert "Nora is offstage." in lines
    assert not any("Waiter" in line for line in lines)


def test_renaming_a_lent_object_keeps_its_scenes(scene, imported):
    mia = own_set(scene)
    scenes = imported()
    mia.name = "Heroine"
    bpy.ops.offbook.make_script_scenes()
    assert [row.scene for row in scene.offbook.script.scenes] == scenes
