name: nn_ops
package: nn
specs: specs
kernels: kernels
cxxflags: [-Wall, -Wextra, -Werror]
nvccflags: [--extended-lambda, -Werror=all-warnings, "-Xcompiler=-Wall,-Wextra,-Werror"]
shards: 1
strict: true
