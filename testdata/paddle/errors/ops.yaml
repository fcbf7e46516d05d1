- op : twice
  args : (Tensor x, int n)
  output : Tensor(out)
  infer_meta : {func : F}
  kernel : {func : twice}
  backward : twice_grad
- op : twice_
  args : (Tensor x)
  output : Tensor(out)
  backward : absent_grad
- op : relay
  args : (Tensor x)
  output : Tensor(out)
  infer_meta : {func : F}
  kernel : {func : relay}
  backward : relay_grad
