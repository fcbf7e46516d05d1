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
- op : line
  args : (Tensor x, float a, float b)
  output : Tensor(out)
  infer_meta : {func : F}
  kernel : {func : line}
  backward : line_grad
- op : flip
  args : (Tensor x, Tensor y, float a)
  output : Tensor(out)
  infer_meta : {func : F}
  kernel : {func : flip}
  backward : flip_grad
- op : half_written
  args : (Tensor x)
  output : Tensor(out)
  kernel : {func : half_written}
