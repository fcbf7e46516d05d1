# An entry whose name starts with a dot is no op, only a home for anchors.
.binary: &binary
  elements: [float32, float64]
  args:
    a: {dtype: tensor, type_cast: number, shape: "[*dims]"}
    b: {dtype: tensor, type_cast: number, shape: "[*dims]"}
  args_signature: {dtype_group: "(a, b)"}
  returns:
    out: {dtype: tensor, shape: "[*dims]"}

.unary: &unary
  elements: [float32, float64]
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor, shape: x}

add:
  <<: *binary
  doc: Adds two tensors, which broadcast.
  elements: [float32, float64, int32, int64]

sub:
  <<: *binary
  doc: Subtracts b from a. They broadcast.

mul:
  <<: *binary
  doc: Multiplies two tensors, which broadcast.

div:
  <<: *binary
  doc: Divides a by b. They broadcast.

exp:
  <<: *unary
  doc: Raises e to each element.

tanh:
  <<: *unary
  doc: The hyperbolic tangent of each element.

relu:
  <<: *unary
  doc: Replaces each negative element with zero.

sgd_step:
  doc: Moves a weight against its gradient, in place.
  elements: [float32, float64]
  args:
    weight: {dtype: tensor}
    gradient: {dtype: tensor, shape: weight}
    rate: {dtype: float, default: 0.01, type_cast: int, prim_init: true}
  returns:
    out: {dtype: tensor, inplace: weight}
