"""The words that a camera's program may use, and the CML that gives them their meanings.

A program is given only the definitions that it uses and does not make for itself. Those that
depend on the time read `_clock`, a fluent, so a search that goes back finds the scene as it was.
"""

from dataclasses import fields, replace

from ....minds.cml.language import Program, parse
from ....minds.cml.language.syntax import Declaration, Kind, Node
from ...vocabulary import Framing, Placement, Size

SHOTS = {
    "external": Framing(Size.MEDIUM_CLOSE_UP, Placement.EXTERNAL),
    "internal": Framing(Size.CLOSE_UP, Placement.INTERNAL),
    "apex": Framing(Size.FULL_SHOT, Placement.APEX),
    "parallel": Framing(Size.MEDIUM_SHOT, Placement.PARALLEL),
    "pov": Framing(Size.MEDIUM_CLOSE_UP, Placement.POINT_OF_VIEW),
}
"""Primitive actions. Each takes the one who is filmed, and then the other."""
TICK, SET_COUNT, IN_WORDS, RELEASE = "tick", "setCount", "shot", "release"
LOOK_FROM, LOOK_AT, LENS = "lookFrom", "lookAt", "lens"
LAMPS = ("key", "fill", "rim")
LAMP_FLUENTS = ("lightFrom", "lightAt", "brightness")
TALK_EVENTS = {"startTalk": 2, "stopTalk": 2, "stopTalking": 2}
EVENTS = TALK_EVENTS | {"did": 3, "cue": 1}
OFFERED = {
    "fixed": "occurrence fixed(e, c) results in lookFrom = e && lookAt = c;",
    "zoom": "occurrence zoom(mm) results in lens = mm;",
    "light": """occurrence light(lamp, e, c, b)
        results in lightFrom(lamp) = e && lightAt(lamp) = c && brightness(lamp) = b;""",
    IN_WORDS: "action shot(words, A, B);",
    RELEASE: "action release;",
    "scene": "defined scene(x) := _scene(x, _clock);",
    "facing": "defined facing(x) := _facing(x, _clock);",
    "Moving": "defined Moving(x) := _Moving(x, _clock);",
    "Over": "defined Over := _Over(_clock);",
}
CLOCK = "initially _clock = 0; occurrence tick results in _clock = _clock + 1;"
# An untyped pick ranges over what is used in the same places elsewhere.
CASTING = f"proc _casting(Actor A, Actor B) {{ {' '.join(f'{name}(A, B);' for name in SHOTS)} }}"
NEWS = """initially _told = 0;
    occurrence _tell results in _told = _told + 1;
    proc _news() { while (_told < _due(_clock)) { do(_event(_told)); _tell; } }
    defined _precedence(x) := _rank(x, _clock);"""


class Dialect:
    """What one program makes use of."""

    def __init__(self, program: Program) -> None:
        self.source = program.source
        nodes = (node for rule in program.rules for node in rule.walk())
        used = {node.value for node in nodes if node.kind in (Kind.NAME, Kind.CALL)}
        done = {node.value for proc in program.procedures for node in proc.walk()}
        self.offered = (used & OFFERED.keys()) - _declared(program)
        self.events = {
            rule.name: EVENTS[rule.name]
            for rule in program.occurrences
            if EVENTS.get(rule.name) == len(rule.head.parts) and rule.name not in done
        }
        """Those that it has effects for, and does not bring about itself."""
        places = used & {LOOK_FROM, *LAMP_FLUENTS[:1]}
        self.sees_the_scene = bool(self.offered or self.events or places)
        is_about_talk = "speaks" in used or bool(self.events.keys() & TALK_EVENTS)
        self.whole_film = _whole_film(program, self.sees_the_scene and not is_about_talk)
        self.program = self._completed(program) if self.sees_the_scene else program
        self.placing = {
            rule.name
            for rule in self.program.occurrences
            if rule.body and any(node.value in (LOOK_FROM, LOOK_AT) for node in _targets(rule.body))
        }
        """The actions that place the camera."""

    def _completed(self, program: Program) -> Program:
        texts = [CLOCK, CASTING, *(OFFERED[name] for name in sorted(self.offered))]
        if self.events:
            texts.append(NEWS)
            procedures = [self._heeding(proc) for proc in program.procedures]
            program = replace(program, procedures=procedures)
        # On one line, so that no message sends the user to a line that they did not write.
        added = parse(" ".join(" ".join(texts).split()), program.source)
        lists = (each.name for each in fields(Program) if each.name != "source")
        return replace(
            program, **{name: getattr(program, name) + getattr(added, name) for name in lists}
        )

    def _heeding(self, procedure: Declaration) -> Declaration:
        assert procedure.body is not None
        return replace(procedure, body=self._rewritten(procedure.body))

    def _rewritten(self, node: Node) -> Node:
        """With a check for exogenous actions, as the paper's Figure 4 proposes."""
        place = node.place
        if node.kind == Kind.CALL and node.value in (TICK, SET_COUNT):
            return Node(Kind.BLOCK, place, None, (node, Node(Kind.CALL, place, "_news")))
        if node.kind == Kind.CALL and node.value in SHOTS and len(node.parts) == 2:
            differ = Node(Kind.OPERATION, place._replace(words="A != B"), "!=", node.parts)
            return Node(Kind.BLOCK, place, None, (Node(Kind.TEST, place, None, (differ,)), node))
        parts = [self._rewritten(part) for part in node.parts]
        if node.kind == Kind.PICK and len(parts) == 2:
            picked = Node(Kind.NAME, place, parts[0].value)
            parts.append(Node(Kind.NAME, place, "_precedence", (picked,)))
        return node.having(*parts)


def _declared(program: Program) -> set[object]:
    """With the names that it uses for variables."""
    own = program.ranges + program.lists + program.constants + program.rules
    nodes = [node for each in own for node in each.head.walk()]
    nodes += [node for each in program.lists for node in each.walk()]
    nodes += [node for each in program.rules for node in each.walk() if node.kind == Kind.BINDER]
    effects = (rule.body for rule in program.initial + program.occurrences if rule.body)
    nodes += [node for effect in effects for node in _targets(effect)]
    return {node.value for node in nodes} | {each.name for each in program.parameters}


def _targets(effect: Node) -> list[Node]:
    """The fluents that it sets."""
    if effect.kind == Kind.NAME:
        return [effect]
    parts = effect.parts[:1] if effect.is_equality else effect.parts
    return [target for part in parts for target in _targets(part)]


def _whole_film(program: Program, usually: bool) -> bool:
    said = (each.body for each in program.constants if each.name == "wholeFilm")
    return next((bool(body and body.value == "true") for body in said), usually)
