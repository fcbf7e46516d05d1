op: &a
  <<: *a
