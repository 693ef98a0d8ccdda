"""Sets of states, and the component graphs that are made of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from . import _core
from ._calls import Names, listed
from .pictures import Picture
from .results import ComponentGraph, Description, StatesReport, StateTable, refusal
from .tables import Table, cell_of, table_of

if TYPE_CHECKING:
    from .model import Model

T = TypeVar("T")


def _cells(table: StateTable) -> Iterator[list[Any]]:
    return ([cell_of(signal, value) for signal, value in zip(table.signals, row, strict=True)] for row in table.rows)


class States:
    """Some of a model's reachable states. It is kept as a decision diagram, so it may hold billions.

    It has the operators of a frozenset, and `~` for the other reachable states. To iterate gives a dictionary for each.
    """

    def __init__(self, model: Model, native: _core.States) -> None:
        self.model = model
        self._native = native

    def _ask(self, method: Callable[..., T], *arguments: Any) -> T:
        return self.model._session.run(lambda: method(self._native, *arguments))

    def _derived(self, method: Callable[..., _core.States], *arguments: Any) -> States:
        return States(self.model, self._ask(method, *arguments))

    def _in(self, model: Model) -> _core.States:
        """Sets that were pickled apart belong to different copies of their model."""
        if model is self.model:
            return self._native
        if model._source != self.model._source:
            raise refusal("these are sets of different models", "`model.states(formula)` gives a set of each")
        return _unpack(model, self._ask(_core.States.pack))._native

    def _with(self, method: Callable[..., _core.States], other: States) -> States:
        return self._derived(method, other._in(self.model)) if isinstance(other, States) else NotImplemented

    def __and__(self, other: States) -> States:
        return self._with(_core.States.intersection, other)

    def __or__(self, other: States) -> States:
        return self._with(_core.States.union, other)

    def __sub__(self, other: States) -> States:
        return self._with(_core.States.difference, other)

    def __xor__(self, other: States) -> States:
        return (self - other) | (other - self)

    def __invert__(self) -> States:
        return self._derived(_core.States.complement)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, States) or other.model._source != self.model._source:
            return NotImplemented
        return self._ask(_core.States.equals, other._in(self.model))

    def __hash__(self) -> int:
        return hash(self.count())

    def __le__(self, other: States) -> bool:
        return not self - other

    def __lt__(self, other: States) -> bool:
        return self <= other and self != other

    def __bool__(self) -> bool:
        return not self._native.empty()

    def count(self) -> int:
        """Unlike `len`, it is not bound to 63 bits."""
        return self._ask(_core.States.count)

    def __len__(self) -> int:
        return self.count()

    def successors(self) -> States:
        return self._derived(_core.States.successors)

    def predecessors(self) -> States:
        return self._derived(_core.States.predecessors)

    def future(self) -> States:
        """These states, and all that they can reach."""
        return self._derived(_core.States.future)

    def past(self) -> States:
        """These states, and all that can reach them."""
        return self._derived(_core.States.past)

    def hull(self) -> States:
        """Those of its states that lie on or between cycles inside it."""
        return self._derived(_core.States.hull)

    def describe(self, over: Names = ()) -> Description:
        """As a condition that picks it out among the reachable states, or on the chosen variables alone."""
        return self._ask(_core.States.describe, listed(over))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        bookmark: list[int] = []
        rows = 16
        while True:
            page, bookmark = self._ask(_core.States.table, rows, [], bookmark)
            names = [signal.name for signal in page.signals]
            yield from (dict(zip(names, cells, strict=True)) for cells in _cells(page))
            if page.complete:
                return
            rows = min(4 * rows, 4096)

    def table(self, over: Names = (), max_rows: int = 100_000) -> Table:
        """A row for each state, or for each valuation of the chosen variables. A longer table is refused."""
        table, _ = self._ask(_core.States.table, max_rows, listed(over), [])
        if not table.complete:
            raise refusal(f"the set has more than {max_rows} rows", "choose variables with `over`, or raise `max_rows`")
        return table_of((signal.name for signal in table.signals), _cells(table))

    def __repr__(self) -> str:
        count, told = self.count(), self.describe()
        condition = "" if told.description in ("TRUE", "FALSE") else f"{': ' if told.exact else ', all with '}"
        # Python will not print a very long int.
        return f"<{Decimal(count)} state{'' if count == 1 else 's'}{condition and condition + told.description}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.model, self._ask(_core.States.pack))


def _unpack(model: Model, packed: list[int]) -> States:
    return model._states(lambda native: _core.States.unpack(native, packed))


class Components:
    """A partition of the reachable states, with the steps that cross it. To split or merge gives a new one, in which a
    component keeps its number if its states are the same. `components[number]` is a set of states.
    """

    def __init__(self, model: Model, native: _core.Components, over: list[str]) -> None:
        self.model = model
        self._native = native
        self._over = over

    def _after(self, method: Callable[..., _core.Components], *arguments: Any) -> Components:
        return Components(self.model, self.model._session.run(lambda: method(self._native, *arguments)), self._over)

    def split(self, *by: str, among: int | Iterable[int] | None = None, **named: str | States) -> Components:
        """Splits by each in turn: a formula, or INIT, DEAD, ENTRY, EXIT, SCC, HULL, ATTRACTORS, BASINS or
        BASIN(formula). A keyword names a formula or a set, as in `split(safe="AG Veg+")`.

        With `among`, only those components are split, and then their pieces.
        """
        if not all(isinstance(text, str) for text in by):
            raise TypeError("give a set of states a name, as in `split(safe=states)`")
        if "" in by:
            raise refusal("a split needs a formula", "")
        chosen = list(self) if among is None else [among] if isinstance(among, int) else list(among)
        result = self
        for name, cut in [*((None, text) for text in by), *named.items()]:
            if not chosen:
                break
            spared = set(result) - set(chosen)
            if name is None:
                result = result._after(_core.Components.after, {"by": cut, "components": chosen})
            else:
                states = cut if isinstance(cut, States) else self.model.states(cut)
                result = result._after(_core.Components.split, name, states._in(self.model), chosen)
            chosen = [number for number in result if number not in spared]
        return result

    def merge(self, *numbers: int) -> Components:
        return self._after(_core.Components.after, {"components": numbers})

    @cached_property
    def _parts(self) -> dict[int, States]:
        return {number: States(self.model, native) for number, native in self._native.parts().items()}

    def __len__(self) -> int:
        return len(self._parts)

    def __iter__(self) -> Iterator[int]:
        return iter(self._parts)

    def __getitem__(self, number: int) -> States:
        return self._parts[number]

    @cached_property
    def graph(self) -> ComponentGraph:
        return self.model._session.run(lambda: self._native.graph(self._over))

    def table(self) -> Table:
        """A row for each component."""
        return self.graph.table()

    def edge_table(self) -> Table:
        """A row for each rule or process that crosses."""
        return self.graph.edge_table()

    def picture(self) -> Picture:
        return self.graph.picture()

    def _repr_svg_(self) -> str | None:
        return self.graph._repr_svg_()

    def __repr__(self) -> str:
        model = self.model
        counts = {"reachable": model.states(), "initial": model.initial(), "dead": model.dead_ends()}
        return StatesReport._of(components=self.graph, **{key: each.count() for key, each in counts.items()}).text()

    def __reduce__(self) -> tuple[Any, ...]:
        formulas = [(name, States(self.model, native)) for name, native in self._native.formulas()]
        return _assemble, (self.model, self._parts, formulas, self._native.next_number, self._over)


def _assemble(
    model: Model, parts: dict[int, States], formulas: list[tuple[str, States]], next_number: int, over: list[str]
) -> Components:
    native = _core.Components(
        model.states()._native,
        {number: states._in(model) for number, states in parts.items()},
        [(name, states._in(model)) for name, states in formulas],
        next_number,
    )
    return Components(model, native, over)
