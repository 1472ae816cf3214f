"""Dice, and the kernels that compute with them."""

from oddsmith.dice.die import Die
from oddsmith.dice.functions import chance, combine, d
from oddsmith.dice.pool import Pool

__all__ = ["Die", "Pool", "chance", "combine", "d"]
