op:
  doc: café
