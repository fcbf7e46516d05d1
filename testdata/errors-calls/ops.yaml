no_base:
  view: true
  args: {n: {dtype: int}}
  returns: {out: {dtype: tensor}}
two_returns:
  view: true
  args: {x: {dtype: tensor}}
  returns: {a: {dtype: tensor}, b: {dtype: tensor}}
writes:
  view: true
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor, inplace: x}}
retypes:
  view: true
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor, shape: x, element: int8}}

no_group:
  dispatch: {is_comm_op: true}
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
sends_in_formula:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor}}
  grad: {x: no_group(dout)}
---
count: {op_yaml: no_base_op.yaml, interface: tensor, varargs: n}
__add__: {op_yaml: no_group_op.yaml, interface: function}
__call__: {alias: count}
unnamed: {op_yaml: no_group_op.yaml, interface: function, CPU: py_method}
__sub__: {op_yaml: writes_op.yaml, interface: tensor}
__rsub__: {alias: sub}
sub: {op_yaml: writes_op.yaml, interface: tensor}
