"""Tables as dictionaries of columns, which `pandas.DataFrame` takes as they are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .results import Signal, Value

Table = dict[str, list[Any]]


def table_of(names: Iterable[str], rows: Iterable[Sequence[Any]]) -> Table:
    """A name that is taken gets an underscore, so that no column is lost."""
    table: Table = {}
    for name in names:
        while name in table:
            name += "_"
        table[name] = []
    for row in rows:
        for column, cell in zip(table.values(), row, strict=True):
            column.append(cell)
    return table


def cell_of(signal: Signal, value: Value) -> Value | Fraction:
    """The library gives wide numbers and fractions as text."""
    if signal.kind == "clock":
        return Fraction(value)
    return int(value) if signal.kind == "number" else value
