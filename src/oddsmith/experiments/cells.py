"""Splits a log's lines into cells, and reads numbers as people and spreadsheets write them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from oddsmith.errors import InputError

_WHOLE = re.compile(r"([+-]?\d{1,18})(?:[.,]0*)?")
_GROUPED = re.compile(r"\d{1,3}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]0+)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e\+?\d\d?", re.IGNORECASE)
_DRESSING = "\"'“”‘’=\u200b \t\u00a0\u202f"
PAIR = ":"
"""The delimiter of lines such as "6: 23" and "6 = 23"."""
_PAIR_LINE = re.compile(r"\s*[+-]?\d+\s*(?::\s+|=\s*|[x×]\s+|->\s*)\d+\s*")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


@lru_cache(maxsize=4096)
def whole(cell: str) -> int | None:
    plain = cell.strip(_DRESSING).replace("−", "-").replace("–", "-")
    if found := _WHOLE.fullmatch(plain):
        return int(found[1])
    if _SCIENTIFIC.fullmatch(plain) and (number := float(plain.replace(",", "."))).is_integer():
        return int(number)
    return None


def count_of(cell: str, decimals: bool = False) -> int | None:
    """A count may have its thousands marked. `decimals` says that "1.000" is one."""
    plain = re.sub("[\u00a0\u202f\u2009]", " ", cell.strip(_DRESSING))
    if not decimals and (found := _GROUPED.fullmatch(plain)):
        return whole(plain.replace(found[1], ""))
    return whole(plain)


def delimiter_of(head: str) -> str | None:
    """What separates the cells of most lines that have digits; None for spaces, or for nothing."""
    if stated := re.match(r'"?sep=(.)', head):
        return stated[1]
    lines = [re.sub(r'"[^"]*"', "0", line) for line in head.split("\n", 2000)[:2000] if re.search(r"\d", line)]
    half = len(lines) / 2
    if sum(bool(re.fullmatch(r"\s*[+-]?\d+,0+\s*", line)) for line in lines) > half and not any(
        re.fullmatch(r"\s*\d+,0*[1-9]\d*\s*", line) for line in lines
    ):
        return None  # one roll a line, with a decimal comma
    if sum(bool(_PAIR_LINE.fullmatch(line)) for line in lines) > half:
        return PAIR
    used = Counter(sign for line in lines for sign in "\t;|," if sign in line)
    return next(
        (sign for sign in "\t;|," if used[sign] > half),
        max(used, key=used.__getitem__, default=None) if _all_numbers(lines) else None,
    )


def _all_numbers(lines: list[str]) -> bool:
    """Whether the lines that have a separator are rolls run together, and not just a title with a comma in it."""
    return any(re.fullmatch(r"[\d\s+-]+([,;|][\d\s+-]*)+", line) for line in lines)


def rows_of(block: str, delimiter: str | None, first_line: int) -> Iterator[Row]:
    """The rows that are not empty, without their empty cells at the end."""
    lines = block.split("\n")
    if delimiter is None:
        split: Iterator[tuple[int, list[str]]] = ((at, line.split()) for at, line in enumerate(lines))
    elif delimiter == PAIR:
        split = ((at, re.split(r":|=|->|(?<=[\d ])[x×] ", line)) for at, line in enumerate(lines))
    else:
        split = ((at, _csv_cells(line, delimiter, first_line + at)) for at, line in enumerate(lines))
    for at, cells in split:
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1].strip(_DRESSING):
            cells.pop()
        if cells:
            yield Row(first_line + at, cells)


def _csv_cells(line: str, delimiter: str, number: int) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise InputError(f"line {number} has a quote that is never closed", line=number) from None
