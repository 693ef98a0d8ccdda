"""Times every command on every kind of model, by the command line, Python and HTTP, on a small and a large input.

All the models are one delay line: cell 0 flips freely, and each other cell may copy the one before it. So n cells have
2^n states in every language, and a figure can be held against its neighbours. Each figure includes reading the model.
A cell is empty where there is no such command. `patterns` takes no model, and stands in the first column.
"""

import argparse
import http.client
import itertools
import json
import os
import resource
import subprocess
import tempfile
import time
import urllib.parse
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import quia

COMMANDS = ["check", "states", "why", "draw", "simulate", "replay", "convert", "compare", "suggest", "patterns"]
ROUTES = ["cli", "python", "http"]
CELLS = {"small": 7, "large": 15}
STEPS = {"small": 20, "large": 2000}
MOST_CELLS_DRAWN = 12
TIMED = ("xta", "xml", "tck")
GRAPHS = ("aut", "dot", "ccs")


def smv(n: int) -> str:
    lines = ["MODULE cell(source) VAR on : boolean; ASSIGN init(on) := FALSE; next(on) := source;"]
    lines += ["MODULE main VAR x0 : process cell(!x0.on);"]
    return "\n".join(lines + [f"  x{i} : process cell(x{i - 1}.on);" for i in range(1, n)])


def rr(n: int) -> str:
    lines = ["cells:", *(f"  x{i}-: cell" for i in range(n)), "rules:", "  x0- >> x0+", "  x0+ >> x0-"]
    return "\n".join(lines + [f"  x{i - 1}{sign} >> x{i}{sign}" for i in range(1, n) for sign in "+-"])


def mrr(n: int) -> str:
    lines = [
        "variables:",
        f"  {{0..1}}[{n}] x = 0: cells",
        "rules:",
        "  x[0] == 0 >> x[0] = 1",
        "  x[0] == 1 >> x[0] = 0",
    ]
    return "\n".join([*lines, "  x[i] != x[j] >> x[j] = x[i] for any i, j if j == i + 1"])


def bnet(n: int) -> str:
    return "\n".join(["x0, !x0", *(f"x{i}, x{i - 1}" for i in range(1, n))])


def edges(n: int) -> Iterator[tuple[int, str, int]]:
    """A graph has no variables, so a loop `lit` shows that the last cell is on."""
    for state in range(1 << n):
        for i in range(n):
            if i == 0 or (state >> i ^ state >> (i - 1)) & 1:
                yield state, f"{'down' if state >> i & 1 else 'up'}{i}", state ^ 1 << i
        if state >> (n - 1):
            yield state, "lit", state


def aut(n: int) -> str:
    lines = [f'({source},"{label}",{target})' for source, label, target in edges(n)]
    return "\n".join([f"des (0,{len(lines)},{1 << n})", *lines])


def dot(n: int) -> str:
    lines = [f's{source} -> s{target} [label="{label}"];' for source, label, target in edges(n)]
    return "\n".join(["digraph line {", "__start0 -> s0;", *lines, "}"])


def ccs(n: int) -> str:
    lines = []
    for i in range(n):
        off, on = (f" + 'down{i + 1}.Off{i}", f" + 'up{i + 1}.On{i}") if i + 1 < n else ("", f" + lit.On{i}")
        lines += [f"Off{i} = up{i}.On{i}{off};", f"On{i} = down{i}.Off{i}{on};"]
    hidden = ", ".join(f"up{i}, down{i}" for i in range(1, n))
    return "\n".join([*lines, f"Line = ({' | '.join(f'Off{i}' for i in range(n))}) \\ {{{hidden}}};"])


def moves(n: int) -> list[tuple[str, str]]:
    """A guard and an update for each cell. The first one rests between its flips."""
    return [
        ("t >= 1", "x[0] = 1 - x[0], t = 0"),
        *((f"x[{i}] != x[{i - 1}]", f"x[{i}] = x[{i - 1}]") for i in range(1, n)),
    ]


def xta(n: int) -> str:
    lines = [f"clock t; int[0, 1] x[{n}];"]
    for i, (guard, update) in enumerate(moves(n)):
        lines += [f"process P{i}() {{ state s; init s; trans s -> s {{ guard {guard}; assign {update}; }}; }}"]
    return "\n".join([*lines, f"system {', '.join(f'P{i}' for i in range(n))};"])


def xml(n: int) -> str:
    lines = [f"<nta><declaration>clock t; int[0, 1] x[{n}];</declaration>"]
    for i, (guard, update) in enumerate(moves(n)):
        lines += [
            f'<template><name>P{i}</name><location id="s"><name>s</name></location><init ref="s"/>',
            f'<transition><source ref="s"/><target ref="s"/><label kind="guard">{guard.replace(">", "&gt;")}</label>',
            f'<label kind="assignment">{update}</label></transition></template>',
        ]
    return "\n".join([*lines, f"<system>system {', '.join(f'P{i}' for i in range(n))};</system></nta>"])


def tck(n: int) -> str:
    lines = ["system:line", "event:copy", "clock:1:t", f"int:{n}:0:1:0:x"]
    for i, (guard, update) in enumerate(moves(n)):
        lines += [f"process:P{i}", f"location:P{i}:s{{initial:}}"]
        lines += [f"edge:P{i}:s:s:copy{{provided: {guard} : do: {update.replace(',', ';')}}}"]
    return "\n".join(lines)


WRITERS = {writer.__name__: writer for writer in (smv, rr, mrr, bnet, aut, dot, ccs, xta, xml, tck)}


class Unfinished(Exception):
    """The cap came first."""


@dataclass
class Input:
    """A model's file, and what is asked of it."""

    folder: Path
    kind: str
    cells: int
    steps: int

    @property
    def path(self) -> Path:
        return self.folder / f"line{self.cells}.{self.kind}"

    def write(self) -> None:
        if not self.path.exists():
            self.path.write_text(WRITERS[self.kind](self.cells) + "\n")

    @property
    def init(self) -> str:
        """A network starts anywhere unless it is told."""
        return " & ".join(f"!x{i}" for i in range(self.cells)) if self.kind == "bnet" else ""

    @property
    def lit(self) -> str:
        """That the last cell is on."""
        last = self.cells - 1
        if self.kind in GRAPHS:
            return "<lit>true"
        return {"smv": f"x{last}.on", "rr": f"x{last}+", "bnet": f"x{last}"}.get(self.kind, f"x[{last}] == 1")

    @property
    def properties(self) -> list[str]:
        """The first holds, and the others fail."""
        return [
            "A[] not deadlock" if self.kind in TIMED else f"AG EF {self.lit}",
            f"AG !({self.lit})",
            f"F ({self.lit})",
        ]

    @property
    def target(self) -> Literal["xml", "aut"]:
        return "xml" if self.kind in TIMED else "aut"

    def takes(self, command: str) -> bool:
        return not ((command == "compare" and self.kind in TIMED) or (command, self.kind) == ("convert", "tck"))


def chain(given: Input) -> list[str]:
    """The links of a sentence for `patterns`, which needs no model."""
    return [f"x{i}" for i in range(given.cells // 3)]


Job = Callable[[], object]


class Routes:
    """Each route gives the job for a cell, or None if it has no such command."""

    def __init__(self, program: str, cap: float, server: "subprocess.Popen[str]") -> None:
        assert server.stdout is not None
        self.program = program
        self.cap = cap
        self.address = urllib.parse.urlsplit(server.stdout.readline().strip())
        self.names = itertools.count()

    def run(self, command: str, given: Input, *options: str | Path) -> None:
        model = [given.path, "--timeout", str(self.cap), *(["--init", given.init] if given.init else [])]
        line = [self.program, command, *([] if command == "patterns" else model), *options]
        ended = subprocess.run([str(word) for word in line], capture_output=True, text=True)
        if ended.returncode == 3:
            raise Unfinished
        if ended.returncode != (1 if command == "check" else 0):
            raise RuntimeError(f"{line} gave {ended.returncode}: {ended.stdout}{ended.stderr}")

    def walk(self, given: Input) -> Path:
        path = given.folder / f"{given.kind}{given.cells}.json"
        if not path.exists():
            self.run("simulate", given, "-k", str(given.steps), "--seed", "1", "--save", path)
        return path

    def cli(self, command: str, given: Input) -> Job | None:
        responses = " followed by ".join("{" + link + "}" for link in chain(given))
        options: dict[str, list[str | Path]] = {
            "check": [word for text in given.properties for word in ("-p", text)],
            "states": ["-p", given.lit],
            "why": ["--effect", given.lit],
            "draw": ["--max-states", "5000", "-o", given.folder / "drawn.dot"],
            "simulate": ["-k", str(given.steps), "--seed", "1"],
            "replay": [self.walk(given)] if command == "replay" else [],
            "convert": ["-o", given.folder / f"converted.{given.target}"],
            "compare": [given.path],
            "suggest": [],
            "patterns": [f"Globally, if {{go}} has occurred then in response {responses} holds."],
        }
        return lambda: self.run(command, given, *options[command])

    def python(self, command: str, given: Input) -> Job | None:
        walk = self.walk(given) if command == "replay" else Path()

        def load() -> quia.Model:
            return quia.load(given.path, init=given.init, timeout=self.cap)

        jobs: dict[str, Job] = {
            "check": lambda: load().check(*given.properties),
            "states": lambda: load().count(given.lit),
            "why": lambda: load().why(effect=given.lit),
            "draw": lambda: load().automata() if given.kind in TIMED else load().graph(max_states=5000).picture(),
            "simulate": lambda: load().simulate(given.steps, seed=1),
            "replay": lambda: load().replay(*quia.load_traces(walk)),
            "convert": lambda: load().convert(given.target),
            "compare": lambda: load().compare(load()),
            "suggest": lambda: load().suggest(),
        }
        return jobs.get(command)

    def http(self, command: str, given: Input) -> Job | None:
        requests: dict[str, dict[str, Any]] = {
            "check": {"ask": "check", "properties": given.properties},
            "why": {"ask": "why", "formula": given.lit},
            "draw": {"ask": "graph"},
            "simulate": {"ask": "simulate", "choices": [0] * (given.steps + 1)},
            "patterns": {
                "ask": "compose",
                "draft": {"pattern": "response chain, several responses", "slots": {"P": ["go"], "S": chain(given)}},
            },
        }
        if given.kind not in TIMED + GRAPHS:
            requests["states"] = {"ask": "components", "cuts": [{"by": given.lit}]}
        if command not in requests:
            return None
        # A new name keeps the server from using the model that it holds.
        model = {"name": f"{next(self.names)}.{given.kind}", "text": given.path.read_text(), "initial": given.init}
        body = json.dumps(requests[command] | {"model": model})

        def ask() -> None:
            connection = http.client.HTTPConnection(self.address.netloc)
            connection.request("POST", self.address.path + "ask", body, {"Content-Type": "application/json"})
            reply = json.loads(connection.getresponse().read().splitlines()[-1])
            connection.close()
            if reply["errors"]:
                raise RuntimeError(f"{command} on {given.kind} gave {reply['errors']}")

        return ask


def processor_time(server: int) -> float:
    """Of this process, the commands that it has run, and the server."""
    ticks = Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()[11:15]
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def figure(job: Job | None, clock: Callable[[], float], cap: float) -> str:
    if job is None:
        return ""
    start, wall = clock(), time.perf_counter()
    try:
        job()
    except (Unfinished, quia.Stopped):
        return "over"
    return "over" if time.perf_counter() - wall >= cap else f"{1000 * (clock() - start):.0f}"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of quia")
    for name, values in {"commands": COMMANDS, "kinds": list(WRITERS), "routes": ROUTES, "sizes": list(CELLS)}.items():
        parser.add_argument(f"--{name}", nargs="+", choices=values, default=values)
    parser.add_argument("--cap", type=float, default=10, help="seconds for each cell")
    parser.add_argument("--cpu", action="store_true", help="give processor time, for a busy machine")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the models")
    return parser.parse_args()


def main() -> None:
    asked = arguments()
    warnings.simplefilter("ignore", quia.ModelWarning)
    serve = [asked.program, "serve", "--port", "0", "--timeout", str(asked.cap)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server,
    ):
        try:
            routes = Routes(asked.program, asked.cap, server)
            clock = (lambda: processor_time(server.pid)) if asked.cpu else time.perf_counter

            def cell(command: str, route: str, kind: str, size: str) -> str:
                cells = min(CELLS[size], MOST_CELLS_DRAWN) if command == "draw" else CELLS[size]
                given = Input(asked.keep or Path(scratch), kind, cells, STEPS[size])
                if not given.takes(command) or (command == "patterns" and kind != asked.kinds[0]):
                    return ""
                given.write()
                return figure(getattr(routes, route)(command, given), clock, asked.cap)

            print(f"| ms, {' / '.join(asked.sizes)} | by | {' | '.join(asked.kinds)} |")
            print("| --- | --- |" + " --: |" * len(asked.kinds))
            for command, route in itertools.product(asked.commands, asked.routes):
                row = [" / ".join(cell(command, route, kind, size) for size in asked.sizes) for kind in asked.kinds]
                row = [figures.strip(" /") for figures in row]
                if any(row):
                    print(f"| {command} | {route} | {' | '.join(row)} |", flush=True)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
