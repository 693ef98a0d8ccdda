import doctest

import pytest


def test_the_manual_s_sessions_print_what_is_shown():
    failed, tried = doctest.testfile("docs/python.md", module_relative=False)
    assert (failed, tried > 10) == (0, True)


def test_the_borana_notebook_runs_and_shows_its_results(tmp_path, monkeypatch):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read("examples/borana/borana.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell('" ".join(verdicts.T.to_numpy().flat)'))
    nbclient.NotebookClient(
        notebook, startup_timeout=300, resources={"metadata": {"path": "examples/borana"}}
    ).execute()

    def shown(ending):
        (cell,) = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.endswith(ending)]
        (output,) = cell.outputs
        return output.data

    assert shown(".flat)")["text/plain"] == "'holds holds fails holds fails fails holds holds fails fails'"
    assert shown(".description")["text/plain"] == "'Ban+ & Browse-'"
    assert "mild fire" in shown("fire.graph(lasting.trace)")["image/svg+xml"]
    assert "yes: lost" in shown("\nparts")["image/svg+xml"]
    assert "encroachment" in shown(".edge_table())")["text/html"]
    assert "<img" in shown('"AG Gr-")')["text/html"]
    assert "application/vnd.jupyter.widget-view+json" in shown("\nwizard")
