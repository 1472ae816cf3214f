import pytest

from oddsmith import TooLarge, limits
from oddsmith.anydice.program import execute

HUGE = [
    "output {1..10^12}",
    "output {1:10^12}",
    "output (10^12)d6",
    "output d(10^12)",
    "output 9^9^9^9^9^9^9^9^9",
    "S: {1} loop I over {1..99} { S: {S, S} }",
    "loop I over {1..9999} { loop J over {1..9999} { X: 1 } }",
    "function: f S:s { result: 1 } output [f 100d100]",
    'set "maximum function depth" to 10^9 function: f { result: [f] } output [f]',
    'set "explode depth" to 10^9 output [explode d6]',
]


@pytest.mark.parametrize("source", HUGE)
def test_a_huge_program_is_refused(source):
    with limits(work=3_000_000), pytest.raises(TooLarge):
        execute(source)
