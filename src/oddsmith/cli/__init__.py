"""The command line: reads arguments, asks for a report, prints it."""

from oddsmith.cli.running import main

__all__ = ["main"]
