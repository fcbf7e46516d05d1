// Modules. The stand-in cannot run PTX, so it has the runtime's kernels compiled from their source.

#include <map>
#include <string>
#include <utility>

#include "builtins.cu"
#include "cuda/driver.h"

using namespace standin;

namespace {

using Launcher = std::function<void(const cudaLaunchConfig_t&, void**)>;

template <class... Params, std::size_t... kIndex>
void Unpack(void (*kernel)(Params...), const cudaLaunchConfig_t& config, void** params, std::index_sequence<kIndex...>) {
  cudaLaunchKernelEx(&config, kernel, *static_cast<Params*>(params[kIndex])...);
}

template <class... Params>
Launcher LauncherOf(void (*kernel)(Params...)) {
  return [kernel](const cudaLaunchConfig_t& config, void** params) { Unpack(kernel, config, params, std::index_sequence_for<Params...>()); };
}

struct Module {
  int device;
  std::string ptx;
};

struct Function {
  int device;
  Launcher launch;
};

}  // namespace

STANDIN_API int cuModuleLoadData(Module** module, const char* image) {
  *module = new Module{CurrentGpu(), image};
  return 0;
}

STANDIN_API int cuModuleGetFunction(Function** function, const Module* module, const char* name) {
  const std::map<std::string, Launcher> kernels = {
      {"opgen_move", LauncherOf(opgen_move)}, {"opgen_cast", LauncherOf(opgen_cast)}, {"opgen_fill", LauncherOf(opgen_fill)},
      {"opgen_add", LauncherOf(opgen_add)},   {"opgen_sum", LauncherOf(opgen_sum)},
  };
  Require(module->ptx.find(".entry " + std::string(name) + "(") != std::string::npos, "a module has no such function");
  *function = new Function{module->device, kernels.at(name)};
  return 0;
}

STANDIN_API int cuLaunchKernel(const Function* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                               unsigned block_y, unsigned block_z, unsigned shared, cudaStream_t stream, void** params, void** extra) {
  Require(function->device == CurrentGpu(), "a function is of another context");
  Require(grid_y * grid_z * block_y * block_z == 1 && shared == 0 && extra == nullptr, "the stand-in has only plain grids of one dimension");
  function->launch({grid_x, block_x, stream}, params);
  return 0;
}
