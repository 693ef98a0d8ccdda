"""Times the same checks in the library and through Python, from loading the file to holding the whole report.

The `bench_python` target runs it with the program that python_overhead.cpp builds. The two sides take turns, and each
keeps its best time, which is the one least disturbed by other work.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import quia

SECONDS_EACH = 4
LEAST_TURNS = 5


def counter(top: int) -> str:
    """Its counterexample has `top` steps, and each must become Python objects."""
    return f"MODULE main VAR x: 0..{top}; ASSIGN init(x) := 0; next(x) := x < {top} ? x + 1 : 0;\nINVARSPEC x < {top}\n"


def blinkers(bits: int) -> str:
    """Its counterexample is wide: each of its steps changes every bit."""
    lines = ["MODULE main VAR n: 0..500; ASSIGN init(n) := 0; next(n) := n < 500 ? n + 1 : n;"]
    lines += [f"VAR b{i}: boolean; ASSIGN init(b{i}) := FALSE; next(b{i}) := !b{i};" for i in range(bits)]
    return "\n".join([*lines, "INVARSPEC n < 500"])


def ring(species: int) -> str:
    """Each species, when present, brings on the next and drives out a distant one."""
    lines = ["species:", *(f"  S{i}{'+' if i == 0 else '-'}: species" for i in range(species)), "rules:"]
    for i in range(species):
        lines += [f"  S{i}+ >> S{(i + 1) % species}+", f"  S{i}+ >> S{(i * 7 + 3) % species}-"]
    return "\n".join(lines)


def in_python(path: str, properties: list[str]) -> tuple[float, int]:
    start = time.perf_counter()
    failures = sum(verdict.result == "fails" for verdict in quia.load(path).check(*properties))
    return time.perf_counter() - start, failures


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(sys.argv[1], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as library,
    ):
        assert library.stdin is not None
        assert library.stdout is not None

        def generated(name: str, text: str) -> str:
            Path(folder, name).write_text(text)
            return str(Path(folder, name))

        fischer = Path("examples/timed/fischer.xta").read_text().replace("N = 3", "N = 7")
        cases: list[tuple[str, list[str]]] = [
            ("examples/locks.smv", []),
            ("examples/lake.rr", ["AG Veg+", "AG EF Veg+"]),
            ("examples/crossing/crossing.ccs", ["[true*]<true>true"]),
            ("examples/timed/crossing.xml", []),
            (generated("fischer-7.xta", fischer), ["A[] not deadlock"]),
            (generated("ring-36.rr", ring(36)), ["AG EF S0+", "AG (S1+ -> AF S2+)"]),
            (generated("counter-20000.smv", counter(20_000)), []),
            (generated("blinkers-200.smv", blinkers(200)), []),
        ]
        print("| model | library, ms | Python, ms | more, ms | more, % |\n| --- | ---: | ---: | ---: | ---: |")
        for path, properties in cases:
            native: list[float] = []
            python: list[float] = []
            end = time.perf_counter() + SECONDS_EACH
            while len(native) < LEAST_TURNS or time.perf_counter() < end:
                print(path, *properties, sep="\t", file=library.stdin, flush=True)
                seconds, expected = library.stdout.readline().split()
                taken, failures = in_python(path, properties)
                if failures != int(expected):
                    sys.exit(f"{path}: {failures} properties fail in Python, and {expected} in the library")
                native.append(1000 * float(seconds))
                python.append(1000 * taken)
            base, own = min(native), min(python)
            print(f"| {Path(path).name} | {base:.1f} | {own:.1f} | {own - base:.1f} | {100 * (own / base - 1):.0f} |")


if __name__ == "__main__":
    main()
