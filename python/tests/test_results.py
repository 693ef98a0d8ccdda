import ast
import types
import typing
from pathlib import Path
from xml.etree import ElementTree

import pytest

import quia
from quia import results as records

HOSTILE = "</pre><script>&"


def records_in(value):
    if isinstance(value, records.Record):
        yield value
        value = tuple(vars(value).values())
    for item in value if isinstance(value, tuple | list) else ():
        yield from records_in(item)


def fits(value, hint):
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Literal:
        return value in parts
    if origin is tuple and isinstance(value, tuple):
        wanted = parts[:1] * len(value) if parts[-1] is Ellipsis else parts
        return len(wanted) == len(value) and all(map(fits, value, wanted))
    if origin in (types.UnionType, typing.Union):
        return any(fits(value, part) for part in parts)
    return type(value) is hint


def test_each_record_has_the_fields_and_types_that_its_class_declares(results):
    seen = set()
    for record in records_in(results):
        hints = typing.get_type_hints(type(record))
        assert vars(record).keys() == hints.keys()
        assert [name for name, hint in hints.items() if not fits(getattr(record, name), hint)] == []
        seen.add(type(record))
    declared = {each for each in vars(records).values() if isinstance(each, type) and not each.__subclasses__()}
    assert {each for each in declared if issubclass(each, records.Record)} - seen == {records.StateTable}


def test_the_stub_declares_what_the_module_has():
    def declared(body):
        names = {
            node.target.id if isinstance(node, ast.AnnAssign) else getattr(node, "name", "_"): node for node in body
        }
        return {name: node for name, node in names.items() if name[0] != "_"}

    def public(scope):
        return {name for name in vars(scope) if name[0] != "_"}

    stub = declared(ast.parse(Path("python/quia/_core.pyi").read_text()).body)
    assert stub.keys() == public(quia._core)
    for name, node in stub.items():
        if isinstance(node, ast.ClassDef):
            assert declared(node.body).keys() == public(getattr(quia._core, name))


def test_a_result_cannot_be_changed(lake):
    with pytest.raises(AttributeError):
        lake.check("AG Veg+")[0].result = "holds"


def test_pandas_takes_every_table(lake, results):
    pandas = pytest.importorskip("pandas")
    tables = [each.table() for each in [*results, lake.graph(), lake.states()] if hasattr(each, "table")]
    assert len(tables) == 11
    assert all(len(pandas.DataFrame(table)) > 0 for table in tables)
    assert pandas.DataFrame(lake.states("Veg-").table()).query("Farm and Fish and not Veg").shape == (7, 7)
    assert list(pandas.DataFrame(lake.states("FALSE").table(over="Veg")).columns) == ["Veg"]


def words_in(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


def test_pictures_show_what_they_are_of(lake, tmp_path):
    verdict = lake.check("AG Veg+")[0]
    told = quia.load("examples/causes/cooling.rr").why(effect="Hot+", faults="fail*")[0]
    for picture, words in [
        (verdict.picture(), "AG Veg+ fails"),
        (verdict.trace.picture(), "predation"),
        (lake.graph(verdict.trace), "grazing"),
        (lake.tree(1), "runoff"),
        (lake.influences(), "algae bloom"),
        (lake.components().split(safe="AG Veg+"), "yes: safe"),
        (told.picture(), "overheat"),
        (told.fault_tree(), "fail_power"),
        (quia.load("examples/timed/crossing.xml").automata(), "Closing"),
    ]:
        assert words in words_in(picture._repr_svg_())
    verdict.picture().save(tmp_path / "trace.png")
    assert (tmp_path / "trace.png").read_bytes().startswith(b"\x89PNG")


def test_a_large_graph_is_not_laid_out_unasked():
    graph = quia.from_text("MODULE main VAR x: 0..100; ASSIGN next(x) := x;", "smv").graph(max_states=200)
    assert (graph._repr_svg_(), repr(graph)) == (None, "<StateGraph of 101 nodes>")


def test_a_label_stays_text():
    model = quia.from_text(f'des (0, 1, 2)\n(0, "{HOSTILE}", 1)\n', "aut")
    assert HOSTILE in words_in(model.graph()._repr_svg_())
    page = model.why(effect="id = 1")._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<img" in page


def test_bytes_that_are_not_utf8_can_be_shown():
    model = quia.from_text(b"a:\n  X+: caf\xe9\nrules:\n  X+ >> X-\n", "rr")
    assert "caf" in str(model.check("AG X+")).encode().decode()
