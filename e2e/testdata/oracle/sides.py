"""Describes a call once, and makes it in MindSpore and in the generated package."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import ModuleType, SimpleNamespace

import mindspore
import ms_ops
import numpy as np
from mindspore.ops import auto_generate, functional_overload
from ms_ops import functional

mindspore.set_device("CPU")
mindspore.runtime.launch_blocking()  # so that an error comes from the call that caused it


@dataclass(frozen=True, repr=False)
class Element:
    """An element type, on either side."""

    name: str

    def __repr__(self):
        return self.name


class Array:
    """A tensor, on either side."""

    def __init__(self, values, dtype="float32"):
        self.dtype = dtype
        self.values = np.array(values, "float32" if dtype == "bfloat16" else dtype)

    def __eq__(self, other):
        if not isinstance(other, Array) or (self.dtype, self.values.shape) != (other.dtype, other.values.shape):
            return False
        if self.dtype == "float32":  # the two sides' kernels round differently
            return np.allclose(self.values, other.values, rtol=1e-5, atol=1e-6, equal_nan=True)
        return np.array_equal(self.values, other.values)

    def __repr__(self):
        return f"{self.dtype}({self.values.tolist()})"

    def __str__(self):
        return f"{self.dtype}{list(self.values.shape)}"


@dataclass(frozen=True)
class Side:
    package: ModuleType
    ops: ModuleType
    apis: ModuleType
    tensor: Callable
    numpy: Callable

    def own(self, value):
        """Returns a value with this side's tensors and element types in it."""
        match value:
            case Element(name):
                return getattr(self.package, "bool_" if name == "bool" else name)
            case Array():
                return self.tensor(value.values.copy(), self.own(Element(value.dtype)))
            case tuple() | list():
                return type(value)(map(self.own, value))
            case dict():
                return {name: self.own(item) for name, item in value.items()}
        return value

    def neutral(self, value):
        """Undoes own."""
        if isinstance(value, tuple | list):
            return type(value)(map(self.neutral, value))
        if not isinstance(value, self.package.Tensor):
            return value
        dtype = str(value.dtype).lower()
        return Array(self.numpy(value.to(self.package.float32) if dtype == "bfloat16" else value), dtype)


MINDSPORE = Side(mindspore, auto_generate, functional_overload, mindspore.Tensor, mindspore.Tensor.asnumpy)
OPGEN = Side(ms_ops, ms_ops, functional, ms_ops.tensor, np.asarray)


@dataclass(frozen=True, repr=False)
class Call:
    op: str
    label: str
    find: Callable[[Side], Callable]
    args: tuple
    keywords: dict

    def run(self, side):
        """Returns the side's own result, and the args that it was given."""
        args = side.own(self.args)
        return self.find(side)(*args, **side.own(self.keywords)), args

    def result(self, side):
        return side.neutral(self.run(side)[0])

    def outcome(self, side):
        """Returns the result, or the class of the error."""
        try:
            return self.result(side)
        except (TypeError, ValueError, OverflowError, RuntimeError) as error:
            return type(error)

    def __repr__(self):
        return self.label + _spell(self.args, self.keywords)


def _spell(args, keywords):
    def one(value):
        return str(value) if isinstance(value, Array) and value.values.size > 2 else repr(value)

    return f"({', '.join([*map(one, args), *(f'{name}={one(value)}' for name, value in keywords.items())])})"


def _caller(op, label, find):
    return lambda *args, **keywords: Call(op, label, find, args, keywords)


def primitive(name, *init, **keywords):
    def find(side):
        return getattr(side.ops, name)(*side.own(init), **side.own(keywords))

    return _caller(name, name + _spell(init, keywords), find)


def function(name):
    return _caller(name, name, lambda side: getattr(side.ops, name))


def api(name):
    return _caller(name, "functional." + name, lambda side: getattr(side.apis, name))


def method(name):
    def call(tensor, *args, **keywords):
        return getattr(tensor, name)(*args, **keywords)

    return _caller(name, "Tensor." + name, lambda side: call)


class _ReachedKernelError(Exception):
    pass


def kernel_args(call):
    """Returns what the kernel of a primitive would get from opgen, even one that the spec rules out on the CPU."""

    class Spy(getattr(ms_ops, call.op)):
        def compute(self, *args):
            raise _ReachedKernelError(*OPGEN.neutral(args))

    try:
        call.run(replace(OPGEN, ops=SimpleNamespace(**{call.op: Spy})))
    except _ReachedKernelError as reached:
        return reached.args
    raise AssertionError(f"{call} did not reach its kernel")


def mindspore_binds(call):
    """Returns whether MindSpore takes the args of an op for which it has no CPU kernel."""
    try:
        call.run(MINDSPORE)
    except (TypeError, RuntimeError) as error:
        return lacks_kernel(error)
    raise AssertionError(f"{call} has a kernel, so compare its result")


def lacks_kernel(error):
    return bool(re.search(r"Select CPU operator|Kernel select failed|kernel \w+ unregistered|Not found op", str(error)))


MATRIX = Array([[1, -2, 3], [-4, 6, 5]])
IMAGE = Array(np.arange(40).reshape(1, 2, 4, 5))
INTS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = ["bool", *INTS, "float16", "bfloat16", "float32", "float64", "complex64", "complex128"]
