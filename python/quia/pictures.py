"""Pictures, laid out by Graphviz."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from . import _core

FilePath = str | os.PathLike[str]

# A notebook shows a larger graph as text, since its layout is slow and cannot be read.
MOST_NODES_SHOWN = 100


class Picture:
    """A picture in the DOT language. A notebook displays it."""

    def __init__(self, dot: str) -> None:
        self.dot = dot

    def save(self, path: FilePath) -> None:
        """The extension picks the format: .svg, .png, .pdf or .dot."""
        _core.save_picture(self.dot, os.fsencode(path))

    def svg(self) -> str:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.svg")
            self.save(path)
            return path.read_text(encoding="utf-8", errors="replace")

    def _repr_svg_(self) -> str:
        return self.svg()
