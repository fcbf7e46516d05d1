near_miss:
  agrs:
    x: {dtpye: tensor}
  returns:
    out: {dtype: tensor, inplce: x}
  dispatch: {cpu: None}

missing:
  args:
    x: {}
    y:

wrong_kinds:
  args: [x, y]
  returns:
    out: tensor
  view: maybe
  doc: {a: b}
  class: Wrong

just_text: hello

commas:
  args:
    x: {dtype: float, type_cast: int, bool}
  returns: {}

twice:
  args:
    x: {dtype: int}
    x: {dtype: float}
  returns: {}

twice:
  args: {}
  returns: {}
