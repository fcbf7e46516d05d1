pool:
  - op_yaml: avg_pol_op.yaml
    interface: tensor, functoin
  - op_yaml: avg_pool_op.yaml
    interface: function
    CPU: py_method
    kwonlyargs: input
    varargs: size
first: {alias: pool}
second: {alias: first}
