matmul:
  doc: Matrix product over the last two axes.
  elements: [float32, float64]
  args:
    a: {dtype: tensor, shape: "[*batch, m, k]"}
    b: {dtype: tensor, shape: "[*batch, k, n]"}
  args_signature: {dtype_group: "(a, b)"}
  returns:
    out: {dtype: tensor, shape: "[*batch, m, n]"}
  grad:
    a: matmul(dout, transpose(b))
    b: matmul(transpose(a), dout)
  aclnn: aclnnMatmul(a, b, out, int8(0)) # 0 keeps the precision

softmax:
  doc: Turns scores into probabilities along an axis.
  elements: [float32, float64]
  args:
    x: {dtype: tensor}
    axis: {dtype: int, default: -1, prim_init: true}
  returns:
    out: {dtype: tensor, shape: x}
  grad:
    x: mul(out, sub(dout, sum(mul(dout, out), axis, keep_dims=True)))
  aclnn: aclnnSoftmax

# Its gradient is a function in Go.
rms_norm:
  doc: Scales each row to a root mean square of one, then by a weight.
  elements: [float32, float64]
  args:
    x: {dtype: tensor, shape: "[*rows, n]"}
    weight: {dtype: tensor, shape: "[n]"}
    eps: {dtype: float, default: 1e-6, prim_init: true}
  returns:
    out: {dtype: tensor, shape: x}
    scale: {dtype: tensor, shape: "[*rows, 1]", doc: One over each row's root mean square.}
  aclnn: aclnnRmsNorm(x, weight, double(eps), out, scale)

cross_entropy:
  doc: The loss of a classifier, from its scores and the true classes.
  elements: [float32, float64]
  args:
    logits: {dtype: tensor, shape: "[rows, classes]"}
    labels: {dtype: tensor, shape: "[rows]", element: int64, bounds: [0, classes - 1]}
    reduction: {dtype: str, values: [mean, sum], default: mean, prim_init: true}
  returns:
    loss: {dtype: tensor, shape: "[]"}
  grad:
    logits: >-
      mul(sub(softmax(logits), one_hot(labels, classes, logits.dtype)),
          div(dout, rows if reduction == 'mean' else 1))
