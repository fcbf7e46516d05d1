- op : twice
  scalar :
    n : {data_type : int}
