from typing import Annotated

from cyclopts import App, Parameter

from oddsmith.cli.output import Output, Simulating
from oddsmith.reports.craps import craps_report
from oddsmith.reports.craps_options import CrapsOptions

app = App(name="craps")

Game = Annotated[CrapsOptions, Parameter(name="*", group="Dice and rules", allow_leading_hyphen=True)]


@app.default
def craps(*, game: Game = CrapsOptions(), check: Simulating = Simulating(), output: Output = Output()) -> None:
    """The chance of winning craps, with any dice and any rules."""
    output.answer(lambda display: craps_report(game.build(), display, check.simulation()))
