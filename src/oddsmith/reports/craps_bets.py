"""Every bet's edge."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from oddsmith import digits
from oddsmith.craps import Bet, Craps
from oddsmith.craps.bets import bet_name, odds_wish, ratio_text
from oddsmith.craps.edges import BetOdds, odds_of
from oddsmith.craps.house import CAN_BE_OFF
from oddsmith.craps.settling import Line
from oddsmith.errors import InputError, NeverEnds
from oddsmith.render.cells import Chance, Quantity, Shown
from oddsmith.render.chart import Chart
from oddsmith.render.document import Block, Column, Document, Fact, Facts, Note, Table, document
from oddsmith.render.plots import Axis, Series, series_chart
from oddsmith.reports.craps import dice_text
from oddsmith.reports.display import Display
from oddsmith.reports.working.bets import explain_bet

_COLUMNS = [
    Column("bet", "Bet"),
    Column("payout", "Pays"),
    Column("fair_payout", "Fair"),
    Column("edge", "Edge"),
    Column("edge_per_resolved", "Resolved"),
    Column("edge_per_roll", "Per roll"),
    Column("win", "Win"),
    Column("lose", "Lose"),
    Column("push", "Push"),
    Column("std", "Std dev"),
    Column("mean_rolls"),
]
_KEY = (
    "Edge is the mean loss over the money put up, per bet made. Resolved leaves out the pushes, and Per roll spreads "
    "the edge over the rolls that the bet stays up. A negative edge favours the player. Fair is the one payout on "
    "every win that would leave no edge. Each bet works on every roll."
)


class Priced(NamedTuple):
    label: str
    payout: str | None
    odds: BetOdds | None
    """None for a bet that may never be decided."""
    has_odds: bool = False

    @property
    def edge(self) -> Fraction | None:
        return self.odds.edge if self.odds and self.payout else None


def house_facts(craps: Craps) -> list[Fact]:
    terms = craps._terms
    house: Any = terms.house
    when = "up front" if terms.commission_up_front else "on a win"
    rounding = {"none": "not rounded", "nearest": "to the nearest chip"}.get(house.commission_rounding)
    off = [kind for kind in CAN_BE_OFF if kind not in house.working_on_come_out]
    rules = [
        f"odds up to {house.odds_limit}" if house.odds_limit else "no odds limit",
        f"don't bets bar {terms.barred}" if terms.craps else "crapless",
        f"{digits.significant(100 * house.commission.numerator, house.commission.denominator, 4)}% commission {when}, "
        + (rounding or f"rounded {house.commission_rounding}"),
        f"payouts rounded down to {digits.exact(house.chip)}" if house.chip else "payouts not rounded",
        f"{digits.listing(off, 'and') or 'nothing'} off on the come-out",
    ]
    if terms.is_usual:
        rules.append("the field pays " + ", ".join(f"{digits.exact(p)} on {n}" for n, p in house.field.items()))
        rules += ["Fire pays " + ", ".join(f"{digits.exact(p)} for {n}" for n, p in house.fire.items())] * bool(
            terms.craps
        )
    rules += [f"{name} pays {ratio_text(pays)}" for name, pays in house.payouts.items()]
    return [Fact("dice", "", dice_text(terms.rules)), Fact("house", "", "; ".join(rules))]


def table_terms(craps: Craps) -> list[Block]:
    dice, house = facts = house_facts(craps)
    return [Note(f"Dice: {dice.value}. House: {house.value}."), Facts(facts)]


def price(craps: Craps, names: Sequence[str], amount: Any, odds: Any, every_bet: bool) -> list[Priced]:
    """The named bets in their order, or else the whole table from the best bet down."""
    book = craps._unit_book if amount is None else craps._book
    wish = odds_wish(odds or 0)
    wish = f"{wish}x" if wish and not isinstance(wish, str) and amount is None else wish
    chosen = [(name, wish if isinstance(book.rule(name), Line) else 0) for name in map(bet_name, names)]
    if wish and chosen and not any(its_odds for _, its_odds in chosen):
        raise InputError("only pass, come, put and their don't bets take odds")
    if not names:
        fair = craps._rules.sevens_ratio is None and all(die.total == len(die.outcomes) for die in craps._rules.dice)
        for name, rule in book.offered.items():
            if (
                every_bet
                or not name.startswith("hop-")
                or name in ("hop-1-1", "hop-1-2")
                or (not fair and book.terms.is_usual)
            ):
                takes_odds = isinstance(rule, Line) and (wish or (not rule.is_put and rule.terms.house.odds_limit))
                chosen += [(name, 0), *[(name, wish or str(book.terms.house.odds_limit))] * bool(takes_odds)]
    priced = []
    for name, its_odds in chosen:
        try:
            found = odds_of(book, Bet(name, 1 if amount is None else amount, its_odds), per_unit=amount is None)
        except NeverEnds:
            found = None
        label = f"{name} + {its_odds} odds" if its_odds else name
        priced.append(Priced(label, book.rule(name).payout(), found, bool(its_odds)))
    return priced if names else sorted(priced, key=lambda bet: (bet.edge is None, bet.edge or 0))


def _fair_payout(win: Fraction, lose: Fraction) -> Shown | None:
    if not win:
        return None
    fair = lose / win
    short = fair.denominator < 100 and fair.numerator < 1000
    return Shown(
        ratio_text(fair) if short else f"{digits.significant(*fair.as_integer_ratio(), 4)} to 1", Quantity.of(fair)
    )


def _row(bet: Priced, style: Any) -> list[object]:
    pays = Shown((bet.payout or "not offered").replace(" less commission", "*"), bet.payout)
    if bet.odds is None:
        return [bet.label, pays, Shown("never ends", None), *[None] * (len(_COLUMNS) - 3)]
    odds, net = bet.odds, bet.odds.net
    push = net.probability(0)
    win, lose = net.at_least(0) - push, net.at_most(0) - push
    edges = [Chance.of(edge, style=style) for edge in (odds.edge, odds.edge_per_resolved, odds.edge_per_roll)]
    spread = Quantity.of(digits.square_root(net.variance()), exact=False)
    return [
        bet.label,
        pays,
        None if bet.has_odds else _fair_payout(win, lose),
        *(edges if bet.payout else [None] * 3),
        *(Chance.of(chance, style=style) for chance in (win, lose, push)),
        spread if bet.payout else None,
        Quantity.of(odds.mean_rolls, style=style),
    ]


def bets_report(craps: Craps, names: Sequence[str], amount: Any, odds: Any, display: Display) -> Document:
    bets = price(craps, names, amount, odds, display.all_rows)
    table = Table(_COLUMNS, [_row(bet, "both" if len(bets) == 1 else "decimal") for bet in bets], "bets")
    blocks: list[Block] = [*table_terms(craps), table]
    if len(bets) == 1:
        labels = ["Bet", "Pays", "Fair payout", "Edge per bet made", "Edge per bet resolved", "Edge per roll"]
        labels += ["Wins", "Loses", "Pushes", "Standard deviation", "Mean rolls"]
        blocks[-1] = Facts([Fact("", label, cell) for label, cell in zip(labels, table.rows[0]) if cell is not None])
    unit = "Stakes are such that nothing is rounded; give --amount to see the effect of rounding."
    commission = " * Less commission." * any("commission" in (bet.payout or "") for bet in bets)
    blocks.append(Note(f"{_KEY} {unit if amount is None else f'Each stake is {digits.exact(amount)}.'}{commission}"))
    working: list[Block] = []
    if display.explain:
        for bet in bets if names else price(craps, ["pass"], amount, None, False):
            working += explain_bet(craps, bet.label, bet.odds, bet.payout, display.digits)
    return document(
        "craps-bets",
        "Craps bets" if names else "Craps bets, from the best",
        blocks,
        digits=display.digits,
        working=working,
        headline=[Fact(f"edge_{b.label}", f"Edge of {b.label}", Chance.of(b.edge)) for b in bets if b.edge is not None],
        chart=lambda: _chart(craps, bets),
        data=lambda: {"bets": table.records()},
        sheet=lambda: table,
    )


def _chart(craps: Craps, bets: Sequence[Priced]) -> Chart:
    edges = [(bet.label, float(bet.edge)) for bet in bets if bet.edge is not None]
    sides = [
        ("Favours the house", [e for e in edges if e[1] >= 0]),
        ("Favours the player", [e for e in edges if e[1] < 0]),
    ]
    series = [Series(label, bars, "bar") for label, bars in sides if bars]
    x = Axis("Bet", order=[label for label, _ in edges])
    return series_chart("The house edge per bet made", series, x, Axis("Edge", percent=True), dice_text(craps._rules))
