- op : stretch (stretch_v2)
  backward : stretch_grad (stretch_v2_grad)
  inputs : {x : X, mask : Mask}
  outputs : {out : Out, scratch : F1-Scratch}
  scalar :
    factor : {data_type : double, tensor_name : FactorTensor}

- op : stretch
  int_array :
    axes : {data_type : int, support_tensor : true}
  extra :
    attrs : [bool fast = false, 'float[] scales = {1.0f}', int64_t seed = 0]
    outputs : [scratch]
  var_type :
    stretch : {output : Out, like : X}

- op : gone
  inputs : {x : X}

- op : stretch
  attrs : {axis : Axis}
