"""The director: turns a Take into a ShotList.

Beats are found in the Take, idioms propose setups for them, each setup is searched for clear views,
and the editor cuts those together. The cut is reviewed, and what it lacks is shot and cut again.
"""

from .brief import Brief, Note, Pin, Taste, Watch
from .filming import film
from .shots import Shot, ShotList

__all__ = ["Brief", "Note", "Pin", "Shot", "ShotList", "Taste", "Watch", "film"]
