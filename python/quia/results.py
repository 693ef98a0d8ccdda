"""What quia answers, as plain data that cannot be changed. include/quia documents each field.

A report prints as on the command line.
"""

from __future__ import annotations

import base64
import html
import os
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Literal, TypeVar

from . import _core
from .errors import Error, Stopped
from .pictures import MOST_NODES_SHOWN, FilePath, Picture
from .tables import Table, cell_of, table_of

Value = bool | int | str
# A place in the trace's signals, and that signal's value.
Setting = tuple[int, Value]
Result = Literal["holds", "fails", "computed", "unknown", "error"]
Status = Literal["fine", "failed", "bad_input", "undecided"]
R = TypeVar("R", bound="Record")


class Record:
    """The library fills in the fields that a subclass declares."""

    @classmethod
    def _of(cls: type[R], **fields: Any) -> R:
        """Only for the library to read: it gives the other fields their defaults."""
        record = cls()
        vars(record).update(fields)
        return record

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a result cannot be changed")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a result cannot be changed")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class Printed(Record):
    def text(self, full: bool = False) -> str:
        """With `full`, nothing is shortened."""
        return _core.text(self._as_report(), {"full": full}).strip("\n")

    def _as_report(self) -> Record:
        return self

    def __repr__(self) -> str:
        return self.text()


class Graph(Record):
    def picture(self) -> Picture:
        return Picture(_core.dot(self))

    def _repr_svg_(self) -> str | None:
        return self.picture().svg() if self._size() <= MOST_NODES_SHOWN else None

    def _size(self) -> int:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._size()} nodes>"


class Diagnostic(Record):
    file: str
    line: int
    column: int
    length: int
    source_line: str
    message: str
    hint: str

    def text(self, severity: str) -> str:
        return _core.diagnostic_text(self, severity).rstrip("\n")


def refusal(message: str, hint: str, file: str = "") -> Error:
    """For bad input that this package finds, and not the library."""
    return Error(Diagnostic._of(file=file, line=0, column=0, length=0, source_line="", message=message, hint=hint))


class Report(Printed):
    errors: tuple[Diagnostic, ...]
    warnings: tuple[Diagnostic, ...]
    # The command line's exit status, by name.
    status: Status

    def json(self) -> str:
        """What the command line prints with `--json`."""
        return _core.json(self)


class Judgement(Report):
    """True if all is well, and false if something fails. Where that is not known, to ask raises Stopped."""

    def __bool__(self) -> bool:
        if self.status not in ("fine", "failed"):
            raise Stopped("\n".join([f"the answer is not known:\n{self}", *(each.message for each in self.warnings)]))
        return self.status == "fine"


class Signal(Record):
    name: str
    kind: Literal["boolean", "switch", "number", "symbol", "state", "location", "clock"]
    width: int
    is_input: bool
    description: str


class TimedEdge(Record):
    process: str
    number: int
    from_: str
    to: str
    select: str
    guard: str
    sync: str
    update: str


class Step(Record):
    event: str
    inputs: tuple[Setting, ...]
    changes: tuple[Setting, ...]
    notes: tuple[str, ...]
    rule: str
    tags: tuple[str, ...]
    marks: tuple[Setting, ...]
    delay: str
    edges: tuple[TimedEdge, ...]


class Shade(Record):
    opens: int
    closes: int | None
    from_: str
    to: str


class Trace(Printed):
    signals: tuple[Signal, ...]
    steps: tuple[Step, ...]
    loop: int | None
    drifting: tuple[str, ...]
    shortest: bool
    dead_end: bool
    end: Literal["open", "waits", "stuck", "zeno", "loop"]
    shade: Shade | None

    def table(self) -> Table:
        """A row for each step: its event, its delay if the model is timed, and the whole state."""
        timed = any(signal.kind == "location" for signal in self.signals)
        state: list[Any] = [None] * len(self.signals)
        rows = []
        for step in self.steps:
            for place, value in step.inputs + step.changes:
                state[place] = cell_of(self.signals[place], value)
            rows.append([step.event, *([Fraction(step.delay or 0)] if timed else []), *state])
        return table_of(["event", *(["delay"] if timed else []), *(signal.name for signal in self.signals)], rows)

    def picture(self) -> Picture:
        return Picture(_core.trace_dot(self, (), ""))

    def save(self, path: FilePath) -> None:
        """As .json, which `load_traces` and `quia replay` read, or as .vcd."""
        _core.save_trace(self, os.fsencode(path))


def load_traces(path: FilePath) -> list[Trace]:
    """The traces in a saved trace, or in the JSON of a check."""
    return _core.load_traces(os.fsencode(path))


class Description(Record):
    """A set of states in words. Unless it is `exact`, the condition is only what they have in common."""

    count: int
    description: str
    exact: bool
    partial: bool


class StateTable(Record):
    signals: tuple[Signal, ...]
    rows: tuple[tuple[Value, ...], ...]
    complete: bool


class Node(Record):
    values: tuple[Value, ...]
    initial: bool
    reachable: bool
    dead: bool
    cut: bool
    steps: tuple[int, ...]
    marked: bool


class Edge(Record):
    from_: int
    to: int
    events: tuple[str, ...]
    highlighted: bool
    tentative: bool


class StateGraph(Graph):
    signals: tuple[Signal, ...]
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    title: str

    def _size(self) -> int:
        return len(self.nodes)

    def table(self) -> Table:
        """A row for each state. Edges name states by their rows."""
        shown = [(place, signal) for place, signal in enumerate(self.signals) if not signal.is_input]
        return table_of(
            ["initial", "dead", *(signal.name for _, signal in shown)],
            ([n.initial, n.dead, *(cell_of(signal, n.values[place]) for place, signal in shown)] for n in self.nodes),
        )

    def edge_table(self) -> Table:
        return table_of(["from", "to", "events"], ((edge.from_, edge.to, edge.events) for edge in self.edges))


class Influence(Record):
    from_: int
    to: int
    sign: Literal["positive", "negative", "mixed"]


class InfluenceGraph(Graph):
    signals: tuple[Signal, ...]
    edges: tuple[Influence, ...]

    def _size(self) -> int:
        return len(self.signals)

    def table(self) -> Table:
        rows = ((self.signals[edge.from_].name, self.signals[edge.to].name, edge.sign) for edge in self.edges)
        return table_of(["from", "to", "sign"], rows)


class Component(Record):
    number: int
    states: Description
    constants: str
    has_initial: bool
    has_dead: bool
    is_cycle: bool
    satisfies: tuple[Literal["none", "some", "all"], ...]


class Crossing(Record):
    from_: int
    to: int
    events: tuple[Step, ...]


class ComponentGraph(Graph):
    formulas: tuple[str, ...]
    nodes: tuple[Component, ...]
    edges: tuple[Crossing, ...]
    impossible_paths: tuple[tuple[int, int, int], ...]

    def _size(self) -> int:
        return len(self.nodes)

    def table(self) -> Table:
        """A row for each component, with a column for each formula: whether all, some or none of it satisfies that."""
        return table_of(
            ["component", "states", "initial", "dead", "cycle", *self.formulas, "constant"],
            (
                [n.number, n.states.count, n.has_initial, n.has_dead, n.is_cycle, *n.satisfies, n.constants]
                for n in self.nodes
            ),
        )

    def edge_table(self) -> Table:
        """A row for each rule or process that leads from one component to another."""
        rows = ((e.from_, e.to, step.rule or step.event, step.tags) for e in self.edges for step in e.events)
        return table_of(["from", "to", "by", "tags"], rows)


class Evidence(Record):
    step: int
    claim: str
    explanation: str
    states: Description | None
    trace: Trace | None
    evidence: tuple[Evidence, ...]
    part: StateGraph | None


class Verdict(Record):
    """True if the property holds, and false if it fails. Otherwise, to ask raises."""

    kind: str
    name: str
    instance: str
    text: str
    result: Result
    value: str
    reason: str
    trace: Trace | None
    evidence: tuple[Evidence, ...]
    story: str
    engine: str

    def __bool__(self) -> bool:
        if self.result == "computed":
            raise TypeError(f"`{self.text}` has a value, and neither holds nor fails")
        if self.result not in ("holds", "fails"):
            raise Stopped(f"it is not known whether `{self.text}` holds: {self.reason}")
        return self.result == "holds"

    def picture(self) -> Picture:
        """Its trace, with the evidence that hangs on it."""
        if self.trace is None:
            raise ValueError(f"`{self.text}` has no trace to draw; `witness=True` gives one for CTL that holds")
        return Picture(_core.trace_dot(self.trace, self.evidence, f"{self.text} {self.result}"))

    def __repr__(self) -> str:
        return CheckReport._of(properties=(self,)).text()


class CheckReport(Judgement):
    properties: tuple[Verdict, ...]
    has_run: bool
    dead_end: Trace | None

    def __len__(self) -> int:
        return len(self.properties)

    def __iter__(self) -> Iterator[Verdict]:
        return iter(self.properties)

    def __getitem__(self, place: int) -> Verdict:
        return self.properties[place]

    def table(self) -> Table:
        """A row for each property. `steps` is the length of its trace."""
        return table_of(
            ["name", "property", "result", "value", "reason", "steps"],
            ([v.name, v.text, v.result, v.value, v.reason, v.trace and len(v.trace.steps) - 1] for v in self),
        )


class Selection(Record):
    text: str
    states: int | None
    initial_states: int | None
    description: Description | None
    initial_description: Description | None


class Attractor(Record):
    states: Description
    basin: int | None
    exclusive_basin: int | None


class StatesReport(Report):
    """A count is None if it was not asked for, or if a limit came first; `reason` then says which."""

    reachable: int | None
    initial: int | None
    dead: int | None
    sets: tuple[Selection, ...]
    attractors: int | None
    first_attractors: tuple[Attractor, ...]
    over: tuple[str, ...]
    components: ComponentGraph | None
    reason: str

    def table(self) -> Table:
        """A row for each formula."""
        return table_of(["formula", "states", "initial"], ((s.text, s.states, s.initial_states) for s in self.sets))


class Unless(Record):
    events: tuple[str, ...]
    after: tuple[int, ...]
    before: tuple[int, ...]
    always: bool


class Cause(Record):
    """Events with the order that matters. Numbers are places in `events`."""

    events: tuple[str, ...]
    order: tuple[tuple[int, int], ...]
    deciding: tuple[int, ...]
    watched: tuple[int, ...]
    words: int | None
    unless: tuple[Unless, ...]
    from_: Description | None
    witness: Trace
    gaps: tuple[tuple[tuple[str, ...], ...], ...]
    paddings: str


class EventSets(Record):
    sets: tuple[tuple[str, ...], ...]
    complete: bool


class Explanation(Printed):
    verdict: Verdict | None
    effect: str
    notes: tuple[str, ...]
    causes: tuple[Cause, ...]
    incomplete: str
    stopped: bool
    already: Description | None
    run: Trace | None
    exits: tuple[Step, ...]
    necessary: tuple[str, ...]
    removals: EventSets
    cut_sets: EventSets | None
    words: tuple[tuple[str, ...], ...] | None
    projection: StateGraph | None
    avoiding: Trace | None
    vacuous: tuple[str, ...]

    def _as_report(self) -> Record:
        return WhyReport._of(explanations=(self,))

    def picture(self) -> Picture:
        """The causes as partial orders."""
        return Picture(_core.dot(self))

    def fault_tree(self) -> Picture:
        if self.cut_sets is None:
            raise ValueError(f"there are no cut sets: {self.incomplete or 'name the `faults`'}")
        effect = self.effect if self.verdict is None else f"{self.verdict.text} fails"
        return Picture(_core.fault_tree_dot(self.cut_sets, effect))

    def _repr_html_(self) -> str:
        page = f"<pre>{html.escape(self.text())}</pre>"
        if not 0 < sum(len(cause.events) for cause in self.causes) <= MOST_NODES_SHOWN:
            return page
        image = base64.b64encode(self.picture().svg().encode()).decode()
        return f'{page}<img alt="the causes as partial orders" src="data:image/svg+xml;base64,{image}">'


class WhyReport(Report):
    explanations: tuple[Explanation, ...]

    @property
    def causes(self) -> tuple[Cause, ...]:
        """Those of all the explanations."""
        return tuple(cause for told in self.explanations for cause in told.causes)

    @property
    def complete(self) -> bool:
        """False if there may be more causes."""
        return not any(told.incomplete for told in self.explanations)

    def __len__(self) -> int:
        return len(self.explanations)

    def __iter__(self) -> Iterator[Explanation]:
        return iter(self.explanations)

    def __getitem__(self, place: int) -> Explanation:
        return self.explanations[place]

    def table(self) -> Table:
        """A row for each cause. `orders` is the number of its interleavings."""
        return table_of(
            ["effect", "events", "deciding", "orders"],
            (
                [told.effect, cause.events, tuple(cause.events[place] for place in cause.deciding), cause.words]
                for told in self
                for cause in told.causes
            ),
        )

    def _repr_html_(self) -> str:
        return "".join(told._repr_html_() for told in self)


class CompareReport(Judgement):
    relation: str
    names: tuple[str, str]
    result: Result
    formula: str
    satisfied_by: int
    reason: str


class Replay(Record):
    steps: int
    broken_step: int | None
    problem: Diagnostic
    fair: bool | None


class ReplayReport(Judgement):
    traces: tuple[Replay, ...]


class Suggestion(Record):
    kind: Literal["safety", "liveness", "reachability"]
    pattern: str
    sentence: str
    formula: str
    holds_in: int
    failure: Verdict | None


class SuggestReport(Report):
    suggestions: tuple[Suggestion, ...]
    names: tuple[str, ...]
    incomplete: tuple[str, ...]
    stopped: bool

    def table(self) -> Table:
        rows = ((each.kind, each.sentence, each.formula, each.holds_in) for each in self.suggestions)
        return table_of(["kind", "sentence", "formula", "holds_in"], rows)
