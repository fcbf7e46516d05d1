op:
  args:
    x: {dtype: tuple[int]}
