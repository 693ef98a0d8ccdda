from pathlib import Path

import pytest

import quia

ROOT = Path(__file__).parents[2]


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::quia.ModelWarning")


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture
def lake(in_the_checkout):
    return quia.load("examples/lake.rr")


@pytest.fixture
def endless():
    """Its states are found one at a time, and there are 2^60."""
    counter = "VAR x: unsigned word[60]; ASSIGN init(x) := 0ud60_0; next(x) := x + 0ud60_1;"
    return quia.from_text(f"MODULE main {counter} SPEC AG EF x = 0ud60_0", "smv")


@pytest.fixture
def results(lake):
    """Between them, they hold every kind of record."""
    crossing = quia.load("examples/timed/crossing.xml")
    fire, ban = quia.load("examples/borana/fire.rr"), quia.load("examples/borana/ban.rr")
    checked = lake.check("AG Veg+", "EF Veg-")
    return [
        checked,
        checked[0].trace,
        crossing.check(),
        crossing.check("After {Train.Near}, it is never the case that {Train.Inside} holds between 1 and 9."),
        quia.load("examples/crossing/crossing.rr").why(effect="Tin+ & Cin+", faults="Gf", projection=True, full=True),
        lake.count("AG Veg+", attractors=True),
        lake.components().split("AG Veg+", "AG Veg-").graph,
        lake.influences(),
        fire.compare(ban),
        fire.suggest(ban, most=1),
        lake.replay(checked[0].trace),
    ]
