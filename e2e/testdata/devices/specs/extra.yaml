# What the example does not show. These join a copy of it.

square:
  elements: [float32]
  dispatch: {Ascend: SquareAscend}
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor, shape: x}}

reverse_on_host:
  dispatch: {Ascend: None}
  args: {x: {dtype: tensor, type_cast: "tuple[int]"}}
  returns: {out: {dtype: tensor}}

.normalize: &normalize
  args:
    x: {dtype: tensor}
    along: {dtype: str, values: [rows, whole-columns], default: rows}
  returns: {out: {dtype: tensor, shape: x}}

with_integers:
  <<: *normalize
  aclnn: aclnnSoftmax(x, int64(along, rows=1, whole_columns=0), out)

without_integers:
  <<: *normalize
  aclnn: aclnnSoftmax

not_in_cann:
  dispatch: {Ascend: default}
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor, shape: x}}

without_shape:
  aclnn: aclnnExp
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
