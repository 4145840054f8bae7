"""Keeps a script's breakdown in the scene that it was imported into, as rows to correct."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from ...core.scripts.breakdown import Breakdown, break_down
from ...core.scripts.dividing import seconds_of
from ...core.scripts.formats import read_screenplays
from ...core.scripts.passages import Said
from ...core.scripts.writing import people_in
from ...core.world.work import Work, share
from .matching import Matcher

LARGEST_FILE = 16 << 20  # bytes
WANTED = "Fountain, FDX or plain text"
SAMPLE = 400  # characters of a scene, by which it is known again in another draft
CORRECTIONS = {
    "cast": ("kind", "same_as", "object"),
    "places": ("is_exterior", "object"),
    "props": ("is_used", "noun", "object"),
}
Row = dict[str, Any]

_last: dict[tuple[str, str], list[Breakdown]] = {}


def home_of(scene: Any) -> Any:
    """The scene that holds the breakdown, which is also shown in those made from it."""
    return scene.offbook.script_home or scene


def made_scenes(scene: Any) -> list[Any]:
    """Those of the script's scenes that are picked and have been made, in order."""
    return [
        row.scene for row in home_of(scene).offbook.script.scenes if row.is_picked and row.scene
    ]


def breakdowns_of(text: str, name: str) -> Work[list[Breakdown]]:
    """One for each play, with a title of its own. The last script's are kept."""
    if (text, name) not in _last:
        plays, breakdowns = read_screenplays(text), []
        for number, play in enumerate(plays):
            title = play.title or name
            is_taken = any(each.title == title for each in plays[:number])
            play.title = f"{title} {number + 1}" if is_taken else title
            span = number / len(plays), (number + 1) / len(plays)
            breakdowns.append((yield from share(break_down(play), *span)))
        _last.clear()
        _last[text, name] = breakdowns
    return _last[text, name]


def store_breakdown(home: Any, text: str, name: str) -> Work[None]:
    """What was corrected or made for an earlier draft is carried over to this one."""
    breakdowns = yield from breakdowns_of(text, name)
    script, matcher = home.offbook.script, Matcher(home)
    rows: dict[str, list[Row]] = {"scenes": [], **{kind: [] for kind in CORRECTIONS}}
    for breakdown in breakdowns:
        found = _Rows(breakdown, matcher, first=len(rows["scenes"]))
        for kind, own in rows.items():
            own += [row | {"play": breakdown.play.title} for row in getattr(found, kind)()]
    _carry_scenes(script.scenes, rows["scenes"])
    for kind, names in CORRECTIONS.items():
        _carry_corrections(getattr(script, kind), rows[kind], names)
    script.source, script.name = text, name
    for kind, own in rows.items():
        listed = getattr(script, kind)
        listed.clear()
        for row in own:
            item = listed.add()
            for key, value in row.items():
                setattr(item, key, value)
        setattr(script, f"active_{kind}", 0)


class _Rows:
    """Of one play. Each row lists the numbers of the scenes that it is in."""

    def __init__(self, breakdown: Breakdown, matcher: Matcher, first: int) -> None:
        self._breakdown, self._matcher = breakdown, matcher
        pairs = zip(breakdown.parts, breakdown.passages, strict=True)
        self._parts = dict(enumerate(pairs, start=first))

    def scenes(self) -> Iterator[Row]:
        for part, passages in self._parts.values():
            steps = (step for passage in passages for step in passage.steps)
            words = (step.words if isinstance(step, Said) else str(step[0]) for step in steps)
            yield {
                "name": part.label,
                "place": self._breakdown.places[part.scene].label,
                "people": ", ".join(role.name for role in people_in(passages)),
                "seconds": sum(map(seconds_of, passages)),
                "sample": " ".join(words)[:SAMPLE],
            }

    def cast(self) -> Iterator[Row]:
        appearances = {role: list[int]() for role in self._breakdown.roles}
        for number, (_, passages) in self._parts.items():
            steps = (step for passage in passages for step in passage.steps)
            for role in {*people_in(passages), *(s.speaker for s in steps if isinstance(s, Said))}:
                appearances[role].append(number)
        for role in sorted(appearances, key=lambda role: -role.speeches):
            found = {"kind": role.noun.upper(), "object": self._matcher.character(role)}
            yield _row(role.name, appearances[role], found) | {"speeches": role.speeches}

    def places(self) -> Iterator[Row]:
        places = self._breakdown.places
        for place in dict.fromkeys(places):
            own = [k for k, (part, _) in self._parts.items() if places[part.scene] is place]
            modelled = self._matcher.place(place, is_the_only=len(set(places)) == 1)
            yield _row(place.label, own, {"is_exterior": place.is_exterior, "object": modelled})

    def props(self) -> Iterator[Row]:
        listed = [
            (k, p)
            for k, (part, _) in self._parts.items()
            for p in self._breakdown.props[part.scene]
        ]
        for name, prop in sorted({prop.name: prop for _, prop in listed}.items()):
            own = [number for number, each in listed if each.name == name]
            yield _row(
                name, own, {"is_used": True, "noun": prop.noun, "object": self._matcher.prop(prop)}
            )


def _row(name: str, scenes: list[int], found: Row) -> Row:
    """`found` is kept, so that a correction can be told from it."""
    return {"name": name, "scenes": " ".join(map(str, scenes)), "found": _described(found), **found}


def _described(values: Row) -> str:
    return "\n".join(
        f"{key}={getattr(value, 'name', value) or ''}" for key, value in values.items()
    )


def _carry_corrections(before: Any, rows: list[Row], names: tuple[str, ...]) -> None:
    plays = {row["play"] for row in rows}
    earlier = {(item.play if item.play in plays else "", item.name): item for item in before}
    for row in rows:
        item = earlier.get((row["play"], row["name"])) or earlier.get(("", row["name"]))
        if item is None:
            continue
        for name in names:
            value = {name: getattr(item, name)}
            if _described(value) not in item.found.split("\n"):
                row |= value


def _carry_scenes(before: Any, rows: list[Row]) -> None:
    """Of several with one heading, each goes to the one that reads most like it."""
    plays = {row["play"] for row in rows}
    pairs = [
        (SequenceMatcher(None, item.sample.split(), row["sample"].split()).ratio(), old, new)
        for old, item in enumerate(before)
        for new, row in enumerate(rows)
        if item.name == row["name"] and (item.play == row["play"] or item.play not in plays)
    ]
    carried, filled = set(), set()
    for likeness, old, new in sorted(pairs, key=lambda pair: -pair[0]):
        is_same = before[old].play == rows[new]["play"] or likeness > 0.5
        if is_same and old not in carried and new not in filled:
            rows[new] |= {key: getattr(before[old], key) for key in ("is_picked", "scene")}
            carried.add(old)
            filled.add(new)
