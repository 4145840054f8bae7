"""A long body is as long to the others, and to the wall at its goal, as it looks."""

import numpy as np
from riding_staging import area, built_in, events_of, last_take
from support.staging import agent, bake, empty, goal, ground, texts, wall


def test_walkers_go_round_a_tail_and_a_dog_stops_with_its_nose_at_the_wall(scene):
    ground(12)
    rex, dog = built_in("TREX", (0, 0), "Rex", 90), built_in("DOG", (-9, -9), "Dog")
    mia, people = agent((-3.5, -4), (-3.5, 4)), area("People", 3, -5, 4.5, -3.5, "CROWD", count=2)
    goal(people, "GO_TO", empty((4.5, 4)))
    goal(dog, "GO_TO", wall(-6, -10, -5.8, -8))
    assert texts(bake(12)) == []
    take = last_take()
    rows = [take.identities.index(each.offbook.identity) for each in (rex, dog, mia)]
    assert events_of(mia) == [("arrived", "Goal")]
    assert take.position[-1, 3:, 1].min() > 3
    walkers = take.position[:, [rows[2], 3, 4], :2] - take.position[:, rows[0], None, :2]
    assert np.hypot(np.maximum(np.abs(walkers[..., 0]) - 3.9, 0), walkers[..., 1]).min() > 1.5
    assert -6.75 < take.position[-1, rows[1], 0] < -6.5
