avg_pool:
  args:
    input: {dtype: tensor}
    weight: {dtype: tensor, element: inpt}
    size: {dtype: int}
  args_signature:
    dtype_group: (inptu, weight), (weight)
    rw_write: bias
  returns:
    out: {dtype: tensor, inplace: size}
    other: {dtype: tensor, inplace: wieght}
