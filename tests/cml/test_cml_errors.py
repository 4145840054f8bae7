"""What a program with a fault, or with no plan, is told."""

import contextlib
import re

import pytest
from cml_examples import LIFT, reason
from hypothesis import given, settings
from hypothesis import strategies as st

from offbook.core.minds.cml.language import CmlError


@pytest.mark.parametrize(
    ("right", "wrong", "line", "column", "says"),
    [
        ("floor < n", "flor < n", 5, 34, 'Did you mean "floor"?'),
        ("floor = lobby", "flor = lobby", 10, 17, 'Did you mean "floor"?'),
        ("floor = lobby", "floor = loby", 10, 25, 'Did you mean "lobby"?'),
        ("when On(n)", "when On(loby)", 7, 42, 'Did you mean "lobby"?'),
        ("when On(n)", "when Lit(n)", 7, 39, '"Lit" is unknown. Declare it'),
        ("when On(n)", "when On(n, 1)", 7, 39, "takes 1 argument, and has 2"),
        ("On(5)", "On(fifth)", 4, 36, '"fifth" is unknown'),
        ("test(goal)", "test(gaol)", 12, 17, 'Did you mean "goal"?'),
        ("planner(6)", "planer(6)", 15, 15, 'Did you mean "planner"?'),
        ("planner(6)", "planner()", 15, 15, "takes 1 argument, and has 0"),
        ("planner(6)", "up(1, 2)", 15, 15, "takes 1 argument, and has 2"),
        ("|| down(n)", "|| dwon(n)", 8, 21, 'Did you mean "down"?'),
        ("up(Floor n)", "up(Flor n)", 5, 11, 'Did you mean "Floor"?'),
        ("do(a)", "a", 13, 53, "write do(a)"),
        ("lobby = 0;", "lobby = 0", 3, 16, 'Is a ";" missing'),
        ("lobby = 0;", "lobby = lobby;", 3, 15, "circular: lobby needs lobby"),
        ("floor = lobby", "goal", 10, 9, "circular: goal needs goal"),
        ("in !On(n)", "in !On(n) && On(n)", 9, 44, "conflict"),
        ("in floor = n", "in floor = n && floor = 0", 8, 53, "effects of up(5) conflict"),
        ("in !On(n)", "in goal", 9, 34, "is defined, so nothing can set it"),
        ("in !On(n)", "in floor > 2", 9, 34, "is not an effect"),
        ("n > 0", "1 / (n - 6) > 0", 13, 15, "divides by zero"),
        ("n > 0", "n > (1, 2)", 13, 15, "has no meaning for 6 and (1, 2, 0)"),
        ("floor = 4 && ", "", 5, 34, '"floor" has no value here'),
        ("4 && On(3)", "4 and On(3)", 4, 21, 'Write "&&"'),
        ("0..6", "6..0", 2, 6, "the lower first"),
        ("0..6", "0..999999999", 2, 6, "may have 100,000 members"),
        ("planner(6); }", "planner(6);", 15, 25, 'Add the missing "}"'),
        ("planner(6);", "main; up(5);", 15, 15, "without doing an action"),
        ("planner(6);", "pick(k) test(k > 1);", 15, 20, "Put a type"),
        ("defined goal", "defined Undesirable(n) := On(n); defined goal", 10, 9, "take 0"),
        ("proc main", "proc other", 1, 1, 'no proc "main"'),
    ],
)
def test_an_error_gives_its_line_column_and_remedy(right, wrong, line, column, says):
    assert right in LIFT
    with pytest.raises(CmlError, match=re.escape(says)) as caught:
        reason(LIFT.replace(right, wrong, 1)).plan()
    assert f"test.cml, line {line}, column {column}:" in str(caught.value)
    assert caught.value.message.line == line


def test_no_plan_says_how_far_it_got_and_which_precondition_stopped_it():
    why = reason(LIFT.replace("planner(6);", "up(5); turnoff(5); turnoff(3);")).plan().why
    assert "2 actions far: up(5), turnoff(5)." in why
    assert "Line 7, column 48: turnoff(3) is not possible, as floor = n is false" in why


def test_no_plan_names_the_part_of_a_test_that_failed():
    why = reason(LIFT.replace("planner(6);", "down(0); test(goal);")).plan().why
    assert "test(goal) fails, as !exists(Floor n) On(n) is false" in why


@pytest.mark.parametrize(
    "text",
    [
        "defined a := " + "(" * 5000 + "1" + ")" * 5000 + ";",
        "proc main() " + "{" * 5000 + "}" * 5000,
        "".join(f"defined d{n} := d{n + 1} + 1;" for n in range(600))
        + "defined d600 := 1; proc main() { test(d0 > 1); }",
        " " * 600_000,
    ],
    ids=["brackets", "blocks", "definitions", "length"],
)
def test_a_program_past_a_limit_is_refused(text):
    with pytest.raises(CmlError, match=r"deep|limit"):
        reason(text).plan()


WORDS = re.findall(r"//.*\n|\w+|:=|&&|\|\||\.\.|\S", LIFT)


@settings(max_examples=250, deadline=None, derandomize=True)
@given(st.integers(0, len(WORDS) - 1), st.sampled_from(["", *sorted(set(WORDS))]))
def test_any_slip_is_a_plan_or_a_clear_error(position, word):
    text = " ".join([*WORDS[:position], word, *WORDS[position + 1 :]])
    with contextlib.suppress(CmlError):
        outcome = reason(text).plan(budget=300)
        assert outcome.plan is not None or outcome.why
