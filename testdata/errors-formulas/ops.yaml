mul:
  args: {a: {dtype: tensor}, b: {dtype: tensor}, mode: {dtype: str, values: [fast, exact], default: fast}}
  returns: {out: {dtype: tensor}}

clear:
  args: {x: {dtype: tensor}}
  returns: {out: {dtype: tensor, inplace: x}}

.many: &many
  args:
    a: {dtype: tensor, shape: "[n]"}
    b: {dtype: tensor}
    c: {dtype: tensor}
    d: {dtype: tensor}
    e: {dtype: tensor}
    bias: {dtype: tensor, default: None}
    count: {dtype: int}
  returns: {out: {dtype: tensor}}

calls:
  <<: *many
  grad:
    a: mull(dout, b)
    b: mul(dout)
    c: mul(dout, count)
    d: mul(dout, b, mdoe='fast')
    e: mul(dout, b, 'slow')
    bias: clear(dout)

values:
  <<: *many
  grad:
    a: dout * b
    b: n + 1
    c: mul(duot, bias)
    d: dout if count else b
    e: a.grad
    bias: mul(dout,

targets:
  <<: *many
  non-differentiable: true
  grad:
    count: dout
    a, b: mul(dout, dout)
    a: dout
    z: dout

two_results:
  args: {x: {dtype: tensor}}
  returns: {low: {dtype: tensor}, high: {dtype: tensor}}
  grad: {x: dout}
