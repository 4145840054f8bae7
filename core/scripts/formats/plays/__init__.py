"""Reads stage plays in plain text, in the layouts of publishers and of playwrights."""

import re
from collections import Counter
from dataclasses import dataclass, field

from ....vocabulary.nouns import squashed
from ...model import Scene, Screenplay
from ..conventions import add_heading, unwrapped
from .cues import Cue, Mark, find_cues
from .front_matter import LONGEST_BILLING, billings_in, is_like_a_title, title_in
from .outline import Heading, Level, Line, heading_in, is_an_ending, lines_in, without_licence
from .speeches import Paragraph, Reader

FIRST_ACT = "Act 1"


@dataclass
class _Section:
    """From one heading to the next. Its lines are places in the file's."""

    heading: Heading | None
    lines: list[int] = field(default_factory=list)


@dataclass
class _Play:
    front: list[int] = field(default_factory=list)
    sections: list[_Section] = field(default_factory=list)
    speakers: Counter[str] = field(default_factory=Counter)


def has_acts(text: str) -> bool:
    """Or anything else that only a stage play has."""
    lines = [line.text for line in lines_in(text) if line.gap]
    is_directed = any(re.match(r"\[(?!\[)|\(.*\)$|[A-Z][A-Z ]+\.$", line) for line in lines)
    return is_directed or any(map(heading_in, lines))


def read_plays(text: str) -> list[Screenplay]:
    body, book_title = without_licence(text)
    book = _Book(lines_in(body))
    screenplays = [book.screenplay(play) for play in book.plays()]
    if len(screenplays) == 1 and book_title:
        screenplays[0].title = book_title
    return screenplays


class _Book:
    def __init__(self, lines: list[Line]) -> None:
        self._lines, self._cues = lines, find_cues(lines)
        self._is_tight = 2 * sum(lines[k].gap > 0 for k in self._cues) <= len(self._cues)

    def plays(self) -> list[_Play]:
        plays: list[_Play] = []
        front: list[int] = []
        waiting: list[_Section] = []
        sections = self._sections()
        last = next((each for each in reversed(sections) if self._speakers(each.lines)), None)
        for section in sections:
            if section.heading and section.heading.level == Level.CAST:
                end = self._end_of_cast_list(section.lines)
                front += [k for each in waiting for k in each.lines] + section.lines[:end]
                section, waiting = _Section(None, section.lines[end:]), []
            speakers = self._speakers(section.lines)
            # Lists of actors and of contents look like speeches, but nobody in them speaks twice.
            is_a_list = not plays and section is not last and max(speakers.values(), default=0) < 2
            if not speakers or is_a_list:
                waiting.append(section)
                continue
            if not plays or _begins_another(plays[-1], [*waiting, section], speakers):
                front = [*(self._cut_tail(plays[-1]) if plays else ()), *front]
                front, waiting = self._opening(front, waiting, section)
                plays.append(_Play(front))
            plays[-1].sections += [*waiting, section]
            plays[-1].speakers += speakers
            front, waiting = [], []
        if plays:
            self._cut_tail(plays[-1])
        return plays

    def screenplay(self, play: _Play) -> Screenplay:
        sections = [(each.heading, self._paragraphs(each)) for each in play.sections]
        reader = Reader([each for _, paragraphs in sections for each in paragraphs])
        scenes, act, is_begun = [Scene()], "", False
        for heading, paragraphs in sections:
            if heading and heading.level == Level.SLUGLINE:
                add_heading(scenes, heading.rest)
            elif heading and heading.level != Level.SETTING:
                is_numbered = heading.act.startswith("Act")
                act = heading.act if is_numbered or (heading.act and not act) else act
                # What an act says before its first scene belongs to that scene.
                before = [] if is_begun or heading.act else scenes.pop().events
                scenes.append(Scene(f"{heading.act or act} {heading.scene}".strip(), events=before))
            elif heading and scenes[-1].speeches:
                scenes.append(Scene(act))
            scenes[-1].events += reader.events(paragraphs)
            is_begun = bool(scenes[-1].speeches or scenes[-1].heading != act)
        front = [self._lines[k] for k in play.front]
        title, scenes = title_in(front, play.speakers), [each for each in scenes if each.events]
        is_for_the_stage = not any(scene.location for scene in scenes)
        return Screenplay(title, scenes, billings_in(front), is_for_the_stage)

    def _sections(self) -> list[_Section]:
        sections, follows_heading = [_Section(None)], False
        for number, line in enumerate(self._lines):
            is_apart = line.gap or follows_heading or (self._is_tight and line.text[:3].isupper())
            is_apart = is_apart or (self._is_tight and len(line.text.split()) < 3)
            heading = heading_in(line.text) if is_apart else None
            if heading:
                sections.append(_Section(heading))
            else:
                sections[-1].lines.append(number)
            follows_heading = bool(heading)
        return sections

    def _speakers(self, lines: list[int]) -> Counter[str]:
        """A name with only a bracket after it is a line of a cast list."""
        cues = [self._cues[k] for k in lines if k in self._cues]
        return Counter(squashed(cue.name) for cue in cues if not _is_billed(cue))

    def _end_of_cast_list(self, lines: list[int]) -> int:
        """It ends at a heading, unless the play begins with none. Then some name comes again."""
        if max(self._speakers(lines).values(), default=0) < 2:
            return len(lines)
        listed: set[str] = set()
        for place, number in enumerate(lines):
            text, cue = self._lines[number].text, self._cues.get(number)
            is_told = text[0] in "([" or len(text.split()) > LONGEST_BILLING
            if is_told or (cue and set(cue.name.lower().split()) <= listed):
                return place
            listed.update(re.findall(r"[\w.]+", re.split("[,:(]", text.lower())[0].rstrip(".")))
        return len(lines)

    def _opening(
        self, front: list[int], waiting: list[_Section], first: _Section
    ) -> tuple[list[int], list[_Section]]:
        """The front matter, and the sections before the first speech that are the play's own."""
        sections = [*waiting, first]
        start = _first_of_its_own(sections)
        front = [*front, *(k for each in sections[:start] for k in each.lines)]
        if not first.heading:
            titles = 0
            for number in first.lines:
                text = self._lines[number].text
                if number in self._cues or text[0] in "([" or text[-1] in ".,":
                    break
                titles += len(text.split()) < LONGEST_BILLING // 2
            front, first.lines = [*front, *first.lines[:titles]], first.lines[titles:]
        return front, waiting[start:]

    def _cut_tail(self, play: _Play) -> list[int]:
        """Takes off what follows a play's end, which is the next one's front matter."""
        lines = play.sections[-1].lines
        spoken = [k for k in lines if k in self._cues and not _is_billed(self._cues[k])]
        usual = [k for k in spoken if play.speakers[squashed(self._cues[k].name)] > 1]
        for place, number in enumerate(lines):
            line = self._lines[number]
            is_a_rule = not any(map(str.isalnum, line.text))
            is_after = number > (usual or spoken)[-1] + 1 or is_an_ending(line.text)
            is_after = is_after and number > (usual or spoken)[-1]
            is_title = is_like_a_title(line) and (number not in self._cues or line.gap > 1)
            if is_after and (is_an_ending(line.text) or is_title or is_a_rule):
                play.sections[-1].lines = lines[:place]
                return lines[place:]
        return []

    def _paragraphs(self, section: _Section) -> list[Paragraph]:
        heading, groups = section.heading, list[tuple[Paragraph, list[str]]]()
        if heading and heading.rest and heading.level != Level.SLUGLINE:
            groups.append((Paragraph(""), [heading.rest]))
        for number in section.lines:
            line, cue = self._lines[number], self._cues.get(number)
            is_awaited = bool(groups) and _awaits_words(*groups[-1]) and line.gap < 2
            is_apart = self._is_tight and bool(re.fullmatch(r"[(\[].*[)\]]|Enter .*", line.text))
            is_apart = is_apart or (self._is_tight and is_an_ending(line.text))
            if cue:
                groups.append((Paragraph("", cue), [cue.rest]))
            elif not groups or ((line.gap or is_apart) and not is_awaited):
                groups.append((Paragraph("", None, line.is_italic), [line.text]))
            else:
                groups[-1][1].append(line.text)
        return [each._replace(text=unwrapped("\n".join(texts))) for each, texts in groups]


def _is_billed(cue: Cue) -> bool:
    return cue.mark == Mark.BRACKET and bool(re.fullmatch(r"\([^()]*\)", cue.rest))


def _awaits_words(paragraph: Paragraph, texts: list[str]) -> bool:
    """A cue with a paragraph to itself, which its speech follows."""
    if not paragraph.cue or len(texts) > 2:
        return False
    is_alone = paragraph.cue.mark in {Mark.NOTHING, Mark.BRACKET}
    return is_alone and not re.sub(r"\([^()]*\)|\[[^\[\]]*\]|\W", "", " ".join(texts))


def _first_of_its_own(sections: list[_Section]) -> int:
    """Back from the last, for as long as the acts count down. Any before that are the contents."""
    headings = [(place, each.heading) for place, each in enumerate(sections) if each.heading]
    acts = [(place, heading) for place, heading in headings if heading.act]
    while len(acts) > 1 and acts[-2][1].order < acts[-1][1].order:
        acts.pop()
    return acts[-1][0] if acts else headings[0][0] if headings else len(sections) - 1


def _begins_another(play: _Play, sections: list[_Section], speakers: Counter[str]) -> bool:
    """Its acts are counted from the start again, or it has none and its people are strangers."""
    acts = [each.heading.act for each in sections if each.heading and each.heading.act]
    before = {each.heading.act for each in play.sections if each.heading} - {"", "Prologue"}
    known = sum(count for name, count in speakers.items() if name in play.speakers)
    are_strangers = 2 * known < speakers.total()
    if acts:
        is_again = acts[-1] in before and (are_strangers or len(before) > 1)
        return acts[-1] == FIRST_ACT and (
            is_again or (not before and are_strangers and len(play.speakers) > 1)
        )
    scenes = [each.heading for each in sections if each.heading]
    is_opening = all(each.level == Level.SETTING or each.scene == "Scene 1" for each in scenes)
    is_first_of_act = bool(before) and any(each.scene for each in scenes)
    return are_strangers and is_opening and not is_first_of_act
