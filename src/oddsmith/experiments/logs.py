"""Reads a log of rolls as people keep them."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any, get_args

from oddsmith import budget, digits, textfiles
from oddsmith.dice import Die
from oddsmith.errors import InputError, quote, shorten, unknown
from oddsmith.experiments.cells import PAIR, Row, count_of, delimiter_of, rows_of, whole
from oddsmith.experiments.shapes import MOST_DICE, TOTAL_WORDS, Layout, Shape, numbers_in, shape_of
from oddsmith.experiments.sources import blocks_of

_HEAD_ROWS = 3000
_MOST_NOTES = 8


class RollLog(Counter[int]):
    """How often each outcome was rolled. `reading` says how the file was read, and `notes` what was passed over."""

    def __init__(self, *counts: Any) -> None:
        super().__init__(*counts)
        self.reading = ""
        self.notes: list[str] = []
        self._lines: dict[int, int] = {}
        """The first line on which each outcome stands."""
        self._dice: dict[str, Counter[int]] = {}
        """Each column's own tally, where there are several."""
        self._sums: RollLog | None = None
        """The totals of the rows, where every row has every die."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),), vars(self)

    def _add(self, outcome: int, line: int, count: int = 1) -> None:
        if count:
            if outcome not in self._lines:
                self._lines[outcome] = line
                budget.reserve(300 * len(self._lines), "so many different outcomes")
            self[outcome] += count


def read_rolls(
    path: str | os.PathLike[str],
    *,
    layout: Layout | None = None,
    columns: Sequence[str | int] = (),
    sheet: str | None = None,
) -> RollLog:
    """The tally of a log in CSV, TSV, plain text or xlsx, as a `Counter` with a `reading` and `notes`.

    Args:
        path: The file.
        layout: Needed only where two readings are possible. "rolls": every number is a roll. "dice": a column per
            die, pooled. "sums": a column per die, and each row's total is a roll. "tally": outcomes and counts.
        columns: The columns to read, by heading or by number from 1.
        sheet: The sheet of a workbook that has several.
    """
    return read_file(path, layout, [*map(str, [columns] if isinstance(columns, str | int) else columns)], sheet, None)


def read_file(
    path: Any, layout: Layout | None, columns: Sequence[str], sheet: str | None, expected: Die | None
) -> RollLog:
    try:
        is_plain_file = Path(path).expanduser().is_file()
        file = Path(path).expanduser().open("rb") if is_plain_file else io.BytesIO(textfiles.read_bytes(path))
    except (OSError, TypeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    with file:
        return read_log(file, str(path), layout, columns, sheet, expected)


def read_log(
    file: IO[bytes], name: str, layout: Layout | None, columns: Sequence[str], sheet: str | None, expected: Die | None
) -> RollLog:
    """`expected` helps to tell two readings apart."""
    if layout is not None and layout not in get_args(Layout):
        raise unknown("layout", layout, get_args(Layout))
    notes: list[str] = []
    try:
        with budget.job():
            blocks = blocks_of(file, sheet, notes)
            head = next((block for block in blocks if block), "")
            delimiter = delimiter_of(head)
            rows = [row for row, _ in zip(rows_of(head, delimiter, 1), range(_HEAD_ROWS))]
            reader = _Reader(shape_of(rows, layout, columns, expected, delimiter == PAIR), rows, delimiter)
            log = reader.read(chain([head], blocks))
            log.notes[:0] = notes
            return summed(log) if layout == "sums" else log
    except InputError as error:
        raise InputError(f"{name}: {error}", line=error.line, column=error.column) from None


def summed(log: RollLog) -> RollLog:
    if log._sums is None:
        raise InputError("to add up the rows, the log needs a column per die and every die in every row")
    log._sums.reading, log._sums.notes = f"the total of each row's {len(log._dice)} dice", log.notes
    return log._sums


class _Reader:
    def __init__(self, shape: Shape, head: list[Row], delimiter: str | None) -> None:
        self._shape, self._head, self._delimiter = shape, head, delimiter
        self._log = RollLog()
        self._skipped: list[str] = []
        self._skips = 0
        self._last: list[int] = []
        self._last_line = 0
        self._known: dict[str, int] = {}
        """The spellings of rolls that have been read with their lines, and so may be counted in bulk."""
        self._by_column: list[Counter[int]] = [Counter() for _ in shape.columns]
        self._sums: RollLog | None = RollLog() if 1 < len(shape.columns) <= MOST_DICE else None

    def read(self, blocks: Iterable[str]) -> RollLog:
        shape, log, line = self._shape, self._log, 1
        start = self._head[shape.first_row].line
        for row in self._head[: shape.first_row - shape.has_header]:
            self._skip(row)
        tally_rows: list[Row] = []
        held_back = ""
        for block in chain(blocks, [None]):  # the last block goes row by row, to find a row of totals
            if held_back and not (block is not None and self._last and self._in_bulk(held_back)):
                budget.spend(20 * len(held_back), "reading the log")
                for row in rows_of(held_back, self._delimiter, line):
                    if row.line >= start:
                        tally_rows.append(row) if shape.kind.startswith("tally") else self._read_row(row)
                budget.reserve(500 * len(tally_rows), "so long a tally")
            line, held_back = line + held_back.count("\n"), block or ""
        if shape.kind.startswith("tally"):
            self._read_tally(tally_rows)
        else:
            self._finish_rolls()
        more = f"; and {self._skips - _MOST_NOTES:,} more" * (self._skips > _MOST_NOTES)
        log.notes += [f"Passed over: {'; '.join(self._skipped)}{more}."] * bool(self._skips)
        if not log.total():
            raise InputError("no rolls were found")
        return log

    def _skip(self, row: Row, why: str = "") -> None:
        self._skips += 1
        if self._skips <= _MOST_NOTES:
            self._skipped.append(f"line {row.line} ({why or quote(shorten(row.text, 40))})")

    def _in_bulk(self, block: str) -> bool:
        """Count a block at once, if it holds nothing that has not been seen before."""
        shape, known = self._shape, self._known
        block = block.replace('"', "")
        try:
            if shape.kind == "rolls" or len(shape.names) == 1:
                spellings = Counter((block if self._delimiter is None else block.replace(self._delimiter, " ")).split())
                counts = [(known[spelling], count) for spelling, count in spellings.items()]
                for outcome, count in counts:
                    self._log[outcome] += count
                return True
            if shape.kind != "columns" or not block.endswith("\n"):
                return False
            delimiter = self._delimiter or " "
            # Each line's end becomes a cell of its own, so a row of another width is sure to be noticed.
            cells = block.replace("\n", f"{delimiter}\n{delimiter}").split(self._delimiter or " ")[:-1]
            width = cells.index("\n") + 1
            if len(cells) != width * block.count("\n") or set(cells[width - 1 :: width]) != {"\n"}:
                return False
            if width <= max(shape.columns) + 1 or (
                width > len(shape.names) + 1 and any(cells[len(shape.names) :: width])
            ):
                return False
            columns = [list(map(known.__getitem__, map(str.strip, cells[at::width]))) for at in shape.columns]
        except KeyError:
            return False
        totals = Counter(map(sum, zip(*columns))) if self._sums is not None else Counter()
        if self._sums is not None:
            self._sums.update(totals)
        for tally, column in zip(self._by_column, columns):
            counted = Counter(column)
            tally.update(counted)
            self._log.update(counted)
        return True

    def _read_row(self, row: Row) -> None:
        shape = self._shape
        if shape.kind == "rolls" or len(shape.names) == 1:
            cells = [part for cell in row.cells for part in numbers_in(cell)]
        else:
            cells = [row.cells[at] if at < len(row.cells) else "" for at in shape.columns]
        values = [whole(cell) for cell in cells]
        is_total = any(TOTAL_WORDS.fullmatch(cell.rstrip(": ")) for cell in row.cells[:2]) or TOTAL_WORDS.match(
            row.text
        )
        if (
            is_total
            or (row.cells[0].startswith("#") and not row.cells[0][1:].isdecimal())
            or (all(v is None for v in values) and not any(map(_starts_like_a_number, cells)))
        ):
            self._skip(row)
            return
        for cell, value in zip(cells, values):
            if value is None and cell:
                raise InputError(f"line {row.line}: {quote(cell)} is not a whole number", line=row.line)
        if len(shape.names) > 1 and any(whole(cell) is not None for cell in row.cells[len(shape.names) :]):
            raise InputError(
                f"line {row.line} has more numbers than the log has columns. Try --layout rolls", line=row.line
            )
        self._last, self._last_line = [value for value in values if value is not None], row.line
        for place, (cell, value) in enumerate(zip(cells, values)):
            if value is not None:
                self._known[cell.strip('"')] = value
                self._log._add(value, row.line)
                if len(self._by_column) > 1:
                    self._by_column[place][value] += 1
        if self._sums is not None and None in values:
            self._sums = None
        elif self._sums is not None:
            self._sums._add(sum(self._last), row.line)

    def _drop_unlabelled_totals(self) -> None:
        log, last = self._log, self._last
        tallies = self._by_column if len(self._by_column) > 1 else [log]
        if len(last) == len(tallies) and all(
            tally[value] == 1
            and tally.total() > 6
            and 2 * value == sum(v * n for v, n in tally.items())
            and value == max(tally) > 2 * max(set(tally) - {value})
            for value, tally in zip(last, tallies)
        ):
            for value, tally in zip(last, tallies):
                tally -= Counter([value])
                if tally is not log:
                    log -= Counter([value])
            if self._sums is not None:
                self._sums -= Counter([sum(last)])
            self._skip(Row(self._last_line, []), "the total of the rows above it")

    def _finish_rolls(self) -> None:
        self._drop_unlabelled_totals()
        shape, log = self._shape, self._log
        names = [shape.names[at] for at in shape.columns]
        if shape.kind == "rolls" or len(shape.names) == 1 or (len(names) > 12 and not shape.has_header):
            log.reading = "every number is one roll"
        elif len(names) == 1:
            log.reading = (
                f"one roll a row, under {names[0]!r}" if shape.has_header else f"one roll a row, in {names[0]}"
            )
        else:
            log.reading = f"a column per die ({shorten(', '.join(names))}), and every number is one roll"
        if len(names) > 1:
            log._dice = {
                f"{name} ({at + 1})" if names.count(name) > 1 else name: tally
                for at, (name, tally) in enumerate(zip(names, self._by_column))
            }
            log._sums = self._sums
        self._note_unread_columns()

    def _note_unread_columns(self) -> None:
        shape = self._shape
        body = self._head[shape.first_row :]
        unread = [
            name
            for at, name in enumerate(shape.names)
            if at not in shape.columns and any(row.cells[at : at + 1] not in ([], [""]) for row in body)
        ]
        if unread and len(shape.names) > 1:
            self._log.notes.append(f"Not read as rolls: {shorten(', '.join(unread))}. --column chooses the columns.")

    def _read_tally(self, rows: list[Row]) -> None:
        shape, log = self._shape, self._log
        if shape.kind == "tally down":
            pairs = [
                Row(row.line, [row.cells[at] if at < len(row.cells) else "" for at in shape.columns]) for row in rows
            ]
            log.reading = "a tally, with outcomes down one column and counts down another"
            self._note_unread_columns()
        else:
            top, under = (self._head[place] for place in shape.columns)
            cells = [*under.cells, *[""] * (len(top.cells) - len(under.cells))]
            pairs = [Row(top.line, [outcome, count]) for outcome, count in zip([*top.cells, *[""] * len(cells)], cells)]
            pairs = [
                pair
                for pair in pairs
                if any(count_of(cell) is not None or _starts_like_a_number(cell) for cell in pair.cells)
            ]
            for row in rows:
                if row.line not in (top.line, under.line):
                    self._skip(row)
            rows = pairs
            log.reading = "a tally, with outcomes along one row and counts under them"
        decimals = all(re.fullmatch(r"\d+[.,]0+", count) for _, (outcome, count) in pairs if whole(outcome) is not None)
        seen: set[int] = set()
        for row, (line, (outcome, count)) in zip(rows, pairs):
            value, times = whole(outcome), count_of(count, decimals) if count.strip("-–") else 0
            if value is None and not _starts_like_a_number(outcome):
                self._pass_over_in_tally(row, outcome, times)
            elif value is None or times is None or times < 0:
                fault = f"{quote(outcome)} is not one outcome" if value is None else f"{quote(count)} is not a count"
                raise InputError(f"line {line}: {fault}", line=line)
            else:
                log.notes += [f"{value} is listed again on line {line}; its counts are added."] * (value in seen)
                log.notes += [f"{value} has no count on line {line}, which is taken as 0."] * (not count)
                seen.add(value)
                log._add(value, line, times)

    def _pass_over_in_tally(self, row: Row, label: str, count: int | None) -> None:
        if count and not TOTAL_WORDS.match(label or row.text) and count != self._log.total():
            raise InputError(f"line {row.line}: the count {count} has no outcome: {quote(label)}", line=row.line)
        if count and count != self._log.total() and re.search("tot|sum", label.lower()):
            counted = digits.plural(self._log.total(), "roll")
            self._log.notes.append(f"Line {row.line} gives a total of {count:,}, but the counts add up to {counted}.")
        self._skip(row)


def _starts_like_a_number(cell: str) -> bool:
    return bool(re.match(r"[-+.]?\d", cell))
