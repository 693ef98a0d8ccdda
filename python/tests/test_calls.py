"""A property file that is a pipe holds a call inside the library until the test writes to it. So nothing is timed."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import quia


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(tmp_path / "properties")
    return tmp_path / "properties"


def test_python_and_other_models_run_during_a_call(lake, pipe):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(lake.check, files=pipe)
        with pipe.open("w") as properties:
            assert quia.load("examples/borana/fire.rr").check("EF Tr-")
            assert not waiting.done()
            properties.write("AG Veg+\n")
        assert waiting.result()[0].result == "fails"


def test_ctrl_c_ends_a_call_and_leaves_the_model_usable(endless, pipe):
    def interrupt():
        pipe.write_text("AG EF x = 0ud60_0\n")
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts a background job with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            endless.check(files=pipe)
    finally:
        signal.signal(signal.SIGINT, before)
    assert len(endless.simulate(2).steps) == 3


def test_threads_take_turns_on_one_model():
    model, other = quia.load("examples/patches.mrr"), quia.load("examples/patches.mrr")

    def ask(number):
        herd = f"meadow[{number % 3}].herd = {number % 4}"
        first, second = (model, other) if number % 2 else (other, model)
        return (model.states(herd).past() - model.initial()).count(), model.check(f"AF {herd}"), first.compare(second)

    alone = [ask(number) for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(ask, list(range(12)) * 3))
    assert [(n, v.status, bool(same)) for n, v, same in together] == [(n, v.status, True) for n, v, _ in alone] * 3
