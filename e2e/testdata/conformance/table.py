"""Writes what each call gives in the host that HOST names, for each of its modes. All hosts must write the same."""

import itertools
import sys
from functools import partial
from pathlib import Path

import conformance as ops
import numpy as np
from hosts import host_of

host = host_of(ops)
TYPES = ["int8", "uint8", "int32", "int64", "float32", "float64"]


def t(*shape, dtype="float32"):
    return (np.arange(np.prod(shape, dtype=int)) + 2).reshape(shape).astype(dtype)


CALLS = [
    *((ops.reduced, [t(2, 3, 4)], rest) for rest in [(), (1,), ([0, -1], True), ((),), (3,), ((0, 0),)]),
    *((op, [(t(2, 3), other)], (-1,)) for op in (ops.joined, ops.stacked) for other in (t(2, 3), t(2, 1), t(3, 3))),
    *((ops.rearranged, [t(2, 3)], rest) for rest in [((1, 0), (-1, 2)), ((0, 0), (6,)), ((0, 1), (4,))]),
    *((ops.pooled, [x], (stride,)) for x in (t(2, 7, 5), t(3, 1), t(4)) for stride in (2, (3, 1), 0)),
    (ops.typed, [t(2)], (host.dtype("int32"),)),
    *((ops.echoed, [t(1)], rest) for rest in [(), (2.0**100, 2**40, "sum", "", (0.1, 0.2)), (3,), (0.5, None, "max")]),
    (ops.echoed, [t(1, dtype="int32")], ()),
    *((ops.times, [t(2, dtype=a), t(1, dtype=b)], ()) for a, b in itertools.combinations(TYPES, 2)),
    *((ops.times, [t(2, dtype=a)], (number,)) for a in ("int8", "float32", "float64") for number in (3, 0.1)),
    *((ops.times, [t(2, 1), other], ()) for other in (t(3), t(), t(0), t(3, 3))),
]
GRADIENTS = [
    (ops.times, [t(2, 1), t(3, dtype="float64")]),
    (ops.square, [t(3, dtype="float64")]),
    (ops.flipped, [t(3)]),
]


def tensors(arrays):
    return [tuple(tensors(a)) if isinstance(a, tuple) else host.tensor(a) for a in arrays]


def function_of(op, rest, mode):
    """A compiler wants a plain function with named parameters."""

    def function(first, second=None):
        results = op(first, *rest) if second is None else op(first, second, *rest)
        return results if isinstance(results, tuple) else (results,)

    return host.compile(function, mode)


def call(op, arrays, rest, mode):
    return function_of(op, rest, mode)(*tensors(arrays))


def gradients(op, arrays, mode):
    seeds = [t(*out.shape, dtype=host.array(out).dtype) for out in call(op, arrays, (), mode)]
    return host.vjp(function_of(op, (), mode), tensors(arrays), range(len(arrays)), tensors(seeds))


def line(name, compute):
    try:
        return f"{name}: {[(a.dtype.name, a.shape, a.ravel().tolist()[:6]) for a in map(host.array, compute())]}\n"
    except Exception as error:  # noqa: BLE001
        print(name, error, file=sys.stderr)
        return f"{name}: refused\n"


for mode in host.modes:
    lines = [line(f"{i} {case[0].__name__}", partial(call, *case, mode)) for i, case in enumerate(CALLS)]
    lines += [line(f"gradient of {case[0].__name__}", partial(gradients, *case, mode)) for case in GRADIENTS]
    Path(sys.argv[1], mode).write_text("".join(lines))
