# Tensor methods, operators, and the overloaded functions in nn_ops.functional.
add: {op_yaml: add_op.yaml, interface: tensor}
sub: {op_yaml: sub_op.yaml, interface: tensor}
mul: {op_yaml: mul_op.yaml, interface: tensor}
div: {op_yaml: div_op.yaml, interface: tensor}
add_: {op_yaml: add__op.yaml, interface: tensor}
mul_: {op_yaml: mul__op.yaml, interface: tensor}
matmul: {op_yaml: matmul_op.yaml, interface: tensor}
exp: {op_yaml: exp_op.yaml, interface: tensor}
tanh: {op_yaml: tanh_op.yaml, interface: tensor}
relu: {op_yaml: relu_op.yaml, interface: tensor}
transpose: {op_yaml: transpose_op.yaml, interface: tensor}
narrow: {op_yaml: narrow_op.yaml, interface: tensor}
reshape: {op_yaml: reshape_op.yaml, interface: tensor, varargs: shape}
expand: {op_yaml: expand_op.yaml, interface: tensor, varargs: shape}
sum: {op_yaml: sum_op.yaml, interface: tensor, kwonlyargs: keep_dims}

__add__: {alias: add}
__sub__: {alias: sub}
__mul__: {alias: mul}
__truediv__: {alias: div}
__matmul__: {alias: matmul}
__iadd__: {alias: add_}
__imul__: {alias: mul_}

max:
  - op_yaml: amax_op.yaml
    interface: function, tensor
    kwonlyargs: keep_dims
  - op_yaml: deprecated/max_method.yaml
    interface: tensor
    py_method: max_as_in_numpy
  - op_yaml: maximum_op.yaml
    interface: function, tensor
