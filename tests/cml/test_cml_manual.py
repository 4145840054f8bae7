"""The manual's examples print what it says that they print."""

import re

import pytest
from conftest import ROOT

from offbook.cli import main


def examples():
    """A `cml` block is a whole program, and a `cml-main` block is added to the last of those."""
    for page in ("cml-tutorial.md", "cml-reference.md"):
        knowledge = program = ""
        text = (ROOT / "docs" / page).read_text("utf-8")
        for number, (info, body) in enumerate(re.findall(r"```(.+)\n((?s:.*?))```", text)):
            kind, *options = info.split()
            if kind == "cml":
                knowledge = program = body
            elif kind == "cml-main":
                program = knowledge + body
            elif kind in ("plan", "no-plan"):
                yield pytest.param(program, options, kind == "plan", body, id=f"{page}-{number}")


@pytest.mark.parametrize(("program", "options", "has_plan", "printed"), list(examples()))
def test_an_example(tmp_path, capsys, program, options, has_plan, printed):
    (tmp_path / "example.cml").write_text(program)
    code = main(["plan", str(tmp_path / "example.cml"), *options])
    assert (code, *capsys.readouterr()) == ((0, printed, "") if has_plan else (1, "", printed))
