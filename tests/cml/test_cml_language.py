"""What programs mean."""

import pytest
from cml_examples import LIFT, plan, reason

from offbook.core.minds.cml.language import Action, Host, Interval

HERDING = """
type Raptor = 1..2;
type Direction = {north, south, east, west};
type Leader = {T-Rex};
const Δ = 1.5;
const k = 2;
initially position(T-Rex) = (0, 0) && position(Raptor(1)) = (3, 0) && position(Raptor(2)) = (6, 0);
initially forall(Raptor i) heading(Raptor(i)) = north;
defined step(north) = (0, 1);  defined step(south) = (0, -1);
defined step(east) = (1, 0);   defined step(west) = (-1, 0);
defined opposite(Direction d) = e where step(e) = -step(d);
defined adjacent(p, d) := p + step(d);
defined Free(p) := p.y = 0 && p.x >= 0;
defined relativeDirectionOfT-Rex(r) := position(T-Rex).x < position(r).x ? west : east;
defined NumRaptorsInRightDirection := count(Raptor i) heading(Raptor(i)) = east;

action roar;
action move(direction) possible when position(T-Rex) = p && Free(adjacent(p, direction));
occurrence move(Direction d) results in position(T-Rex) = adjacent(p, d) when position(T-Rex) = p;
occurrence move(direction) results in Frightened(Raptor(i))
    when position(T-Rex) = p && position(Raptor(i)) = q && |q - adjacent(p, direction)| <= Δ;
occurrence roar results in Frightened(Raptor(i)) when |position(Raptor(i)) - position(T-Rex)| <= 4;
defined heading(Raptor(i)) = direction
    where (Frightened(Raptor(i)) && direction = opposite(directionT-Rex)) ||
          (!Frightened(Raptor(i)) && direction = directionOld)
    when relativeDirectionOfT-Rex(Raptor(i)) = directionT-Rex && heading(Raptor(i)) = directionOld;
defined goal := NumRaptorsInRightDirection = n && n >= n0 + k
    when initially n0 = NumRaptorsInRightDirection;
defined Undesirable after roar := NumRaptorsInRightDirection = n
    when NumRaptorsInRightDirection = n0 && n0 >= n;
"""
CAMERA = """
type Actor = {rex, raptor};
const ka = 3; const kb = 30; const kc = 15; const ks = 10;
initially Filming(rex) && tooLong = kb && scene(rex(upperbody)) = (0, 0, 3);
initially scene(raptor(upperbody)) = (4, 0, 1);
type Part = {upperbody};
occurrence startTalk(Actor A, Actor B) results in Talking(A, B);
occurrence tick results in silenceCount = n - 1 when silenceCount = n && !Talking(A, B);
occurrence setCount results in silenceCount = ka;
occurrence setCount || external(A, B) results in filmCount = kb when Talking(A, B);
occurrence setCount || external(A, B) results in filmCount = kc when !Talking(A, B);
occurrence tick results in filmCount = n - 1 when filmCount = n;
occurrence external(A, B) results in lookAt = p when scene(A(upperbody)) = p;
defined Boring := filmCount < 0;
defined TooFast := tooLong - ks <= filmCount;
action external(A, B) possible when A != B &&
    ((!Boring && Filming(A)) || (Talking(A, B) && !Filming(A) && !TooFast));
void main() { setCount; while (0 < silenceCount) { pick(A, B) external(A, B); tick; } }
"""


def value(expression, declarations=""):
    reasoner = reason(f"{declarations} defined it := {expression};")
    return reasoner.value(reasoner.start, "it")


def test_the_lift_takes_six_actions_depth_first_and_five_at_best():
    assert plan(LIFT) == "up(5) down(3) turnoff(3) up(5) turnoff(5) down(0)"
    assert plan(LIFT, breadth=True) == "up(5) turnoff(5) down(3) turnoff(3) down(0)"


def test_the_papers_t_rex_comes_near_enough_before_it_roars():
    planner = "proc main() { star pick(a) { primitiveAction(a); do(a); } test(goal); }"
    assert plan(HERDING + planner, breadth=True) == "move(east) move(east) roar"


def test_a_roar_that_turns_nobody_is_undesirable():
    outcome = reason(HERDING + "proc main() { roar; roar; }").plan()
    assert "1 action far: roar" in outcome.why
    assert "roar would be Undesirable" in outcome.why


def test_the_papers_camera_films_until_the_silence_runs_out():
    assert plan(CAMERA) == "setCount" + " external(rex, raptor) tick" * 3


def test_an_exogenous_action_changes_what_follows():
    camera = reason(CAMERA)
    state = camera.after(camera.start, Action("setCount"))
    state = camera.after(state, Action("startTalk", ("raptor", "rex")))
    state = camera.after(state, Action("tick"))
    assert camera.value(state, "silenceCount") == 3
    assert camera.obstacle(state, Action("external", ("raptor", "rex"))) == ""
    assert "Talking(raptor, rex)" in camera.beliefs(state)


def test_no_plan_contains_an_exogenous_action():
    text = """exogenous action rain; action pour;
    occurrence rain || pour results in Wet;
    proc main() { pick(a) do(a); test(Wet); }"""
    assert plan(text) == "pour"


def test_effects_read_the_situation_before():
    text = """initially a = 1 && b = 2; occurrence swap results in a = b && b = a;
    proc main() { swap; test(a == 2 && b == 1); }"""
    assert plan(text) == "swap"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("count(N n) On(n)", 2),
        ("count(N n) n > 1", 3),
        ("count(N n) (n > 1) + 1", 4),
        ("count(N n) (On(n)) >= 2", True),
        ("count(N n) On(n) = 2", True),
        ("2 = count(N n) On(n)", True),
        ("count(N a, N b) a < b", 6),
        ("exists(N n) On(n) && false", False),
        ("forall(N n) On(n) || true", True),
        ("forall(N n) (!On(n) || n > 1)", True),
        ("!exists(N n) !On(n)", False),
        ("sum(N n) (n * n)", 30),
        ("max(N n) (-n)", -1),
        ("count + 1", 8),
        ("-2 * 3 + 7 % 4 - 1 / 2", -3.5),
        ("|(3, 4) - (0, 0, 0)| = 5 || false", True),
        ("(normalize((0, 2)) * 3).y", 3),
        ("small < big", True),
        ("size = n && n > 2", True),
        ("On(n) && n > 3", False),
    ],
)
def test_expressions(expression, expected):
    known = (
        "type N = 1..4; type S = {small, big}; initially On(2) && On(3) && count = 7 && size = 3;"
    )
    assert value(expression, known) == expected


def test_a_large_type_counts_as_a_small_one_does():
    assert value("count(N n) n % 10 = 0", "type N = 1..1000;") == 100
    assert value("forall(N a) exists(N b) a + b = 41", "type N = 1..40;") is True


DRIVE = """
initially speed = [10, 50];
action look;
action steer possible when knows(speed, 5);
occurrence look results in speed = dial;
occurrence steer results in speed = speed + [-1, 1];
proc main() { drive(5); }
proc drive(n) { if (n > 0) { choose steer; or { look; steer; } drive(n - 1); } }
"""


def test_an_interval_widens_until_the_character_has_to_sense():
    host = Host(senses={"dial": lambda: 30})
    assert plan(DRIVE, host) == "look steer steer steer look steer steer"


def test_an_interval_compares_only_when_it_is_certain():
    assert value("[1, 3] < 4 && !([1, 3] < 2) && !([1, 3] >= 2) && !([1, 3] != 2)")
    assert value("[1, 2] * [-3, 4] - 1") == Interval(-7, 7)
    assert value("|([3, 6], [4, 8])|") == Interval(5, 10)


def test_a_host_offers_types_senses_actions_and_settings():
    host = Host(
        types={"Fruit": ["fig", "plum", "pear"]},
        senses={"far": lambda fruit: {"fig": 900, "plum": 200, "pear": 40}[fruit]},
        actions={"eat": 1},
        settings={"least": 100},
    )
    text = """parameter Number least = 0 "How far";
    proc main() { pick(Fruit f by far(f)) { test(far(f) > least); eat(f); } }"""
    assert plan(text, host) == "eat(plum)"


def test_recursion_is_not_limited_by_pythons_stack():
    text = "action a; proc f(n) { if (n > 0) { f(n - 1); a; } } proc main() { f(20000); }"
    assert len(reason(text).plan().plan) == 20000


def test_a_loop_that_comes_back_to_a_situation_ends():
    text = "occurrence flip results in On = !On; proc main() { star flip; test(false); }"
    outcome = reason(text).plan()
    assert outcome.plan is None
    assert outcome.situations < 5


def test_the_budget_is_counted_in_situations():
    text = "initially n = 0; occurrence up results in n = n + 1; proc main() { while (n < 50) up; }"
    assert plan(text, budget=50) is not None
    assert "budget of 49 situations" in reason(text).plan(budget=49).why


def test_forgetting_keeps_what_the_present_situation_holds():
    counter = reason(
        "initially n = 0.5; occurrence up results in n = n + 1;"
        "proc main() { while (n < 9) up; test(n = 9.5); }"
    )
    state = counter.after(counter.start, Action("up"))
    counter.plan(state)
    counter.forget_all_but(state)
    assert counter.value(state, "n") == 1.5
    assert len(counter.plan(state).plan) == 8
