"""Runs AnyDice programs, exactly."""

from oddsmith.anydice.machine import Output
from oddsmith.anydice.program import run

__all__ = ["Output", "run"]
