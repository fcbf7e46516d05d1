op:
  args:
    x:
      shape: [*batch, n]
