import pickle
import re
from pathlib import Path

import pytest

import quia


def copied(value):
    return pickle.loads(pickle.dumps(value))


def test_results_come_back_whole(results):
    for result in results:
        assert (copied(result), repr(copied(result))) == (result, repr(result))


def test_a_model_carries_its_text_and_options(tmp_path):
    path = tmp_path / "lake.rr"
    path.write_bytes(Path("examples/lake.rr").read_bytes())
    model = quia.load(path, off="shade")
    path.unlink()
    assert copied(model).check("AG Veg+")


def test_an_included_file_is_found_from_another_folder(tmp_path, monkeypatch):
    (tmp_path / "size.h").write_text("#define TOP 6\n")
    (tmp_path / "m.smv").write_text('#include "size.h"\nMODULE main VAR x: 0..TOP;\n')
    monkeypatch.chdir(tmp_path)
    model = quia.load("m.smv")
    monkeypatch.chdir("/")
    assert copied(model).states().count() == 7


@pytest.mark.parametrize(
    ("path", "formula"), [("patches.mrr", "AF meadow[0].herd = 2"), ("crossing/crossing.ccs", "<car_leaves>true")]
)
def test_sets_that_are_pickled_apart_still_combine(path, formula):
    model = quia.load(f"examples/{path}")
    states = model.states(formula)
    assert 0 < len(states) < len(model.states())
    assert list(copied(states)) == list(states)
    assert copied(states) | copied(~states) == model.states()
    assert not copied(states - states)


def test_what_rests_on_a_changed_include_is_refused(tmp_path):
    (tmp_path / "start.h").write_text("#define START x < 3\n")
    (tmp_path / "m.smv").write_text('#include "start.h"\nMODULE main FROZENVAR x: 0..7; INIT START\n')
    model = quia.load(tmp_path / "m.smv")
    saved = pickle.dumps(model)
    restore, arguments, *_ = model.states().__reduce__()
    assert pickle.loads(saved).states() == model.states()
    (tmp_path / "start.h").write_text("#define START x > 3\n")
    with pytest.raises(quia.Error, match="has changed"):
        pickle.loads(saved)
    other = quia.load(tmp_path / "m.smv")
    with pytest.raises(quia.Error, match="not one of this model"):
        restore(*(other if each is model else each for each in arguments))


def test_components_go_on_where_they_were(lake):
    split = lake.components(over="Veg").split("SCC", safe="AG Veg+")
    assert copied(split).split("INIT").graph == split.split("INIT").graph


def test_an_error_keeps_its_place(lake):
    with pytest.raises(quia.Error) as caught:
        lake.check("AG Vg+")
    assert (copied(caught.value).column, str(copied(caught.value))) == (4, str(caught.value))


def test_dask_workers_check_models_and_send_back_results_sets_and_errors(lake, tmp_path):
    distributed = pytest.importorskip("distributed")
    rules = ["runoff", "uptake", "bloom", "grazing"]
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            processes=True,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=str(tmp_path),
        ) as cluster,
        distributed.Client(cluster, timeout=300) as client,
    ):
        models = [quia.load("examples/lake.rr", off=rule) for rule in rules]
        reports = client.gather(client.map(lambda model: model.check("AG Veg+"), models))
        assert [bool(report) for report in reports] == [True, False, True, False]
        assert models[1].replay(reports[1][0].trace)

        manual = {"quia": quia, "client": client}
        exec(re.search(r"```python\n(.*?)```", Path("docs/python.md").read_text(), re.DOTALL)[1], manual)
        assert [bool(report) for report in manual["reports"]] == [True, True]

        safe, lost = client.gather([client.submit(quia.Model.states, lake, f"AG Veg{sign}") for sign in "+-"])
        assert ~(safe | lost) == lake.states("EF Veg- & Veg+")
        with pytest.raises(quia.Error, match="`Vg` is undefined"):
            client.submit(quia.Model.check, lake, "AG Vg+").result()
