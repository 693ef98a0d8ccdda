"""Calls into the library: one at a time on each model, under its limits, and open to Ctrl-C."""

from __future__ import annotations

import contextlib
import queue
import threading
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from . import _core
from .errors import Error, Stopped

T = TypeVar("T")
Names = str | Iterable[str]


def listed(names: Names) -> list[str]:
    """A lone string is one name, and not its letters."""
    return [names] if isinstance(names, str) else list(names)


class Limits(NamedTuple):
    timeout: float | None = None
    memory: int | None = None
    threads: int | None = None

    def start(self) -> _core.Call:
        # To the library, zero means no limit.
        for name, value in self._asdict().items():
            if value is not None and not value > 0:
                raise ValueError(f"`{name}` must be positive, or None")
        return _core.Call(self.timeout or 0, int(self.memory or 0), self.threads or 0)


def interruptibly(job: Callable[[], T], call: _core.Call) -> T:
    """Python handles a signal only in the main thread, between its own instructions. So that thread only waits."""
    if threading.current_thread() is not threading.main_thread():
        return job()
    outcome: queue.SimpleQueue[list[T] | BaseException] = queue.SimpleQueue()

    def work() -> None:
        try:
            outcome.put([job()])
        except BaseException as failure:
            outcome.put(failure)

    try:
        threading.Thread(target=work, name="quia").start()
        ended = None
        while ended is None:
            # A signal that another thread receives does not wake this one.
            with contextlib.suppress(queue.Empty):
                ended = outcome.get(timeout=0.1)
    except BaseException:
        call.cancel()
        raise
    if isinstance(ended, BaseException):
        raise ended
    return ended[0]


class Session:
    """The library's model, with the lock that keeps threads out of each other's way."""

    def __init__(self, native: _core.Model, limits: Limits, call: _core.Call) -> None:
        self.native = native
        self.limits = limits
        self._lock = threading.Lock()
        self._call = call  # The model points to it until it is given another.

    def run(self, job: Callable[[], T], timeout: float | None = None, other: Session | None = None) -> T:
        call = (self.limits if timeout is None else self.limits._replace(timeout=timeout)).start()

        def in_turn() -> T:
            with contextlib.ExitStack() as held:
                for session in sorted({self, other or self}, key=id):
                    held.enter_context(session._lock)
                    session.native.set_limits(call)
                    session._call = call
                return job()

        try:
            return interruptibly(in_turn, call)
        except (Error, Stopped) as failure:
            # The way through the threads says nothing about the user's input.
            raise failure.with_traceback(None) from None
