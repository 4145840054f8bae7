"""`offbook plan`."""

import re
import subprocess
import sys

import pytest
from cml_examples import LIFT
from conftest import ROOT

from offbook.cli import main
from offbook.core.world.presets import FOLDER, presets

SHORTEST = "up(5)\nturnoff(5)\ndown(3)\nturnoff(3)\ndown(0)\n"


@pytest.fixture
def run(tmp_path, capsys):
    def run_program(text, *options, encoding="utf-8"):
        path = tmp_path / "lift.cml"
        path.write_bytes(text.encode(encoding))
        return main(["plan", str(path), *options]), *capsys.readouterr()

    return run_program


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_it_prints_one_action_to_a_line(run, encoding):
    text = ("// café\n" + LIFT).replace("\n", "\r\n")
    code, plan, said = run(text, "--breadth", encoding=encoding)
    assert (code, plan) == (0, SHORTEST)
    assert ('guessed: Western, which gives "café"' in said) if encoding == "cp1252" else not said


def test_the_encoding_can_be_given(run):
    text = "action иди possible when true;\rproc main() { иди; }"
    assert run(text, "--encoding", "cp1251", encoding="cp1251") == (0, "иди\n", "")


def test_all_prints_every_plan_with_a_blank_line_between(run):
    other = "down(3)\nturnoff(3)\nup(5)\nturnoff(5)\ndown(0)\n"
    assert run(LIFT.replace("(6)", "(5)"), "--all") == (0, f"{SHORTEST}\n{other}", "")


def test_all_ends_when_the_plans_do_not(run):
    text = "occurrence flip results in On = !On; proc main() { star flip; test(On); }"
    code, printed, warned = run(text, "--all")
    assert (code, printed) == (0, "flip\n")
    assert "loop" in warned


@pytest.mark.parametrize("options", [[], ["--breadth"], ["--all"]])
def test_no_plan_exits_with_one_and_says_why(run, options):
    code, printed, why = run(LIFT.replace("(6)", "(4)"), *options)
    assert (code, printed) == (1, "")
    assert "4 actions far" in why


def test_an_error_names_the_file_and_the_place(run):
    code, _, error = run(LIFT.replace("floor < n", "flor < n"))
    assert code == 1
    assert "lift.cml, line 5, column 34" in error


def test_a_missing_file_is_named(capsys, tmp_path):
    assert main(["plan", str(tmp_path / "absent.cml")]) == 1
    assert "absent.cml" in capsys.readouterr().err


def test_it_needs_no_blender(tmp_path):
    (tmp_path / "lift.cml").write_text(LIFT)
    script = (
        "import sys; sys.modules['bpy'] = None; import conftest, offbook.cli as c; exit(c.main())"
    )
    command = [sys.executable, "-c", script, "plan", tmp_path / "lift.cml", "--breadth"]
    done = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True, check=True)
    assert done.stdout == SHORTEST


@pytest.mark.parametrize("preset", presets("programs"))
def test_every_preset_runs_from_its_file_among_stand_ins(capsys, preset):
    assert main(["plan", str(FOLDER / "programs" / f"{preset}.cml")]) == 0
    plan, said = capsys.readouterr()
    assert re.search(r"^(runTo|goTo|chase|pickUp|wait)\(", plan, re.M) and "open ground" in said


@pytest.mark.parametrize("side", [1, -1])
def test_evade_runs_from_where_the_threat_is_put(run, side):
    text = (FOLDER / "programs" / "evade.cml").read_text("utf-8").replace("\n", "\r\n")
    code, plan, _ = run(text, "--set", "Threat=shark", "--thing", f"Shark=0,{5 * side}")
    assert code == 0 and side * float(re.search(r"runTo\(\([^,]+, ([^,]+)", plan)[1]) < -5


@pytest.mark.parametrize(
    ("text", "options", "says"),
    [
        ("@include lift.cml", [], 'Line 1: "lift.cml" is not a part of a preset'),
        ("parameter Length range = 6;", ["--set", "rnage=3"], 'Did you mean "range"'),
        ("parameter Length range = 6;", ["--set", "range=far"], "Give a number"),
        ("proc main() { goTo(Dor); }", ["--thing", "Door=1,2"], 'Did you mean "Door"'),
    ],
)
def test_a_mistake_in_the_scene_is_named(run, text, options, says):
    code, _, error = run(text, *options)
    assert code == 1 and says in error
