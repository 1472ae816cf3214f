"""The general way: a position is a state with one wealth. It serves exact answers and strategies that see wealth."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from oddsmith import budget
from oddsmith.craps.night.chain import Chain
from oddsmith.craps.night.plan import BUST, Course, Plan, Stop
from oddsmith.dice import Die
from oddsmith.digits import Exact
from oddsmith.games import End, Game

_WHAT = "following each amount of wealth"
_REMEDY = "Use fewer rolls, a nearer goal or larger chips"
_POSITION_BYTES = 1500
_DROPPED = 1e-10
_ROUNDING = 2.0**-48


class Position(NamedTuple):
    state: int
    wealth: Exact
    seven_outs: int


class Positions:
    def __init__(self, chain: Chain, plan: Plan) -> None:
        self.chain, self.plan = chain, plan
        self.start = Position(0, plan.bankroll, 0)
        self._known: dict[tuple[Position, bool], list[tuple[Position | Stop, int]]] = {}

    def follow(self, position: Position, last_roll: bool = False) -> list[tuple[Position | Stop, int]]:
        """Where one roll can lead, with its weight out of the total of the state's die."""
        if (known := self._known.get((position, last_roll))) is None:
            budget.reserve(len(self._known) * _POSITION_BYTES, _WHAT, _REMEDY)
            merged: dict[Position | Stop, int] = defaultdict(int)
            for place, weight in self._each_roll(position, last_roll):
                merged[place] += weight
            known = self._known[position, last_roll] = list(merged.items())
        return known

    def _each_roll(self, position: Position, last_roll: bool) -> Iterator[tuple[Position | Stop, int]]:
        chain, plan = self.chain, self.plan
        layout, memory = chain.states[position.state]
        die, afters = chain.settled(layout)
        budget.spend(30 * len(afters), _WHAT, _REMEDY)
        for outcome, (weight, (after, left)) in enumerate(zip(die._weights, afters)):
            wealth = position.wealth + after.net
            seven_outs = position.seven_outs + (after.seven_out and plan.shooters is not None)
            reason = plan.reason_to_stop(wealth, last_roll or seven_outs == plan.shooters)
            if reason is None and (wealth or not chain.strategy.sees_wealth):
                sees = chain.strategy.sees_wealth
                state = chain.ask(after, memory, wealth) if sees else chain.moves_of(position.state)[outcome].gate.state
                if wealth >= chain.needs[state]:
                    yield Position(state, wealth, seven_outs), weight
                    continue
            yield Stop(reason or BUST, wealth, left), weight

    def exact_stops(self, most_positions: int) -> Die | None:
        """The die of stops, unless the session has more positions than that."""
        rolls = self.plan.rolls
        start = (self.start, 0)
        dice: dict[tuple[Position, int], Die] = {}
        places, seen = [start], {start}
        for position, rolled in places:
            following = self.follow(position, rolled + 1 == rolls)
            after = rolled + (rolls is not None)
            tally = {End(to) if isinstance(to, Stop) else (to, after): weight for to, weight in following}
            dice[position, rolled] = Die._from_tally({(number, to): w for number, (to, w) in enumerate(tally.items())})
            fresh = [to for to in tally if not isinstance(to, End) and to not in seen]
            places += fresh
            seen.update(fresh)
            if len(places) > most_positions:
                return None
        return Game(start, dice.__getitem__, lambda _, outcome: outcome[1]).solve().results

    def course(self) -> Course:
        return (
            self._until_the_goal() if self.plan.rolls is None and self.plan.shooters is None else self._roll_by_roll()
        )

    def _record(
        self, course: Course, position: Position, mass: float, last_roll: bool
    ) -> Iterator[tuple[Position, float]]:
        """Record one roll's visit and stops, and give the positions that go on."""
        course.visits[position.state] += mass
        share = mass / self.chain.die_of(position.state).total
        for place, weight in self.follow(position, last_roll):
            if isinstance(place, Stop):
                course.stops[place] += share * weight
            else:
                yield place, share * weight

    def _roll_by_roll(self) -> Course:
        course, standing = Course(), {self.start: 1.0}
        for rolled in count(1):
            budget.spend(100 + 60 * len(standing), _WHAT, _REMEDY)
            following: dict[Position, float] = defaultdict(float)
            for position, mass in standing.items():
                for place, share in self._record(course, position, mass, rolled == self.plan.rolls):
                    following[place] += share
            faint = _DROPPED / min(self.plan.rolls or 1000, 10**6) / (len(following) + 1)
            standing = {place: mass for place, mass in following.items() if mass >= faint}
            course.error += sum(mass for mass in following.values() if mass < faint)
            if not standing:
                break
        course.error += _ROUNDING * sum(course.visits.values())
        return course

    def _until_the_goal(self) -> Course:
        import numpy as np
        from scipy import sparse

        from oddsmith.craps.night.visits import mean_visits

        places, numbers = [self.start], {self.start: 0}
        sources, targets, chances, may_stop = [], [], [], []
        for number, position in enumerate(places):
            following, total = self.follow(position), self.chain.die_of(position.state).total
            may_stop.append(any(isinstance(place, Stop) for place, _ in following))
            for place, weight in following:
                if isinstance(place, Position):
                    if numbers.setdefault(place, len(places)) == len(places):
                        places.append(place)
                    sources.append(number)
                    targets.append(numbers[place])
                    chances.append(weight / total)
        moves = sparse.csr_array((chances, (sources, targets)), (len(places), len(places)), dtype=float)
        visits, error = mean_visits(moves, np.array(may_stop), 0)
        course = Course(error=error)
        for position, mass in zip(places, visits.tolist()):
            list(self._record(course, position, mass, False))
        return course
