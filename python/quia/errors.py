"""What quia raises."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .results import Diagnostic


class Error(Exception):
    """Bad input. `line` and `column` count from 1, and are 0 if it has no place.

    If other properties were asked about in the same call, `report` has their answers and all the errors.
    """

    def __init__(self, diagnostic: Diagnostic, report: Any = None) -> None:
        super().__init__(diagnostic, report)
        self.diagnostic = diagnostic
        self.report = report
        self.file = diagnostic.file
        self.line = diagnostic.line
        self.column = diagnostic.column
        self.message = diagnostic.message
        self.hint = diagnostic.hint

    def __str__(self) -> str:
        diagnostics = self.report.errors if self.report is not None else [self.diagnostic]
        return "\n".join(each.text("error") for each in diagnostics)


class Stopped(Exception):
    """There is no answer: a limit came first."""


class ModelWarning(UserWarning):
    """Something about a model or a property that may not be meant, such as a dead end."""
