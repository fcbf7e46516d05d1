- op : twice
  scalar :
    n : {data_type : int}
- op : flip
  inputs : {x : X, y : X}
