# Ops with few and many args, for bench/wide.py.
negate:
  args: {x: {dtype: tensor}}
  returns: &like_x {out: {dtype: tensor, shape: x}}
join:
  args: {xs: {dtype: "tuple[tensor]"}}
  returns: {out: {dtype: tensor, shape: "concat(xs, 0)"}}
pieces:
  view: true
  args: {x: {dtype: tensor, shape: "[n]"}}
  returns: {out: {dtype: "tuple[tensor]"}}
negate_often:
  args: {x: {dtype: tensor}, times: {dtype: int}}
  returns: {}
negate_with_37_args:
  returns: *like_x
  args:
    x: {dtype: tensor}
    n1: &int {dtype: int}
    n2: *int
    n3: *int
    n4: *int
    n5: *int
    n6: *int
    n7: *int
    n8: *int
    n9: *int
    n10: *int
    n11: *int
    n12: *int
    n13: *int
    n14: *int
    n15: *int
    n16: *int
    n17: *int
    n18: *int
    n19: *int
    n20: *int
    n21: *int
    n22: *int
    n23: *int
    n24: *int
    n25: *int
    n26: *int
    n27: *int
    n28: *int
    n29: *int
    n30: *int
    n31: *int
    n32: *int
    n33: *int
    n34: *int
    n35: *int
    n36: *int
