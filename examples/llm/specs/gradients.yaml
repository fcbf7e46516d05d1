# The ops that only gradients call. Their own formulas give the second order.

.internal: &internal
  function: {disable: true}
  class: {disable: true}
  elements: [float32, float64]
  returns:
    out: {dtype: tensor, shape: x}

.binary: &binary
  <<: *internal
  args:
    x: {dtype: tensor, shape: "[*dims]"}
    y: {dtype: tensor, shape: "[*dims]"}
  returns:
    out: {dtype: tensor, shape: "[*dims]"}

add:
  <<: *binary
  grad: {x: dout, y: dout}

mul:
  <<: *binary
  grad: {x: "mul(dout, y)", y: "mul(dout, x)"}

silu:
  <<: *internal
  doc: The SiLU, or its first or second derivative.
  args: {x: {dtype: tensor}, order: {dtype: int, bounds: [0, 1]}}
  grad: {x: "mul(dout, silu(x, order + 1))"}

unit_rms:
  <<: *internal
  args: {x: {dtype: tensor}, eps: {dtype: float}}
  grad: {x: "unit_rms_grad(dout, x, eps)"}

unit_rms_grad:
  <<: *internal
  args: {g: &like_x {dtype: tensor, shape: x}, x: {dtype: tensor}, eps: {dtype: float}}
  grad:
    g: unit_rms_grad(dout, x, eps)
    x: unit_rms_double_grad(dout, g, x, eps)

unit_rms_double_grad:
  <<: *internal
  args: {u: *like_x, g: *like_x, x: {dtype: tensor}, eps: {dtype: float}}

move_rows:
  <<: *internal
  doc: So many rows of zeros, but for a count of those of x.
  args:
    x: {dtype: tensor, shape: "[*batch, n, width]"}
    source: {dtype: int, bounds: [0, n - count]}
    target: {dtype: int, bounds: [0, rows - count]}
    count: {dtype: int, bounds: [0, "min(n, rows)"]}
    rows: {dtype: int}
  returns:
    out: {dtype: tensor, shape: "[*batch, rows, width]"}
  grad:
    x: move_rows(dout, target, source, count, n)
