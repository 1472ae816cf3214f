"""What each operator and function does, to dice and to plain numbers alike."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from oddsmith.dice import Die, combine

TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}

BINARY: dict[str, Callable[[Die, Die], Die]] = {
    **TESTS,
    "=": Die.eq,
    "!=": Die.ne,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": operator.pow,
}

UNARY: dict[str, Callable[[Any], Any]] = {
    "-": operator.neg,
    "not": operator.not_,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
}


def call(function: str, arguments: list[Die]) -> Die:
    if function in UNARY:
        return -arguments[0] if function == "-" else arguments[0].map(UNARY[function])
    return combine(max if function == "max" else min, *(+argument for argument in arguments))
