name: llm_ops
package: llm
specs: specs
kernels: kernels
cxxflags: [-Wall, -Wextra, -Werror]
shards: 1
strict: true
