patterns:
  args:
    a: {dtype: tensor, shape: "[*batch, *rest]"}
    b: {dtype: tensor, shape: "[...batch, 2 * h]"}
    c: {dtype: tensor, shape: "[rows]", default: None}
    d: {dtype: int, shape: "[n]"}
  returns:
    out: {dtype: tensor, shape: "[rows]"}

results:
  args:
    x: {dtype: tensor, shape: "[m, width]"}
    ratio: {dtype: float}
    axis: {dtype: int, default: None}
  returns:
    a: {dtype: tensor, shape: "[m, widht]"}
    b: {dtype: tensor, shape: "[m / 2, ratio]"}
    c: {dtype: tensor, shape: "[x, axis]"}
    d: {dtype: tensor, shape: "redcue(x, 0, True)"}
    e: {dtype: tensor, shape: "reduce(x, 0)"}
    f: {dtype: tensor, shape: m}
    g: {dtype: tensor, shape: "[m, "}
    h: {dtype: tensor, shape: x, inplace: x}

factory:
  args: {}
  returns:
    out: {dtype: tensor, shape: "[3]"}
