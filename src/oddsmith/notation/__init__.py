"""Dice notation: text in, a `Die` out."""

from oddsmith.notation.expression import parse

__all__ = ["parse"]
