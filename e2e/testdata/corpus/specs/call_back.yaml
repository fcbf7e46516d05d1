call_back:
  doc: Calls a C++ function with the caller that a kernel has on the device of anchor.
  args:
    anchor: {dtype: tensor}
    address: {dtype: int}
  returns:
    done: {dtype: bool}
