"""Craps, with any dice and any rules."""

from oddsmith.craps.game import Craps

__all__ = ["Craps"]
