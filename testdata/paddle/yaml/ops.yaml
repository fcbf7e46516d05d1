- op : stretch
  args : (Tensor x, Tensor mask, Scalar factor = 1.0f/3, IntArray axes = {0, -1}, str note = "a */ \"b\"", int64_t limit = (2 << 12) - 1)
  output : Tensor(out), Tensor(scratch)
  infer_meta : {func : StretchInferMeta}
  kernel :
    func : stretch {dense, dense -> dense, dense}, stretch_rows {selected_rows, dense -> selected_rows, dense}
    data_type : x
  optional : mask
  intermediate : scratch
  inplace : (x -> out)
  data_transform : {skip_transform : mask}
  backward : stretch_grad

- op : mirror
  args : (Tensor[] parts, Scalar(int) axis = 0, Scalar shift = 0)
  output : Tensor[](out){parts.size()}
  infer_meta : {func : MirrorInferMeta}
  kernel : {func : mirror}
  backward : mirror_grad

- op : noise
  args : (IntArray shape, DataType dtype = DataType::FLOAT32, Place place = CPUPlace(), bool on_cpu = false)
  output : Tensor
  infer_meta : {func : CreateInferMeta, param : [shape, dtype]}
  kernel : {func : noise, param : [shape, dtype], data_type : dtype, backend : place, force_backend : on_cpu}

- op : eager_only
  args : (Tensor x)
  output :
  invoke : eager_only_impl(x)
