"""Table 1 of Barros, Evers and Musse, A Framework to Investigate Behavioural Models."""

from functools import cache

import pytest

from offbook import api
from offbook.core.camera import Brief
from offbook.core.camera.beats import Beat
from offbook.core.camera.beats.events import event_beats
from offbook.core.camera.footage import Footage
from offbook.core.camera.idioms import read_script
from offbook.core.camera.naming import Names
from offbook.core.sim.run import simulate
from offbook.core.sim.scripted import scripted_stage
from offbook.core.world.clock import Clock
from offbook.core.world.stage import Text
from offbook.core.world.work import finish

# Members 1 to 3 walk 14 m, from far away to where members 4 and 5 stand, by the restaurant.
SCRIPT = """
GR_0 GROUP_NATURE AUTONOMOUS NB_AGENTS 3 PATH_DEFINITION FROM PARK TO RESTAURANT END_GROUP
GR_1 GROUP_NATURE AUTONOMOUS NB_AGENTS 2 PATH_DEFINITION FROM DOOR TO DOOR END_GROUP
PARK POS (0 0 0) RESTAURANT POS (1400 0 0) DOOR POS (1500 0 0)
"""
WALKERS, WAITERS, ALL = {0, 1, 2}, {3, 4}, {0, 1, 2, 3, 4}


@cache
def street():
    stage = scripted_stage([Text("crowd", SCRIPT)], Clock(1, 300), 0, ())
    return Footage(stage, finish(simulate(stage)), Brief())


def sightings(event):
    watches = read_script(Text("camera", f"IC EVENT: WHEN {event}")).watches
    found = event_beats(street(), Names(street()), watches, [])
    return [each for each in found if isinstance(each, Beat)]


@pytest.mark.parametrize(
    ("event", "who", "whom", "at_first", "at_last"),
    [
        ("agent<2> near group", {1}, WAITERS, False, True),
        ("agent far agent<4>", WALKERS, {None}, True, False),
        ("group<GR_0> near <RESTAURANT>", WALKERS, {None}, False, True),
        ("group far group", ALL, {None}, True, False),
        ("agent near agent", ALL, ALL, True, True),
        ("group<2> far group", WAITERS, {None}, True, False),
        ("agent near <PARK>", WALKERS, {None}, True, False),
    ],
)
def test_each_event_holds_of_a_crowds_members_just_when_it_should(
    event, who, whom, at_first, at_last
):
    beats = sightings(event)
    assert {beat.subject for beat in beats} <= who and {beat.other for beat in beats} <= whom
    assert all(beat.subject != beat.other for beat in beats)
    assert (0 in beats[0].frames, 299 in beats[-1].frames) == (at_first, at_last)


def test_a_member_that_there_is_not_is_named():
    with pytest.raises(api.OffbookError, match=r"line 1.*agent 9"):
        sightings("agent<9> near group")
