import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from oddsmith import textfiles
from oddsmith.anydice.program import execute
from oddsmith.cli.output import Output
from oddsmith.render.document import Document
from oddsmith.reports.anydice import anydice_report
from oddsmith.reports.display import Display


def anydice(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)], /, *, summary: bool = False, output: Output = Output()
) -> None:
    """Run an AnyDice program. CSV comes in the shape of AnyDice's own export.

    Args:
        file: The program, or - for standard input.
        summary: Show only each output's mean, deviation and range.
    """

    def report(display: Display) -> Document:
        source = textfiles.decode(sys.stdin.buffer.read(), "the input") if file == "-" else textfiles.read_text(file)
        return anydice_report(execute(source), "AnyDice" if file == "-" else Path(file).name, display, summary)

    output.answer(report)
