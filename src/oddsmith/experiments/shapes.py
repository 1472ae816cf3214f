"""Works out from a log's first rows how it is laid out, and refuses to guess between two readings."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from oddsmith.dice import Die
from oddsmith.errors import InputError, unknown
from oddsmith.experiments.cells import Row, count_of, whole

Layout = Literal["rolls", "dice", "sums", "tally"]

_COUNT_WORDS = re.compile(
    r"count|freq|fréq|frec|times|observ|tally|occur|hits|how many|number of|anzahl|häufig|aantal|antal|veces|"
    r"cantidad|effectif|^n$|^obs$|^qty$|^quantity$"
)
_OUTCOME_WORDS = re.compile(r"face|outcome|value|side|pips|result|augen|cara|valeur|wert|^number$|^sum$|^total$")
_ROLL_WORDS = re.compile(
    r"roll|\bdie|dice|^d\d|throw|würfel|wurf|dado|\bdés?\b|tirada|lancer|" + _OUTCOME_WORDS.pattern
)
_INDEX_WORDS = re.compile(r"#|^(no|nr|num|id|index|trial|row|turn|round|attempt)\.?$|(roll|throw)[ _]?(no|nr|num|id)")
TOTAL_WORDS = re.compile(
    r"\W*(grand |sub)?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|all|mean|average|avg|count|n)\b", re.IGNORECASE
)
MOST_DICE = 100
_LONGEST_DOUBTFUL_INDEX = 20


class Shape(NamedTuple):
    kind: Literal["rolls", "columns", "tally down", "tally across"]
    first_row: int
    """The place, among the rows, of the first with data."""
    columns: tuple[int, ...] = ()
    """The dice's columns; for a tally, the outcomes' and the counts' columns, or rows."""
    names: tuple[str, ...] = ()
    """Every column's name."""
    has_header: bool = False


def _is_number(cell: str) -> bool:
    return count_of(cell) is not None


def _is_plain(row: Row) -> bool:
    """Numbers alone, however they are run together."""
    return all(_is_number(cell) or all(map(_is_number, numbers_in(cell))) for cell in row.cells)


def numbers_in(cell: str) -> list[str]:
    return [cell] if whole(cell) is not None else [part for part in re.split(r"[,;\s]+", cell) if part]


def shape_of(
    rows: Sequence[Row], layout: Layout | None, wanted: Sequence[str], expected: Die | None, paired: bool
) -> Shape:
    patterns = [tuple(place for place, cell in enumerate(row.cells) if _is_number(cell)) for row in rows]
    usual = Counter(filter(None, patterns)).most_common(1)
    if not wanted and (across := _across(rows, patterns, layout, expected)):
        return across
    plain = [place for place, row in enumerate(rows) if _is_plain(row)]
    if plain and not wanted and layout in (None, "rolls") and (len(rows) == 1 or len(rows[plain[0]].cells) > MOST_DICE):
        return Shape("rolls", plain[0])
    if not usual and not plain:
        raise InputError("no rolls were found: a log holds whole numbers")
    numeric = usual[0][0] if usual else ()
    alike = [place for place, pattern in enumerate(patterns) if pattern == numeric and pattern]
    has_text = sum(not _is_plain(rows[place]) for place in alike) > len(alike) / 2 and len(alike) > len(plain)
    first = _first_data_row(rows, patterns, numeric, plain, has_text)
    width = max(len(rows[place].cells) for place in alike or [first])
    header = (
        rows[first - 1].cells if first and max(numeric, default=0) < len(rows[first - 1].cells) <= width + 2 else []
    )
    if len(numeric) > 1 and len(header) > width:  # a title split at its spaces
        header = []
    names = tuple(
        header[at] if at < len(header) and header[at] else f"column {at + 1}" for at in range(max(width, len(header)))
    )
    ragged = not has_text and any(not set(patterns[place]) <= set(numeric) or not patterns[place] for place in plain)
    if (
        not wanted
        and (ragged or layout == "rolls")
        and not has_text
        and layout != "tally"
        and not (ragged and header[1:])
    ):
        if layout in ("dice", "sums"):
            raise InputError("the rows have different numbers of rolls, so they are not a column per die")
        return Shape("rolls", first)
    if ragged and header:
        numeric = tuple(sorted({at for place in plain for at in patterns[place] if at < len(names)}))
    columns = {
        at: [
            n
            for row in rows[first:]
            if at < len(row.cells) and not TOTAL_WORDS.match(row.text) and (n := count_of(row.cells[at])) is not None
        ]
        for at in numeric
    }
    labels = {at: header[at].lower() if at < len(header) else "" for at in numeric}
    shape = Shape("columns", first, numeric, names, bool(header))
    if wanted:
        chosen = tuple(_column_named(name, names) for name in wanted)
        if layout == "tally" and len(chosen) != 2:
            raise InputError("a tally takes two columns: the outcomes', then the counts'")
        return shape._replace(kind="tally down" if layout == "tally" else "columns", columns=chosen)
    heading = rows[first - 1].text.lower() if first and not header else ""
    return _choose_columns(shape, columns, labels, "tally" if paired and not layout else layout, expected, heading)


def _first_data_row(
    rows: Sequence[Row], patterns: list[tuple[int, ...]], numeric: tuple[int, ...], plain: list[int], has_text: bool
) -> int:
    if has_text:
        return next(
            place
            for place, pattern in enumerate(patterns)
            if set(pattern) & set(numeric) and _starts_data(rows, patterns, place, numeric)
        )
    first = plain[0] if plain else patterns.index(numeric)
    # A row that starts with a number is a roll with something wrong in it, and not a title.
    while first and _is_number(rows[first - 1].cells[0]) and len(rows[first - 1].cells) <= max(numeric, default=0) + 1:
        first -= 1
    return first


def _starts_data(rows: Sequence[Row], patterns: list[tuple[int, ...]], place: int, numeric: tuple[int, ...]) -> bool:
    """A title can have a number where the rolls are, but then a header with none follows it."""
    return all(set(pattern) & set(numeric) for pattern in patterns[place : place + 2])


def _column_named(name: str, names: Sequence[str]) -> int:
    lowered = [one.lower() for one in names]
    if name.lower() in lowered:
        return lowered.index(name.lower())
    if name.isdecimal() and len(name) < 6 and 1 <= int(name) <= len(names):
        return int(name) - 1
    raise unknown("column", name, names)


def _counts_up(values: Sequence[int]) -> bool:
    return len(values) > 1 and values[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(values))


def _choose_columns(
    shape: Shape,
    columns: dict[int, list[int]],
    labels: dict[int, str],
    layout: Layout | None,
    expected: Die | None,
    heading: str,
) -> Shape:
    places = list(columns)
    if len(places) == 1 and layout == "tally":
        raise InputError("a tally needs two columns, or two rows: the outcomes and their counts")
    if len(places) > 1 and layout in (None, "tally"):
        counts = [at for at in places if _COUNT_WORDS.search(labels[at]) and not _INDEX_WORDS.search(labels[at])]
        if (
            not counts
            and _OUTCOME_WORDS.search(labels[places[0]])
            and re.search(r"^(rolls|throws|total|#)", labels[places[1]])
        ):
            counts = [places[1]]
        counts = [at for at in counts if len(counts) == 1 or at != places[0]]
        if len(counts) > 1:
            raise InputError(
                "several columns hold counts: choose with --layout tally --column OUTCOMES --column COUNTS"
            )
        others = [at for at in places if at not in counts]
        outcomes = next((at for at in others if _OUTCOME_WORDS.search(labels[at])), others[0])
        distinct = len(set(columns[outcomes])) == len(columns[outcomes])
        if counts and (distinct or not _counts_up(columns[counts[0]])):
            return shape._replace(kind="tally down", columns=(outcomes, counts[0]))
        named = any(_ROLL_WORDS.search(labels[at]) for at in places[1:])
        first, second = (columns[at] for at in places[:2])
        could_be = len(places) == 2 and distinct and not named
        if layout or (could_be and (_COUNT_WORDS.search(heading) or _is_tally(first, second, expected, "columns"))):
            return shape._replace(kind="tally down", columns=(places[0], places[1]))
    for at in places[: len(places) - 1]:
        is_index = _counts_up(columns[at]) and (
            len(columns[at]) > 6 or labels[at] in ("roll", "throw") or (not labels[at] and layout is None)
        )
        if (_INDEX_WORDS.search(labels[at]) and not re.search(r"die|dice", labels[at])) or (
            is_index and at == places[0] and layout is None
        ):
            places.remove(at)
    last = places[-1]
    if len(places) > 2 and all(
        sum(parts) == total for total, *parts in zip(columns[last], *map(columns.__getitem__, places[:-1]))
    ):
        places.pop()
    named_places = [at for at in places if _ROLL_WORDS.search(labels[at])]
    return shape._replace(columns=tuple(named_places or places))


def _is_tally(first: Sequence[int], second: Sequence[int], expected: Die | None, lines: str) -> bool:
    """Two lists of numbers, the first without repeats. They could be a tally, or rolls, perhaps numbered."""
    if len(first) < 2 or min(second) < 0:
        return False
    if expected is None:
        could_be_tally = (
            not _counts_up(first) or len(first) <= _LONGEST_DOUBTFUL_INDEX or len(first) == 100 or max(second) > 100
        )
        could_be_rolls = max(second) <= max(*first, 6) and min(second) >= min(*first, 1)
        if not (first == sorted(first) or first == sorted(first, reverse=True) or max(second) > 20):
            could_be_rolls = True
    else:
        could_be_tally = all(outcome in expected.weights or not count for outcome, count in zip(first, second))
        highest = expected.outcomes[-1]
        could_be_rolls = all(value <= highest and (value > 0 or value in expected.weights) for value in second)
        if not could_be_tally and not could_be_rolls:
            return len(first) <= len(expected.outcomes) + 2  # either way some roll is impossible, and will be named
    if could_be_tally and could_be_rolls:
        other = "two dice" if lines == "columns" else "rolls"
        numbered = ", or --column 2 for numbered rolls" * (lines == "columns" and _counts_up(first))
        raise InputError(
            f"these two {lines} could be a tally of outcome and count, or {other}. Say which with --layout tally or "
            f"--layout {'dice' if lines == 'columns' else 'rolls'}{numbered}"
        )
    return could_be_tally


def _across(
    rows: Sequence[Row], patterns: list[tuple[int, ...]], layout: Layout | None, expected: Die | None
) -> Shape | None:
    """A row of outcomes with a row of counts under it."""
    long = [place for place, pattern in enumerate(patterns) if len(pattern) > 1]
    if (
        layout not in (None, "tally")
        or len(long) < 2
        or len(patterns[long[0]]) < 3 - (len(long) == 2 and not _is_plain(rows[long[0]]))
    ):
        return None
    top = long[0]
    labelled = [place for place in long[1:] if _COUNT_WORDS.search(rows[place].cells[0].lower())]
    if len(labelled) != 1 and len(long) != 2:
        return None
    under = labelled[0] if len(labelled) == 1 else long[1]
    shared = [at for at in patterns[top] if at < len(rows[under].cells)]
    outcomes = [count_of(rows[top].cells[at]) or 0 for at in patterns[top]]
    counts = [count_of(rows[under].cells[at]) or 0 for at in shared]
    shape = Shape("tally across", top, (top, under))
    if labelled or layout == "tally":
        return shape
    in_order = all(a < b for a, b in pairwise(outcomes)) or all(a > b for a, b in pairwise(outcomes))
    return (
        shape if in_order and len(counts) == len(outcomes) and _is_tally(outcomes, counts, expected, "rows") else None
    )
