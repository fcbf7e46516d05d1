# The transport is the kernel's business. distributed.py registers one over gloo.
all_reduce:
  doc: Replaces x with its sum over the processes of a group.
  dispatch: {is_comm_op: true}
  args:
    x: {dtype: tensor}
    group: {dtype: str, default: world}
  returns:
    out: {dtype: tensor, inplace: x}
