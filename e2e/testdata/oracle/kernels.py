"""NumPy kernels for ops of the corpus. Binding, promotion and handlers are left to the runtime."""

import math

import ms_ops
import numpy as np
from ms_ops import Layout
from numpy.lib.stride_tricks import sliding_window_view


def numpy_type(dtype, default):
    return np.dtype(default if dtype is None else dtype.name)


def softmax(x, axis):
    exp = np.exp(x - x.max(axis, keepdims=True))
    return exp / exp.sum(axis, keepdims=True)


def div_mod(x, y, rounding_mode):
    return {"": np.asarray, "floor": np.floor, "trunc": np.trunc}[(rounding_mode or "").lower()](x / y).astype(x.dtype)


def mean(x, dim, keepdim, dtype):
    return x.mean(dim, numpy_type(dtype, x.dtype), keepdims=keepdim)


def total(x, dim, keepdim, dtype):
    return x.sum(dim, numpy_type(dtype, x.dtype), keepdims=keepdim)


def cum_sum(x, axis, exclusive, reverse):
    flip = (lambda a: np.flip(a, axis)) if reverse else np.asarray
    return flip(flip(x).cumsum(axis, x.dtype)) - (x if exclusive else 0)


def cummax(x, axis):
    values = np.maximum.accumulate(x, axis)
    return values, np.maximum.accumulate(np.where(x == values, np.indices(x.shape)[axis], 0), axis)


def avg_pool(x, kernel_size, strides, pad_mode, data_format):
    assert data_format.upper() == "NCHW"
    if pad_mode.upper() == "SAME":
        axes = zip(x.shape[2:], kernel_size, strides, strict=True)
        pads = [max((math.ceil(n / step) - 1) * step + size - n, 0) for n, size, step in axes]
        x = np.pad(x, [(0, 0), (0, 0), *((pad // 2, pad - pad // 2) for pad in pads)], constant_values=np.nan)
    return np.nanmean(sliding_window_view(x, kernel_size, (2, 3))[:, :, :: strides[0], :: strides[1]], (4, 5))


def bias_add(x, bias, data_format):
    return x + (bias if data_format.upper() == "NHWC" else bias.reshape(-1, *[1] * (x.ndim - 2)))


def binary_cross_entropy(x, target, weight, reduction):
    loss = -(target * np.log(x) + (1 - target) * np.log(1 - x)) * (1 if weight is None else weight)
    return {"none": np.asarray, "mean": np.mean, "sum": np.sum}[reduction.lower()](loss)


def layer_norm(x, gamma, beta, begin_norm_axis, begin_params_axis, epsilon):
    axes = tuple(range(begin_norm_axis, x.ndim))
    mean, variance = x.mean(axes, keepdims=True), x.var(axes, keepdims=True)
    return (x - mean) / np.sqrt(variance + epsilon) * gamma + beta, mean, variance


def arange(start, end, step, maxlen):
    return np.arange(start, end, step, "float32" if isinstance(start, float) else "int64")


def upsample_nearest(x, output_size, scales):
    size = output_size[0] if scales is None else int(x.shape[2] * scales[0])
    return x[:, :, np.arange(size) * x.shape[2] // size]


COMPUTED = {
    "Add": np.add,
    "AddExt": lambda x, y, alpha: x + y * x.dtype.type(alpha),
    "AddN": sum,
    "ArgMaxWithValue": lambda x, axis, keep: (x.argmax(axis, keepdims=keep), x.max(axis, keepdims=keep)),
    "Argmax": lambda x, axis, output_type: x.argmax(axis).astype(output_type.name),
    "AvgPool": avg_pool,
    "BiasAdd": bias_add,
    "BinaryCrossEntropy": binary_cross_entropy,
    "ClampScalar": np.clip,
    "ClampTensor": np.clip,
    "Concat": np.concatenate,
    "CumSum": cum_sum,
    "Cummax": cummax,
    "DivMod": div_mod,
    "Equal": np.equal,
    "Eye": lambda n, m, dtype: np.eye(n, m, dtype=dtype.name),
    "Gather": lambda x, indices, axis, batch_dims: x.take(indices, axis),
    "HShrink": lambda x, lambd: np.where(abs(x) > lambd, x, x.dtype.type(0)),
    "IsClose": np.isclose,
    "LayerNorm": layer_norm,
    "Lerp": lambda x, end, weight: x + (end - x) * weight,
    "LogicalAnd": np.logical_and,
    "MatMul": lambda a, b, transpose_a, transpose_b: (a.T if transpose_a else a) @ (b.T if transpose_b else b),
    "Max": np.max,
    "MaxDim": lambda x, dim, keepdim: (x.max(dim, keepdims=keepdim), x.argmax(dim, keepdims=keepdim)),
    "Maximum": np.maximum,
    "MeanExt": mean,
    "Mul": np.multiply,
    "NanToNum": lambda x, nan, posinf, neginf: np.nan_to_num(x, True, nan or 0.0, posinf, neginf),
    "Pow": np.power,
    "Range": arange,
    "ReLU": lambda x: x * (x > 0),
    "ReduceSum": lambda x, axis, keep_dims, skip_mode: total(x, axis or None, keep_dims, None),
    "Select": np.where,
    "Softmax": softmax,
    "SumExt": total,
    "UpsampleNearest1D": upsample_nearest,
    "ones": lambda shape, dtype: np.ones(shape, numpy_type(dtype, "float32")),
}

IN_PLACE = {
    "Assign": np.copyto,
    "AssignAdd": lambda variable, value: np.copyto(variable, variable + value),
    "AssignSub": lambda variable, value: np.copyto(variable, variable - value),
    "InplaceCopy": np.copyto,
}

VIEWS = {
    "BroadcastTo": np.broadcast_to,
    "Chunk": lambda x, chunks, dim: np.split(x, range(0, x.shape[dim], math.ceil(x.shape[dim] / chunks))[1:], dim),
    "ExpandDims": np.expand_dims,
    "Split": lambda x, axis, output_num: np.split(x, output_num, axis),
    "Squeeze": lambda x, axis: x.squeeze(axis or None),
    "Transpose": np.transpose,
    "reshape": np.reshape,
}

NAMES = {*COMPUTED, *IN_PLACE, *VIEWS}


def _arrays(value):
    if isinstance(value, tuple):
        return tuple(map(_arrays, value))
    return np.asarray(value) if isinstance(value, ms_ops.Tensor) else value


def _computed(result, args):
    return tuple(map(np.array, result)) if isinstance(result, tuple) else np.array(result)


def _layout(view, args):
    if isinstance(view, list):
        return tuple(_layout(piece, args) for piece in view)
    offset = view.ctypes.data - args[0].ctypes.data
    return Layout(view.shape, [stride // view.itemsize for stride in view.strides], offset // view.itemsize)


def _adapt(kernel, finish):
    def run(*args):
        arrays = _arrays(args)
        return finish(kernel(*arrays), arrays)

    return run


def register():
    for table, finish in (COMPUTED, _computed), (IN_PLACE, lambda result, args: None), (VIEWS, _layout):
        for name, kernel in table.items():
            yield ms_ops.register_kernel(getattr(ms_ops, name), _adapt(kernel, finish))
