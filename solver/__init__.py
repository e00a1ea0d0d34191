"""Exact answers about Mijnlieff and tic-tac-toe. The names in `__all__` are the public API; the modules are not."""

from .analysis.opponent import LEVELS, choose_move
from .analysis.oracle import Option
from .analysis.position import Analysis, analyse
from .analysis.review import JudgedMove, Review, review
from .base.errors import IllegalMove, InputError, MijnlieffError
from .games.mijnlieff.rules import Position, Rules
from .games.mnk.rules import MnkPosition, MnkRules
from .studies.ablation.measure import ablation
from .studies.census.take import take_census as census
from .version import __version__

__all__ = [
    "LEVELS",
    "Analysis",
    "IllegalMove",
    "InputError",
    "JudgedMove",
    "MijnlieffError",
    "MnkPosition",
    "MnkRules",
    "Option",
    "Position",
    "Review",
    "Rules",
    "__version__",
    "ablation",
    "analyse",
    "census",
    "choose_move",
    "review",
]
