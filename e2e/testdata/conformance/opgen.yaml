name: conformance
specs: ops.yaml
kernels: kernels
cxxflags: [-Wall, -Wextra, -Werror]
