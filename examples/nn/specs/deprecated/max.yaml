max:
  doc: The largest element along an axis, with NumPy's names for the args.
  args:
    x: {dtype: tensor}
    axis: {dtype: int, default: None}
    keepdims: {dtype: bool, default: false}
  returns:
    out: {dtype: tensor}
