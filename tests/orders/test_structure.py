"""What no run can show: that nothing anywhere names a verb, or writes, where it should not."""

import ast
import re

from conftest import ROOT
from test_state import WRITERS

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.orders import verbs
from offbook.core.orders.verb import Verb

SOURCE = [path for folder in ("core", "addon", "cli") for path in (ROOT / folder).rglob("*.py")]
WORD_TABLES = {
    "goals/kinds",
    *("story/entrances", "story/marks", "story/idle_moves"),
    *("behavior/cells", "cml/words", "crowd/words"),
    *(
        "story/acting",
        "story/consuming",
        "story/going",
        "story/handling",
        "story/moves",
        "story/plan",
    ),
    *(
        "story/putting",
        "story/sitting",
        "story/talking",
        "story/throwing",
        "story/waiting",
        "story/ways",
    ),
}
BEFORE_THE_FIRST_STEP = ("core/sim/placement/", "core/sim/populating/")
"""These make the bodies that the State is then made of."""


def name_of(path):
    return path.relative_to(ROOT).with_suffix("").as_posix()


def test_verbs_are_named_only_in_orders_and_in_the_minds_word_tables():
    names = "|".join(name for name, each in vars(verbs).items() if isinstance(each, Verb))
    names += "|ACTION_VERBS"
    naming = re.compile(rf"verbs\.({names})\b|orders\.verbs\S* import [^\n]*\b({names})\b")
    found = {name_of(path) for path in SOURCE if naming.search(path.read_text("utf-8"))}
    outside = {name for name in found if not name.startswith("core/orders/")}
    assert outside == {f"core/minds/{name}" for name in WORD_TABLES}


def test_the_stored_numbers_of_verbs_and_goals_never_change():
    numbers = {verb.name: verb.number for verb in vars(verbs).values() if isinstance(verb, Verb)}
    early = "wait,go to,follow path,follow,chase,flee,wander,face,pick up,put down,give,sit,style"
    later = "stand up,put in,pin up,eat,drink,pour,open,close,fill"
    released = dict(enumerate(early.split(","))) | dict(enumerate(later.split(","), 20))
    assert released.items() <= {(number, name) for name, number in numbers.items()}
    assert len(set(numbers.values())) == len(numbers)

    goals = "GO_TO FOLLOW_PATH FOLLOW CHASE FLEE WANDER WAIT PATROL FACE STYLE"
    goals += " PICK_UP PUT_DOWN GIVE SIT"
    assert [GOAL_KINDS[name].item.number for name in goals.split()] == list(range(14))
    assert len({kind.item.number for kind in GOAL_KINDS.values()}) == len(GOAL_KINDS)


def parts_assigned_to(tree):
    for node in ast.walk(tree):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            field = node.value if isinstance(node, ast.Subscript) else node
            if isinstance(field, ast.Attribute):
                yield getattr(field.value, "attr", getattr(field.value, "id", "")), node.lineno


def test_no_package_assigns_to_a_part_of_the_state_that_is_not_its_own():
    simulating = ("motion", "vocabulary", "navigation", "orders", "minds", "sim")
    trespasses = [
        f"{name_of(path)}:{line} writes {part}"
        for package in simulating
        for path in (ROOT / "core" / package).rglob("*.py")
        if not name_of(path).startswith(BEFORE_THE_FIRST_STEP)
        for part, line in parts_assigned_to(ast.parse(path.read_text("utf-8")))
        if WRITERS.get(part, package) != package
    ]
    assert trespasses == []
