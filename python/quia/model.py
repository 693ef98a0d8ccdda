"""Loading a model, and the questions that it answers."""

from __future__ import annotations

import hashlib
import os
import random
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, TypeVar

from . import _core
from ._calls import Limits, Names, Session, interruptibly, listed
from .errors import Error, ModelWarning
from .pictures import FilePath, Picture
from .results import (
    CheckReport,
    CompareReport,
    InfluenceGraph,
    ReplayReport,
    Report,
    StateGraph,
    StatesReport,
    SuggestReport,
    Trace,
    WhyReport,
    refusal,
)
from .sets import Components, States

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .wizard import Wizard

R = TypeVar("R", bound=Report)
Files = FilePath | Iterable[FilePath]
Stored = str | int | Iterable[str | int]


class LoadOptions(TypedDict, total=False):
    """The command line's options of the same names. `memory` is in bytes, and the limits apply to each call."""

    define: Mapping[str, object]
    init: str
    process: str
    off: Names
    compact: bool
    synchronous: bool
    timeout: float | None
    memory: int | None
    threads: int | None


class _Source(NamedTuple):
    """All that decides what a model is. Files that it includes are found from `path`."""

    path: str
    text: bytes
    options: dict[str, Any]
    included: tuple[bytes, ...] | None = None  # their digests, once it has been read


def _digest(path: bytes) -> bytes:
    file = Path(os.fsdecode(path))
    return hashlib.sha256(file.read_bytes()).digest() if file.is_file() else b""


def load(path: FilePath, format: str = "", **options: Unpack[LoadOptions]) -> Model:
    """Reads a model's file. The extension picks the language, unless `format` does, as in "smv"."""
    return _read(os.fspath(path), Path(path).read_bytes(), format, options)


def from_text(text: str | bytes, format: str, name: str = "", **options: Unpack[LoadOptions]) -> Model:
    """Reads a model in the language that `format` names, as in "rr". Errors call it `name`."""
    return _read(name or f"<{format} text>", text.encode() if isinstance(text, str) else text, format, options)


def _read(name: str, text: bytes, format: str, options: LoadOptions) -> Model:
    for unknown in options.keys() - LoadOptions.__annotations__.keys():
        raise TypeError(f"there is no option `{unknown}`")
    native_options = {
        "format": format,
        "definitions": [(key, str(value)) for key, value in options.get("define", {}).items()],
        "initial": options.get("init", ""),
        "process": options.get("process", ""),
        "switched_off": listed(options.get("off", ())),
        "compact": options.get("compact", False),
        "synchronous": options.get("synchronous", False),
    }
    limits = Limits(options.get("timeout"), options.get("memory"), options.get("threads"))
    model = Model(name, _Source(os.path.abspath(name), text, native_options), limits)
    for warning in model.warnings:
        warnings.warn(warning.text("warning"), ModelWarning, stacklevel=3)
    return model


def _questions(texts: Iterable[str], files: Files = (), stored: Stored = ()) -> dict[str, Any]:
    return {
        "texts": texts,
        "files": [os.fsencode(path) for path in ([files] if isinstance(files, str | os.PathLike) else files)],
        "stored": [str(key) for key in ([stored] if isinstance(stored, str | int) else stored)],
    }


class Model:
    """A model from `load` or `from_text`. It keeps what one call has computed for the next.

    Calls on different models run in parallel from threads; those on one model take turns. Each raises Error for bad
    input, and Stopped if a limit leaves it with no answer at all.
    """

    def __init__(self, name: str, source: _Source, limits: Limits) -> None:
        call = limits.start()
        path = os.fsencode(name)
        native, files = interruptibly(lambda: _core.Model.read(path, source.text, source.options, call), call)
        included = tuple(map(_digest, files))
        if source.included not in (None, included):
            raise refusal(
                "a file that the model includes has changed since it was loaded", "load the model again", name
            )
        self.name = name
        self.warnings = native.warnings()
        self._source = source._replace(included=included)
        self._native = native
        self._session = Session(native, limits, call)

    def __repr__(self) -> str:
        return f"<quia.Model {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._source.path, self._source, self._session.limits), {"name": self.name}

    def _report(self, job: Callable[[], R], timeout: float | None, other: Model | None = None) -> R:
        report = self._session.run(job, timeout, other._session if other else None)
        if report.errors:
            raise Error(report.errors[0], report)
        for warning in report.warnings:
            if warning not in self.warnings and not (other and warning in other.warnings):
                warnings.warn(warning.text("warning"), ModelWarning, stacklevel=3)
        return report

    def _states(self, job: Callable[[_core.Model], _core.States], timeout: float | None = None) -> States:
        return States(self, self._session.run(lambda: job(self._native), timeout))

    def check(
        self,
        *properties: str,
        files: Files = (),
        stored: Stored = (),
        witness: bool = False,
        engine: Literal["auto", "bdd", "bmc", "induction", "ic3", "k-liveness", "explicit", "simulation"] = "auto",
        timeout: float | None = None,
    ) -> CheckReport:
        """Checks formulas or sentences, those in files, and the model's own by name or number from 1. If none is
        given, it checks all the model's own. A property that a limit cuts short is "unknown".
        """
        questions = _questions(properties, files, stored) | {"witness": witness, "engine": engine}
        return self._report(lambda: self._native.check(questions), timeout)

    def why(
        self,
        *properties: str,
        effect: str = "",
        files: Files = (),
        stored: Stored = (),
        faults: Names = (),
        max_causes: int = 50,
        max_sets: int = 10,
        words: int | None = None,
        full: bool = False,
        projection: bool = False,
        timeout: float | None = None,
    ) -> WhyReport:
        """The causes of an effect, which is a state formula; or else those of each property's failure."""
        questions = _questions(properties, files, stored)
        if effect and any(questions.values()):
            raise TypeError("give an effect or properties, and not both")
        if max_causes < 1:
            raise ValueError("`max_causes` must be positive")
        options = {
            "effect": effect,
            "faults": listed(faults),
            "most_causes": max_causes,
            "most_removals": max_sets,
            "words": words,
            "full": full,
            "projection": projection,
        }
        return self._report(lambda: self._native.why(questions, options), timeout)

    def states(self, formula: str | None = None, timeout: float | None = None) -> States:
        """The reachable states, or those of them that satisfy a formula of CTL or the mu-calculus."""
        if formula is None:
            return self._states(_core.States.reachable, timeout)
        return self._states(lambda native: _core.States.where(native, formula), timeout)

    def initial(self) -> States:
        return self._states(_core.States.initial)

    def dead_ends(self) -> States:
        return self._states(_core.States.dead_ends)

    def attractors(self) -> States:
        """The states of all terminal components, dead ends included."""
        return self._states(_core.States.attractors)

    def components(self, over: Names = ()) -> Components:
        """All the reachable states as component 1, ready to be split. `over` chooses the variables that are shown."""
        return Components(self, self._session.run(lambda: _core.Components.whole(self._native)), listed(over))

    def count(
        self, *formulas: str, attractors: bool = False, over: Names = (), timeout: float | None = None
    ) -> StatesReport:
        """What `quia states` reports. Unlike sets, it takes timed models too."""
        variables = listed(over)
        options = {"attractors": attractors, "over": variables, "thorough": bool(variables)}
        return self._report(lambda: self._native.states(_questions(formulas), options), timeout)

    def graph(
        self, trace: Trace | None = None, *, all: bool = False, depth: int | None = None, max_states: int = 100
    ) -> StateGraph:
        """The state graph, with a trace highlighted. `depth` keeps to the states near the start, or near the trace."""
        options = {"all": all, "depth": depth, "most_states": max_states}
        return self._session.run(lambda: self._native.graph(options, trace))

    def tree(self, depth: int, formula: str = "", max_states: int = 100) -> StateGraph:
        """The runs of `depth` steps, with those marked that satisfy the formula."""
        return self._session.run(lambda: self._native.tree(depth, formula, max_states))

    def influences(self) -> InfluenceGraph:
        """Which variable has a say in how which other changes."""
        return self._session.run(self._native.influences)

    def automata(self, trace: Trace | None = None) -> Picture:
        """A timed model's automata, with the edges of a trace highlighted."""
        dot = self._session.run(lambda: self._native.automata_dot(trace))
        if not dot:
            raise ValueError("only a timed model has automata; `graph` draws the states of any other")
        return Picture(dot)

    def wizard(self, timeout: float | None = 10) -> Wizard:
        """A notebook widget that builds a formula from patterns, and checks it within `timeout` as it changes."""
        from .wizard import Wizard

        self._session.limits._replace(timeout=timeout).start()  # Refuses a bad limit here, where that is seen.
        return Wizard(self, timeout)

    def simulate(self, steps: int = 10, *, seed: int | None = None, constraint: str = "") -> Trace:
        """A random run through states that satisfy the constraint. It is shorter if it cannot go on."""

        def walk() -> Trace:
            walker = _core.Walk(self._native, random.getrandbits(64) if seed is None else seed)
            for _ in range(steps + 1):
                if not walker.step_at_random(constraint):
                    break
            return walker.trace()

        return self._session.run(walk)

    def replay(self, *traces: Trace, timeout: float | None = None) -> ReplayReport:
        """Whether each is a run of this model, and if not, where it breaks."""
        return self._report(lambda: self._native.replay(traces), timeout)

    def compare(
        self,
        other: Model,
        by: Literal["bisimulation", "simulation", "traces"] = "bisimulation",
        *,
        weak: bool = False,
        timeout: float | None = None,
    ) -> CompareReport:
        """Whether two models behave alike, and if not, a formula that tells them apart."""
        return self._report(lambda: self._native.compare(other._native, {"kind": by, "weak": weak}), timeout, other)

    def suggest(self, against: Model | None = None, *, most: int = 5, timeout: float | None = None) -> SuggestReport:
        """Properties that hold, or that tell this model from another. With no time limit, it stops after a minute."""
        options = {"most": most, "names": (self.name, against.name if against else "")}
        return self._report(
            lambda: self._native.suggest(against._native if against else None, options),
            (self._session.limits.timeout or 60) if timeout is None else timeout,
            against,
        )

    def convert(
        self,
        format: Literal["smv", "aut", "dot", "aag", "xml", "q"],
        *properties: str,
        files: Files = (),
        technique: Literal["", "formula", "flag", "observer"] = "",
        minimise: bool = False,
        weak: bool = False,
    ) -> str:
        """The model in another tool's format. "q" gives the queries that go with UPPAAL's "xml"."""
        if format.lower() == "aig":
            raise ValueError('binary AIGER is not text: ask for "aag"')
        options = {
            "format": format,
            "questions": _questions(properties, files),
            "technique": technique,
            "minimise": minimise,
            "weak": weak,
        }
        return self._session.run(lambda: self._native.convert(options))
