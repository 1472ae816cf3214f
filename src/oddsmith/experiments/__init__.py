"""Tests of real dice."""

from oddsmith.experiments.fit import fairness

__all__ = ["fairness"]
