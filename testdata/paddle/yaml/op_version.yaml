- op : stretch
  version :
    - checkpoint : Add "limit", and fix )ROC" in notes.
      action :
        - {add_attr : limit, comment : The most to stretch by., default : 8191L}
        - {fix_bug : rounding, comment : It rounds to even.}

- op : stretch_v2
  version : []
