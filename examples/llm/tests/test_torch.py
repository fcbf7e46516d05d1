"""PyTorch's own checks of a custom op."""

import llm_ops
import pytest
from hosts import NAME

if NAME != "torch":
    pytest.skip("these are for the build for PyTorch", allow_module_level=True)

import torch
from test_ops import CASES, arrays_for, tensors
from torch.fx.experimental.proxy_tensor import make_fx


def leaves(name, batch=2):
    return [t.requires_grad_(place < CASES[name][3]) for place, t in enumerate(tensors(arrays_for(name, batch)))]


@pytest.mark.parametrize(
    ("op", "case", "more"),
    [
        ("rms_norm", "rms_norm", []),
        ("add_rms_norm", "with_residual", [0.5]),
        ("add_rms_norm", "without_residual", []),
        ("swiglu", "swiglu", []),
        ("rotary", "rotary", [True]),
        ("update_cache_", "update_cache_", [2]),
    ],
)
@pytest.mark.parametrize("with_grad", [False, True])
def test_opcheck(op, case, more, with_grad):
    args = [t if with_grad and (place > 0 or op[-1] != "_") else t.detach() for place, t in enumerate(leaves(case))]
    assert set(torch.library.opcheck(getattr(torch.ops.llm_ops, op), (*args, *more)).values()) == {"SUCCESS"}


@pytest.mark.parametrize("name", CASES)
def test_gradcheck(name):
    assert torch.autograd.gradcheck(CASES[name][0], leaves(name))
    assert torch.autograd.gradgradcheck(CASES[name][0], leaves(name))


def layer(x, weight, cos, sin, cache, position):
    hidden, total = llm_ops.add_rms_norm(x, weight, llm_ops.rms_norm(x, weight))
    llm_ops.update_cache_(cache, llm_ops.rotary(hidden.detach(), cos, sin), position)
    return llm_ops.swiglu(hidden, total).square().sum()


def test_one_compiled_graph_serves_all_sizes():
    compiled = torch.compile(layer, fullgraph=True, dynamic=True)
    for run, (batch, length, half, position) in enumerate([(2, 3, 4, 5), (5, 7, 3, 2), (3, 2, 6, 9)]):
        x, weight = torch.randn(batch, length, 2 * half, requires_grad=True), torch.randn(2 * half, requires_grad=True)
        cos, sin, outcomes = torch.randn(length, half), torch.randn(length, half), []
        for function in compiled, layer:
            cache = torch.zeros(batch, 20, 2 * half)
            with torch.compiler.set_stance("fail_on_recompile" if run > 0 else "default"):
                loss = function(x, weight, cos, sin, cache, position)
            outcomes.append([loss, cache, *torch.autograd.grad(loss, [x, weight])])
        torch.testing.assert_close(*outcomes, rtol=1e-4, atol=1e-4)


def test_a_write_raises_the_version():
    cache, values = (t.detach() for t in leaves("update_cache_"))
    product = cache * torch.ones(1, requires_grad=True)
    torch.ops.llm_ops.update_cache_(cache, values, 0)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.sum().backward()


def test_a_gradient_that_the_spec_lacks_is_an_error():
    x, cos, sin = leaves("rotary")
    with pytest.raises(RuntimeError, match="the gradient of rotary: its spec has no gradient for cos"):
        llm_ops.rotary(x, cos.requires_grad_(), sin).sum().backward()


@pytest.mark.parametrize(
    "transform",
    [torch.vmap, lambda f: make_fx(f)(torch.ones(2))],
    ids=["vmap", "make_fx"],
)
def test_a_transform_keeps_the_gradient(transform):
    x = torch.zeros(2, requires_grad=True)
    transform(lambda gate: llm_ops.swiglu(gate, gate + 1))(x).sum().backward()
    assert x.grad.tolist() == [0.5, 0.5]


def test_forward_mode_is_an_error():
    with pytest.raises(NotImplementedError, match="swiglu: it has no gradient in forward mode"):
        torch.func.jvp(lambda x: llm_ops.swiglu(x, x), (torch.ones(2),), (torch.ones(2),))


def test_a_meta_tensor_does_not_mix():
    with pytest.raises(RuntimeError, match="swiglu: its tensors are on cpu and meta"):
        llm_ops.swiglu(torch.ones(2), torch.ones(2, device="meta"))
