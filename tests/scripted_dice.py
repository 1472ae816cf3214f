"""The distribution of a random procedure, found by running it on every script of draws."""

from collections import Counter, deque
from fractions import Fraction


class _ScriptEnded(Exception):
    pass


def every_run(procedure, most_runs):
    """The chances of the results of `procedure(draw)`, where `draw(n)` picks one of 0 to n - 1.

    Short scripts come first. If `most_runs` are not enough, the chances add up to less than 1.
    """
    chances = Counter()
    waiting = deque([((), Fraction(1))])
    for _ in range(most_runs):
        if not waiting:
            break
        script, chance = waiting.popleft()
        picks = iter(script)

        def draw(n, picks=picks):
            if (pick := next(picks, None)) is None:
                raise _ScriptEnded(n)
            return pick

        try:
            result = procedure(draw)
        except _ScriptEnded as ended:
            (n,) = ended.args
            waiting.extend(((*script, pick), chance / n) for pick in range(n))
        else:
            chances[result] += chance
    return chances


def assert_agrees(die, chances):
    """No result may be found more often than the die allows. If every script was run, that makes the two equal."""
    excess = sum(max(0, chance - die.probability(result)) for result, chance in chances.items())
    assert excess <= die.error_bound, (dict(die.items()), chances)
