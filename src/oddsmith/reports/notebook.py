"""How a die displays in a notebook."""

from oddsmith.dice import Die
from oddsmith.reports.dice import results_report
from oddsmith.reports.display import Display
from oddsmith.reports.rolls import Labelled


def die_as_html(die: Die) -> str:
    return results_report([Labelled("Die", die)], Display()).to("html")
