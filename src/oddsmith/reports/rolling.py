"""Actual rolls of an expression."""

from oddsmith import digits
from oddsmith.notation.expression import Expression
from oddsmith.notation.roller import Roll, RolledDie, roll
from oddsmith.render.cells import Shown
from oddsmith.render.document import Block, Column, Document, Fact, Facts, Note, Table, document


def _shown(die: RolledDie) -> str:
    return digits.outcome(die.value)


def _dice_text(one: Roll) -> str:
    lists = [(term.name, "[" + ", ".join(map(_shown, term.dice)) + "]") for term in one.terms]
    return lists[0][1] if len(lists) == 1 else "  ".join(f"{name} {dice}" for name, dice in lists)


def roll_report(expression: Expression, times: int, seed: int | None) -> Document:
    rolls = roll(expression, times, seed)
    table = Table(
        [Column("roll", "Roll"), Column("total", "Total"), Column("dice", "Dice")],
        [[number, one.total, Shown(_dice_text(one), _dice_text(one))] for number, one in enumerate(rolls, start=1)],
    )

    def data() -> dict[str, object]:
        def terms(one: Roll) -> list[object]:
            return [{"term": term.name, "dice": [{"value": die.value} for die in term.dice]} for term in one.terms]

        about = Facts([Fact("expression", "", expression.text), Fact("reading", "", expression.reading)]).record()
        return about | {"seed": seed, "rolls": [{"total": one.total, "terms": terms(one)} for one in rolls]}

    blocks: list[Block] = [Note(f"Read as: {expression.reading}"), table]
    return document("roll", expression.text, blocks, data=data, sheet=lambda: table)
