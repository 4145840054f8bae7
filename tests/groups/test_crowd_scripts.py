"""The paper's crowd script, with and without Blender, and modules."""

import re
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from groups.group_staging import CROWD_SCRIPT, PLACES, Watched, apart
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook import api
from offbook.core.minds.crowd.script import read_script
from offbook.core.world.clock import Clock
from offbook.core.world.stage import Text

ROOT = Path(api.__file__).parent
RESTAURANT, PARK = (-16.0988, -0.0066), (-7.27, 2.8487)


def manual_examples():
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs/modules.md").read_text(), re.DOTALL)


def run_without_blender(code, folder):
    (folder / "offbook").symlink_to(ROOT)
    (folder / "Crowd.cfg").write_text(CROWD_SCRIPT)
    (folder / "Environment.dat").write_text(PLACES)
    (folder / "Camera.cfg").write_text("IC EVENT: WHEN GR_0 NEAR ESCAPE_AREAS")
    command = [sys.executable, "-c", f"import sys; sys.modules['bpy'] = None\n{code}"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_papers_script_becomes_settings_in_the_panels(scene):
    for name, body in (("Crowd.cfg", CROWD_SCRIPT), ("Environment.dat", PLACES)):
        bpy.data.texts.new(name).from_string(body)
    for _ in range(2):
        bpy.ops.offbook.load_crowd_script(script="Crowd.cfg", places="Environment.dat")
    (group,), (panic,) = scene.objects["Crowd"].offbook.groups, scene.offbook.events
    assert (group.name, group.size, group.spreads) == ("GR_0", 13, True)
    assert (panic.who, panic.frame, panic.duration) == ("GR_0", 310, 690)
    assert len(scene.objects) == 3
    assert scene.objects["RESTAURANT"].offbook.noun == "escape area"
    seen = Watched(scene, 18)
    assert apart(seen.at[0].mean(axis=0), RESTAURANT) < 1
    assert apart(seen.at[308].mean(axis=0), PARK) < 2
    assert seen.speed[:308].max() < 2.1 and (seen.speed[310:].max(axis=0) > 2.5).all()
    assert apart(seen.at[-1], RESTAURANT).max() < 3


def test_a_panic_on_the_way_has_both_places_to_escape_to():
    texts = [Text("crowd", CROWD_SCRIPT.replace("310", "84")), Text("places", PLACES)]
    [panic] = read_script(texts, Clock(), []).cues
    assert len(panic.reactions[0].targets) == 2


def test_the_papers_camera_shows_the_people_running():
    camera = "IC EVENT: WHEN GR_0 NEAR ESCAPE_AREAS"
    take, film = api.simulate(CROWD_SCRIPT, PLACES, camera, frames=420)
    speed = np.linalg.norm(np.diff(take.position, axis=0), axis=2) * 24
    shots = [shot for shot in film.shots if shot.last > 310 and "near RESTAURANT" in shot.reason]
    runner = int(shots[0].subject.partition("#")[2]) - 1
    assert speed[shots[0].first : shots[0].last, runner].max() > 2.5


def test_the_manuals_script_runs_and_films_with_no_blender(tmp_path):
    script = manual_examples()[0]
    assert len([line for line in script.splitlines() if line]) <= 10
    check = "print(run.take.position.shape, run.take.events[0].kind, len(run.shots.shots) > 0)"
    assert "(500, 13, 3) panic True" in run_without_blender(f"{script}\n{check}", tmp_path)


def test_the_manuals_module_plugs_in_with_no_edit_to_offbook(tmp_path):
    check = "print(run.take.position[-1, :, :2].mean(axis=0).round().tolist())"
    said = run_without_blender(f"{manual_examples()[1]}\n{check}", tmp_path)
    assert "It rains, so GR_0 makes for the restaurant." in said
    assert re.search(r"\[-1[567]\.0, -?[01]\.0\]", said)


def test_a_rule_can_send_the_crowds_own_queries_to_another_module():
    class Buses:
        def __init__(self, world):
            self.world = world

        def answer(self, query):
            return (min(self.world.seconds, 8), 0, 0) if query.name == "Bus" else None

    api.register_module("buses", Buses, "SEND LOCATIONAL(VEHICLE) QUERY TO BUSES")
    script = "Fans GROUP_NATURE AUTONOMOUS NB_AGENTS 3 FOLLOWING Bus END_GROUP"
    take = api.simulate(script, frames=300, modules=["buses"]).take
    assert apart(take.position[-1, :, :2], (8, 0)).max() < 3


def test_mistakes_with_modules_are_named():
    script = "G GROUP_NATURE AUTONOMOUS END_GROUP"
    api.register_module("curious", lambda world: world.ask("FORECAST", "SNOW"))
    with pytest.raises(api.OffbookError, match=r"No rule says who answers FORECAST\(SNOW\)"):
        api.simulate(script, modules=["curious"])
    with pytest.raises(api.OffbookError, match=r'no module "CURIOS".*CURIOUS'):
        api.simulate(script, modules=["curios"])
    with pytest.raises(api.OffbookError, match="Line 2 of the routing rules"):
        api.register_module("bad", object, "\nSEND IT")


def test_a_group_goes_round_an_obstacle_from_the_places():
    places = "A POS (0 0 0) B POS (1000 0 0) OBJ_0 BOUDING_BOX (400 0 -200) (600 200 200)"
    script = "G GROUP_NATURE PROGRAMMED NB_AGENTS 2 PATH_DEFINITION FROM A TO B END_GROUP"
    at = api.simulate(script, places, frames=300).take.position[..., :2]
    assert np.abs(at[np.abs(at[..., 0] - 5) < 1][:, 1]).min() > 2.15
    assert apart(at[-1], (10, 0)).max() < 2


@pytest.mark.parametrize(
    ("old", "new", "line", "problem"),
    [
        ("TO PARK", "TO PRAK", 3, "PARK"),
        ("13", "1e9", 2, "whole number"),
        ("FEAR", "FEER", 7, "FEAR"),
        ("310 1000", "310 30", 6, "before it begins"),
        ("NB_AGENTS", "NB_AGENT", 2, "NB_AGENTS"),
    ],
)
def test_a_mistake_in_a_script_names_its_line(old, new, line, problem):
    with pytest.raises(api.OffbookError, match=f"crowd, line {line}: .*{problem}"):
        api.simulate(CROWD_SCRIPT.replace(old, new), PLACES)


WORDS = (CROWD_SCRIPT + PLACES).split()


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(0, len(WORDS) - 1), st.sampled_from([*WORDS, "", "-1", "1e999", "é", "\0"]))
def test_any_one_wrong_word_is_read_or_refused(at, word):
    text = Text("crowd", " ".join([*WORDS[:at], word, *WORDS[at + 1 :]]))
    try:
        script = read_script([text], Clock(), [])
    except api.OffbookError as error:
        assert error.message.source == "crowd"
    else:
        assert all(np.isfinite(point).all() for point in script.places.values())
