"""One function over a grid of parameters, on any executor."""

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, as_completed
from contextvars import Context
from itertools import islice, product
from typing import Any, NamedTuple

from oddsmith import budget
from oddsmith.errors import InputError, OddsmithError, TooLarge, quote

MOST_CELLS = 10_000
_BAR_WIDTH = 20


class SweepCell(NamedTuple):
    """One point of the grid. If it failed, `value` is None and `error` says why."""

    parameters: dict[str, Any]
    value: Any
    error: str | None


def check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise TooLarge(f"a grid may have {MOST_CELLS:,} cells, and this has more. Use fewer values, or larger steps")


def sweep(
    fn: Callable[..., Any], grid: Mapping[str, Iterable[Any]], executor: Executor | None = None
) -> list[SweepCell]:
    """Call `fn(**parameters)` at every point of a grid such as `{"sides": range(4, 21)}`.

    The cells come in the grid's order, the last name changing fastest, on any `concurrent.futures.Executor`. Each
    has the whole budget to itself, and one that fails does not stop the others.
    """
    if not callable(fn) or not isinstance(grid, Mapping):
        raise InputError('sweep() takes a function and a dict of values by name, such as {"sides": range(4, 21)}')
    axes = []
    for name, values in grid.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(f"the values of {quote(name)} must be a list or a range, not {quote(values)}")
        axes.append(list(islice(values, MOST_CELLS + 1)))
    check_size(math.prod(map(len, axes)))
    points = [dict(zip(grid, values)) for values in product(*axes)]
    calls = [(fn, point, budget.current(), place) for place, point in enumerate(points)]
    results: dict[int, tuple[Any, str | None]] = {}
    if executor is None:
        for place, call in enumerate(calls):
            _announce(place, len(points))
            results[place] = _run_cell(*call)
    else:
        futures = {executor.submit(_run_cell, *call): place for place, call in enumerate(calls)}
        try:
            for future in as_completed(futures):
                failure = future.exception()  # the worker died, or the function or its value could not be sent
                results[futures[future]] = (None, _described(failure)) if failure else future.result()
                _announce(len(results), len(points))
        finally:
            for future in futures:
                future.cancel()
    return [SweepCell(point, *results[place]) for place, point in enumerate(points)]


def _announce(done: int, cells: int) -> None:
    budget.announce(f"[{'#' * (_BAR_WIDTH * done // cells):<{_BAR_WIDTH}}] {done:,} of {cells:,} cells")


def _run_cell(
    fn: Callable[..., Any], point: dict[str, Any], limits: budget.Limits, _place: int
) -> tuple[Any, str | None]:
    """The place keeps Dask from merging two cells with the same parameters."""

    def call() -> Any:
        with budget.limits(*limits):
            return fn(**point)

    try:
        return Context().run(call), None  # an empty context, so that no cell's work counts against another's
    except Exception as error:
        return None, _described(error)


def _described(error: BaseException) -> str:
    return str(error) if isinstance(error, OddsmithError) else f"{type(error).__name__}: {error}"
