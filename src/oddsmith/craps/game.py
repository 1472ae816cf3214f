"""`Craps`: the door to every question about one set of dice and rules."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from oddsmith.craps.rules import Rules, Weight
from oddsmith.dice import Die
from oddsmith.games import End, Game

COME_OUT = "come-out"


class Craps:
    """A game of craps.

    With two dice of n sides the "seven" is n + 1, the naturals are n + 1 and 2n - 1, and craps is 2, 3 and 2n.

    Args:
        sides: The number of sides, which the rules follow. 6, or the number of weights.
        weights: The relative weight of each face: one list for both dice, or a list for each.
        dice: Any dice. Other than two, they need `naturals`, `craps` and `seven`.
        naturals: The totals that win on the first roll.
        craps: The totals that lose on the first roll.
        seven: The total that ends a point.
        sevens_ratio: One roll in this many is a seven, and the other rolls keep their proportions.
        crapless: Only the seven wins at once, and every other total becomes a point.
    """

    def __init__(
        self,
        *,
        sides: int | None = None,
        weights: Sequence[Weight] | Sequence[Sequence[Weight]] | None = None,
        dice: Sequence[Die] | None = None,
        naturals: Iterable[int] | None = None,
        craps: Iterable[int] | None = None,
        seven: int | None = None,
        sevens_ratio: Weight | None = None,
        crapless: bool = False,
    ) -> None:
        self._rules = Rules(
            sides=sides,
            weights=weights,
            dice=dice,
            naturals=naturals,
            craps=craps,
            seven=seven,
            sevens_ratio=sevens_ratio,
            crapless=crapless,
        )

    def win_probability(self) -> Fraction:
        """The chance that the shooter, and so a pass bet, wins."""
        return self._rules.win_probability

    def game(self) -> Game:
        """One decision of the pass line as a `Game`. A state is "come-out" or the point; a result, "win" or "lose"."""
        rules = self._rules

        def step(point: int | str, total: int) -> int | str | End:
            if point == COME_OUT:
                return End("win") if total in rules.naturals else End("lose") if total in rules.craps else total
            return End("win") if total == point else End("lose") if total == rules.seven else point

        return Game(COME_OUT, rules.totals, step)

    def __repr__(self) -> str:
        rules = self._rules
        return f"<Craps: naturals {sorted(rules.naturals)}, craps {sorted(rules.craps)}, seven {rules.seven}>"
