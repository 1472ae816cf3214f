"""The state of a running program, and its calls.

Calls are plain Python calls with no generator or * between them, so that deep recursion uses no C stack.
"""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from oddsmith import budget
from oddsmith.anydice.flow import Flow, outside_reads
from oddsmith.anydice.grammar import Fault
from oddsmith.anydice.library import BUILT_INS, BuiltIn, Settings, Signature, over_several, signature_text
from oddsmith.anydice.operators import summed
from oddsmith.anydice.values import EMPTY, EMPTY_SUM, Dice, Value, collapsed, one, rolls_of
from oddsmith.dice import Die
from oddsmith.dice.distribution import EXACT
from oddsmith.dice.mixing import mix
from oddsmith.errors import TooLarge, unknown

DEEPEST_CALL = 5000
_WHAT = "running the program"
_CHARGE_EVERY = 20_000
_CALL_STEPS = 25


class Output(NamedTuple):
    """One output of a program. `die` is None for AnyDice's empty die."""

    label: str
    die: Die | None


@dataclass(eq=False)
class Function:
    signature: Signature
    types: str
    slots: list[int]
    """Where its parameters are kept."""
    own_slots: list[int]
    """Those, and the variables that it assigns: all are put back when a call ends."""
    body: Callable[[], Value | None]
    flow: Flow
    read_slots: list[int] = field(default_factory=list)
    remembers_runs: bool = False


class Machine:
    def __init__(self) -> None:
        self.settings = Settings()
        self.variables: list[Any] = []
        self.outputs: list[Output] = []
        self.warnings: dict[tuple[int, str], None] = {}
        self.depth = 0
        self.steps = 0
        self._slots: dict[str, int] = {}
        self._functions: dict[Signature, Function] = {}
        self._is_analysed = True
        self._deepest = 0
        """The greatest depth that the present call has tried to reach."""
        self._memory: dict[Any, tuple[Value, int]] = {}
        self._remembered_bytes = self.held_bytes = 0

    def slot(self, name: str) -> int:
        if name not in self._slots:
            self._slots[name] = len(self.variables)
            self.variables.append(None)
        return self._slots[name]

    def charge(self) -> None:
        steps, self.steps = self.steps, 0
        budget.spend(steps, _WHAT)

    def define(self, function: Function) -> None:
        if self._functions.get(function.signature) is not function:
            self._functions[function.signature] = function
            self._is_analysed = False
            self.forget()

    def forget(self) -> None:
        self._memory.clear()
        self._remembered_bytes = 0

    def _analyse(self) -> None:
        self.steps += 50 * len(self._functions)
        reads = outside_reads({signature: function.flow for signature, function in self._functions.items()})
        for signature, function in self._functions.items():
            function.read_slots = [self.slot(name) for name in sorted(reads[signature])]
            # A variable that is read before it is set carries over from one run of the body to the next.
            carries_over = reads[signature] & function.flow.assigned
            calls_own = any(callee in self._functions for callee, _ in function.flow.calls)
            function.remembers_runs = not carries_over and (calls_own or function.flow.is_costly)
        self._is_analysed = True

    def call(self, signature: Signature, arguments: list[Any], at: int) -> Value:
        function: Any = self._functions.get(signature) or BUILT_INS.get(signature) or over_several(signature)
        if function is None:
            known = [signature_text(one) for one in (*self._functions, *BUILT_INS)]
            raise Fault(at, f"{unknown('function', signature_text(signature), known)} Define a function before its use")
        spread = []
        for place, letter in enumerate(function.types):
            value = arguments[place]
            if type(value) is Dice:
                if letter in "ns":
                    spread.append(place)
            elif letter == "n":
                if type(value) is not int:
                    arguments[place] = summed(value)
            elif letter == "s":
                if type(value) is int:
                    arguments[place] = (value,)
            elif letter == "d":
                arguments[place] = Dice(1, collapsed(value))
        if type(function) is Function:
            return self._call_own(function, arguments, spread, at)
        if not spread and "d" not in function.types:
            return function.body(self.settings, *arguments)  # type: ignore[no-any-return]
        key = (signature, *arguments)
        if (known_result := self._memory.get(key)) is not None:
            return known_result[0]
        result = self._call_built_in(function, arguments, spread)
        self._remember(key, result, 0)
        return result

    def _call_built_in(self, function: BuiltIn, arguments: list[Any], spread: list[int]) -> Value:
        self.steps += 200
        if not spread:
            return function.body(self.settings, *arguments)
        if function.shortcut and (result := function.shortcut(*arguments)) is not None:
            return result
        return self._spread(
            lambda one_run: function.body(self.settings, *one_run), function.types, arguments, spread, 10
        )

    def _call_own(self, function: Function, arguments: list[Any], spread: list[int], at: int) -> Value:
        if self.depth >= self.settings.function_depth:
            self._deepest = self.depth + 1
            limit = self.settings.function_depth
            self._warn(function, at, f'went past the "maximum function depth" of {limit}, and gave no result there')
            return EMPTY
        if self.depth >= DEEPEST_CALL:
            raise TooLarge(f"{signature_text(function.signature)} has called itself {DEEPEST_CALL:,} deep. Use a loop")
        if not self._is_analysed:
            self._analyse()
        variables = self.variables
        saved = [variables[slot] for slot in function.own_slots]
        outside = tuple([variables[slot] for slot in function.read_slots])
        self.steps += _CALL_STEPS + function.flow.size
        if self.steps > _CHARGE_EVERY:
            self.charge()
        self.depth += 1
        if spread or function.remembers_runs:
            result = self._recalled(function, outside, arguments, spread, at)
        else:
            self._deepest = max(self._deepest, self.depth)
            result = self._run(function, arguments, at)
        self.depth -= 1
        for slot, value in zip(function.own_slots, saved):
            variables[slot] = value
        return result

    def _run(self, function: Function, arguments: list[Any], at: int) -> Value:
        variables = self.variables
        for slot, value in zip(function.slots, arguments):
            variables[slot] = value
        if (result := function.body()) is None:
            self._warn(function, at, "can reach its end without a result")
            return EMPTY
        return result

    def _recalled(self, function: Function, outside: Any, arguments: list[Any], spread: list[int], at: int) -> Value:
        """A result holds at any depth that leaves room for its calls; if the limit cut it, at this depth alone."""
        key = (function, outside, tuple(arguments))
        limit = self.settings.function_depth
        known = self._memory.get(key)
        if known is None or self.depth + known[1] > limit:
            known = self._memory.get((key, self.depth))
        if known is None:
            deepest, self._deepest = self._deepest, self.depth
            result = (
                self._each_roll(function, outside, arguments, spread, at)
                if spread
                else self._run(function, arguments, at)
            )
            known = result, self._deepest - self.depth
            self._remember((key, self.depth) if self._deepest > limit else key, result, known[1])
            self._deepest = deepest
        self._deepest = max(self._deepest, self.depth + known[1])
        return known[0]

    def _each_roll(self, function: Function, outside: Any, arguments: list[Any], spread: list[int], at: int) -> Value:
        def run(one_run: list[Any]) -> Value:
            return self._run(function, one_run, at)

        def recall(one_run: list[Any]) -> Value:
            return self._recalled(function, outside, one_run, [], at)

        def lost() -> None:
            self._warn(function, at, "gives no result for some rolls, so the others are scaled up to 100%")

        # Only inside another call are the same runs likely to be asked for again.
        again = function.remembers_runs and self.depth > 1
        return self._spread(recall if again else run, function.types, arguments, spread, function.flow.size, lost)

    def _spread(
        self,
        run: Callable[[list[Any]], Value],
        types: str,
        arguments: list[Any],
        spread: list[int],
        size: int,
        on_loss: Callable[[], None] | None = None,
    ) -> Value:
        """Run once for each outcome or sorted roll of the dice among the arguments, and mix the results."""
        choices: list[Any] = []
        bound, arguments = EXACT, list(arguments)
        for place in spread:
            pool = arguments[place]
            if pool.die is None:
                return EMPTY
            bound += pool.die.error_bound and pool.count * pool.die.error_bound
            if types[place] == "s":
                choices.append(rolls_of(pool, self.settings.highest_first))
            else:
                choices.append(list(zip(pool.total().outcomes, pool.total()._weights)))
        each = 6 + size // 2
        budget.foresee(
            math.prod(map(len, choices)) * each, "running a function for every roll of its dice", "Pass it fewer"
        )
        tally: dict[Any, int] = defaultdict(int)
        first, fastest = spread[0], choices[0]
        for slower in product(*choices[:0:-1]):
            scale = 1
            for place, (value, weight) in zip(spread[:0:-1], slower):
                arguments[place] = value
                scale *= weight
            self.steps += len(fastest) * each + 50
            if self.steps > _CHARGE_EVERY:
                self.charge()
                budget.reserve(budget.table_bytes(len(tally), scale.bit_length()), _WHAT)
            for arguments[first], weight in fastest:
                result = run(arguments)
                tally[summed(result) if type(result) is tuple else result] += weight * scale
        missing = tally.pop(EMPTY, 0) + tally.pop(EMPTY_SUM, 0)
        if not tally:
            return EMPTY
        if missing and on_loss:
            on_loss()
            bound *= 1 + Fraction(missing, sum(tally.values()))
        return one(
            mix(Die, [(key.total() if type(key) is Dice else key, weight) for key, weight in tally.items()], bound)
        )

    def _remember(self, key: Any, result: Value, height: int) -> None:
        self._remembered_bytes += 700 + size_of(result)
        if not budget.fits(4 * self._remembered_bytes):
            self.forget()
        self._memory[key] = result, height

    def _warn(self, function: Function, at: int, what: str) -> None:
        self.warnings[at, f"{signature_text(function.signature)} {what}"] = None


def size_of(value: Value) -> int:
    if isinstance(value, Dice):
        return 0 if value.die is None else budget.table_bytes(len(value.die.outcomes), value.die.total.bit_length())
    return 40 * len(value) if isinstance(value, tuple) else 0
