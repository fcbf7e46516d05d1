name: smooth_ops
package: smooth
specs: ops.yaml
imports: example.com/nn # its formulas call the ops of examples/nn
shards: 1
strict: true
