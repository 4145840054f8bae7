"""Programs that several tests use."""

from offbook.core.minds.cml.language import Reasoner, parse

LIFT = """
type Floor = 0..6;            // or a list: type Peg = {left, middle, right};
const lobby = 0;
initially floor = 4 && On(3) && On(5);
action up(Floor n) possible when floor < n;
action down(Floor n) possible when floor > n;
action turnoff(Floor n) possible when On(n) && floor = n;
occurrence up(n) || down(n) results in floor = n;
occurrence turnoff(n) results in !On(n);
defined goal := floor = lobby && !exists(Floor n) On(n);
proc planner(n) {
    choose test(goal);
    or { test(n > 0); pick(a) { primitiveAction(a); do(a); } planner(n - 1); }
}
proc main() { planner(6); }
"""


def reason(text, host=None):
    return Reasoner(parse(text, "test.cml"), host)


def plan(text, host=None, **options):
    """As one line, or None."""
    found = reason(text, host).plan(**options).plan
    return None if found is None else " ".join(map(str, found))
