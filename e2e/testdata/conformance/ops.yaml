# An op for each rule that a framework's host has in common with the runtime.

.sized: &sized
  non-differentiable: true
  elements: [float32]

reduced:
  <<: *sized
  args:
    x: {dtype: tensor}
    axes: {dtype: "tuple[int]", default: None, type_cast: "int, list[int]"}
    keep: {dtype: bool, default: false}
  returns: {out: {dtype: tensor, shape: "reduce(x, axes, keep)"}}

joined:
  <<: *sized
  args: {xs: {dtype: "tuple[tensor]"}, axis: {dtype: int}}
  returns: {out: {dtype: tensor, shape: "concat(xs, axis)"}}

stacked:
  <<: *sized
  args: {xs: {dtype: "tuple[tensor]"}, axis: {dtype: int}}
  returns: {out: {dtype: tensor, shape: "stack(xs, axis)"}}

rearranged:
  <<: *sized
  args: {x: {dtype: tensor}, axes: {dtype: "tuple[int]"}, sizes: {dtype: "tuple[int]"}}
  returns:
    permuted: {dtype: tensor, shape: "permute(x, axes)"}
    reshaped: {dtype: tensor, shape: "reshape(x, sizes)"}
    grown: {dtype: tensor, shape: "replace(insert(x, -1, len(x)), 0, prod(x))", element: int32}

pooled:
  <<: *sized
  args:
    x: {dtype: tensor, shape: "[*batch, h, w]"}
    stride: {dtype: "tuple[int]", arg_handler: to_pair}
  returns:
    out: {dtype: tensor, shape: "[*batch, (h - 4) // stride[0] + 2, ceil_div(w, stride[1]), min(h, w) % 3, max(h, 2 * w)]"}

typed:
  non-differentiable: true
  args: {x: {dtype: tensor}, to: {dtype: TypeId}}
  returns: {out: {dtype: tensor, shape: x, element: to}}

echoed:
  <<: *sized
  args:
    x: {dtype: tensor}
    real: {dtype: float, default: 0.1, type_cast: int}
    count: {dtype: int, default: None}
    mode: {dtype: str, default: mean, values: [sum, mean]}
    text: {dtype: str, default: "a 'b' \\ é"}
    reals: {dtype: "tuple[float]", default: "(1.5, -inf)"}
  returns: {out: {dtype: tensor, shape: "[6]", element: float64}}

times:
  args:
    a: {dtype: tensor, shape: "[*dims]"}
    b: {dtype: tensor, shape: "[*dims]", type_cast: number}
  args_signature: {dtype_group: "(a, b)"}
  returns: {out: {dtype: tensor, shape: "[*dims]"}}
  grad: {a: "times(dout, b)", b: "times(dout, a)"}

square:
  doc: Its kernel and its gradient function call ops.
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor, shape: x}}

flip:
  function: {disable: true}
  view: true
  args: {x: {dtype: tensor, shape: "[n]"}}
  returns: {out: {dtype: tensor, shape: "[n]"}}

flipped:
  doc: Its formula calls a view.
  args: {x: {dtype: tensor, shape: "[n]"}}
  returns: {out: {dtype: tensor, shape: x}}
  grad: {x: flip(dout)}
