import gc
import itertools
import random
import subprocess

import pytest

import quia


def random_rules(seed):
    dice = random.Random(seed)
    names = [f"V{i}" for i in range(6)]

    def side():
        return ", ".join(name + dice.choice("+-") for name in dice.sample(names, dice.randint(1, 2)))

    variables = "".join(f"  {name}{dice.choice('+-*')}: a species\n" for name in names)
    return quia.from_text(f"all:\n{variables}rules:\n" + "".join(f"  {side()} >> {side()}\n" for _ in range(8)), "rr")


def random_graph(seed):
    dice = random.Random(seed)
    steps = [(0, 1), *((dice.randrange(40), dice.randrange(40)) for _ in range(70))]
    return quia.from_text("des (0, 71, 40)\n" + "".join(f'({a}, "a", {b})\n' for a, b in steps), "aut")


def members(states):
    rows = [tuple(state.values()) for state in states]
    assert len(rows) == len(set(rows)) == len(states)
    return set(rows)


def closure(start, pairs):
    while more := {b for a, b in pairs if a in start} - start:
        start = start | more
    return start


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    ("make", "first", "second"),
    [(random_rules, "V0+", "EF (V1+ & V2-)"), (random_graph, "EX EX EX TRUE", "AX !EF id = 1")],
)
def test_sets_agree_with_the_listed_graph(make, first, second, seed):
    model = make(seed)
    graph = model.graph()
    nodes = [node.values for node in graph.nodes]
    steps = {(nodes[edge.from_], nodes[edge.to]) for edge in graph.edges}
    back = {(b, a) for a, b in steps}
    a, b = model.states(first), model.states(second)
    x, y = members(a), members(b)

    assert members(model.states()) == set(nodes)
    assert members(model.initial()) == {node.values for node in graph.nodes if node.initial}
    assert members(model.dead_ends()) == set(nodes) - {source for source, _ in steps}
    assert [members(each) for each in (a & b, a | b, a - b, a ^ b, ~a)] == [x & y, x | y, x - y, x ^ y, set(nodes) - x]
    assert [a == b, a <= b, a < b, a >= b, a > b, bool(a)] == [x == y, x <= y, x < y, x >= y, x > y, bool(x)]
    assert members(a.successors()) == {target for source, target in steps if source in x}
    assert members(a.predecessors()) == {source for source, target in steps if target in x}
    assert (members(a.future()), members(a.past())) == (closure(x, steps), closure(x, back))
    assert a.past() == model.states(f"EF ({first})")
    future = {node: closure({node}, steps) for node in nodes}
    assert members(model.attractors()) == {node for node in nodes if all(node in future[n] for n in future[node])}
    cyclic = {source for source, target in steps if source in future[target]}
    assert members(model.states().hull()) == closure(cyclic, steps) & closure(cyclic, back)


def test_a_description_picks_out_its_set(lake):
    states = lake.states("AG Veg+")
    assert repr(states) == "<8 states: Veg+ & (Farm- | Fish-)>"
    assert lake.states(states.describe().description) == states
    assert len({states, ~~states, ~states}) == 2
    assert (states & lake.initial()).table(over=["Fish", "Farm"]) == {
        "Fish": [False, False, True],
        "Farm": [False, True, False],
    }


def test_a_huge_set_is_counted_and_listed_lazily():
    states = quia.from_text("MODULE main VAR x: unsigned word[100];", "smv").states()
    assert states.count() == 2**100
    assert [state["x"] for state in itertools.islice(states, 500)] == list(range(500))
    with pytest.raises(quia.Error, match="more than 10 rows"):
        states.table(max_rows=10)


def test_a_count_may_have_more_digits_than_python_reads():
    model = quia.from_text("MODULE main VAR x: array 1..15000 of boolean;", "smv")
    assert model.states().count() == 2**15000
    assert str(model.count()).startswith("reachable states  2817")


def test_a_set_outlives_its_model_and_the_diagrams_of_checks():
    latches = "".join(
        f"VAR x{i}: boolean; ASSIGN init(x{i}) := FALSE; next(x{i}) := {{x{i}, TRUE}};" for i in range(40)
    )
    model = quia.from_text(f"MODULE main {latches} SPEC EF x2", "smv")
    states = model.states("AG x3")
    assert model.check("AG (x1 -> AG x1)")
    assert model.check(timeout=1e-9)[0].result == "unknown"
    assert states == model.states("x3")
    del model
    gc.collect()
    assert states.count() == 2**39


def test_what_is_no_set_is_refused(lake):
    with pytest.raises(quia.Error, match="different models"):
        lake.states() & quia.load("examples/lake.rr", off="bloom").states()
    with pytest.raises(quia.Error, match="CTL or the mu-calculus"):
        lake.states("G Veg+")
    with pytest.raises(quia.Error, match="no variable `Vge`"):
        lake.states().table(over="Vge")
    with pytest.raises(quia.Error, match="timed model"):
        quia.load("examples/timed/crossing.xml").states()
    with pytest.raises(quia.Error, match="not a graph"):
        random_graph(0).components()
    with pytest.raises(TypeError):
        lake.states() & {1}


def test_a_split_gives_a_new_graph_and_keeps_the_numbers_of_the_rest(lake):
    whole = lake.components()
    split = whole.split("AG Veg+", lost=lake.states("AG Veg-"))
    assert (list(whole), list(split)) == ([1], [2, 4, 5])
    assert split[4] == lake.states("AG Veg-")
    assert (split.table()["AG Veg+"], split.table()["lost"]) == (["all", "none", "none"], ["none", "all", "none"])
    assert split.edge_table() == {"from": [5], "to": [4], "by": ["C1"], "tags": [("shade",)]}

    finer = split.split("Alg+", "Zoo+", among=5)
    assert (len(finer), finer[2], finer[4]) == (6, split[2], split[4])
    merged = finer.merge(*(number for number in finer if number > 5))
    assert (len(merged), merged[max(merged)]) == (3, split[5])
    assert list(split.split("Alg+", among=[])) == list(split)


def test_components_print_as_on_the_command_line(lake):
    steps = ["--split", "AG Veg+", "--split", "3: SCC", "--merge", "2,4", "--over", "Veg,Alg"]
    shown = subprocess.run(["build/release/quia", "states", "examples/lake.rr", *steps], capture_output=True, text=True)
    assert (
        f"{lake.components(over=['Veg', 'Alg']).split('AG Veg+').split('SCC', among=3).merge(2, 4)}\n" == shown.stdout
    )


def test_a_bad_step_is_refused(lake):
    whole = lake.components()
    for step in (lambda: whole.split("INIT", among=7), lambda: whole.merge(1, 7)):
        with pytest.raises(quia.Error, match="no component 7"):
            step()
    with pytest.raises(quia.Error, match="needs a formula"):
        whole.split("")
    with pytest.raises(TypeError, match="a name"):
        whole.split(lake.initial())
