transpose:
  doc: Swaps the last two axes.
  args:
    x: {dtype: tensor, shape: "[*batch, m, n]"}
  returns:
    out: {dtype: tensor, shape: "[*batch, n, m]"}
  grad:
    x: transpose(dout)

reshape:
  doc: Gives the elements another shape.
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
  args:
    x: {dtype: tensor}
    shape: {dtype: "tuple[int]", type_cast: "list[int]"}
  returns:
    out: {dtype: tensor, shape: shape}
  grad:
    x: dout # the runtime sums over what was repeated

sum:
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

argmax:
  doc: The position of the first largest element along the last axis.
  elements: [float32, float64]
  args:
    x: {dtype: tensor, shape: "[*batch, n]"}
  returns:
    index: {dtype: tensor, shape: "[*batch]", element: int64}

one_hot:
  doc: Rows of zeros, each with a one at its label.
  elements: [float32, float64]
  args:
    labels: {dtype: tensor, shape: "[*batch]", element: int64}
    classes: {dtype: int}
    dtype: {dtype: TypeId, default: float32}
  returns:
    out: {dtype: tensor, shape: "[*batch, classes]"}
