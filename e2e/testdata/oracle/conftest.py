from collections import Counter
from contextlib import ExitStack

import kernels
import pytest

_counts = Counter()


@pytest.fixture
def count():
    """Adds one to a figure that is printed at the end."""
    return lambda what: _counts.update([what])


@pytest.fixture(scope="session", autouse=True)
def numpy_kernels():
    with ExitStack() as stack:
        for handle in kernels.register():
            stack.callback(handle.remove)
        yield


def pytest_terminal_summary(terminalreporter):
    passed = Counter(report.location[0] + ": passed" for report in terminalreporter.stats.get("passed", []))
    for what, number in sorted((_counts + passed).items()):
        terminalreporter.write_line(f"{number:5} {what}")
