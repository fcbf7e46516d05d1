name: nn_ops
package: nn
specs: specs
kernels: kernels
cxxflags: [-Wall, -Wextra, -Werror]
shards: 1
strict: true
