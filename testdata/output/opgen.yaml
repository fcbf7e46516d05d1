name: demo
specs: ops.yaml
shards: 1
