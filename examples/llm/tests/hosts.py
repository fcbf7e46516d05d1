"""What the tests need of each host. HOST names the one whose build of the package is on the path."""

import importlib
import os

import numpy as np

NAME = os.environ.get("HOST", "opgen")


class Opgen:
    modes = ("eager",)

    def __init__(self, package):
        self.ops = package

    def tensor(self, array):
        return self.ops.from_dlpack(array.copy())

    def transposed(self, array):
        """Returns a tensor with the array's values, whose last two axes lie swapped in memory."""
        return self.ops.from_dlpack(array.swapaxes(-1, -2).copy().swapaxes(-1, -2))

    def array(self, tensor):
        return np.from_dlpack(tensor.detach())

    def dtype(self, name):
        return getattr(self.ops, name)

    def compile(self, function, _mode):
        return function

    def vjp(self, function, args, places, seeds, create_graph=False):
        """Returns the gradients of the args at some places."""
        for place in places:
            args[place].requires_grad_()
        return self.ops.grad(function(*args), [args[place] for place in places], seeds, create_graph=create_graph)


class Torch(Opgen):
    modes = ("eager", "compiled")

    def __init__(self, _package):
        self.ops = importlib.import_module("torch")

    def tensor(self, array):
        return self.ops.from_numpy(array.copy())

    def transposed(self, array):
        return self.tensor(array.swapaxes(-1, -2)).transpose(-1, -2)

    def array(self, tensor):
        return tensor.detach().numpy()

    def compile(self, function, mode):
        self.ops.compiler.reset()
        return (
            function
            if mode == "eager"
            else self.ops.compile(function, fullgraph=True, dynamic=True, backend="aot_eager")
        )

    def vjp(self, function, args, places, seeds, create_graph=False):
        inputs = [args[place].requires_grad_() for place in places]
        return self.ops.autograd.grad(function(*args), inputs, seeds, create_graph=create_graph, materialize_grads=True)


class Paddle(Torch):
    def __init__(self, _package):
        self.ops = importlib.import_module("paddle")

    def tensor(self, array):
        return self.ops.to_tensor(array)

    def transposed(self, array):
        return self.tensor(array.swapaxes(-1, -2).copy()).transpose(
            [*range(array.ndim - 2), array.ndim - 1, array.ndim - 2]
        )

    def compile(self, function, mode):
        return function if mode == "eager" else self.ops.jit.to_static(function, full_graph=True, backend=None)

    def vjp(self, function, args, places, seeds, create_graph=False):
        for place in places:
            args[place].stop_gradient = False
        return self.ops.grad(
            list(function(*args)), [args[place] for place in places], list(seeds), create_graph=create_graph
        )


class MindSpore(Torch):
    def __init__(self, _package):
        self.ms = importlib.import_module("mindspore")
        self.ms.set_device("CPU")
        self.ops = self.ms.ops

    def tensor(self, array):
        return self.ms.Tensor(array.copy())

    def transposed(self, array):
        return self.tensor(array.swapaxes(-1, -2)).swapaxes(-1, -2)

    def array(self, tensor):
        return tensor.asnumpy()

    def dtype(self, name):
        return getattr(self.ms, name)

    def compile(self, function, mode):
        self.ms.set_context(mode=self.ms.PYNATIVE_MODE)
        return function if mode == "eager" else self.ms.jit(function)

    def vjp(self, function, args, places, seeds, create_graph=False):
        grads = self.ops.GradOperation(get_all=True, sens_param=True)(function)(*args, tuple(seeds))
        tensors = [place for place, arg in enumerate(args) if isinstance(arg, self.ms.Tensor)]
        return tuple(grads[tensors.index(place)] for place in places)


def host_of(package):
    return {"opgen": Opgen, "torch": Torch, "paddle": Paddle, "mindspore": MindSpore}[NAME](package)
