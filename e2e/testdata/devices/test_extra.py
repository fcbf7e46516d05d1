import ctypes

import nn_ops
import pytest
from nn_ops import devices


def test_a_gradient_in_cuda_follows_its_forward_on_another_stream():
    x = nn_ops.tensor([[1.0, 2], [3, 4]], device="gpu:1", requires_grad=True)
    with devices.Stream("gpu:1"):
        y = nn_ops.square(nn_ops.transpose(x))
    with devices.Stream("gpu:1"):
        nn_ops.sum(y).backward()
    assert (y.tolist(), x.grad.tolist()) == ([[1, 9], [4, 16]], [[2, 4], [6, 8]])


def test_a_kernel_can_go_through_the_host():
    with nn_ops.default_device("gpu"):
        out = nn_ops.reverse_on_host((1, 2, 3))
    assert (out.device, out.tolist()) == ("gpu", [3, 2, 1])


def test_a_named_customisation():
    assert nn_ops.square(nn_ops.tensor([3.0], device="ascend")).tolist() == [9]


def test_an_enum_has_the_specs_integers():
    x = nn_ops.tensor([[5.0, 5.0]], device="ascend")
    assert nn_ops.with_integers(x).tolist() == [[0.5, 0.5]]
    assert nn_ops.with_integers(x, "whole-columns").tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("without_integers", "aclnn takes along as an integer, but the spec gives none"),
        ("not_in_cann", "this CANN has no aclnnNotInCann"),
        ("without_shape", "needs the shape of out: give it a shape rule, or register WithoutShapeInfer"),
        ("reverse_on_host", "its spec rules out ascend"),
    ],
)
def test_refusals(op, message):
    with pytest.raises(NotImplementedError, match=message):
        getattr(nn_ops, op)(nn_ops.tensor([1.0], device="ascend"))


def test_the_vendors_errors_arrive_and_leak_nothing():
    x = nn_ops.tensor([[1.0]], nn_ops.float64, device="ascend")
    with pytest.raises(ValueError, match="aclnnMatmulGetWorkspaceSize failed with CANN error 161002: matmul takes"):
        x @ x

    x = nn_ops.tensor([[1.0]], device="ascend")
    devices.empty_cache("ascend")
    cann, rest = ctypes.CDLL("libacl_rt.so"), ctypes.c_void_p()
    cann.aclrtMalloc(ctypes.byref(rest), ctypes.c_size_t((256 << 20) - cann.standin_allocated(0) - 1024), 0)
    with pytest.raises(MemoryError, match="cannot give 4 KiB"):  # for the workspace
        x @ x
    cann.aclrtFree(rest)
    devices.synchronize("ascend")
    cann.standin_check_leaks()


def test_a_call_runs_on_the_stream_that_the_exchange_api_names():
    stream, ours = devices.Stream("gpu"), nn_ops.tensor([1.0, 2.0], device="gpu")
    capsule = ours.__dlpack__()
    pointer_of, new_capsule = ctypes.pythonapi.PyCapsule_GetPointer, ctypes.pythonapi.PyCapsule_New
    pointer_of.restype, new_capsule.restype = ctypes.c_void_p, ctypes.py_object

    @ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p)
    def borrow(_, out):
        ctypes.memmove(out, pointer_of(ctypes.py_object(capsule), b"dltensor"), 48)
        return 0

    @ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_int32, ctypes.c_int32, ctypes.POINTER(ctypes.c_void_p))
    def current_stream(device_type, index, out):
        out[0] = stream.handle
        return int((device_type, index) != (2, 0))

    functions = [ctypes.cast(function, ctypes.c_void_p).value for function in (borrow, current_stream)]
    table, name = (ctypes.c_uint64 * 7)(1, 0, 0, 0, 0, *functions), b"dlpack_exchange_api"

    class TorchTensor:
        __dlpack_c_exchange_api__ = new_capsule(table, name, None)
        is_neg = False

    result = nn_ops.add(TorchTensor(), 1)
    assert ctypes.CDLL("libcuda.so.1").standin_pending(0, ctypes.c_void_p(stream.handle)) == 2
    assert result.tolist() == [2, 3]


def test_streams_that_cannot_be_used():
    stream, cuda = devices.Stream("gpu"), ctypes.CDLL("libcuda.so.1")
    with pytest.raises(ValueError, match="of another device"):
        devices.Stream("gpu:1", handle=stream.handle)
    with pytest.raises(ValueError, match="per-thread stream"):
        devices.Stream("gpu", handle=2)
    cuda.standin_capture(ctypes.c_void_p(stream.handle))
    with pytest.raises(ValueError, match="capturing a CUDA graph"):
        devices.Stream("gpu", handle=stream.handle)
    cuda.standin_capture(None)
    with pytest.raises(ValueError, match="gpu is in use"):
        nn_ops.emulate_device("gpu")
