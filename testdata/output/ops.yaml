conv1d:
  doc: Slides filters along the last axis.
  elements: [float16, float32]
  args:
    x: {dtype: tensor, shape: "[n, channels, width]"}
    weight: {dtype: tensor, shape: "[filters, channels, size]"}
    bias: {dtype: tensor, shape: [filters], default: None, doc: Added to each position.}
    stride: {dtype: int, default: 1, prim_init: true}
    border: {dtype: str, values: [zeros, reflect], default: zeros, prim_init: true}
  returns:
    out: {dtype: tensor, shape: "[n, filters, (width - size) // stride + 1]"}
  dispatch: {Ascend: None}

unique:
  args:
    x: {dtype: tensor, type_cast: number}
    sorted: {dtype: bool, default: false}
  returns:
    x: {dtype: tensor}
    count: {dtype: int}
  class: {disable: true}

clear_:
  args:
    x: {dtype: tensor}
  returns:
    out: {dtype: tensor, inplace: x}

scale:
  args:
    x: {dtype: tensor, shape: "[*rows, n]"}
    factor: {dtype: float}
  returns:
    out: {dtype: tensor, shape: x}
  labels: {side_effect_mem: False}
  grad:
    x: scale(dout, factor / n)

crop_ext:
  view: true
  args:
    x: {dtype: tensor}
    sizes: {dtype: "tuple[int]"}
    centered: {dtype: bool, default: false}
  returns:
    out: {dtype: tensor, shape: sizes}

share:
  dispatch: {is_comm_op: true}
  args:
    x: {dtype: tensor}
    group: {dtype: str}
  returns:
    out: {dtype: tensor, inplace: x}
---
resize:
  - {op_yaml: crop_ext_op.yaml, interface: "function, tensor", varargs: sizes, kwonlyargs: centered}
  - {op_yaml: scale_op.yaml, interface: tensor, GPU: py_method, py_method: scale_on_gpu}
__mul__: {alias: resize}
