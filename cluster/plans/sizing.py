"""How large a proof's tasks should be, from what its searches have cost so far."""

from math import sqrt

from mijnlieff.core.game import Game

_TASKS_A_CORE = 8  # in the work that is left: more would lose what searches share, and fewer would leave cores idle
_LEAST_SECONDS = 0.05  # Ray's costs need this much
_LEAST_ROUND_SECONDS = 2  # of all the cores together: with few of them, the driver's own time would be missed
_DRIVER_SECONDS = 0.001  # that it spends on a task
_FED_SHARE = 1 / 3  # of the cores: tasks are never so short that the driver could keep fewer busy
_MOST_SECONDS = 20
_PRIOR_SECONDS = 0.2


class Sizing:
    patience: float = 3  # a probe may take so many times the size, which makes a minute at most

    def __init__(self, usual_rate: float) -> None:
        self._usual_rate, self.seconds, self.nodes = usual_rate, 0.0, 0.0

    def note(self, nodes: int, seconds: float) -> None:
        self.nodes += nodes
        self.seconds += seconds

    @property
    def rate(self) -> float:
        """Nodes a second, on one core."""
        return (self.nodes + _PRIOR_SECONDS * self._usual_rate) / (self.seconds + _PRIOR_SECONDS)

    def size(self, nodes_left: float, cores: int) -> float:
        left = nodes_left / self.rate
        # However many the cores, it is best if handing out the tasks takes no longer than a few of them do.
        driven = max(sqrt(left * _DRIVER_SECONDS), _FED_SHARE * cores * _DRIVER_SECONDS)
        least = max(_LEAST_SECONDS, _LEAST_ROUND_SECONDS / cores, driven)
        return min(max(left / (_TASKS_A_CORE * cores), least), _MOST_SECONDS) * self.rate

    def budget(self, size: float) -> int:
        return int(self.patience * size)


class FixedSizing(Sizing):
    """For measuring the driver: tiny tasks make many rows from a small game."""

    def __init__(self, game: Game, nodes: int, patience: float = Sizing.patience) -> None:
        super().__init__(game.node_rate)
        self._size, self.patience = nodes, patience

    def size(self, nodes_left: float, cores: int) -> float:
        return self._size
