name: lib
specs: ops.yaml
