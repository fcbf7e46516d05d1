"""The library's own kernels in Python."""

import importlib
import os


def import_kernels() -> None:
    """Imports each module in the folder kernels, which registers what it defines."""
    folder = os.path.join(os.path.dirname(__file__), "kernels")
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        if name.endswith(".py") and not name.startswith(("_", ".")):
            importlib.import_module(f".kernels.{name.removesuffix('.py')}", __package__)
