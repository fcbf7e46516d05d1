# Paddle's generator has these five facts in its source, since its YAML cannot say them.
# They are entries of op_compat.yaml, which may replace them or add more.
- op: assign
  var_type: {assign: {output: Out, like: X}}
- op: embedding
  var_type: {embedding_grad: {output: W@GRAD, like: W, rows_if: is_sparse}}
- op: merge_selected_rows
  var_type: {merge_selected_rows: {output: Out, like: X}}
- op: strided_slice
  var_type:
    strided_slice: {output: Out, like: Input}
    strided_slice_grad: {output: Input@GRAD, like: Out@GRAD}
