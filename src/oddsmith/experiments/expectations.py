"""What a log's rolls should have been."""

from oddsmith import digits
from oddsmith.dice import Die
from oddsmith.errors import InputError
from oddsmith.experiments.fit import could_lie_beyond
from oddsmith.experiments.logs import RollLog

_USUAL_SIDES = (2, 4, 6, 8, 10, 12, 20, 30, 100)
_ENOUGH_TO_MISS_A_FACE = 40  # a fair d12 goes this long without a 1 only three times in a hundred


def assumed(log: RollLog) -> str:
    """The likeliest usual dice, as an expression."""
    low, high = min(log), max(log)
    if log.total() >= _ENOUGH_TO_MISS_A_FACE:
        if low >= 2 and 8 < high <= 12:
            return "2d6"
        if low >= 3 and 12 < high <= 18:
            return "3d6"
    if low >= 1 and high <= _USUAL_SIDES[-1]:
        return f"d{next(sides for sides in _USUAL_SIDES if sides >= high)}"
    if (low, high) in ((0, 1), (0, 9), (0, 99), (-1, 1)):
        return f"d{{{low}..{high}}}"
    line = log._lines[high if high > _USUAL_SIDES[-1] else low]
    raise InputError(
        f"the rolls run from {low} to {high} (see line {line}), which is no usual die: give --expect",
        line=line,
    )


def check_possible(log: RollLog, expected: Die, name: str) -> None:
    impossible = [roll for roll in log if roll not in expected.weights and not could_lie_beyond(expected, roll)]
    if impossible:
        first = min(impossible, key=lambda roll: log._lines.get(roll, 2**63))
        others = sum(log[roll] for roll in impossible) - 1
        also = f" So {'is' if others == 1 else 'are'} {digits.plural(others, 'other roll')}." if others else ""
        line = log._lines.get(first)
        raise InputError(
            f"{f'line {line}: ' * bool(line)}{first} is impossible for {name}.{also} Read as: {log.reading}",
            line=line,
        )
