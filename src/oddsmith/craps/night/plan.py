"""When a session stops."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from oddsmith.craps.table import Layout
from oddsmith.digits import Exact

GOAL, STOP_LOSS, TIME, BUST = "goal", "stop-loss", "time", "bust"


class Plan(NamedTuple):
    bankroll: Exact
    rolls: int | None
    shooters: int | None
    goal: Exact | None
    floor: Exact | None
    """The wealth at which the stop-loss is met."""

    def reason_to_stop(self, wealth: Exact, time_is_up: bool) -> str | None:
        """Checked after each roll, before any new bet is asked for."""
        if self.goal is not None and wealth >= self.goal:
            return GOAL
        if self.floor is not None and wealth <= self.floor:
            return STOP_LOSS
        return TIME if time_is_up else None


class Stop(NamedTuple):
    reason: str
    wealth: Exact
    layout: Layout
    """The bets still to be played out."""


@dataclass
class Course:
    """How a session runs up to its stop, in floats."""

    stops: dict[Stop, float] = field(default_factory=lambda: defaultdict(float))
    visits: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    """The mean number of rolls made from each state."""
    error: float = 0.0
