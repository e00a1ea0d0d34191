"""Exact answers about Mijnlieff and tic-tac-toe. The names in `__all__` are the public API; the modules are not."""

from typing import TYPE_CHECKING

from .base.errors import IllegalMove, InputError, MijnlieffError
from .base.lazy import lazy_names
from .version import __version__

if TYPE_CHECKING:
    from .analysis.opponent import LEVELS, choose_move
    from .analysis.oracle import Option
    from .analysis.position import Analysis, analyse
    from .analysis.review import JudgedMove, Review, review
    from .core.game import Game
    from .core.layout import Layout
    from .core.searcher import Searcher
    from .core.state import State
    from .games.mijnlieff.rules import Position, Rules
    from .games.mnk.rules import MnkPosition, MnkRules
    from .studies.ablation.measure import ablation
    from .studies.census.take import take_census as census

__all__ = [
    "LEVELS",
    "Analysis",
    "Game",
    "IllegalMove",
    "InputError",
    "JudgedMove",
    "Layout",
    "MijnlieffError",
    "MnkPosition",
    "MnkRules",
    "Option",
    "Position",
    "Review",
    "Rules",
    "Searcher",
    "State",
    "__version__",
    "ablation",
    "analyse",
    "census",
    "choose_move",
    "review",
]
# The names load lazily, so that each command and each of Ray's processes imports only what it uses.
__getattr__, __dir__ = lazy_names(
    __name__,
    **dict.fromkeys(["LEVELS", "choose_move"], ".analysis.opponent"),
    **dict.fromkeys(["Analysis", "analyse"], ".analysis.position"),
    **dict.fromkeys(["JudgedMove", "Review", "review"], ".analysis.review"),
    **dict.fromkeys(["Position", "Rules"], ".games.mijnlieff.rules"),
    **dict.fromkeys(["MnkPosition", "MnkRules"], ".games.mnk.rules"),
    Game=".core.game",
    Layout=".core.layout",
    Searcher=".core.searcher",
    State=".core.state",
    Option=".analysis.oracle",
    ablation=".studies.ablation.measure",
    census=".studies.census.take:take_census",
)
