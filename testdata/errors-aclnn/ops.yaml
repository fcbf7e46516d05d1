.op: &op
  args:
    x: {dtype: tensor}
    eps: {dtype: float}
    mode: {dtype: str, values: [mean, sum]}
    anything: {dtype: any}
  returns:
    out: {dtype: tensor, shape: x}

unclosed:
  <<: *op
  aclnn: aclnnAdd(x, out
no_symbol:
  <<: *op
  aclnn: Add(x, out)
no_output:
  <<: *op
  aclnn: aclnnAdd(x)
untyped:
  <<: *op
  aclnn: aclnnAdd(xx, eps, mode, anything, eps.dtype, out)
conversions:
  <<: *op
  aclnn: aclnnAdd(int8(300), int64(eps), doubel(eps), double(eps, a=1), int64(mode), out)
members:
  <<: *op
  aclnn: aclnnAdd(int64(mode, meen=1, sum=2, SUM=3, 4), out)
ruled_out:
  <<: *op
  dispatch: {Ascend: None}
  aclnn: aclnnAdd
counts:
  args: {}
  returns: {n: {dtype: int}}
  aclnn: aclnnCount(n)
pasted:
  <<: *op
  aclnn: aclnnExpGetWorkspaceSize
