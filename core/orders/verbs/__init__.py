"""Every verb. To be listed here is to be in `VERBS`."""

from ..verb import Verb
from .actions import ACTION_VERBS as ACTION_VERBS
from .chase import CHASE as CHASE
from .consume import DRINK as DRINK
from .consume import EAT as EAT
from .drop import DROP as DROP
from .drop import DROP_ON as DROP_ON
from .face import FACE as FACE
from .fight import FIGHT as FIGHT
from .flee import FLEE as FLEE
from .follow import FOLLOW as FOLLOW
from .follow_path import FOLLOW_PATH as FOLLOW_PATH
from .give import GIVE as GIVE
from .go_to import GO_TO as GO_TO
from .open_close import CLOSE as CLOSE
from .open_close import OPEN as OPEN
from .pick_up import PICK_UP as PICK_UP
from .pin_up import PIN_UP as PIN_UP
from .pour import FILL as FILL
from .pour import POUR as POUR
from .put_down import PUT_DOWN as PUT_DOWN
from .put_down import PUT_IN as PUT_IN
from .ride import DISMOUNT as DISMOUNT
from .ride import RIDE as RIDE
from .sit import SIT as SIT
from .sit import STAND_UP as STAND_UP
from .slide import PULL_OUT as PULL_OUT
from .slide import PUSH_IN as PUSH_IN
from .style import STYLE as STYLE
from .take_cover import TAKE_COVER as TAKE_COVER
from .take_seat import TAKE_SEAT as TAKE_SEAT
from .throw import THROW as THROW
from .throw import THROW_AT as THROW_AT
from .throw import THROW_IN as THROW_IN
from .wait import WAIT as WAIT
from .wander import WANDER as WANDER

VERBS = {each.number: each for each in list(vars().values()) if isinstance(each, Verb)}
VERBS |= {each.number: each for each in ACTION_VERBS.values()}
