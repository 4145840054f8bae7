"""The words by which a script's people, places and props are told apart."""

from ..minds.story import lexicon
from ..vocabulary import pronouns
from ..vocabulary.kinds import KINDS, SYNONYMS
from ..vocabulary.nouns import Nouns

NOUNS = Nouns()
VOICE = "voice"
"""The noun of one who is heard and has no body."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


TITLES = pronouns.TITLES | _set("pastor parson squire sheriff nurse agent col gen lt det insp")
COURTESIES = _set("mr mrs ms miss sir lady lord madam madame master hon")
"""Titles that say too little to stand for anyone."""
SOMEBODY = lexicon.SOMEBODY
_LISTED = _set(" ".join([*KINDS.values(), *SYNONYMS.values()]))
CALLINGS = frozenset(
    noun for noun in _LISTED if not {"person", "dog"}.isdisjoint(NOUNS.kinds_of(noun))
) - SOMEBODY | _set(
    "pastor parson vicar clergyman coachman bellboy maidservant stewardess barmaid physician "
    "surgeon solicitor boss courier technician bouncer thief beggar paramedic vendor librarian"
)
SAME_CALLING = (
    _set("lawyer attorney solicitor"),
    _set("doctor physician dr"),
    _set("cop policeman officer constable"),
    _set("maid servant housemaid maidservant"),
    _set("butler servant manservant valet"),
    _set("pastor priest parson vicar clergyman"),
)
GROUPS = {"men": "man", "gentlemen": "man", "women": "woman", "ladies": "woman"}
EVERYONE = _set("all everyone everybody omnes together both")
BODILESS = _set(
    "voice voices narrator announcer radio tv television telephone phone intercom loudspeaker "
    "speakerphone pa computer printer machine recording voicemail gps tannoy newscaster operator "
    "dispatcher dispatch ai system alarm screen monitor speakers crowd chorus audience"
)

_INDOORS = (
    "room kitchen office study hall hallway corridor laboratory lab bedroom bathroom lobby lounge "
    "parlour parlor library nursery attic cellar basement conservatory greenhouse studio shop "
    "store bar pub inn tavern cafe restaurant diner church chapel classroom school hospital ward "
    "cell prison court courtroom apartment flat house cottage cabin hut barn garage warehouse "
    "factory workshop station palace castle tower chamber salon saloon hotel theatre theater tent "
    "college"
)
_OUTDOORS = (
    "garden street road lane alley yard courtyard park field meadow forest wood woods heath moor "
    "beach shore coast river riverbank lake hill mountain desert square market terrace veranda "
    "verandah porch patio lawn orchard bridge roof rooftop deck dock harbour harbor camp "
    "graveyard churchyard cemetery highway platform plain battlefield island pool"
)
PLACES = dict.fromkeys(_INDOORS.split(), False) | dict.fromkeys(_OUTDOORS.split(), True)
"""Whether each is out of doors."""

HANDLING = _set(
    "take pick put place set lay hand give pass offer carry bring fetch hold lift drop throw toss "
    "grab seize snatch open close shut pour fill drink sip eat read examine inspect wipe wrap "
    "unwrap fold unfold tear present produce hang light ring pull push draw slip hide clutch "
    "wave swing replace arrange stir thread sign unlock lock dial load slide"
)
"""The object of one of these is a prop, though Offbook may never have heard of it."""
DOING = HANDLING | _set(
    "go come walk run enter exit leave return follow cross move step hurry rush approach arrive "
    "appear sit stand rise kneel lie lean turn look glance stare gaze watch listen nod shake "
    "smile laugh grin frown sigh shrug point bow wait stop pace knock kiss hug embrace greet "
    "speak talk say shout whisper cry weep write work play sleep dance sing climb jump reach try "
    "begin start get serve sweep scoop bark trot wag creep stumble stagger burst lead show help"
)
"""Whoever does one of these is in the scene."""
NO_PROPS = _set(
    "hand arm finger thumb fist wrist elbow shoulder head face eye eyelid brow eyebrow forehead "
    "ear nose mouth lip tongue tooth cheek chin jaw throat neck hair beard moustache chest breast "
    "heart waist hip lap knee leg foot toe heel back body skin tear breath voice palm stomach "
    "look glance gaze stare smile laugh sigh nod bow kiss gesture sign signal pull push sip bite "
    "gulp drink swig puff drag step stride turn walk seat place position pose stand start pause "
    "beat moment minute second hour day night time while way side end edge top bottom middle "
    "centre center corner front rear left right distance part half piece bit pair couple lot rest "
    "one other another thing something nothing anything everything contents word name line tone "
    "air manner mind thought idea attention notice interest care courage control charge hold aim "
    "effort chance risk advantage leave offence offense pity pride breeze wind rain snow sun moon "
    "sky light dark shadow sound noise music song tune silence work job life world truth story "
    "news question answer subject matter point fact order shot view scene stage camera "
    "frame screen fire smoke flame blood water weight pace speed lead cue hint call "
    "floor wall ceiling ground space area length number kind sort set row stack pile load bunch "
    "action movement motion attitude expression feeling patience temper peace width height form "
    "shape profile pattern change measure trigger hug"
)
ABSTRACT_ENDINGS = ("ness", "tion", "sion", "ity", "ance", "ence", "ism", "ship", "hood", "ful")
SERVED_IN = dict.fromkeys(_set("tea coffee cocoa espresso"), "cup") | dict.fromkeys(
    _set("wine sherry port brandy whisky whiskey gin vodka champagne beer milk lemonade"), "glass"
)
WORN = _set(
    "coat overcoat jacket glove scarf shawl cloak dress skirt shirt cuff sleeve collar tie pocket "
    "trousers shoe boot veil hat cap bonnet clothes clothing suit uniform button spectacles"
)
"""With `his` or `her`, these are on someone, and no props."""
