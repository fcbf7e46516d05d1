rms_norm:
  doc: Scales each row to a root mean square of one, then by a weight.
  elements: [float32, float64]
  args:
    x: {dtype: tensor, shape: "[*rows, n]"}
    weight: {dtype: tensor, shape: "[n]"}
    eps: {dtype: float, default: 1e-6}
  returns:
    out: {dtype: tensor, shape: x}
  grad:
    x: unit_rms_grad(mul(dout, weight), x, eps)
    weight: mul(dout, unit_rms(x, eps))

add_rms_norm:
  doc: Adds a residual, if there is one, and normalises the sum as rms_norm does.
  elements: [float32, float64]
  args:
    x: {dtype: tensor, shape: "[*rows, n]"}
    weight: {dtype: tensor, shape: "[n]"}
    residual: {dtype: tensor, shape: x, default: None}
    eps: {dtype: float, default: 1e-6}
  returns:
    out: {dtype: tensor, shape: x}
    total: {dtype: tensor, shape: x, doc: "The sum, which is the next layer's residual."}
  grad:
    x: &through_total add(total.grad, unit_rms_grad(mul(out.grad, weight), total, eps))
    residual: *through_total
    weight: mul(out.grad, unit_rms(total, eps))

swiglu:
  doc: The SiLU of gate, times up. They broadcast.
  elements: [float32, float64]
  args:
    gate: {dtype: tensor, shape: "[*dims]"}
    up: {dtype: tensor, shape: "[*dims]"}
  returns:
    out: {dtype: tensor, shape: "[*dims]"}
  grad:
    gate: mul(mul(dout, up), silu(gate, 1))
    up: mul(dout, silu(gate, 0))

rotary:
  doc: Turns each pair of features, one from either half of a row, by the angle for its position.
  elements: [float32, float64]
  args:
    x: {dtype: tensor, shape: "[*batch, length, 2 * half]"}
    cos: {dtype: tensor, shape: "[length, half]"}
    sin: {dtype: tensor, shape: "[length, half]"}
    inverse: {dtype: bool, default: false}
  returns:
    out: {dtype: tensor, shape: x}
  grad:
    x: rotary(dout, cos, sin, inverse == False)

update_cache_:
  doc: Writes values into a cache, from a position on.
  elements: [float32, float64]
  args:
    cache: {dtype: tensor, shape: "[...batch, capacity, width]"}
    values: {dtype: tensor, shape: "[...batch, n, width]"}
    position: {dtype: int, bounds: [0, capacity - n]}
  returns:
    out: {dtype: tensor, inplace: cache}
  grad:
    cache: >-
      add(move_rows(dout, 0, 0, position, capacity),
          move_rows(dout, position + n, position + n, capacity - position - n, capacity))
    values: move_rows(dout, position, 0, n, n)
