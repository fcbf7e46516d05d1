// Descriptors and executors.

#include <map>
#include <set>
#include <sstream>

#include "ascend/acl.h"

using namespace standin;

namespace {

auto& descriptors = *new std::map<const void*, Held>;
auto& executors = *new std::map<const void*, Plan>;
auto& repeatable = *new std::set<const void*>;

void* NewHandle() {
  static std::uintptr_t last = 1 << 20;
  return reinterpret_cast<void*>(last += 8);
}

void* Create(Descriptor descriptor) {
  const auto lock = Lock();
  void* handle = NewHandle();
  descriptors[handle] = std::make_shared<Descriptor>(std::move(descriptor));
  return handle;
}

int Destroy(const void* handle, const std::string& kind) {
  const auto lock = Lock();
  const Held descriptor = Find(handle, kind);
  descriptors.erase(handle);
  Require(descriptor.use_count() == 1, "a descriptor is destroyed before its stream has passed");
  for (const void* tensor : descriptor->tensors) Destroy(tensor, "Tensor");
  return 0;
}

template <class T>
void* CreateArray(const char* kind, const T* items, std::uint64_t count) {
  return Create({kind, -1, std::vector<Number>(items, items + count)});
}

}  // namespace

Held standin::Find(const void* handle, const std::string& kind) {
  const auto found = descriptors.find(handle);
  Require(found != descriptors.end() && found->second->kind == kind, "a param is not a live acl" + kind);
  return found->second;
}

STANDIN_API aclTensor* aclCreateTensor(const std::int64_t* dims, std::uint64_t rank, int dtype, const std::int64_t* strides,
                                       std::int64_t offset, int format, const std::int64_t* storage_dims,
                                       std::uint64_t storage_rank, void* data) {
  Require(reinterpret_cast<std::uintptr_t>(data) % 32 == 0, "a tensor's data is misaligned");
  Require(format == 2 || format == (rank == 3 ? 47 : rank == 4 ? 0 : rank == 5 ? 30 : 2), "a format does not suit its rank");
  Require(offset >= 0, "an offset is negative");
  std::int64_t span = 1, stored = 1;
  bool empty = false;
  for (std::uint64_t i = 0; i < rank; ++i) {
    Require(strides[i] >= 0, "a stride is negative");
    span += strides[i] * (dims[i] - 1), empty = empty || dims[i] == 0;
  }
  for (std::uint64_t i = 0; i < storage_rank; ++i) stored *= storage_dims[i];
  Require(empty || offset + span <= stored, "a view leaves its storage");
  const std::size_t size = SizeOf(dtype);
  return static_cast<aclTensor*>(Create({"Tensor", dtype, {}, {}, Dims(dims, dims + rank), Dims(strides, strides + rank),
                                         static_cast<char*>(data) + offset * size, empty ? 0 : span * size}));
}

STANDIN_API void* aclCreateTensorList(const void* const* tensors, std::uint64_t count) {
  return Create({"TensorList", -1, {}, std::vector<const void*>(tensors, tensors + count)});
}

STANDIN_API void* aclCreateScalar(const void* value, int dtype) { return Create({"Scalar", dtype, {Load(value, dtype)}}); }
STANDIN_API void* aclCreateIntArray(const std::int64_t* items, std::uint64_t count) { return CreateArray("IntArray", items, count); }
STANDIN_API void* aclCreateFloatArray(const float* items, std::uint64_t count) { return CreateArray("FloatArray", items, count); }
STANDIN_API void* aclCreateBoolArray(const bool* items, std::uint64_t count) { return CreateArray("BoolArray", items, count); }

STANDIN_API int aclDestroyTensor(const void* handle) { return Destroy(handle, "Tensor"); }
STANDIN_API int aclDestroyTensorList(const void* handle) { return Destroy(handle, "TensorList"); }
STANDIN_API int aclDestroyScalar(const void* handle) { return Destroy(handle, "Scalar"); }
STANDIN_API int aclDestroyIntArray(const void* handle) { return Destroy(handle, "IntArray"); }
STANDIN_API int aclDestroyFloatArray(const void* handle) { return Destroy(handle, "FloatArray"); }
STANDIN_API int aclDestroyBoolArray(const void* handle) { return Destroy(handle, "BoolArray"); }

int standin::Submit(Plan plan, std::uint64_t* size, aclOpExecutor** executor) {
  CurrentNpu();
  if (size == nullptr || executor == nullptr) return Fail(kNullParam, "the executor or the size is null");
  *size = plan.workspace;
  *executor = static_cast<aclOpExecutor*>(NewHandle());
  executors[*executor] = std::move(plan);
  return 0;
}

STANDIN_API int aclSetAclOpExecutorRepeatable(const void* executor) {
  const auto lock = Lock();
  repeatable.insert(executor);
  return 0;
}

STANDIN_API int aclDestroyAclOpExecutor(const void* executor) {
  const auto lock = Lock();
  Require(repeatable.erase(executor) && executors.erase(executor), "an executor that is not repeatable is destroyed");
  return 0;
}

STANDIN_API int standin_execute(void* workspace, std::uint64_t size, aclOpExecutor* executor, void* stream) {
  const auto lock = Lock();
  Require(executors.count(executor), "an executor is used twice");
  const Plan plan = executors[executor];
  if (!repeatable.count(executor)) executors.erase(executor);
  Require(size >= plan.workspace && (workspace == nullptr) == (size == 0), "the workspace is not the one that was asked for");

  std::vector<Access> accesses;
  if (size > 0) accesses.push_back({workspace, size, true});
  for (const auto* operands : {&plan.reads, &plan.writes}) {
    for (const Held& operand : *operands) {
      if (operand->bytes > 0) accesses.push_back({operand->origin, operand->bytes, operands == &plan.writes});
    }
  }
  Enqueue(FindStream(CurrentNpu(), stream), accesses, [plan] { plan.work(); });
  return 0;
}

STANDIN_API void standin_check_leaks() {
  const auto lock = Lock();
  Require(descriptors.empty() && executors.empty(), "a descriptor or an executor is leaked");
}

// For operators that only record their params.

STANDIN_API int standin_plan_nothing(std::uint64_t* size, aclOpExecutor** executor) {
  const auto lock = Lock();
  return Submit({{}, {}, 64, [] {}}, size, executor);
}

// Spells a tensor as its shape, and anything else as its items, as in "Scalar(9)[1]" for an int64.
STANDIN_API std::string standin_spell(const void* handle, const std::string& kind) {
  const auto lock = Lock();
  if (handle == nullptr) return "null";
  const Held descriptor = Find(handle, kind);
  std::ostringstream text;
  text << kind << "(" << descriptor->dtype << ")[";
  for (const std::int64_t n : descriptor->dims) text << n << ";";
  for (const Number& item : descriptor->items) text << item.real() << ";";
  for (const void* tensor : descriptor->tensors) text << standin_spell(tensor, "Tensor") << ";";
  return text.str() + "]";
}
