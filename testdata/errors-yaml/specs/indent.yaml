op:
  args: {}
 returns: {}
