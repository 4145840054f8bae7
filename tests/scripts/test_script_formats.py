"""Every format and layout gives the same scenes, speeches and directions."""

import re
import textwrap

import pytest

from offbook.core.scripts.formats import read_screenplays
from offbook.core.scripts.model import Direction, Heard, Remark, Speech
from offbook.core.world.messages import OffbookError

LONG = "It has rained since Monday, and the road is under water. Nobody will come to-night."
EVENTS = [
    "A kitchen. MRS. GREY sits by the stove.",
    ("MRS. GREY", "rising", LONG),
    ("TOM", "", "Yes. I know."),
    "Enter ANN.",
    ("ANN", "shyly", "Is it tea?"),
    ("TOM", "", "No."),
    ("MRS. GREY", "", "Sit down."),
    ("ANN", "", "Well. I will."),
]
LAYOUTS = {
    "colon": ("{NAME}: (_{how}_) {words}", "{NAME}: {words}", "(_{told}_)"),
    "stop": ("{Name}.  [{how}]  {words}", "{Name}.  {words}", "[{told}]"),
    "alone": ("{NAME}.\n[{how}] {words}", "{NAME}.\n{words}", "    [{told}"),
    "bracket": ("{NAME} [{how}] {words}", "{NAME}. {words}", "{told}"),
    "round": ("{NAME} ({how}). {words}", "{NAME}. {words}", "({told})"),
    "italic": ("_{Name}_ (_{how}_). {words}", "_{Name}_. {words}", "(_{told}_)"),
    "centred": ("{NAME:^60}\n          ({how})\n{words}", "{NAME:^60}\n{words}", "     ({told})"),
    "apart": ("{NAME}\n\n({how}) {words}", "{NAME}\n\n{words}", "({told})"),
    "dash": ("{NAME}--({how}) {words}", "{NAME}--{words}", "({told})"),
    "chat": ("{Name} ({how}): {words}", "{Name}: {words}", "[{told}]"),
}
HEADER = """The Project Gutenberg eBook of Wet Weather

Title: Wet Weather

Author: Nobody

*** START OF THE PROJECT GUTENBERG EBOOK WET WEATHER ***

CONTENTS

ACT I. A kitchen.

ACT II. A garden.

CHARACTERS.

MRS. GREY, a widow.
TOM BAKER (her lodger)
ANN.

"""
FOOTER = "\n\nCURTAIN\n\n*** END OF THE PROJECT GUTENBERG EBOOK ***\n\nSECTION ONE. Terms of use.\n"


def laid_out(layout, between="\n\n"):
    directed, plain, told = LAYOUTS[layout]
    paragraphs = []
    for event in EVENTS:
        if isinstance(event, str):
            paragraphs.append(told.format(told=event))
        else:
            name, how, words = event
            words = textwrap.fill(words, 40)
            pattern = directed if how else plain
            paragraphs.append(pattern.format(NAME=name, Name=name.title(), how=how, words=words))
    return between.join(paragraphs)


def plain(scene):
    """As EVENTS has them, in small letters."""
    events = []
    for event in scene.events:
        if isinstance(event, Speech):
            how = "".join(part.text for part in event.parts if isinstance(part, Direction))
            words = " ".join(part for part in event.parts if isinstance(part, str))
            events.append((event.cue.lower(), how.lower(), words.lower()))
        else:
            events.append(event.text.lower())
    return events


EXPECTED = [e.lower() if isinstance(e, str) else tuple(map(str.lower, e)) for e in EVENTS]
FOUNTAIN = "INT. KITCHEN - DAY\n\n" + "\n\n".join(
    e if isinstance(e, str) else "\n".join(filter(None, (e[0], e[1] and f"({e[1]})", e[2])))
    for e in EVENTS
)


def typescript():
    lines = [
        "WET WEATHER".center(60),
        "",
        "by Nobody".center(60),
        "\f",
        "1    INT. KITCHEN - DAY   1",
    ]
    for number, event in enumerate(EVENTS):
        lines += ["", " " * 60 + "2.", "", "     CONTINUED:"] * (number == 4) + [""]
        if isinstance(event, str):
            lines += textwrap.wrap(event, 30, initial_indent=" " * 5, subsequent_indent=" " * 5)
        else:
            lines += [" " * 27 + event[0], *[" " * 21 + f"({event[1]})"] * bool(event[1])]
            lines += [" " * 15 + line for line in textwrap.wrap(event[2], 35)]
    return "\n".join(lines)


def final_draft(paragraphs):
    body = "".join(
        each
        if isinstance(each, str)
        else '<Paragraph Type="{}"><Text>{}</Text></Paragraph>'.format(*each)
        for each in paragraphs
    )
    return f'<?xml version="1.0"?>\n<FinalDraft><Content>{body}</Content></FinalDraft>'


def as_paragraphs():
    yield "Scene Heading", "INT. KITCHEN - DAY"
    for event in EVENTS:
        if isinstance(event, str):
            yield "Action", event
        else:
            yield "Character", event[0]
            yield from [("Parenthetical", f"({event[1]})")] * bool(event[1])
            yield "Dialogue", event[2]


def only_scene(text):
    [play] = read_screenplays(text)
    [scene] = play.scenes
    return scene


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_play_reads_the_same_in_any_layout(layout):
    body = laid_out(layout)
    [play] = read_screenplays(f"{HEADER}FIRST ACT\n\n{body}\n\nACT II.\n\n{body}{FOOTER}")
    assert (play.title, [scene.heading for scene in play.scenes]) == (
        "Wet Weather",
        ["Act 1", "Act 2"],
    )
    assert [plain(scene) for scene in play.scenes] == [EXPECTED, EXPECTED]
    assert {("MRS. GREY", "a widow"), ("TOM BAKER", "her lodger")} <= set(play.cast_list)
    assert plain(only_scene(body)) == EXPECTED


@pytest.mark.parametrize("layout", ["colon", "stop", "round", "chat"])
def test_a_play_needs_no_empty_lines(layout):
    assert plain(only_scene("Act One\n" + laid_out(layout, "\n"))) == EXPECTED


CHANGES = {
    "as typed": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "marked": lambda text: f"\ufeff\n\n{text}\n\x1a",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "hard spaces": lambda text: text.replace(" ", "\u00a0"),
    "two spaces": lambda text: re.sub(r"(?<=\S) ", "  ", text),
    "indented": lambda text: textwrap.indent(text, "\t"),
    "capitals": str.upper,
    "small letters": str.lower,
}


@pytest.mark.parametrize("change", CHANGES)
def test_plain_text_reads_the_same_however_it_was_saved(change):
    plays = [f"ACT I\n\n{laid_out(layout)}" for layout in ("colon", "stop", "alone")]
    for text in (FOUNTAIN, typescript(), *plays):
        assert plain(only_scene(CHANGES[change](text))) == EXPECTED, text[:60]


def test_final_draft_reads_as_fountain_does():
    assert only_scene(final_draft(as_paragraphs())) == only_scene(FOUNTAIN)


def test_final_draft_has_styles_notes_and_dual_dialogue():
    note = "<ScriptNote><Paragraph><Text>Cut?</Text></Paragraph></ScriptNote>"
    runs = '<Text>Tom </Text><Text Style="Bold">ru</Text><Text>ns.</Text>'
    styled = f'<Paragraph Type="Action">{note}{runs}</Paragraph>'
    pair = [
        ("Character", "Tom"),
        ("Dialogue", "A &amp; B"),
        ("Character", "ANN (V.O.)"),
        ("Dialogue", "C"),
    ]
    text = final_draft([styled, "<Paragraph><DualDialogue>", *pair, "</DualDialogue></Paragraph>"])
    assert only_scene(text).events == [
        Direction("Tom runs."),
        Speech("TOM", ("A & B",)),
        Speech("ANN", ("C",), Heard.OVER, is_dual=True),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><FinalDraft>&b;</FinalDraft>', "declares entities"),
        (final_draft(as_paragraphs())[:300], "XML is broken .*line 2"),
        ('<?xml version="1.0"?><svg/>', "<svg> is not Final Draft's"),
        ("Title: Nothing\n\n/* yet */", "no action and no dialogue"),
        ("It was a dark night, and the wind blew.\n\n" * 30, "No speaker and no scene heading"),
    ],
)
def test_what_is_no_script_is_refused_with_its_cause(text, cause):
    with pytest.raises(OffbookError, match=cause):
        read_screenplays(text)


def test_a_book_of_plays_is_read_as_several():
    first = laid_out("colon")
    second = first.replace("TOM", "BEN").replace("ANN", "SUE").replace("GREY", "HALL")
    book = (
        f"Plays\n\nRAIN\n\nSNOW\n\n\n\n\nRAIN\n\n\nTOM (a lodger)\n\nSCENE: {first}\n\n(CURTAIN)"
        f"\n\n\n\n\nSNOW\n\n\nFirst played in 1916.\n\nBEN (a cook)\n\nACT I\n\n{second}\n\n"
        f"ACT II\n\nSCENE 1\n\n{second}\n\nScene ii. The same.\n\n{second}\n"
    )
    rain, snow = read_screenplays(book)
    assert (rain.title, [plain(scene) for scene in rain.scenes]) == ("Rain", [EXPECTED])
    assert [scene.heading for scene in snow.scenes] == ["Act 1", "Act 2 Scene 1", "Act 2 Scene 2"]
    assert (snow.title, ("BEN", "a cook") in snow.cast_list) == ("Snow", True)


def test_a_speech_goes_on_after_a_direction_and_keeps_its_round_brackets():
    text = (
        "ACT I\n\nTOM. It is (I think) late.[1] [Sits.] Very.\n\n[A knock.\n\nThen another.]\n\n"
        "Who can that be?\n\nANN comes in.\n\nANN. Me. [Footnote: For I.]\n\nTOM. Oh."
    )
    assert only_scene(text).events == [
        Speech("TOM", ("It is (I think) late.", Direction("Sits."), "Very.")),
        *map(Direction, ("A knock.", "Then another.")),
        Speech("TOM", ("Who can that be?",)),
        Direction("ANN comes in."),
        Speech("ANN", ("Me.",)),
        Speech("TOM", ("Oh.",)),
    ]


def test_a_play_may_leave_its_directions_bare():
    text = (
        "ACT I\nVenice. A street.\n\nAn old man rushes in.\n\nTom -- [slowly.] -- Six yards.\n\n"
        "The rest go off.\n\n   I-1-2\n\nAnn -- Well (licks the stamp) yes.\n\nIt was so.\n\n"
        "Tom -- Good night.     Exit.\n\nAnn -- [sighs] Oh.\n"
    )
    assert plain(only_scene(text)) == [
        *("venice. a street.", "an old man rushes in.", ("tom", "slowly.", "six yards.")),
        *("the rest go off.", ("ann", "licks the stamp", "well yes."), ("ann", "", "it was so.")),
        *(("tom", "exit.", "good night."), ("ann", "sighs", "oh.")),
    ]


def test_fountain_is_read_to_its_specification():
    [play] = read_screenplays(
        "Title:\n    _**Two Teas**_\nStudio: None\n\n# Act One\n\n= They meet."
        "\n\n.OPENING TITLES\n\n"
        "> TWO TEAS <\n\nFADE IN:\n\nint. house - kitchen - day #1A#\n/* Cut\n\nthis. */\n"
        "MIA (V.O./CONT'D)\nOne.\n[[a note\nof two lines]]\n# Two.\n  \n> Three."
        "\n(to\nTom)\n~Four\n\n"
        "@McCoy (O.S.) ^\nFive.\n\n.THE FINGER\n\n!BANG\nGOES THE DOOR."
        "\n\n...and Tom runs.\n\n===\n\n"
        "> Burn to white.\n\n.ROOFTOP - NIGHT\n\nRain.\n"
    )
    kitchen, roof = play.scenes
    assert (play.title, kitchen.location, roof.location) == (
        "Two Teas",
        ("house", "kitchen"),
        ("ROOFTOP",),
    )
    assert (kitchen.is_exterior, roof.is_exterior) == (False, True)
    assert kitchen.events == [
        Speech("MIA", ("One. # Two. > Three.", Direction("to Tom"), "Four"), Heard.OVER),
        Speech("McCoy", ("Five.",), Heard.OFF, is_dual=True),
        Remark("THE FINGER"),
        Direction("BANG GOES THE DOOR."),
        Direction("...and Tom runs."),
    ]


@pytest.mark.parametrize(
    "transition", ["FADE IN:", "FADE IN", "CUT TO:", "SMASH CUT:", "FADE TO BLACK.", "OVER BLACK"]
)
def test_a_transition_is_nobody(transition):
    [play] = read_screenplays(
        f"{transition}\nA quiet room.\n\n{transition}\nINT. OFFICE\nIRIS\nHello.\n"
    )
    assert [scene.events for scene in play.scenes] == [
        [Direction("A quiet room.")],
        [Speech("IRIS", ("Hello.",))],
    ]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("What the f*** is my_file? Oh s***.", None),
        ('She said "no", and \u201cnever\u201d.', None),
        ("#1 fan: 2 * 3 = 6 [sic] {really} C:\\", None),
        ("> 5 is too many (I think)", None),
        ("It is *very* _**bad**_, 5\\* at best.", "It is very bad, 5* at best."),
    ],
)
def test_words_are_kept_as_typed(typed, said):
    assert only_scene(f"TOM\n{typed}\n").events == [Speech("TOM", (said or typed,))]
