"""Best play in floats, by strategy iteration on one block of states at a time."""

from fractions import Fraction

import numpy as np
from scipy import sparse

from oddsmith import budget
from oddsmith.errors import TooLarge
from oddsmith.games.decisions import STALLING
from oddsmith.games.floats import EPSILON, Vector, blocks_of, check_bound, solver_for, transitions
from oddsmith.games.graph import Graph

_BOTH_AT_ONCE = 25  # rounds in which both players may change; quicker, but it can cycle
_MOST_ROUNDS = 2000


def _spans(starts: Vector, ends: Vector) -> Vector:
    """The integers of several ranges, one range after another."""
    lengths = ends - starts
    spans: Vector = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
    return spans


def _first_within(merits: Vector, firsts: Vector, slack: float) -> tuple[Vector, Vector]:
    """For each state, the first of its rows that is within `slack` of its best merit, and that merit."""
    best = np.maximum.reduceat(merits, firsts[:-1])
    close = np.flatnonzero(merits >= np.repeat(best, np.diff(firsts)) - slack)
    return close[np.searchsorted(close, firsts[:-1])], best


class FloatPolicy:
    def __init__(self, graph: Graph, payoffs: list[Fraction], lowers: list[bool]) -> None:
        self._moves, exits = transitions(graph)
        self._firsts, self._signs = np.asarray(graph.first_rows), np.where(lowers, -1.0, 1.0)
        self._check_no_stalling(graph, np.diff(exits.indptr) > 0)
        if (largest := max(map(abs, payoffs))) > 1e150:
            raise TooLarge("the payoffs are too large for floats. Solve the game exactly")
        self._scale = float(largest) or 1.0
        self._paid = exits @ np.array([float(payoff) for payoff in payoffs])
        states = len(graph.states)
        self._values, self._steps = np.zeros(states), np.zeros(states)
        self._choice = self._firsts[:-1].copy()
        by_state = sparse.csr_array(
            (np.ones(self._moves.nnz, dtype=bool), self._moves.indices.copy(), self._moves.indptr[self._firsts]),
            (states, states),
        )
        by_state.sum_duplicates()
        _, blocks, largest_loop = blocks_of(by_state)
        del by_state
        residual = max(self._solve(block, largest_loop) for block in blocks)
        rounding = EPSILON * (max(len(die.outcomes) for die in graph.dice) + 4)
        steps = float(np.abs(self._steps).max())
        bound = check_bound((residual / self._scale + rounding) * steps) * self._scale
        self.error_bound = Fraction(bound) + graph.die_bound * Fraction(steps) * (max(payoffs) - min(payoffs))

    def _check_no_stalling(self, graph: Graph, may_end: Vector) -> None:
        """Work back from the ends: play must move on from a state once every action of it may."""
        users = sparse.csc_array(self._moves.astype(bool))
        owners = np.repeat(np.arange(len(graph.states), dtype=np.int32), np.diff(self._firsts))
        unsure, sure, rows = np.diff(self._firsts), may_end.copy(), np.flatnonzero(may_end)
        while len(rows):
            budget.spend(1000 + 3 * len(rows), "checking that the game ends")
            states, counts = np.unique(owners[rows], return_counts=True)
            unsure[states] -= counts
            states = states[unsure[states] == 0]
            rows = users.indices[_spans(users.indptr[states], users.indptr[states + 1])]
            rows = np.unique(rows[~sure[rows]])
            sure[rows] = True
        if unsure.any():
            raise graph.trap(int(np.flatnonzero(unsure)[0]), STALLING)

    def _solve(self, block: Vector, largest_loop: int) -> float:
        """Settle a block whose successors are settled, and return its residual."""
        starts, ends = self._firsts[block], self._firsts[block + 1]
        rows, firsts = _spans(starts, ends), np.concatenate([[0], np.cumsum(ends - starts)])
        moves = self._moves[rows]
        inner, outer = moves[:, block], self._paid[rows] + moves @ self._values
        signs = self._signs[block]
        row_signs, choice = np.repeat(signs, ends - starts), firsts[:-1]
        slack = 16 * EPSILON * self._scale
        for attempt in range(_MOST_ROUNDS):
            budget.spend(2000 + moves.nnz // 4, "finding the best play")
            solve = solver_for(inner[choice], largest_loop)
            values = solve(outer[choice])
            merits = row_signs * (outer + inner @ values)
            best_rows, best = _first_within(merits, firsts, slack)
            if not (better := best > merits[choice] + 2 * slack).any():
                break
            if attempt >= _BOTH_AT_ONCE:
                slack *= 1.05  # so that rounding cannot keep two equal actions trading places
                if (answering := better & (signs < 0)).any():
                    better = answering
            choice = np.where(better, best_rows, choice)
        self._steps[block] = solve(1 + (moves @ self._steps)[choice])
        self._values[block], self._choice[block] = values, rows[best_rows]
        return float(np.abs(signs * best - values).max())

    def best_row(self, state: int) -> int:
        return int(self._choice[state])

    def row_value(self, row: int) -> float:
        span = slice(*self._moves.indptr[row : row + 2])
        return float(self._paid[row] + self._moves.data[span] @ self._values[self._moves.indices[span]])
