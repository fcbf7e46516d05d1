"""PyTorch on a real GPU."""

import nn_ops
import numpy as np
import pytest
from device_support import STAND_INS


@pytest.fixture
def torch(gpu):
    if gpu in STAND_INS:
        pytest.skip("PyTorch needs a real GPU")
    return pytest.importorskip("torch")


def test_values_and_gradients_agree(torch):
    x, w, gain = (torch.randn(*shape, device="cuda", requires_grad=True) for shape in [(64, 32), (32, 10), (10,)])
    labels = torch.randint(10, (64,), device="cuda")
    hidden = torch.tanh(x @ w)
    want = torch.nn.functional.cross_entropy(hidden * (hidden.square().mean(-1, True) + 1e-6).rsqrt() * gain, labels)
    want.backward()

    leaves = [nn_ops.from_dlpack(t.detach()).requires_grad_() for t in (x, w, gain)]
    got = nn_ops.cross_entropy(nn_ops.rms_norm(nn_ops.tanh(leaves[0] @ leaves[1]), leaves[2])[0], labels)
    got.backward()
    np.testing.assert_allclose(got.item(), want.item(), rtol=1e-5)
    for ours, theirs in zip(leaves, (x, w, gain), strict=True):
        torch.testing.assert_close(torch.from_dlpack(ours.grad), theirs.grad, rtol=1e-4, atol=1e-5)


def test_work_stays_in_order_on_a_side_stream(torch):
    with torch.cuda.stream(torch.cuda.Stream()):
        x = torch.zeros(1 << 24, device="cuda")
        for _ in range(50):
            x += 1
            nn_ops.add_(x, x.new_ones(1))
            x = torch.from_dlpack(nn_ops.add(nn_ops.from_dlpack(x), 1))
        assert x.min().item() == x.max().item() == 150
