"""Everything that reads what a user typed or saved, each with a good sample."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from offbook.core.camera import idioms
from offbook.core.camera.language import parse_shot
from offbook.core.minds.behavior.reading import read_table
from offbook.core.minds.cml.language import Reasoner, parse
from offbook.core.minds.crowd import script
from offbook.core.minds.story import reading
from offbook.core.minds.story.rehearsal import rehearse
from offbook.core.motion.styles import UnknownStyle, parse_blend
from offbook.core.scripts.breakdown import break_down
from offbook.core.scripts.formats import read_screenplays
from offbook.core.scripts.writing import Setting, write_story
from offbook.core.takes.search.demands import read_demands
from offbook.core.vocabulary.percepts import parse_condition
from offbook.core.world.clock import Clock
from offbook.core.world.messages import OffbookError
from offbook.core.world.presets import presets
from offbook.core.world.semantics import Semantics, Sort, Thing
from offbook.core.world.stage import Stage, Text
from offbook.core.world.take import Event, Speech, Take
from offbook.core.world.work import finish
from offbook.tests.support.shapes import floor, scenery

REFUSALS = (OffbookError, UnknownStyle)
PLANNING_BUDGET = 200


def _thing(name, sort, at, half, **details):
    return Thing(name, sort, np.array(at, float), np.array(half, float), **details)


SEMANTICS = Semantics(
    (
        _thing("Mia", Sort.CHARACTER, (0, 0, 0.9), (0.2, 0.2, 0.9), noun="woman", pronoun="she"),
        _thing("Tom", Sort.CHARACTER, (2, 0, 0.9), (0.2, 0.2, 0.9), noun="man", pronoun="he"),
        _thing("Table", Sort.SOLID, (1, 2, 0.35), (0.5, 0.5, 0.35), noun="table"),
        _thing("Cup", Sort.SOLID, (1, 2, 0.75), (0.05, 0.05, 0.05), noun="cup", colour="red"),
        _thing("Kitchen", Sort.ROOM, (0, 0, 0), (4, 4, 0), noun="room", outline=floor(4)),
    )
)
STAGE = Stage(scenery(floor()), (), clock=Clock(1, 250), semantics=SEMANTICS)
TAKE = Take(
    Clock(1, 4),
    (7,),
    np.ones((4, 1, 3)),
    np.zeros((4, 1)),
    events=(Event(0.1, 0, "arrived", "Table"),),
    speeches=(Speech(0, None, 0, 2, "Hello"),),
)

STORY = """Book novel
novel on Table
Tom at Kitchen 2 3
To tidy something: pick up something, then put it on the table.
1) Mia walks to the far left corner of the kitchen, then waits for 2 seconds.
Camera: close-up on Mia.
Meanwhile, Tom says to Mia "Is it warm?" [He shivers]
At frame 90, Mia gives Tom the red cup on the table. He tidies it.
When Tom is near Mia, everyone waves twice.
"""
SCREENPLAY = """Title: Tea

INT. KITCHEN - DAY #1#

MIA (30s) picks up the *red* cup. /* Cut this. */ Tom enters.

MIA
Is anybody "there"?
(beat)
Tom? [[louder]]

@Ana (O.S.) ^
Out here.

CUT TO:
"""
STAGE_PLAY = """TEA

CHARACTERS
MIA JONES (a nurse)
TOM

ACT I

SCENE: _A kitchen._ MIA _sits at the table._

MIA: (_rising_) Is anybody "there"? [Enter TOM.]

TOM: Only me. (Takes a cup, and
goes out.)

CURTAIN
"""
FINAL_DRAFT = """<?xml version="1.0"?>
<FinalDraft> <Content>
<Paragraph Type="Scene Heading"> <Text>INT. KITCHEN - DAY</Text> </Paragraph>
<Paragraph Type="Character"> <Text>MIA</Text> </Paragraph>
<Paragraph Type="Dialogue"> <Text>Tea &amp; cake?</Text> </Paragraph>
</Content> </FinalDraft>
"""
PROGRAM = """type Floor = 0..3; type Door = {open, shut}; const lobby = 0;
initially floor = 2 && On(3);
action up(Floor n) possible when floor < n;
action down(Floor n) possible when floor > n;
action turnoff(Floor n) possible when On(n) && floor = n;
occurrence up(n) || down(n) results in floor = n;
occurrence turnoff(n) results in !On(n);  // the light
defined goal := floor = lobby && !exists(Floor n) On(n);
proc planner(n) {
    choose test(goal); or { test(n > 0); pick(a) { primitiveAction(a); do(a); } planner(n - 1); }
}
proc main() { while (floor * 2 / 4 > 1) down(0); planner(3); }
"""
CROWD_SCRIPT = """CROWD_SCRIPT
GR_0 GROUP_NATURE AUTONOMOUS NB_AGENTS 13 PATH_DEFINITION FROM CAFE TO PARK
GROUP_BEHAVIOR 2 ADAPTABILITY FLOCKING SPLIT 90 END_GROUP
panic WHO GROUPS 1 GR_0 WHEN FRAMES 31 100
reaction1 panic GOTO 2 ESCAPE_AREAS FLEE PARK CHANGE_EMOTION FEAR END_REACTION
CAFE POS ( -160.5 0 0.66 ) ROT ( 0.87 0 -0.48 ) PARK POS ( 727 0 -284 )
WALL BOUNDING_BOX ( 0 0 0 ) ( 9 9 9 )
LIST_OF_VERTEX ( 0 0 0 ) ( 9 0 0 ) ( 0 9 0 ) LIST_OF_FACES ( 0 1 2 )
"""


def _read_story(text):
    read = reading.read_script([reading.Owned(Text("Story", text))], SEMANTICS.things)
    return read, rehearse(read, SEMANTICS).messages


def stories_from(script):
    """One for each Blender scene that importing it makes."""
    stories = []
    for play in read_screenplays(script):
        found = finish(break_down(play))
        for (scene, _, label), passages in zip(found.parts, found.passages, strict=True):
            setting = Setting(found.places[scene], found.props[scene])
            stories.append(write_story(label, passages, found.roles, setting).text)
    return stories


class Reader(NamedTuple):
    read: Callable[[str], object]
    sample: str


READERS = {
    "table": Reader(read_table, presets("tables")["dog"].body),
    "condition": Reader(parse_condition, "see(dog) and not (near(red cup) or speed > 0.5)"),
    "blend": Reader(parse_blend, "flocking + 0.5 wander + 20% seek"),
    "crowd script": Reader(
        lambda text: script.read_script([Text("Crowd", text)], Clock(), []), CROWD_SCRIPT
    ),
    "story": Reader(_read_story, STORY),
    "screenplay": Reader(stories_from, SCREENPLAY),
    "stage play": Reader(stories_from, STAGE_PLAY),
    "final draft": Reader(stories_from, FINAL_DRAFT),
    "program": Reader(
        lambda text: Reasoner(parse(text, "Lift")).plan(budget=PLANNING_BUDGET).plan, PROGRAM
    ),
    "idioms": Reader(
        lambda text: idioms.read_script(Text("Idioms", text)),
        presets("film_styles")["handheld"].body + "When Mia is near Tom, within 2.5 m\n",
    ),
    "camera note": Reader(parse_shot, 'medium close-up, panning, on "Mia" over Tom\'s shoulder'),
    "demands": Reader(
        lambda text: read_demands(text, STAGE),
        "Mia is in the kitchen by frame 200; Tom is never near the red cup after frame 20",
    ),
    "take": Reader(Take.from_text, TAKE.to_text()),
}
