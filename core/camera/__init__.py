"""The director: turns a Take into a ShotList.

Beats are found in the Take, idioms propose setups for them, each setup is searched for clear views,
and the editor cuts those together. The cut is reviewed, and what it lacks is shot and cut again.
"""

from .brief import Brief, Note, Pin, Taste, Watch
from .continuity import Continuity
from .filming import film
from .noting import style_of
from .retiming import first_difference
from .shots import Shot, ShotList

__all__ = [
    "Brief",
    "Continuity",
    "Note",
    "Pin",
    "Shot",
    "ShotList",
    "Taste",
    "Watch",
    "film",
    "first_difference",
    "style_of",
]
