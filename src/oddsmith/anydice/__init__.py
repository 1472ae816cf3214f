"""Runs AnyDice programs, exactly."""

from oddsmith.anydice.program import run

__all__ = ["run"]
