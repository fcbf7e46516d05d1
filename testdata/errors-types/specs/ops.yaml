types:
  elements: [flaot32]
  args:
    a: {dtype: tesnor}
    b: {dtype: float32}
    c: {dtype: "dict[int]"}
    d: {dtype: str, type_cast: tensor}
    e: {dtype: "tuple[int]", arg_handler: to_stride}
    f: {dtype: float, arg_handler: to_pair}
    g: {dtype: int, values: [a]}
    h: {dtype: int, element: float32}
  returns:
    out: {dtype: tensor, element: float32}

defaults:
  infer: true
  args:
    a: {dtype: int, default: 1.5}
    b: {dtype: bool, default: 1}
    c: {dtype: "tuple[int]", default: "(1, 'x')"}
    d: {dtype: int, default: 9223372036854775808}
    e: {dtype: int, default: 010}
    f: {dtype: float, default: null}
    g: {dtype: str, values: [mean, sum], default: maen}
    h: {dtype: str, default: "'open"}
    i: {dtype: TypeId, default: float33}
    j: {dtype: str, values: ["+", a, A]}
  returns: {}
