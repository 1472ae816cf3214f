"""The working for a game: its states and their equations."""

from fractions import Fraction
from typing import Any

from oddsmith import digits
from oddsmith.errors import shorten
from oddsmith.games import DecisionGame, Game
from oddsmith.games.decisions import BestPlay
from oddsmith.games.game import Solution
from oddsmith.games.graph import Graph, actions_at
from oddsmith.render.cells import Chance, Quantity
from oddsmith.render.document import Block, Heading, Note, Table
from oddsmith.render.formula import Formula, Part, formula, joined, words

_MOST_EQUATIONS = 24


def _name(value: Any) -> str:
    return shorten(digits.outcome(value), 40)


def _unknown(letter: str, state: Any) -> Formula:
    return formula(
        letter + "({})",
        words(_name(state).removeprefix("(").removesuffix(")") if type(state) is tuple else _name(state)),
    )


def _mean_over_row(graph: Graph, row: int, letter: str, at_ends: list[Any], first: list[Part]) -> Formula:
    """The right side of an equation: each target's unknown, or an end's known value, times its chance."""
    die = graph.dice[graph.row_dice[row]]
    chances: dict[int, Fraction] = {}
    for target, weight in zip(graph.targets[graph.row_starts[row] : graph.row_starts[row + 1]], die._weights):
        chances[target] = chances.get(target, Fraction(0)) + Fraction(weight, die.total)
    known = sum((chance * at_ends[~target] for target, chance in chances.items() if target < 0), Fraction(0))
    terms = first + [known] * bool(known)
    for target, chance in chances.items():
        if target >= 0:
            unknown = _unknown(letter, graph.states[target])
            terms.append(unknown if chance == 1 else formula("{} × {}", chance, unknown))
    return joined(" + ", terms or [0])


def _opening(graph: Graph) -> tuple[list[Any], list[Block]]:
    shown = graph.states[:_MOST_EQUATIONS]
    cut = Note(f"The game has {len(graph.states):,} states; these are the {len(shown)} nearest the start.")
    return shown, [Heading("The working"), *[cut] * (len(shown) < len(graph.states))]


def explain_game(game: Game, solution: Solution, places: int) -> list[Block]:
    graph = game._graph
    states, blocks = _opening(graph)
    if not states:
        return [*blocks, "The game is over before any roll."]
    if len(graph.results) == 1:
        blocks.append(
            "Let t(s) be the mean number of rolls from the state s: one roll, and then those from where it leads."
        )
        rows = [_mean_over_row(graph, row, "t", [0], [1]) for row in range(len(states))]
        blocks += [formula("{} = {}", _unknown("t", state), row) for state, row in zip(states, rows)]
        mean = Quantity.of(solution.mean_rolls, not solution.results.error_bound, "both").text(places + 2)
        return [
            *blocks,
            f"There is one linear equation for each state. Solved together, they give {mean} at the start.",
        ]
    wanted = next((r for r in ("win", "goal") if r in graph.results), solution.results.outcomes[-1])
    blocks.append(
        f"Let x(s) be the chance that the result is {_name(wanted)}, from the state s. It is the mean over one roll of "
        "the chance from where that roll leads:"
    )
    at_ends = [int(result == wanted) for result in graph.results]
    blocks += [
        formula("{} = {}", _unknown("x", s), _mean_over_row(graph, row, "x", at_ends, []))
        for row, s in enumerate(states)
    ]
    blocks.append("There is one linear equation for each state, so loops are solved and not cut off.")
    if len(graph.states) > 2000:
        return blocks
    dice = map(solution.results_from, states)
    solved = [
        [_name(s), Chance.of(die.probability(wanted), not die.error_bound, "both")] for s, die in zip(states, dice)
    ]
    return [*blocks, Table.plain(["State", "x"], solved)]


def explain_decisions(game: DecisionGame, best: BestPlay) -> list[Block]:
    graph = game._graph
    states, blocks = _opening(graph)
    blocks.append(
        "Let v(s) be the mean payoff from the state s under best play. An action is worth the mean of v over where it "
        "leads, and v(s) is the worth of the best action. No action anywhere does better, which proves the play best."
    )
    for number, state in enumerate(states[: _MOST_EQUATIONS // 2]):
        actions = list(enumerate(actions_at(game._options, state), start=graph.first_rows[number]))
        chosen = best._policy.best_row(number)
        aim = "lowest" if game._lowers(state) else "highest"
        blocks.append(
            f"At {_name(state)}, the {aim} of {digits.plural(len(actions), 'action')} is {_name(best.action(state))}:"
        )
        for row, action in [one for place, one in enumerate(actions) if place < 3 or one[0] == chosen]:
            worth = best._policy.row_value(row)
            value = digits.significant(*worth.as_integer_ratio(), 8)
            mean = _mean_over_row(graph, row, "v", [Fraction(result) for result in graph.results], [])
            blocks.append(formula("{} {} ≈ {}", words(f"{_name(action)}: "), mean, words(value)))
    return blocks
