softplus:
  doc: A smooth relu. Its kernel is in Python.
  elements: [float32, float64]
  args:
    x: {dtype: tensor}
    sharpness: {dtype: float, default: 1.0}
  returns:
    out: {dtype: tensor, shape: x}
  grad:
    x: mul(dout, sub(1, exp(mul(out, -sharpness))))
