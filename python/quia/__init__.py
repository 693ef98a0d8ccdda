"""quia checks a model and says why.

>>> import quia
>>> model = quia.load("examples/lake.rr")
>>> model.check("AG Veg+").properties[0].result
'fails'
"""

from . import _core
from .errors import Error, ModelWarning, Stopped
from .model import Model, from_text, load
from .pictures import Picture
from .results import (
    Cause,
    CheckReport,
    CompareReport,
    Diagnostic,
    Explanation,
    ReplayReport,
    StateGraph,
    StatesReport,
    SuggestReport,
    Trace,
    Verdict,
    WhyReport,
    load_traces,
)
from .sets import Components, States

__version__ = _core.version

__all__ = [
    "Cause",
    "CheckReport",
    "CompareReport",
    "Components",
    "Diagnostic",
    "Error",
    "Explanation",
    "Model",
    "ModelWarning",
    "Picture",
    "ReplayReport",
    "StateGraph",
    "States",
    "StatesReport",
    "Stopped",
    "SuggestReport",
    "Trace",
    "Verdict",
    "WhyReport",
    "from_text",
    "load",
    "load_traces",
]
