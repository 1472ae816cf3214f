"""Rolls an expression, die by die."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from oddsmith import budget
from oddsmith.dice import Die
from oddsmith.dice.die import as_die
from oddsmith.dice.values import whole_number
from oddsmith.notation import operators
from oddsmith.notation.evaluate import Scope
from oddsmith.notation.expression import Expression, guarded
from oddsmith.notation.reading import dice_name
from oddsmith.notation.syntax import Call, Chain, Dice, Faces, If, Let, Name, Node, Number

_DIE_STEPS = 60
_DIE_BYTES = 600


@dataclass(slots=True)
class RolledDie:
    value: Any


class RolledTerm(NamedTuple):
    name: str
    dice: list[RolledDie]


class Roll(NamedTuple):
    total: Any
    terms: list[RolledTerm]


class Roller:
    """`draw(n)` picks one of 0 to n - 1."""

    def __init__(self, expression: Expression, draw: Callable[[int], int]) -> None:
        self._expression = expression
        self._evaluator = expression.evaluator
        self._draw = draw
        self._terms: list[RolledTerm] = []
        self._dice_rolled = 0
        self._listed_dice: dict[tuple[Any, ...], Die] = {}

    def roll(self) -> Roll:
        self._terms = []
        with guarded():
            return Roll(self._value(self._expression.tree, self._expression.values), self._terms)

    def _value(self, node: Node, scope: Scope) -> Any:
        match node:
            case Number():
                return node.value
            case Name():
                return scope[node.name]
            case Let():
                return self._value(node.body, {**scope, node.name: self._value(node.value, scope)})
            case If():
                return self._value(node.then if self._value(node.condition, scope) else node.otherwise, scope)
            case Call():
                arguments = [as_die(self._value(argument, scope)) for argument in node.arguments]
                return operators.call(node.function, arguments).outcomes[0]
            case Chain():
                return self._chain(node, scope)
        assert isinstance(node, Dice)
        with self._evaluator.blaming(node):
            return self._dice(node, scope)

    def _chain(self, node: Chain, scope: Scope) -> Any:
        result = self._value(node.first, scope)
        for link in node.links:
            budget.spend(200, "rolling")
            if link.operator in ("and", "or"):
                settled = bool(result) == (link.operator == "or")
                result = bool(result if settled else self._value(link.operand, scope))
            else:
                right = self._value(link.operand, scope)
                with self._evaluator.blaming(link):
                    result = operators.BINARY[link.operator](as_die(result), as_die(right)).outcomes[0]
        return result

    def _thrower(self, sides: Node, scope: Scope) -> Callable[[], Any]:
        """A function that throws one die. A numbered die is never listed, so d1000000000000 rolls at once."""
        if not isinstance(sides, Faces):
            number = whole_number(self._value(sides, scope), "the number of sides", least=1)
            return lambda: 1 + self._draw(number)
        key = (sides, *(scope[name] for name in sorted(sides.names)))
        if key not in self._listed_dice:
            self._listed_dice[key] = Die(self._evaluator.face_weights(sides, scope))
        die = self._listed_dice[key]
        return lambda: die._outcome_at(self._draw(die.total))

    def _charge(self, dice: int) -> None:
        self._dice_rolled += dice
        budget.reserve(self._dice_rolled * _DIE_BYTES, "showing so many dice")
        budget.spend(dice * _DIE_STEPS, "rolling")

    def _dice(self, node: Dice, scope: Scope) -> Any:
        count = whole_number(self._value(node.count, scope), "the number of dice")
        throw = self._thrower(node.sides, scope)
        self._charge(count)
        dice = [RolledDie(throw()) for _ in range(count)]
        self._terms.append(RolledTerm(dice_name(node), dice))
        return sum(die.value for die in dice)


def roll(expression: Expression, times: int, seed: int | None) -> list[Roll]:
    times = whole_number(times, "the number of rolls", least=1)
    budget.reserve(times * 4 * _DIE_BYTES, "showing so many rolls")
    roller = Roller(expression, Random(seed).randrange)
    with budget.job():
        return [roller.roll() for _ in range(times)]
