.op: &op {args: {}, returns: {}}
max_pool: *op
max__pool: *op
"not a name": *op
lower: {<<: *op, class: {name: lower}}
lambda: *op
lambda_: *op
args:
  args:
    input_x: {dtype: int}
    inputX: {dtype: int}
    mode: {dtype: str, values: [a-b, a_b]}
  returns: {}
