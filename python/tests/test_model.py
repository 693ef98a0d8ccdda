import subprocess
from fractions import Fraction

import pytest

import quia


def command_line(*arguments):
    return subprocess.run(["build/release/quia", *arguments], capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "path", ["locks.smv", "exercise/async.smv", "exercise/sync.smv", "timed/crossing.xml", "timed/door.xta"]
)
def test_a_check_answers_as_the_command_line_does(path):
    properties = ["A[] not deadlock", "A[] false"] if path.endswith(".xta") else []
    report = quia.load(f"examples/{path}").check(*properties)
    options = [word for text in properties for word in ("-p", text)]
    assert len(report) > 0
    assert f"{report}\n" == command_line("check", f"examples/{path}", *options)
    assert report.json() == command_line("check", f"examples/{path}", *options, "--json")


def test_causes_are_those_of_the_command_line():
    path = "examples/crossing/crossing.rr"
    report = quia.load(path).why(effect="Tin+ & Cin+", faults="Gf", words=5, full=True)
    options = ["--effect", "Tin+ & Cin+", "--faults", "Gf", "--words", "5", "--full"]
    assert report.json() == command_line("why", path, *options, "--json")
    assert report.text(full=True) + "\n" == command_line("why", path, *options)
    assert report.table()["orders"] == [20, 3]
    assert report.complete


def test_counts_are_those_of_the_command_line(lake):
    report = lake.count("AG Veg+", attractors=True)
    assert (report.reachable, report.attractors, report.sets[0].initial_states) == (27, 4, 3)
    assert report.json() == command_line("states", "examples/lake.rr", "-p", "AG Veg+", "--attractors", "--json")


def test_why_explains_a_failure_and_says_when_it_stops_early():
    model = quia.load("examples/crossing/crossing.rr")
    report = model.why("AG !(Tin+ & Cin+)", max_causes=1)
    assert (report[0].verdict.result, len(report.causes), report.complete) == ("fails", 1, False)
    with pytest.raises(TypeError, match="not both"):
        model.why("AG Tin-", effect="Tin+")


def test_a_verdict_is_true_only_if_it_holds(lake):
    report = lake.check("EF Veg+", "AG Veg+")
    assert [bool(verdict) for verdict in report] == [True, False]
    assert not report
    assert lake.check("EF Veg+")
    with pytest.raises(TypeError, match="has a value"):
        bool(quia.load("examples/timed/crossing.xml").check(stored=5)[0])


def test_an_unknown_verdict_is_neither_true_nor_false(endless):
    report = endless.check(timeout=0.05)
    assert (report[0].result, report.status) == ("unknown", "undecided")
    for answer in (report, report[0]):
        with pytest.raises(quia.Stopped, match="time limit"):
            bool(answer)
    with pytest.raises(quia.Stopped, match="time limit"):
        endless.states(timeout=0.05)


def test_a_model_with_no_run_warns_and_is_not_true():
    model = quia.from_text("MODULE main VAR x: boolean; INIT x & !x", "smv")
    with pytest.warns(quia.ModelWarning):
        report = model.check("AG x")
    with pytest.raises(quia.Stopped):
        bool(report)


def test_an_error_in_a_model_has_its_place(tmp_path):
    path = tmp_path / "a pond.rr"
    path.write_bytes(b"pond:\r\n  Fish+: caf\xe9\r\nrules:\r\n  Fish+ >> Fisj-\r\n")
    with pytest.raises(quia.Error) as caught:
        quia.load(path)
    assert (caught.value.file, caught.value.line, caught.value.column) == (str(path), 4, 12)
    assert "Fish+ >> Fisj-" in str(caught.value)
    with pytest.raises(FileNotFoundError):
        quia.load(tmp_path / "none.rr")


def test_an_error_in_one_property_keeps_the_other_verdicts(lake):
    with pytest.raises(quia.Error, match="did you mean `Veg`") as caught:
        lake.check("EF Veg+", "AG Vg+")
    assert (caught.value.file, caught.value.column) == ("<property 2>", 4)
    assert [verdict.result for verdict in caught.value.report] == ["holds", "error"]


def test_options_change_the_model():
    def count(path, **options):
        return quia.load(f"examples/{path}", **options).states().count()

    assert count("lake.rr", init="Farm- & Fish- & Nut- & Alg- & Veg+ & Pike+ & Zoo+") == 1
    assert count("borana/ban.rr", off="encroachment") == 2
    assert count("lake.rr", compact=True) == 25
    assert count("patches.mrr", define={"N": 2}) < count("patches.mrr")
    assert (count("buffers.ccs", process="Empty"), count("buffers.ccs", process="Cell")) == (3, 2)
    swap = "a, b\nb, a\n"
    assert not quia.from_text(swap, "bnet", synchronous=True).check("AF (a <-> b)")
    assert quia.from_text(swap, "bnet").check("AF (a <-> b)")


def test_properties_come_from_files_and_from_the_model():
    assert len(quia.load("examples/timed/fischer.xta").check(files="examples/timed/fischer.q")) == 3
    assert [v.name for v in quia.load("examples/locks.smv").check(stored=["can_work", 1])] == ["can_work", "exclusive"]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda model: quia.load("examples/lake.rr", initial="Veg+"), TypeError),
        (lambda model: model.check("EF Veg+", timeout=0), ValueError),
        (lambda model: model.check("EF Veg+", timeout=float("nan")), ValueError),
        (lambda model: model.check(["EF Veg+"]), ValueError),
        (lambda model: model.graph(depth=-1), ValueError),
        (lambda model: model.graph(model), TypeError),
        (lambda model: model.compare(model, "looks"), ValueError),
        (lambda model: model.automata(), ValueError),
        (lambda model: model.convert("aig"), ValueError),
        (lambda model: model.check("EF Veg+", engine="steam"), quia.Error),
        (lambda model: model.check("EF Veg+")[0].picture(), ValueError),
    ],
)
def test_a_bad_argument_is_refused(lake, call, error):
    with pytest.raises(error):
        call(lake)


def test_a_trace_is_saved_loaded_and_replayed(lake, tmp_path):
    trace = lake.check("AG Veg+")[0].trace
    trace.save(tmp_path / "collapse.json")
    assert lake.replay(*quia.load_traces(tmp_path / "collapse.json"))
    assert not quia.load("examples/lake.rr", off="bloom").replay(trace)


def test_a_seed_repeats_a_simulation(lake):
    trace = lake.simulate(6, seed=3, constraint="Farm+ & Fish-")
    assert len(trace.steps) == 7
    assert trace == lake.simulate(6, seed=3, constraint="Farm+ & Fish-")
    assert lake.replay(trace)


def test_a_timed_table_has_exact_times():
    table = quia.load("examples/timed/crossing.xml").check(stored=3)[0].trace.table()
    assert (table["delay"], table["Train"]) == ([0, 0, 4], ["Far", "Near", "Inside"])
    assert isinstance(table["Gate.y"][-1], Fraction)


def test_wide_numbers_and_clashing_names_keep_their_columns():
    top = 2**64 - 1
    model = quia.from_text(f"MODULE main VAR event: unsigned word[64]; INVAR event = 0ud64_{top}", "smv")
    assert model.check("AG event = 0ud64_0")[0].trace.table() == {"event": [""], "event_": [top]}


def test_models_are_compared_and_converted():
    def buffer(process):
        return quia.load("examples/buffers.ccs", process=process)

    assert buffer("Empty").compare(buffer("Chain"), weak=True)
    assert buffer("Empty").compare(buffer("Chain")).formula
    copy = quia.from_text(buffer("Chain").convert("aut", minimise=True, weak=True), "aut")
    assert copy.states().count() == 3
    assert copy.compare(copy)


def test_an_export_takes_files_and_a_technique(tmp_path):
    (tmp_path / "r.txt").write_text("After {alarm}, it is never the case that {Door.Open} holds.\n")
    door = "examples/timed/door.xta"
    command_line("convert", door, tmp_path / "r.txt", "--technique", "observer", "-o", tmp_path / "out.xml")
    queries = quia.load(door).convert("q", files=tmp_path / "r.txt", technique="observer")
    assert queries == (tmp_path / "out.q").read_text()
    assert queries != quia.load(door).convert("q", files=tmp_path / "r.txt")
