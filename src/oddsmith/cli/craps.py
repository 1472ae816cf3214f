from typing import Annotated

from cyclopts import App, Parameter

from oddsmith.cli.output import Output, Simulating
from oddsmith.cli.user_code import run_file, the_one
from oddsmith.craps import Strategy, strategy
from oddsmith.craps.strategies import flat
from oddsmith.digits import read_number
from oddsmith.errors import InputError
from oddsmith.render.document import Document
from oddsmith.reports.craps import craps_report
from oddsmith.reports.craps_options import CrapsOptions
from oddsmith.reports.craps_sessions import SessionOptions, read_bet, sessions_report
from oddsmith.reports.display import Display

app = App(name="craps")

Game = Annotated[CrapsOptions, Parameter(name="*", group="Dice and rules", allow_leading_hyphen=True)]


@app.default
def craps(*, game: Game = CrapsOptions(), check: Simulating = Simulating(), output: Output = Output()) -> None:
    """The chance of winning craps, with any dice and any rules."""
    output.answer(lambda display: craps_report(game.build(), display, check.simulation()))


@app.command
def bets(
    *names: str,
    amount: str | None = None,
    odds: str | None = None,
    game: Game = CrapsOptions(),
    output: Output = Output(),
) -> None:
    """Every bet, ranked by its house edge.

    Args:
        names: Only these bets, such as dont-pass or place-6. With --explain, each is derived.
        amount: The stake, to see the effect of the house's rounding. Default: nothing is rounded.
        odds: The odds behind line bets, such as 2x or 3-4-5x. Default: none, and the house's limit.
    """
    from oddsmith.reports.craps_bets import bets_report

    stake = None if amount is None else read_number(amount, "--amount")
    output.answer(lambda display: bets_report(game.build(), names, stake, odds, display))


@app.command
def session(
    *strategies: str,
    unit: str = "10",
    odds: str = "2x",
    bet: Annotated[tuple[str, ...], Parameter(consume_multiple=False)] = (),
    plan: Annotated[SessionOptions, Parameter(name="*", group="Session")] = SessionOptions(),
    game: Game = CrapsOptions(),
    check: Simulating = Simulating(),
    output: Output = Output(),
) -> None:
    """The odds of a night's play, for one strategy or several.

    Args:
        strategies: Python files of your own, or any of pass, pass-odds, dont-pass, dont-pass-odds, place-6-8, inside,
            iron-cross, three-point-molly, three-point-dolly, press-and-regress, martingale and hedge.
        unit: The named strategies' basic bet.
        odds: Their odds, for those that take them: a multiple such as 2x, or 3-4-5x or max.
        bet: A flat bet, as NAME:AMOUNT or NAME:AMOUNT:ODDS. Repeat it for a mix, which is one more strategy.
    """

    def report(display: Display) -> Document:
        chosen = {name: _own(name) if name.lower().endswith(".py") else shipped(name) for name in strategies}
        if bet:
            chosen[" + ".join(bet)] = flat([*map(read_bet, bet)])
        if not chosen:
            raise InputError("name a strategy, such as pass-odds, or give bets, such as --bet pass:10")
        return sessions_report(game.build(), chosen, plan, display, check.simulation())

    def shipped(name: str) -> Strategy:
        return strategy(name, read_number(unit, "--unit"), odds)

    output.answer(report)


def _own(path: str) -> Strategy:
    """A file sets `strategy`, or just defines `play`."""
    names = run_file(path)
    if callable(names.get("play")) and not any(isinstance(value, Strategy) for value in names.values()):
        return Strategy(names["play"])
    found: Strategy = the_one(path, names, (Strategy,), "strategy")
    return found
