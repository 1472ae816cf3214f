"""Rolls an expression many times, without the exact engine, so that the two can be compared."""

from collections import Counter
from random import Random
from typing import Any

from oddsmith import budget
from oddsmith.dice.values import Kind, whole_number
from oddsmith.notation.expression import Expression
from oddsmith.notation.operators import TESTS
from oddsmith.notation.roller import Roller
from oddsmith.notation.shapes import PlainSum, as_sum
from oddsmith.notation.syntax import Chain, is_test

_BATCH = 1 << 16
_ROLL_STEPS = 150


def sample(expression: Expression, times: int, seed: int | None) -> Counter[Any]:
    times = whole_number(times, "the number of rolls", least=1)
    seed = None if seed is None else whole_number(seed, "the seed")
    tree = expression.tree
    link = tree.links[0] if isinstance(tree, Chain) and is_test(tree) and not tree.links[0].rolls else None
    plain = as_sum(expression, tree.first if link and isinstance(tree, Chain) else tree)
    tally: Counter[Any] = Counter()
    if plain and all(
        p.term.die._kind is Kind.INTEGERS and max(map(abs, p.term.die.outcomes)) < 2**31 for p in plain.parts
    ):
        target = expression.part(link.operand).outcomes[0] if link else None
        for total, count in _sample_sum(plain, times, seed).items():
            tally[TESTS[link.operator](total, target) if link else total] += count
        return tally
    budget.foresee(times * _ROLL_STEPS, "simulating")
    draw = Random(seed).randrange
    for done in range(0, times, 16):
        roller = Roller(expression, draw)  # a roller counts its dice as kept, so each serves a few rolls
        budget.spend(16 * _ROLL_STEPS, "simulating")
        tally.update(roller.roll().total for _ in range(min(16, times - done)))
    return tally


def _sample_sum(plain: PlainSum, times: int, seed: int | None) -> Counter[Any]:
    import numpy as np

    budget.foresee(times * (plain.dice_count + 2) // 3, "simulating")
    generator = np.random.default_rng(seed)
    tally: Counter[Any] = Counter()
    for done in range(0, times, _BATCH):
        totals = np.zeros(min(_BATCH, times - done), dtype=np.int64)
        for sign, term, _ in plain.parts:
            faces, chances = term.die.to_numpy()
            for _ in range(term.number):
                budget.spend(300 + len(totals) // 3, "simulating")
                totals += sign * generator.choice(faces, len(totals), p=chances)
        values, counts = np.unique(totals, return_counts=True)
        tally.update({value + plain.constant: count for value, count in zip(values.tolist(), counts.tolist())})
    return tally
