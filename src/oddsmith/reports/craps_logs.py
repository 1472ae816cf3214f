"""Craps with dice that are known from a log of their rolls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from oddsmith import digits
from oddsmith.craps import Bet
from oddsmith.craps.measured import Interval, PlausibleDice
from oddsmith.dice import Die, d
from oddsmith.errors import InputError
from oddsmith.experiments.expectations import check_possible
from oddsmith.experiments.fit import LEVEL, fairness
from oddsmith.experiments.logs import RollLog
from oddsmith.render.cells import Chance, Shown
from oddsmith.render.document import Block, Document, Fact, Facts, Note
from oddsmith.reports.craps_options import CrapsOptions
from oddsmith.reports.observed import p_text


class LoggedDice:
    def __init__(self, log: RollLog, options: CrapsOptions) -> None:
        if options.weights or options.dice or options.sevens_ratio:
            raise InputError("--log gives the dice, so it does not go with --weights, --dice or --sevens-ratio")
        self._log, self._fair = log, options.build()
        sides = self._fair._rules.sides
        self.has_faces = max(log) <= sides or min(log) < 2
        expected = d(sides) if self.has_faces else 2 @ d(sides)
        check_possible(log, expected, f"{'' if self.has_faces else 'two '}dice of {sides} sides (see --sides)")
        self._fit = fairness(log, expected)
        tallies = [*log._dice.values()] if len(log._dice) == 2 and all(log._dice.values()) else [log]
        if self.has_faces:
            weights = [",".join(str(tally[face]) for face in range(1, sides + 1)) for tally in tallies]
            self.craps = replace(options, weights=weights).build()
            self._use = "the faces of each die" if len(tallies) == 2 else "faces, for both dice alike"
        else:
            self.craps = options.build()
            self.craps._rules.observe(Die(log))
            self._use = "totals of two dice, which say nothing of hard ways and hops"
        self._plausible = PlausibleDice(sides, tallies, None if self.has_faces else log)

    def interval(self, bet: Bet, per_unit: bool = True) -> Interval:
        return self._plausible.interval(self._fair._unit_book if per_unit else self._fair._book, bet)

    def described(self, report: Document, edges: Sequence[tuple[str, Any, Interval]]) -> Document:
        """The report, with how the log was read above it and what its edges amount to below."""
        log = self._log
        about = [
            Fact("log_reading", "Log read as", f"{log.reading}; {self._use}"),
            Fact("log_rolls", "Rolls", log.total()),
            Fact("log_p_value", "p-value for fair dice", Shown(p_text(self._fit), self._fit.p_value)),
        ]
        seeming = [(label, interval) for label, edge, interval in edges if edge < 0]
        # Among many bets some will look good by luck, so each must clear a bar that is higher in proportion.
        proven = [label for label, interval in seeming if interval.doubt < LEVEL / 2 / len(edges)]
        verdict = "This log shows no advantage for the player."
        if proven:
            verdict = f"This log does show an advantage, even allowing for luck, on {digits.listing(proven, 'and')}."
        elif seeming:
            which = seeming[0][0] if len(seeming) == 1 else digits.plural(len(seeming), "bet")
            verdict += f" The negative edge of {which} could well be luck, in {digits.plural(log.total(), 'roll')}."
        blocks: list[Block] = [Facts(about), *map(Note, log.notes), *report._blocks]
        data = report._data or dict
        return replace(
            report, _blocks=[*blocks, verdict], _data=lambda: data() | {"notes": log.notes, "advantage": proven}
        )


def interval_cells(interval: Interval | None, places: int) -> list[object]:
    """For people, then its two ends for programs."""
    if interval is None:
        return [None] * 3
    low, high = Chance.of(interval.low), Chance.of(interval.high)
    return [Shown(f"{low.text(places)} to {high.text(places)}", None), low, high]


def with_interval(report: Document, dice: LoggedDice, places: int) -> Document:
    """The report on the chance of winning, with the interval of its edge."""
    interval = dice.interval(Bet("pass", 1))
    shown, low, high = interval_cells(interval, places)
    facts = Facts([Fact("", "95% interval of the edge", shown), Fact("edge_low", "", low), Fact("edge_high", "", high)])
    edges = [("pass", 1 - 2 * dice.craps.win_probability(), interval)]
    return dice.described(replace(report, _blocks=[*report._blocks, facts]), edges)
