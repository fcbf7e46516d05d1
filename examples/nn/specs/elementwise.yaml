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
  grad: {a: dout, b: dout}
  aclnn: aclnnAdd(a, b, scalar(1), out)

sub:
  <<: *binary
  doc: Subtracts b from a. They broadcast.
  grad:
    a: dout
    b: mul(dout, -1)
  aclnn: aclnnSub(a, b, scalar(1), out)

mul:
  <<: *binary
  doc: Multiplies two tensors, which broadcast.
  grad:
    a: mul(dout, b)
    b: mul(dout, a)
  aclnn: aclnnMul

div:
  <<: *binary
  doc: Divides a by b. They broadcast.
  grad:
    a: div(dout, b)
    b: mul(mul(dout, -1), div(out, b))
  aclnn: aclnnDiv

maximum:
  <<: *binary
  doc: The larger of two elements, or b if they are equal. They broadcast.
  grad:
    a: mul(dout, is_positive(sub(a, b)))
    b: mul(dout, sub(1, is_positive(sub(a, b))))
  aclnn: aclnnMaximum

.in_place: &in_place
  <<: *binary
  returns:
    out: {dtype: tensor, inplace: a}

add_:
  <<: *in_place
  doc: Adds b to a, in place.
  grad: {a: dout, b: dout}
  aclnn: aclnnInplaceAdd(a, b, scalar(1))

mul_:
  <<: *in_place
  doc: Multiplies a by b, in place.
  grad:
    a: mul(dout, b)
    b: mul(dout, a) # a as it was before
  aclnn: aclnnInplaceMul

exp:
  <<: *unary
  doc: Raises e to each element.
  grad:
    x: mul(dout, out)
  aclnn: aclnnExp

tanh:
  <<: *unary
  doc: The hyperbolic tangent of each element.
  grad:
    x: mul(dout, sub(1, mul(out, out)))
  aclnn: aclnnTanh

relu:
  <<: *unary
  doc: Replaces each negative element with zero.
  grad:
    x: mul(dout, is_positive(out))
  aclnn: aclnnRelu

is_positive:
  <<: *unary
  doc: One where an element is above zero, and zero elsewhere.
  non-differentiable: true

sgd_step:
  doc: Moves a weight against its gradient, in place.
  elements: [float32, float64]
  args:
    weight: {dtype: tensor}
    gradient: {dtype: tensor, shape: weight}
    rate: {dtype: float, default: 0.01, type_cast: int, prim_init: true}
  returns:
    out: {dtype: tensor, inplace: weight}
  aclnn: aclnnInplaceSub(weight, gradient, scalar(rate))
