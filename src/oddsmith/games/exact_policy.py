"""Best play in rationals, by strategy iteration on one strongly connected component at a time."""

from fractions import Fraction
from itertools import pairwise

from flint import fmpq

from oddsmith import budget
from oddsmith.games import linear
from oddsmith.games.decisions import STALLING
from oddsmith.games.exact import as_fraction, evaluate
from oddsmith.games.graph import EXACTLY, Graph


class ExactPolicy:
    def __init__(self, graph: Graph, payoffs: list[Fraction], lowers: list[bool]) -> None:
        self._rows, self._totals, self._lowers = graph.merged_rows(), graph.totals(), lowers
        self._options = [range(first, last) for first, last in pairwise(graph.first_rows)]
        self._choice = [options[0] for options in self._options]
        self._values = {~end: fmpq(*payoff.as_integer_ratio()) for end, payoff in enumerate(payoffs)}
        self._check_no_stalling(graph)
        successors = [{target for row in options for target in self._rows[row]} for options in self._options]
        components = list(linear.components(successors, [0]))
        for members in components:
            self._solve(members, has_loop=len(members) > 1 or members[0] in successors[members[0]])
        self.error_bound = Fraction(0)
        if graph.die_bound:
            steps = {~end: fmpq(0) for end in range(len(payoffs))}
            for members in components:
                self._evaluate(members, steps, per_roll=1)
            self.error_bound = graph.die_bound * as_fraction(max(steps.values())) * (max(payoffs) - min(payoffs))

    def _check_no_stalling(self, graph: Graph) -> None:
        """Work back from the ends: play must move on from a state once every action of it may."""
        users: dict[int, list[tuple[int, int]]] = {}
        for state, options in enumerate(self._options):
            for row in options:
                for target in self._rows[row]:
                    users.setdefault(target, []).append((state, row))
        unsure = [set(options) for options in self._options]
        moving_on = [~end for end in range(len(graph.results))]
        for target in moving_on:
            for state, row in users.get(target, ()):
                if row in unsure[state]:
                    unsure[state].remove(row)
                    if not unsure[state]:
                        moving_on.append(state)
        if any(unsure):
            raise graph.trap(next(state for state, rows in enumerate(unsure) if rows), STALLING)

    def _evaluate(self, members: list[int], values: dict[int, fmpq], per_roll: int = 0) -> None:
        rows = {state: self._choice[state] for state in members}
        evaluate({state: (self._rows[row], self._totals[row]) for state, row in rows.items()}, values, per_roll)

    def _worth(self, row: int) -> fmpq:
        values = self._values
        return sum((weight * values[target] for target, weight in self._rows[row].items()), fmpq(0)) / self._totals[row]

    def _best(self, state: int) -> tuple[int, fmpq]:
        options = self._options[state]
        worths = list(map(self._worth, options))
        best = min(worths) if self._lowers[state] else max(worths)
        budget.spend(sum(len(self._rows[row]) + 2 for row in options) * linear.rational_steps(best), *EXACTLY)
        return options[worths.index(best)], best

    def _solve(self, members: list[int], has_loop: bool) -> None:
        """Hoffman and Karp's order, which cannot cycle: the second player answers in full before the first moves.

        It ends only when no action anywhere beats the values, which is the proof that they are optimal.
        """
        if not has_loop:
            self._choice[members[0]], self._values[members[0]] = self._best(members[0])
            return
        while True:
            self._evaluate(members, self._values)
            best = {state: self._best(state) for state in members}
            better = [state for state in members if best[state][1] != self._values[state]]
            for state in [state for state in better if self._lowers[state]] or better or members:
                self._choice[state] = best[state][0]
            if not better:
                return

    def best_row(self, state: int) -> int:
        return self._choice[state]

    def row_value(self, row: int) -> Fraction:
        return as_fraction(self._worth(row))
