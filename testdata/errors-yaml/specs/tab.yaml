op:
  args:
	x: 1
