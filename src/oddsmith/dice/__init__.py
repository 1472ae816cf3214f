"""Dice, and the kernels that compute with them."""

from oddsmith.dice.die import Die
from oddsmith.dice.functions import chance, combine, d

__all__ = ["Die", "chance", "combine", "d"]
