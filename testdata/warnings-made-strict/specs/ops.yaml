op:
  composite: true
  args:
    x: {dtype: Tensor}
    stride: {dtype: "tuple[int]", default: 1}
  returns: {}
  returns:
    out: {dtype: tensor}

old_name: {alias: gone}

po:
  description: A doc with no op.
