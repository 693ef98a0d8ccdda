"""The workbench's formula wizard, as a notebook widget. It needs anywidget."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

try:
    import anywidget
    import traitlets
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("the wizard needs anywidget: pip install anywidget", name=missing.name) from None

if TYPE_CHECKING:
    from .model import Model


class Wizard(anywidget.AnyWidget):
    """Its traits follow what is chosen in it. `result` is empty while a slot is."""

    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")

    sentence = traitlets.Unicode().tag(sync=True)
    formula = traitlets.Unicode().tag(sync=True)
    result = traitlets.Unicode().tag(sync=True)

    def __init__(self, model: Model, timeout: float | None) -> None:
        super().__init__()
        self._model = model
        self._timeout = timeout
        self.on_msg(self._answer)

    def _answer(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        # The page waits for each reply before it asks again, so even an interrupted request gets one.
        reply = json.dumps({"errors": [], "warnings": [], "stopped": "interrupted"})
        try:
            request = json.dumps(message["request"])
            reply = self._model._session.run(lambda: self._model._native.answer(request), self._timeout)
        finally:
            self.send({"id": message["id"], "reply": reply})
