"""Docs and defaults come back from Python as the specs have them."""

import inspect
import json
from pathlib import Path

import lib

functions = {f._op.name: f for f in vars(lib).values() if hasattr(f, "__wrapped__")}
for op in json.loads(Path("expected.json").read_text(encoding="utf-8")):
    function = functions[op["Name"]]
    # A docstring's lines are indented as its function is.
    lines = [line.strip(" \t") for line in op["Doc"].split("\n")]
    assert [line.strip(" \t") for line in function.__doc__.lstrip().split("\n")][: len(lines)] == lines, (
        op,
        function.__doc__,
    )
    defaults = [parameter.default for parameter in inspect.signature(function).parameters.values()]
    assert {place: defaults[int(place)] for place in op["Strings"]} == op["Strings"], op
