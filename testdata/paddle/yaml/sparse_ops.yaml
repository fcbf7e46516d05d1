- op : blend
  args : (Tensor x, Tensor weight)
  output : Tensor(out)
  infer_meta : {func : sparse::BlendInferMeta}
  kernel :
    func : blend_coo {sparse_coo, dense -> sparse_coo}
  optional : weight
