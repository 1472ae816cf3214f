"""The classic games."""

import re
from fractions import Fraction

from oddsmith import digits
from oddsmith.classics import ladders, pig, risk, ruin, yahtzee
from oddsmith.errors import InputError, quote
from oddsmith.games.decisions import BestPlay
from oddsmith.games.game import Solution
from oddsmith.notation.expression import Expression
from oddsmith.render.cells import Chance, Shown
from oddsmith.render.chart import Chart
from oddsmith.render.document import Block, Column, Document, Fact, Note, Table
from oddsmith.render.plots import Axis, Series, series_chart
from oddsmith.reports.craps_options import split_list
from oddsmith.reports.display import Display, Simulation
from oddsmith.reports.games import decision_report, game_report, policy_table, precise
from oddsmith.reports.grouping import SCREEN_ROWS

_LARGEST_EXACT_PIG = 15


def _chance_fact(key: str, label: str, chance: Fraction, solution: Solution, display: Display) -> Fact:
    return Fact(key, label, precise(chance, not solution.results.error_bound, display, as_chance=True))


def risk_report(
    attackers: int,
    defenders: int,
    sides: int,
    display: Display,
    exact: bool = True,
    simulation: Simulation | None = None,
) -> Document:
    about = Note(
        "The attackers leave out the army that must stay behind. Each side rolls all the dice that it may. "
        "Survivors are the attacker's, or the defender's if negative."
    )
    return game_report(
        f"Risk: {attackers:,} against {defenders:,}",
        risk.risk(attackers, defenders, sides),
        display,
        exact=exact,
        simulation=simulation,
        about=[about],
        figures=lambda s: [_chance_fact("win_probability", "The attacker wins", s.results.at_least(1), s, display)],
        result_name="Survivors",
    )


def read_board(text: str) -> dict[int, int]:
    board: dict[int, int] = {}
    for jump in [] if text.strip().lower() in ("", "none") else split_list(re.sub(r"\s*(:|->|>)\s*", ":", text)):
        if not (found := re.fullmatch(r"(\d{1,9}):(\d{1,9})", jump)):
            raise InputError(f"a board lists jumps as from:to, such as 1:38,16:6, not {quote(jump)}")
        if board.setdefault(int(found[1]), int(found[2])) != int(found[2]):
            raise InputError(f"the board has two jumps from square {found[1]}")
    return board


def ladders_report(
    board: str | None,
    squares: int,
    overshoot: ladders.Overshoot,
    die: str,
    display: Display,
    exact: bool = True,
    simulation: Simulation | None = None,
) -> Document:
    game = ladders.ladders(None if board is None else read_board(board), squares, overshoot, Expression(die).die)
    rule = {"stay": "stays put", "win": "wins", "bounce": "bounces back"}[overshoot]
    which = "the usual board" if board is None else "your board"
    about = Note(f"One player, moving by {die} on {which} of {squares} squares. A move past the end {rule}.")
    title = "Chutes and Ladders"
    return game_report(title, game, display, exact=exact, simulation=simulation, about=[about], roll_name="turn")


def _hold_boundary(best: BestPlay, goal: int, mine: int, theirs: int) -> int | None:
    """The least turn total at which the first player holds; None if they roll on to the goal."""
    reachable = (turn for turn in range(goal - mine) if (0, mine, theirs, turn) in best._graph.index)
    return next((turn for turn in reachable if best.action((0, mine, theirs, turn)) == "hold"), None)


def _scores(best: BestPlay, goal: int, most: int) -> list[int]:
    return [score for score in range(0, goal, -(-goal // most)) if (0, score, 0, 0) in best._graph.index]


def pig_report(
    goal: int,
    hold_at: int | None,
    opponent_holds_at: int | None,
    display: Display,
    exact: bool = True,
    simulation: Simulation | None = None,
) -> Document:
    game = pig.pig(goal, (hold_at, opponent_holds_at))
    best = game.solve(exact=exact and goal <= _LARGEST_EXACT_PIG)
    theirs = [score for score in range(0, goal, -(-goal // 5)) if (0, 0, score, 0) in game._graph.index]
    rows = [
        [mine, *(_hold_boundary(best, goal, mine, score) or Shown("never", None) for score in theirs)]
        for mine in _scores(best, goal, goal if display.all_rows else 10)
    ]
    ways = ["plays best" if limit is None else f"holds at {limit}" for limit in (hold_at, opponent_holds_at)]
    blocks: list[Block] = [
        f"The first player {ways[0]}, and the second {ways[1]}. The first player holds on reaching this turn total:",
        Table(
            [Column("score", "Own score"), *(Column(f"against_{s}", f"Against {s}") for s in theirs)], rows, "hold_at"
        ),
    ]

    def chart() -> Chart:
        def line(score: int) -> list[tuple[int, int]]:
            return [(m, _hold_boundary(best, goal, m, score) or goal - m) for m in _scores(best, goal, goal)]

        series = [Series(f"Opponent has {score}", line(score), "step") for score in theirs]
        subtitle = "Roll below the line, hold on reaching it. On the diagonal, roll until you win."
        return series_chart(f"Pig to {goal}: when to hold", series, Axis("Own score"), Axis("Turn total"), subtitle)

    opening = [state for state in game._graph.states if state[:3] == (0, 0, 0)]
    return decision_report(
        f"Pig to {goal}",
        game,
        best,
        display,
        simulation=simulation,
        value_name="The first player wins",
        blocks=blocks,
        states=game._graph.states if display.all_rows else sorted(opening),
        chart=chart,
    )


def _dice_text(dice: tuple[int, ...]) -> Shown:
    return Shown(" ".join(map(str, dice)) or "none", list(dice))


def yahtzee_report(
    combination: str,
    dice: str | None,
    rolls_left: int | None,
    display: Display,
    exact: bool = True,
    simulation: Simulation | None = None,
) -> Document:
    if dice is not None and not re.fullmatch(r"[1-6]{5}", dice := re.sub(r"[\s,]", "", dice)):
        raise InputError("give five dice from 1 to 6, such as 1,2,2,3,5")
    game = yahtzee.yahtzee(combination, [*map(int, dice or "")], rolls_left)
    best, start = game.solve(exact), game._start
    turns = sorted(
        turn for turn in game._graph.states if len(turn.dice) == 5 and turn.rolls_left == start.rolls_left - 1
    )
    if dice:
        ranked = sorted(best.action_values(start).items(), key=lambda pair: -pair[1])
        rows = [[_dice_text(kept), Chance.of(value, style="both")] for kept, value in ranked]
        blocks: list[Block] = [Table([Column("keep", "Keep"), Column("probability", "Chance")], rows, "keeps")]
    else:
        shown = turns if display.all_rows else turns[:: -(-len(turns) // (SCREEN_ROWS // 2)) or 1]
        rows = [[_dice_text(t.dice), _dice_text(best.action(t)), Chance.of(best._value_at(t))] for t in shown]
        blocks = [Table.plain(["First roll", "Keep", "Chance"], rows)] * bool(rows)
        blocks += [
            Note(f"Some of the {len(turns)} first rolls; --all lists every one, and --dice ranks one's choices.")
        ] * (len(shown) < len(turns))
    holding = f" from {_dice_text(start.dice).words}" if dice else ""
    return decision_report(
        f"Yahtzee: {combination.replace('-', ' ')}{holding}, in {digits.plural(start.rolls_left, 'roll')}",
        game,
        best,
        display,
        simulation=simulation,
        value_name="Chance with best play",
        blocks=blocks,
        states=[start] if dice else turns,
    )


def ruin_report(
    bankroll: int,
    goal: int,
    win: str,
    bet: int | None,
    display: Display,
    exact: bool = True,
    simulation: Simulation | None = None,
) -> Document:
    """With no `bet`, the stakes are the best ones."""
    chance = digits.read_number(win, "the chance of winning a bet")
    title = f"From {bankroll:,} to {goal:,} or ruin"
    terms = f"Each bet pays even money and wins with chance {digits.exact(chance)}."
    if bet is not None:
        return game_report(
            title,
            ruin.flat_bets(bankroll, goal, chance, bet),
            display,
            exact=exact,
            simulation=simulation,
            about=[Note(f"Flat bets of {bet:,}. {terms}")],
            figures=lambda s: [
                _chance_fact("win_probability", "Reaches the goal", s.results.probability("goal"), s, display)
            ],
            roll_name="bet",
        )
    game = ruin.best_staking(bankroll, goal, chance)
    best = game.solve(exact)
    states = sorted(game._graph.states)
    stakes = [Series("Best stake", [(money, best.action(money)) for money in states], "point")]
    return decision_report(
        f"{title}, with the best stakes",
        game,
        best,
        display,
        simulation=simulation,
        value_name="Reaches the goal",
        blocks=[terms, *policy_table(best, display, states, True, ("Bankroll", "Best stake", "Reaches the goal"))],
        states=states,
        chart=lambda: series_chart(f"{title}: the best stakes", stakes, Axis("Bankroll"), Axis("Stake"), terms),
    )
