- backward_op : stretch_grad
  forward : stretch (Tensor x, Tensor mask, Scalar factor) -> Tensor(out), Tensor(scratch)
  args : (Tensor x, Tensor mask, Tensor scratch, Tensor out_grad, Scalar factor, bool exact = true)
  output : Tensor(x_grad)
  infer_meta : {func : UnchangedInferMeta, param : [x]}
  kernel : {func : stretch_grad, data_type : out_grad}
  optional : mask
  no_need_buffer : x
  composite : stretch_grad(mask, out_grad, factor, x_grad)

- backward_op : mirror_grad
  forward : mirror (Tensor[] parts, Scalar axis, Scalar shift) -> Tensor[](out)
  args : (Tensor[] out_grad, Scalar axis)
  output : Tensor[](parts_grad){out_grad.size()}
  invoke : mirror(out_grad, axis, 0.0f)
