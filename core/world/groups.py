"""How crowds are directed: their groups, doors and pastimes, the scene's events, and its lens."""

import math
from dataclasses import dataclass
from enum import IntEnum

from .arrays import Floats
from .seats import Seats

NO_TARGET = -1
MOST_GROUPS = 256  # in one crowd
MOST_EVENTS = 64

Colour = tuple[float, float, float]
"""Linear."""


class Nature(IntEnum):
    """The numbers are stored in users' files."""

    AUTONOMOUS = 0
    PROGRAMMED = 1
    GUIDED = 2


class Emotion(IntEnum):
    """The numbers are stored in users' files."""

    CALM = 0
    HAPPINESS = 1
    SADNESS = 2
    ANGER = 3
    FEAR = 4
    HURRY = 5


class Response(IntEnum):
    """The numbers are stored in users' files."""

    GO_TO = 0
    FLEE = 1
    LOOK = 2
    PLAY = 3
    FEEL = 4
    STAND = 5
    SIT = 6
    WAVE = 7
    FORM = 8


class Pattern(IntEnum):
    """The shape of a formation. The numbers are stored in users' files."""

    NONE = 0
    GRID = 1
    LINE = 2
    COLUMN = 3
    WEDGE = 4
    CIRCLE = 5
    MESH = 6


@dataclass(frozen=True)
class Formation:
    pattern: Pattern = Pattern.NONE
    files: int = 0
    """Of a grid or a column. Zero is automatic."""
    ranks: int = 1
    """Of a line or a circle."""
    spacing: float = 0.0
    """Metres between neighbours. Zero suits their size."""
    vertices: tuple[tuple[float, float], ...] = ()
    """Of a mesh, as it lies in the world."""


@dataclass(frozen=True)
class Audience:
    """A crowd in which everyone has a seat, and goes back to it when it has nothing else to do."""

    watches: int = NO_TARGET
    starts_seated: bool = True


class Outcome(IntEnum):
    """The numbers are stored in users' files."""

    OPEN = 0
    WINS = 1
    LOSES = 2


@dataclass(frozen=True)
class Terms:
    """How a fight is to go."""

    outcome: Outcome = Outcome.OPEN
    """For whoever has the goal."""
    by: float | None = None
    """The second at which it is decided."""
    losses: tuple[float, float] = (0.1, 0.4)
    """The shares who fall: of the winners, and of the losers."""


@dataclass(frozen=True)
class Group:
    """Its whole numbers, but for its size, are indices into the Stage's targets."""

    name: str
    size: int
    nature: Nature = Nature.AUTONOMOUS
    origin: int = NO_TARGET
    stops: tuple[int, ...] = ()
    stay: float = 3.0
    """Seconds at each stop, and at what attracts it."""
    leader: int = NO_TARGET
    """A guide, or a character who leads it. With none, its first member leads."""
    follows: str = ""
    attraction: int = NO_TARGET
    repulsion: int = NO_TARGET
    reach: float = 5.0
    """Of the attraction, in metres."""
    berth: float = 3.0
    """How far it keeps from the repulsion."""
    together: bool = True
    spreads: bool = False
    changes_goal: bool = False
    splits_at: float = math.inf
    emotion: Emotion | None = None
    """With none, it feels as its crowd does."""
    colour: Colour | None = None
    """Of its team. With none, it wears its crowd's."""


@dataclass(frozen=True)
class Plan:
    """What a crowd does beyond its goals. Named groups take its first rows, in order."""

    groups: tuple[Group, ...] = ()
    places: tuple[int, ...] = ()
    """Shared out among the groups that have no stops of their own."""
    accompanied: float = 0.0
    """The share of walkers who are in twos and threes."""
    chatting: float = 0.0
    phoning: float = 0.0
    sitting: float = 0.0
    seats: Seats | None = None
    """Those who sit take the first of them, in order."""
    entrances: tuple[int, ...] = ()
    exits: tuple[int, ...] = ()
    rate: float = 0.0
    """Newcomers a second. With none, one comes for each who leaves."""
    curve: int = NO_TARGET
    width: float = 3.0
    oncoming: float = 0.0
    """The share who stream along the curve from its end."""
    emotion: Emotion = Emotion.CALM
    audience: Audience | None = None
    formation: Formation = Formation()
    front: float = -math.pi / 2
    """The way that a formation faces, if it has nowhere to go."""
    in_step: bool = False
    colour: Colour | None = None
    wearing: float = 1.0
    """The share of a team who wear its colour."""

    @property
    def outline(self) -> object:
        """All that is settled before the first step."""
        groups = [(each.name, each.size, each.origin) for each in self.groups]
        shares = self.accompanied, self.chatting, self.phoning, self.sitting
        seats = self.seats and self.seats.digest, self.audience and self.audience.starts_seated
        doors = self.entrances, self.exits, self.curve, self.width
        return groups, shares, seats, doors, self.formation


@dataclass(frozen=True)
class Reaction:
    kind: Response
    targets: tuple[int, ...] = ()
    """Of several places to go to, each party takes its nearest."""
    duration: float = 0.0
    """Zero is until it is done, or for the last reaction, until the event ends."""
    distance: float = 0.0
    clip: str = ""
    emotion: Emotion = Emotion.FEAR
    leaves: bool = False
    laps: int = 1
    """Of a wave."""
    formation: Formation = Formation()

    @property
    def is_a_deed(self) -> bool:
        """Whether it takes its turn. The others hold for as long as the event lasts."""
        return self.kind not in (Response.FEEL, Response.FORM)


@dataclass(frozen=True)
class Cue:
    """An event. It comes at its start, at a marker, when its condition holds, or when fired."""

    name: str
    reactions: tuple[Reaction, ...] = ()
    who: tuple[str, ...] = ()
    """Names of groups, crowds and characters, or nouns. With none, everyone."""
    start: float = math.inf
    marker: str = ""
    condition: str = ""
    duration: float = math.inf
    source: int = NO_TARGET
    ripple: float = 12.0
    """Metres a second at which the news spreads. At zero it is everywhere at once."""
    delay: float = 0.4
    """The usual seconds that one takes to react."""
    spreads: bool = True
    """Whether those who do not notice the condition learn of it from those who do."""


@dataclass(frozen=True, eq=False)
class Lens:
    """The shot's camera. Arrays are by step."""

    name: str
    position: Floats
    projection: Floats
    """From the world to the picture, whose edges are at -1 and 1 after dividing by w."""
    room: float = 1.5
    heroes: tuple[int, ...] = ()
    """The rows of those of whom its view is to be kept clear."""
