"""How long a plan blind search and a sketch plan can each find, on one budget of situations.

A robot with two hands has to carry some of eight balls to the next room. The sketch says to work
in trips: take some of the wanted balls, move, put them down, and perhaps come back. It does not
say which balls go together, how many, or in which hand. Both searches give a shortest plan.
"""

from cml_puzzles import BLIND, gripper

from offbook.core.minds.cml.language import Reasoner, parse

BALLS, BUDGET = 8, 2000
SKETCH = """
proc trip() {
    star pick(Ball b, Hand h) { test(Wanted(b)); take(b, rooma, h); }
    move(roomb);
    deliver(left);
    deliver(right);
}
proc deliver(h) { if (!Free(h)) pick(Ball b) drop(b, roomb, h); }
proc main() { trip; star { move(rooma); trip; } test(goal); }
"""


def main() -> None:
    print(f"Budget: {BUDGET:,} situations. Each cell is: steps in the plan (situations used)")
    print(f"{'balls to carry':<16}{'blind, breadth':<16}{'sketch, breadth':<16}")
    for wanted in range(1, 8):
        knowledge = gripper(BALLS).cml.replace(
            "forall(Ball b) at(b) = roomb", "forall(Ball b) (at(b) = roomb || !Wanted(b))"
        )
        knowledge += "".join(f"initially Wanted(b{n});" for n in range(BALLS - wanted, BALLS))
        cells = []
        for way in (BLIND, SKETCH):
            outcome = Reasoner(parse(knowledge + way)).plan(budget=BUDGET, breadth=True)
            cells.append(f"{len(outcome.plan)} ({outcome.situations})" if outcome.plan else "none")
        print(f"{wanted:<16}{cells[0]:<16}{cells[1]:<16}")


if __name__ == "__main__":
    main()
