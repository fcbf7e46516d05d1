"""Every op runs, and its gradient reaches the kernel that its specs name, with the values that they name.

What to expect is worked out from the parsed specs. Every tensor has one element, which no other has.
"""

import itertools
import json
import re
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pd_ops as pd
import pytest

numbers = itertools.count(1)
counts = Counter()


def load(prefix, *names):
    lines = [line for name in names for line in Path(f"parsed/{name}.parsed.yaml").read_text().splitlines()[1:]]
    ops = [json.loads(line.removeprefix("- ")) | {"prefix": prefix} for line in lines]
    return {prefix + op["name"]: op for op in ops}


DENSE = "ops backward inconsistent/dygraph_ops inconsistent/dygraph_backward fused_ops fused_backward"
SPECS = load("", *DENSE.split()) | load("sparse_", "sparse_ops", "sparse_backward")
FUNCTIONS = {f._op.name: f for f in vars(pd).values() if not isinstance(f, type) and hasattr(f, "_op")}


def spec_of(name):
    return SPECS.get(name) or SPECS[name.removesuffix("_")]


def is_view(spec):
    return bool(spec.get("view")) and len(spec["outputs"]) == 1


def written(name):
    """Returns the input that each output is, if any."""
    spec = spec_of(name)
    views = {} if is_view(spec) else spec.get("view") or {}
    return views | ((spec.get("inplace") or {}) if name.endswith("_") else {})


def make(typename, **options):
    if typename.endswith("[]") or typename == "IntArray":
        return tuple(make(typename.replace("IntArray", "int").removesuffix("[]"), **options) for _ in range(2))
    n = next(numbers)
    if typename == "Tensor":
        return pd.tensor([float(n)], pd.float64, **options)
    kinds = {
        "bool": n % 2 == 0,
        "str": str(n),
        "Place": "cpu",
        "DataType": pd.int8,
        "float": n + 0.5,
        "double": n + 0.5,
    }
    return kinds.get(typename, n)


def plain(value):
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return value.item() if isinstance(value, pd.Tensor) else value


def tensors(value):
    return list(value) if isinstance(value, tuple) else [] if value is None else [value]


class Recorder(ExitStack):
    """Gives ops kernels that note their args, and return new tensors."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def record(self, name):
        spec = spec_of(name)

        def kernel(*args):
            made = {o["name"]: make(o["typename"]) for o in spec["outputs"] if o["name"] not in written(name)}
            self.calls.append((name, plain(args), [plain(made.get(o["name"])) for o in spec["outputs"]]))
            if is_view(spec):
                return pd.Layout((1,))
            return next(iter(made.values())) if len(made) == 1 else tuple(made.values())

        self.enter_context(pd.register_kernel(FUNCTIONS[name], kernel))


def call(name, args):
    results = FUNCTIONS[name](*args)
    return [results] if len(spec_of(name)["outputs"]) == 1 else list(results or ())


def invoked(spec):
    name = spec["prefix"] + spec.get("invoke", {}).get("func", "")
    return name if name in FUNCTIONS else None


def kernel_of(name):
    """Returns the op whose kernel runs for one that has none."""
    return invoked(spec_of(name)) or spec_of(name)["prefix"] + spec_of(name)["name"]


def test_the_library_is_the_eager_api():
    assert {"add", "add_", "sparse_add", "fused_rotary_position_embedding", "embedding_grad"} <= FUNCTIONS.keys()
    assert not {"fc", "reshape_", "scale_grad", "lookup_table"} & FUNCTIONS.keys()
    for name, spec in SPECS.items():
        assert name in FUNCTIONS or "forward" in spec or name in load("", "fused_ops")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_kernel_gets_the_args(name):
    spec = spec_of(name)
    args = [make(p["typename"]) for p in spec["inputs"] + spec["attrs"]]
    given = dict(zip([p["name"] for p in spec["inputs"] + spec["attrs"]], plain(tuple(args)), strict=True))
    with Recorder() as recorder:
        recorder.record(kernel_of(name))
        results = call(name, args)
    ((_, got, made),) = recorder.calls
    check_args(spec, got, given)
    for output, result, value in zip(spec["outputs"], results, made, strict=True):
        if source := written(name).get(output["name"]):
            assert all(a is b for a, b in zip(tensors(result), tensors(args[list(given).index(source)]), strict=True))
        if value is not None and not is_view(spec):
            assert plain(result) == value
    counts["ops"] += 1


def check_args(spec, got, known):
    """Checks a kernel's args, which are the op's own or those of its invoke."""
    if not invoked(spec):
        assert got == tuple(known[p["name"]] for p in spec["inputs"] + spec["attrs"])
        return
    for text, value in zip(re.split(r"\s*,\s*", spec["invoke"]["args"]), got, strict=False):
        if text in known:
            assert value == known[text]
        elif text.endswith(".dtype()"):
            assert value == pd.float64
        else:
            assert value == json.loads(text.removesuffix("f"))


def backward_of(name):
    spec = spec_of(name)
    claims = (s for s in SPECS.values() if "forward" in spec and s.get("forward", {}).get("name") == spec["name"])
    claimed = next((s for s in claims if s["prefix"] == spec["prefix"]), None)
    return SPECS.get(spec["prefix"] + (spec["backward"] or "")) or claimed


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if backward_of(name)])
def test_the_gradient_is_wired_by_name(name):
    spec, backward = spec_of(name), backward_of(name)
    forward = backward["forward"]
    wanted = {o["name"].removesuffix("_grad") for o in backward["outputs"]}
    leaves = {
        p["name"]: make(p["typename"], requires_grad=p["name"] in wanted)
        for p in forward["inputs"] + spec["inputs"][len(forward["inputs"]) :]
    }
    fresh = {n: tuple(t.to(pd.complex128).to(pd.float64) for t in tensors(leaf)) for n, leaf in leaves.items()}
    args = [fresh[n] if isinstance(leaf, tuple) else fresh[n][0] for n, leaf in leaves.items()]
    attrs = [make(p["typename"]) for p in spec["attrs"]]
    known = {n: plain(leaf) for n, leaf in leaves.items()} | dict(
        zip([p["name"] for p in forward["attrs"]], attrs, strict=False)
    )

    used = {q["name"].removesuffix("_grad") for q in backward["inputs"] if q["name"].endswith("_grad")}
    constants = {o["name"] for o, p in zip(spec["outputs"], forward["outputs"], strict=True) if p["name"] not in used}
    overwritten = {source for output, source in written(name).items() if output in constants}
    if any(
        p["name"] in overwritten and q["name"] in wanted
        for p, q in zip(spec["inputs"], forward["inputs"], strict=False)
    ):
        with pytest.raises(ValueError, match="no gradient for what it writes"):
            call(name, args + attrs)
        counts["writes that are refused"] += 1
        return

    with Recorder() as recorder:
        recorder.record(kernel_of(name))
        results = call(name, args + attrs)
    outputs, seeds = [], []
    for p, result in zip(forward["outputs"], results, strict=True):
        known.setdefault(p["name"], plain(result))
        if p["name"] in used:
            seed = make(p["typename"])
            known.setdefault(p["name"] + "_grad", plain(seed))
            outputs += tensors(result)
            seeds += tensors(seed)
        else:
            assert not any(t.requires_grad for t in tensors(result))
    for unread in backward["no_need_buffer"] or []:
        known[unread] = (0, 0) if isinstance(known[unread], tuple) else 0

    targets = [(o, leaves.get(o["name"].removesuffix("_grad"))) for o in backward["outputs"]]
    targets = [(backward["outputs"].index(o), leaf) for o, leaf in targets if leaf is not None]
    with Recorder() as recorder:
        recorder.record(kernel_of(backward["prefix"] + backward["name"]))
        grads = pd.grad(outputs, [t for _, leaf in targets for t in tensors(leaf)], seeds)
    ((kernel, got, made),) = recorder.calls
    for p, value in zip(backward["attrs"], got[len(backward["inputs"]) :], strict=False):
        if "default_value" in p:
            known.setdefault(p["name"], value)  # the forward op does not have it
    check_args(backward, got, known)
    if not is_view(spec_of(kernel)):
        assert list(plain(tuple(grads))) == [value for i, _ in targets for value in tensors(made[i])]
    counts["gradients"] += 1


def test_counts():
    print("\n", dict(counts))
    assert counts["ops"] == len(FUNCTIONS) > 1000
