transpose:
  doc: Swaps the last two axes.
  view: true
  args:
    x: {dtype: tensor, shape: "[*batch, m, n]"}
  returns:
    out: {dtype: tensor, shape: "[*batch, n, m]"}
  grad:
    x: transpose(dout)

reshape:
  doc: Gives the elements another shape. It copies only if x is not contiguous.
  view: true
  args:
    x: {dtype: tensor}
    shape:
      doc: One size may be -1, and is then worked out.
      dtype: tuple[int]
      type_cast: int, list[int]
  returns:
    out: {dtype: tensor, shape: "reshape(x, shape)"}
  grad:
    x: reshape(dout, x.shape)

expand:
  doc: Broadcasts x to a shape.
  view: true
  args:
    x: {dtype: tensor}
    shape: {dtype: "tuple[int]", type_cast: "list[int]"}
  returns:
    out: {dtype: tensor, shape: shape}
  grad:
    x: dout # the runtime sums over what was repeated

# A view needs no formula: its gradient follows from its layout.
narrow:
  doc: The items from start on, along one axis.
  view: true
  args:
    x: {dtype: tensor}
    axis: {dtype: int}
    start: {dtype: int}
    length: {dtype: int}
  returns:
    out: {dtype: tensor, shape: "replace(x, axis, length)"}

sum: &reduction
  doc: Adds up the elements along some axes.
  elements: [float32, float64]
  args:
    x: {dtype: tensor}
    axes:
      doc: None means all.
      dtype: tuple[int]
      type_cast: int, list[int]
      default: None
      prim_init: true
    keep_dims: {dtype: bool, default: false, prim_init: true}
  returns:
    out: {dtype: tensor, shape: "reduce(x, axes, keep_dims)"}
  grad:
    x: expand(reshape(dout, [*reduce(x, axes, True)]), x.shape)

amax:
  <<: *reduction
  doc: The largest element along some axes.
  grad:
    x: mul(reshape(dout, [*reduce(x, axes, True)]), share_of_max(x, reshape(out, [*reduce(x, axes, True)]), axes))

share_of_max:
  doc: Divides a one evenly among the elements that equal the largest.
  elements: [float32, float64]
  non-differentiable: true
  args:
    x: {dtype: tensor}
    largest: {dtype: tensor}
    axes: {dtype: "tuple[int]", default: None}
  returns:
    out: {dtype: tensor}

argmax:
  doc: The position of the first largest element along the last axis.
  elements: [float32, float64]
  args:
    x: {dtype: tensor, shape: "[*batch, n]"}
  returns:
    index: {dtype: tensor, shape: "[*batch]", element: int64}
  aclnn: aclnnArgMax(x, -1, False, index)

one_hot:
  doc: Rows of zeros, each with a one at its label.
  elements: [float32, float64]
  args:
    labels: {dtype: tensor, shape: "[*batch]", element: int64, bounds: [0, classes - 1]}
    classes: {dtype: int}
    dtype: {dtype: TypeId, default: float32}
  returns:
    out: {dtype: tensor, shape: "[*batch, classes]"}
  aclnn: aclnnOneHot(labels, int32(classes), tensor(1), tensor(0), -1, out)
