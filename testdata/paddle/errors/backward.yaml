- backward_op : twice_grad
  forward : twice (Tensor[] x, float n) -> Tensor(out), Tensor(more)
  args : (Tensor out_grad)
  output : Tensor[](x_grad)
- backward_op : relay_grad
  forward : relay (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(y_grad)
  invoke : twice(out_grad, out_grad.size(), 2)
- backward_op : orphan_grad
  forward : orphan (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor(x_grad)
- backward_op : line_grad
  forward : line (Tensor x, float b, float a) -> Tensor(out)
  args : (Tensor out_grad, float a)
  output : Tensor(x_grad)
  invoke : line(out_grad, a, 0.0f)
- backward_op : flip_grad
  forward : flip (Tensor x, Tensor y, float a) -> Tensor(out)
  args : (Tensor out_grad, float a)
  output : Tensor(x_grad)
  invoke : line(out_grad, -a, 0.0f)
