"""Every example in the phrase book, acted by the Café sample's own cast, and how it ends."""

import re
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
import pytest
from story_outcomes import passes
from story_staging import act_on, cafe_set, read, tell

from offbook.core.world.stage import Text

pytestmark = pytest.mark.sweep

PHRASE_BOOK = Path(__file__).parents[2] / "docs" / "phrase-book.md"
ROUND_CHAIRS, CHAIRS = "Chair|Chair.001", "Chair|Chair.001|Chair.002|Chair.003"


def walked(acted, name):
    return acted.take.position[:, acted.row(name), :2]


def turned(acted, name):
    """Degrees to the left."""
    heading = np.unwrap(acted.take.heading[:, acted.row(name)])
    return np.degrees(heading[-1] - heading[0])


def fastest(acted, name):
    return np.linalg.norm(np.diff(walked(acted, name), axis=0), axis=1).max() * 24


def laps(acted, name, landmark):
    way = walked(acted, name) - acted.at(landmark)[:2]
    return np.ptp(np.unwrap(np.arctan2(way[:, 1], way[:, 0]))) / (2 * np.pi)


def passed(acted, name, point, within):
    return np.linalg.norm(walked(acted, name) - point, axis=1).min() < within


def seconds(acted):
    return (acted.span(1).end - acted.span(1).start) / 24


def starts(acted):
    return [span.start for span in acted.take.spans]


def said(acted):
    return [speech.words for speech in acted.take.speeches]


def slid(acted):
    return [use.manner for use in acted.take.uses].count("slide")


def acts(*expected):
    """Each is a name, an action, and perhaps the part of a body that it is done to."""

    def check(acted):
        done = [(act.character, act.action, act.part) for act in acted.take.acts]
        wanted = [(acted.row(name), *rest) for name, *rest in expected]
        return all(any(each[: len(one)] == one for each in done) for one in wanted)

    return check


def feels(name, feeling):
    return lambda acted: [each[:2] for each in acted.take.feelings] == [(acted.row(name), feeling)]


def within(name, low, high):
    return lambda acted: ((low < acted.at(name)[:2]) & (acted.at(name)[:2] < high)).all()


OUTCOMES = {
    "Mia walks to the counter.": ["Mia near Counter", "Tom stays"],
    "Tom runs into the kitchen.": ["Tom in Kitchen", lambda a: fastest(a, "Tom") > 2],
    "Ana goes slowly to Mia.": ["Ana near Mia", lambda a: fastest(a, "Ana") < 1],
    "Tom limps to the counter.": ["Tom near Counter", lambda a: fastest(a, "Tom") < 1],
    "Tom leaves the café.": ["Tom in Street"],
    "Mia stands in front of the sofa, facing the window.": ["Mia near Sofa", "Mia faces Window"],
    "Tom goes to the far left corner of the kitchen.": [within("Tom", (5, 1), (7, 3))],
    "Mia walks around the round table.": [lambda a: laps(a, "Mia", "Round Table") > 0.9],
    "Tom walks along the counter.": ["Tom near Counter", within("Tom", (1.6, 0), (2.2, 3))],
    "Tom follows Mia for 5 seconds.": ["Tom follow Mia", lambda a: seconds(a) == 5],
    "Mia walks 2 metres forward, then goes back.": [
        "Mia stays",
        lambda a: np.ptp(walked(a, "Mia")[:, 0]) > 1.5,
    ],
    "Everyone goes to the street.": ["Mia in Street", "Tom in Street", "Ana in Street"],
    "Tom walks away from Mia.": [lambda a: a.gap("Tom", "Mia") > 2],
    "Tom takes two steps towards Ana.": [lambda a: 1 < a.gap("Tom", (-3.6, -2.4)) < 1.8],
    "Tom walks round the left of the round table to the counter.": [
        "Tom near Counter",
        lambda a: passed(a, "Tom", (-2.4, -0.1), 0.5),
    ],
    "Mia goes to the sofa by way of the kitchen.": [
        "Mia near Sofa",
        lambda a: passed(a, "Mia", (5, 0), 0.5),
    ],
    "Tom picks up the cake round the other side of the round table.": [
        "Tom holds Cake",
        lambda a: passed(a, "Tom", (-0.8, -1.7), 0.6),
    ],
    "Mia faces Tom.": ["Mia faces Tom", "Mia stays"],
    "Tom turns around.": [lambda a: abs(turned(a, "Tom")) > 170],
    "Tom turns left.": [lambda a: 80 < turned(a, "Tom") < 100],
    "Ana looks at the plant.": ["Ana look Plant", "Ana stays"],
    "Mia points at the window.": ["Mia point Window", "Mia faces Window"],
    'Tom says to Mia "Is it still warm?"': [
        "Tom faces Mia",
        lambda a: said(a) == ["Is it still warm?"],
    ],
    'Mia: "It was."': ["Mia say", lambda a: said(a) == ["It was."]],
    r'Mia says "It says \"Closed\"."': [lambda a: said(a) == ['It says "Closed".']],
    "Ana talks to Tom for 4 seconds.": ["Ana faces Tom", lambda a: len(said(a)) == 2],
    "Mia waits for 2 seconds.": ["Mia stays", lambda a: seconds(a) == 2],
    "Pause.": [lambda a: seconds(a) == 1],
    "Mia picks up the red cup.": ["Mia holds Cup"],
    "Tom takes the white cup out of the cupboard.": [
        "Tom opened Cupboard Door",
        "Tom holds Cup.002",
    ],
    "Ana carries the book to the kitchen.": ["Ana holds Book", "Ana in Kitchen"],
    "Mia puts the book on the counter.": ["Book on Counter"],
    "Tom puts the letter in the bin.": ["Letter on Bin"],
    "Ana picks up the cake and drops it.": ["Cake on Counter"],
    "Mia throws the book to Tom. Tom catches it.": ["Tom holds Book", "Mia empty"],
    "Tom throws the apple into the bin.": ["Apple on Bin", "Tom threw Apple"],
    "Mia throws the book at the window.": ["Mia threw Book", "Book on Floor"],
    "Mia pulls out a chair.": [lambda a: slid(a) == 1],
    "Tom pushes in a chair.": [lambda a: slid(a) == 1],
    "Ana gives the red cup to Mia.": ["Mia holds Cup", "Ana empty"],
    "Mia gives Tom the book.": ["Tom holds Book"],
    "Tom delivers the letter to Ana.": ["Ana holds Letter"],
    "Tom sits on a chair.": [f"Tom sits {CHAIRS}"],
    "Mia sits down.": [f"Mia sits {CHAIRS}"],
    "Mia sits at the round table, then stands up.": [f"Mia sat_down {ROUND_CHAIRS}", "Mia stands"],
    "Mia eats a banana.": ["Mia ate Banana|Banana.001|Banana.002"],
    "Tom drinks from the blue cup.": ["Tom drank Cup.001"],
    "Mia opens the front door, then closes it.": ["Mia opened Front Door", "Mia closed Front Door"],
    "Ana pins up the poster on the noticeboard.": ["Poster on Noticeboard"],
    "Ana waters the plant.": ["Ana poured Plant", "Ana holds Watering Can"],
    "Ana fills the red cup from the teapot.": ["Ana poured Cup", "Teapot on Counter"],
    "Mia passes the square table.": [lambda a: 0.3 < laps(a, "Mia", "Square Table") < 0.7],
    "Mia shrugs.": [acts(("Mia", "shrug")), "Mia stays"],
    "Tom beckons to Ana.": [acts(("Tom", "beckon")), "Tom faces Ana"],
    "Ana crosses her arms for 3 seconds.": [acts(("Ana", "cross arms")), lambda a: seconds(a) == 3],
    "Tom walks to the sofa, laughing.": [acts(("Tom", "laugh")), "Tom near Sofa"],
    "Tom knocks on the front door.": [acts(("Tom", "knock")), "Tom near Front Door"],
    "Ana wipes the counter.": [acts(("Ana", "wipe")), "Ana near Counter"],
    "Mia pats Tom on the back.": [acts(("Mia", "pat", "back")), "Mia near Tom"],
    "Tom rubs his eyes.": [acts(("Tom", "wipe", "brow")), "Tom stays"],
    "Tom kneels.": [acts(("Tom", "kneel"))],
    "Mia lies on the sofa.": [acts(("Mia", "lie on")), "Mia near Sofa"],
    "Ana leans on the counter.": [acts(("Ana", "lean on")), "Ana near Counter"],
    "Tom sits on the sofa, then leans back.": [acts(("Tom", "sit back")), "Tom sits Sofa"],
    "Mia and Tom shake hands.": [acts(("Mia", "shake hands"), ("Tom", "shake hands"))],
    "Mia hugs Tom.": [acts(("Mia", "hug"), ("Tom", "hug")), "Tom faces Mia"],
    "Tom kisses Mia on the cheek.": [acts(("Tom", "kiss", "cheek"))],
    "Mia takes Tom by the arm.": [acts(("Mia", "take arm"))],
    "Mia and Tom walk hand in hand to the sofa.": [
        *(acts(("Tom", "walk hand in hand")), "Mia near Sofa", "Tom near Mia")
    ],
    "Mia shoves Tom.": [acts(("Mia", "shove"), ("Tom", "shove"))],
    "Mia slaps Tom.": [acts(("Mia", "slap", "cheek"))],
    "Tom punches Mia, but she blocks.": [acts(("Mia", "block"), ("Tom", "block"))],
    "Tom falls. Mia helps him up.": [acts(("Tom", "fall"), ("Mia", "help up"))],
    "Mia is furious.": [feels("Mia", "angry")],
    'Tom (sadly) says "It is gone."': [feels("Tom", "sad"), "Tom say"],
    "Ana walks wearily to the sofa.": [feels("Ana", "tired"), lambda a: fastest(a, "Ana") < 1.2],
    "Tom waves twice.": [lambda a: len(a.did("wave")) == 2],
    "Mia waves at Ana.": ["Mia wave", "Mia faces Ana"],
    "Tom nods.": ["Tom nod"],
    "Tom plays eat.": ["Tom eat", "Tom empty"],
    "Mia picks up Cup.001.": ["Mia holds Cup.001"],
    "Mia eats a fruit.": ["Mia ate Apple|Banana|Banana.001|Banana.002"],
    "Mia walks to {Kitchen Door}.": ["Mia near Kitchen Door"],
    "Tom eats the green banana.": ["Tom ate Banana.002"],
    "Mia goes to the square table.": ["Mia near Square Table"],
    "Mia picks up the cup on the square table.": ["Mia holds Cup.001"],
    "Tom sits on a chair near the round table.": [f"Tom sits {ROUND_CHAIRS}"],
    "Mia goes to the middle of the kitchen.": [within("Mia", (4, -1), (6, 1))],
    "Tom goes to the left side of the café.": [within("Tom", (-3, 1), (1, 3))],
    "Mia picks up two bananas.": [lambda a: [n[:6] for n in a.held_by("Mia")] == ["Banana"] * 2],
    "Tom puts all the bananas in the bin.": [f"Banana{n} on Bin" for n in ("", ".001", ".002")],
    "Mia eats both yellow bananas.": ["Mia ate Banana", "Mia ate Banana.001"],
    "Mia takes a cup. Mia takes a different cup.": ["Mia holds Cup", "Mia holds Cup.001"],
    "Tom takes the book. He gives it to Mia. She waves at him.": ["Mia holds Book", "Mia play Tom"],
    "Mia picks up the book, then sits on the sofa.": ["Mia holds Book", "Mia sits Sofa"],
    "Mia walks to the counter. Meanwhile, Tom sits on a chair.": [
        *("Mia near Counter", f"Tom sits {CHAIRS}", "Tom starts 0")
    ],
    "Mia and Tom walk to the kitchen.": ["Mia in Kitchen", "Tom in Kitchen", "Tom starts 0"],
    'Tom says "Wait!" while Mia walks to the sofa.': ["Tom say", "Mia near Sofa", "Mia starts 0"],
    "Mia walks to the sofa, waving.": ["Mia wave", "Mia near Sofa", lambda a: starts(a) == [0, 0]],
    "At frame 120, Tom waves.": ["Tom wave", "Tom starts 119"],
    "After 2 seconds, Mia goes to the window.": ["Mia near Window", "Mia starts 48"],
    "Mia goes to the kitchen. When Mia is in the kitchen, Tom sits on the sofa.": [
        "Tom sits Sofa",
        lambda a: walked(a, "Mia")[starts(a)[1], 0] > 3,
    ],
    "Ana goes to Tom. Meanwhile, Tom waits until Ana is near him.": [
        *("Ana near Tom", "Tom stays", lambda a: 48 < a.span(1, "wait").end < a.span(1, "go").end)
    ],
    "To tidy something: pick it up, then put it in the bin.": ["Letter on Bin"],
    "A cake is a treat.": ["Ana holds Cake"],
    "# Anything after this sign is ignored.": [lambda a: not a.take.spans],
}
USES = {
    "To tidy something: pick it up, then put it in the bin.": "Tom tidies the letter.",
    "A cake is a treat.": "Ana takes a treat.",
}
"""For the examples that do nothing until another line uses them."""


@pytest.fixture(scope="module")
def stage(_addon):
    """Read once, with every loose thing a prop, as a live preview has it."""
    bpy.ops.wm.read_homefile(use_empty=True)
    cafe_set(bpy.context.scene)
    tell("Ana takes the poster. Ana takes the watering can. Ana pulls out a chair.")
    return read(everything=True)


def test_every_example_has_an_outcome():
    examples = re.findall(r"`([^`]+)`", PHRASE_BOOK.read_text(encoding="utf-8"))
    assert sorted(examples) == sorted(OUTCOMES)


@pytest.mark.parametrize("example", OUTCOMES)
def test_an_example_does_what_it_says(stage, example):
    acted = act_on(replace(stage, story=Text("Story", f"{example}\n{USES.get(example, '')}")))
    assert not acted.warnings
    for check in OUTCOMES[example]:
        assert check(acted) if callable(check) else passes(acted, check), check
