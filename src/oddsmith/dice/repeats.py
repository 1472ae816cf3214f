"""Rolling one die again: rerolls and explosions."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from oddsmith import budget
from oddsmith.dice import arithmetic
from oddsmith.dice.distribution import EXACT, Distribution
from oddsmith.dice.mixing import D, mix
from oddsmith.dice.sums import power_bits
from oddsmith.dice.values import Condition, exact_number, predicate, whole_number
from oddsmith.errors import InputError, NeverEnds, quote

TOLERANCE = 1e-12
Trigger = Callable[[Any], object]


def read_tolerance(tolerance: object) -> Fraction:
    value = Fraction(repr(tolerance)) if type(tolerance) is float and 0 < tolerance < 1 else tolerance
    if not 0 < (value := exact_number(value, "the tolerance")) < 1:
        raise InputError(f"the tolerance lies between 0 and 1, not {quote(tolerance)}")
    return Fraction(value)


def split(die: D, trigger: Trigger) -> tuple[int, D | None, D | None]:
    """The weight of the faces that meet the trigger, the die given that they do, and given that they do not."""
    sides: tuple[dict[Any, int], dict[Any, int]] = {}, {}
    for face, weight in zip(die._outcomes, die._weights):
        sides[not trigger(face)][face] = weight
    meeting, missing = (die._from_tally(side) if side else None for side in sides)
    return sum(sides[0].values()), meeting, missing


def mean_rolls(again: Fraction, most: int) -> Fraction:
    """At least the mean number of rolls, when each leads to another with chance `again`."""
    return min(Fraction(most), 1 / (1 - again)) if again < 1 else Fraction(most)


def reroll(die: D, trigger: Trigger, times: int) -> D:
    """Reroll up to `times` times; the last roll stands."""
    hits = [bool(trigger(face)) for face in die._outcomes]
    again, total = sum(weight for weight, hit in zip(die._weights, hits) if hit), die._total
    bound = die._bound * mean_rolls(Fraction(again, total), times + 1)
    if again in (0, total):
        return die._with_bound(bound)
    bits = power_bits(total, times + 1)
    budget.reserve(budget.table_bytes(len(hits), bits), "rerolling so often")
    budget.spend(40 * budget.product_steps(bits, bits), "rerolling so often")
    every_time = again**times
    some_time = (total ** (times + 1) - again * every_time) // (total - again)
    weights = [weight * (every_time if hit else some_time) for weight, hit in zip(die._weights, hits)]
    return die._reduced(die._outcomes, weights, bound, die._kind)


class Fuse(NamedTuple):
    """How one kind of die explodes."""

    trigger: Trigger
    depth: int
    """The most extra rolls."""
    cut_short: bool
    """Whether the depth stands in for no limit at all."""
    tolerance: Fraction


def fuse_of(die: Distribution, on: Condition | None, depth: int | None, tolerance: object) -> Fuse:
    if on is None:
        die._need_order()
    trigger = predicate({die._outcomes[-1]} if on is None else on)
    limit = read_tolerance(tolerance)
    if depth is not None:
        return Fuse(trigger, whole_number(depth, "the depth of an explosion"), False, limit)
    again = Fraction(split(die, trigger)[0], die._total)
    if again == 1:
        raise NeverEnds("every face explodes, so the roll never ends. Give the explosion a depth")
    if not again:
        return Fuse(trigger, 1, False, limit)
    shrink = math.log(again.denominator) - math.log(again.numerator)
    rolls = max(1, int((math.log(limit.denominator) - math.log(limit.numerator)) / max(shrink, 1e-12)) - 1)
    budget.reserve(
        budget.table_bytes(rolls, power_bits(die._total, rolls)), "an explosion so likely", "Give it a depth"
    )
    while again**rolls >= limit:
        rolls += 1
    return Fuse(trigger, rolls - 1, True, limit)


def chain(die: D, fuse: Fuse, rolls: int, score: Callable[[Any], Any] | None = None) -> D:
    """The summed scores of up to `rolls` rolls, each but the last of which met the trigger."""
    again, meeting, missing = split(die, fuse.trigger)
    if score:
        meeting, missing = (
            None if part is None else mix(type(die), zip(map(score, part._outcomes), part._weights))
            for part in (meeting, missing)
        )
    total, odds = die._total, Fraction(again, die._total)
    bound = die._bound * mean_rolls(odds, rolls)
    nothing = die._make((0,), (1,), 1, EXACT)
    if rolls and (meeting is None or missing is None):
        only = meeting if missing is None else missing
        assert only is not None
        result = arithmetic.multiple(rolls if missing is None else 1, only)
        return result._with_bound(result._bound + bound)
    bits = power_bits(total, rolls)
    budget.foresee(rolls * budget.product_steps(bits, bits), "the explosion", "Give it a smaller depth")

    def endings() -> Iterator[tuple[D, int]]:
        so_far = nothing
        for exploded in range(rolls):
            assert meeting is not None and missing is not None
            budget.spend(300 + budget.product_steps(bits, bits), "the explosion", "Give it a smaller depth")
            yield arithmetic.add(so_far, missing), again**exploded * (total - again) * total ** (rolls - 1 - exploded)
            so_far = arithmetic.add(so_far, meeting)
        yield so_far, again**rolls

    return mix(type(die), endings(), bound + (odds**rolls if fuse.cut_short else 0))
