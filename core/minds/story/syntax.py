"""A story as it has been read, before anything in it is looked for in the scene."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...vocabulary.referents import Phrase
from ...vocabulary.referents.phrases import Qualifier
from ...world.messages import Level, Message
from .lexicon import lemma_of


@dataclass(frozen=True)
class Length:
    """Of time."""

    seconds: float = 0.0
    frames: float = 0.0

    def at(self, fps: float) -> float:
        return self.seconds + self.frames / fps


@dataclass(frozen=True)
class Cue:
    """When a clause begins, if not simply after the one before."""

    meanwhile: bool = False
    frame: float | None = None
    time: Length | None = None
    delay: Length | None = None
    when: "Clause | None" = None

    @property
    def is_timed(self) -> bool:
        return self.frame is not None or self.time is not None


@dataclass(frozen=True)
class Clause:
    verb: str
    """Its meaning, as the lexicon has it, or else the name of a clip or of a defined verb."""
    written: str = ""
    text: str = ""
    subject: Phrase | None = None
    parts: tuple[Qualifier, ...] = ()
    """In the order typed. An object's relation is empty."""
    particles: tuple[str, ...] = ()
    adverbs: tuple[str, ...] = ()
    quote: str | None = None
    lasts: Length | None = None
    metres: float = 0.0
    times: int = 1
    by_frame: float | None = None
    until: "Clause | None" = None
    negated: bool = False
    cue: Cue = Cue()
    alongside: bool = False
    """It follows `while`, and so begins with the clause before it."""
    leads_on: bool = False
    """Another clause of its sentence follows."""
    during: "Clause | None" = None
    """The clause before it, where `while` or a participle has both happen at once."""

    @property
    def lemma(self) -> str:
        """Which of the verbs that share its meaning was typed."""
        return lemma_of(self.written)

    @property
    def is_participle(self) -> bool:
        return self.written.lower().partition(" ")[0].endswith("ing") and self.is_inflected

    @property
    def is_inflected(self) -> bool:
        return self.written.lower() != (self.lemma or self.verb)


class Line(NamedTuple):
    """Where something was typed."""

    source: str
    number: int
    is_own: bool = False
    """The text is one character's, so messages must say which text."""

    @property
    def citation(self) -> str:
        return f'Line {self.number} of "{self.source}"' if self.is_own else f"Line {self.number}"

    def message(self, level: Level, text: str, subject: str = "") -> Message:
        return Message(
            level, f"{self.citation}: {text}", subject, source=self.source, line=self.number
        )


class Recalled(NamedTuple):
    """What was spoken of and not acted, by its place among the scene's things."""

    subjects: tuple[int, ...] = ()
    mentions: tuple[tuple[int, ...], ...] = ()


class Sentence(NamedTuple):
    line: Line
    clauses: tuple[Clause, ...]
    text: str = ""
    """As typed. The reading of a sentence of prose has none."""
    problem: str = ""
    """Why the phrase book's grammar could not read it."""
    is_direction: bool = False
    """It is a writer's, so its words of time are no cues."""
    recalled: Recalled = Recalled()
    """What its pronouns may mean, besides all that was acted before it."""


class Declaration(NamedTuple):
    """`Book novel`"""

    line: Line
    noun: str
    name: str


OFFSTAGE = "offstage"
"""The relation of a placement that has no landmark."""


class Placement(NamedTuple):
    """`jack at Study 2 3`, `novel on table`, or `jill is offstage`"""

    line: Line
    name: str
    relation: str
    landmark: str
    offsets: tuple[float, ...] = ()


class Definition(NamedTuple):
    """`To tidy something: pick it up, then put it in the bin.`"""

    line: Line
    pattern: Clause
    body: tuple[Clause, ...]


@dataclass
class Story:
    source: str
    owner: str = ""
    """The character whose own lines these are."""
    sentences: list[Sentence] = field(default_factory=list)
    unclosed: list[Line] = field(default_factory=list)
    """Those whose speech lacks its last quote."""
    problems: list[Message] = field(default_factory=list)


@dataclass
class Script:
    """All of a scene's texts. What one declares or defines, the others may use."""

    stories: list[Story] = field(default_factory=list)
    declarations: list[Declaration] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)
    voices: dict[str, str] = field(default_factory=dict)
    """The names of the speakers that have no body, by their plain names."""
    kinds: list[tuple[str, str]] = field(default_factory=list)
    """A noun, and what it is a kind of."""
    definitions: dict[str, Definition] = field(default_factory=dict)
    senses: list[str] = field(default_factory=list)
    """Lines for the table of senses."""
