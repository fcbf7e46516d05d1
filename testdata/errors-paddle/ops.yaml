- op : syntax
  args : (Tensor x, int axis = , float y)
  output : Tensor(out
- op : types
  args : (int n, Tensr x, Tensor late, int half = 0.5, str name = 1, DataType dtype = FLOAT32, bool last)
  output : int(out), Tensor(one){n}, Tensor(one)
- op : references
  args : (Tensor x, Tensor[] rest, int n)
  output : Tensor(out)
  optional : y
  intermediate : x
  inplace : (rest -> out)
  no_need_bufer : x
  invoke : 1 + 2
  kernel :
    func : first {dense -> dnse}, second
    data_type : m
- args : (Tensor x)
- op : no_output
  args : (str text = "open)
- backward_op : references_grad
  forward : references (Tensor x) -> Tensor(out)
  args : (Tensor outgrad, float extra)
  output : Tensor(x_grad)
- op : defaults
  args : (Tensor x, float rate, bool flag = True, int wide = 5000000000)
  output : Tensor(out)
  kernel : {func : defaults, data_type : rate}
- backward_op : lists_grad
  forward : lists (Tensor x) -> Tensor(out)
  args : (Tensor out_grad)
  output : Tensor[](x_grad)
