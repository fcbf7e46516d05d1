#include "machine.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <set>

namespace standin {

// How far along each stream some point is known to come after.
using Clock = std::map<Stream*, std::uint64_t>;

struct Event {
  Clock after;
};

struct Stream {
  int device;
  std::deque<std::function<void()>> queue = {};
  std::uint64_t done = 0;
  Clock clock = {};  // of the end of its queue
};

namespace {

constexpr std::size_t kCapacity = 256 << 20, kPoisoned = 1 << 16;

struct Allocation {
  int device;
  char* start;
  std::size_t size;
  Clock writes = {}, uses = {};

  void Protect(int protection) const { mprotect(start, size, protection); }
};

struct State {
  std::recursive_mutex mutex;
  std::map<const char*, Allocation> allocations;
  std::size_t allocated[kDevices] = {};
  std::set<void*> streams, events;
  Stream* defaults[kDevices] = {};
};

// It is never destroyed, since other threads may call while the process exits.
State& state = *new State;

Allocation& Find(int device, const Access& access) {
  const auto* address = static_cast<const char*>(access.address);
  auto found = state.allocations.upper_bound(address);
  Require(found != state.allocations.begin(), "work uses memory that is not the device's");
  Allocation& allocation = (--found)->second;
  Require(address + access.size <= allocation.start + allocation.size, "work uses memory that is not the device's");
  Require(allocation.device == device, "work uses another device's memory");
  return allocation;
}

bool IsBefore(const Clock& earlier, const Clock& known) {
  return std::all_of(earlier.begin(), earlier.end(), [&](const auto& point) {
    const auto seen = known.find(point.first);
    return point.second <= point.first->done || (seen != known.end() && point.second <= seen->second);
  });
}

void CheckOrder(const Allocation& allocation, bool write, const Clock& known) {
  Require(IsBefore(allocation.writes, known), "a buffer is used before the stream that writes it has passed");
  Require(!write || IsBefore(allocation.uses, known), "a buffer is written before a stream that reads it has passed");
}

void RunUntil(const Clock& clock) {
  for (const auto& [stream, position] : clock) {
    while (stream->done < position) {
      stream->queue.front()();
      stream->queue.pop_front();
      ++stream->done;
    }
  }
}

void Push(Stream& stream, std::function<void()> work) {
  stream.queue.push_back(std::move(work));
  ++stream.clock[&stream];
}

}  // namespace

void Fault(const std::string& rule) {
  std::fprintf(stderr, "stand-in: %s\n", rule.c_str());
  std::abort();
}

std::unique_lock<std::recursive_mutex> Lock() { return std::unique_lock(state.mutex); }

void* Allocate(int device, std::size_t size) {
  Require(size > 0, "an allocation has no bytes");
  if (size > kCapacity - state.allocated[device]) return nullptr;
  auto* start = static_cast<char*>(mmap(nullptr, size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::memset(start, 0xff, std::min(size, kPoisoned));
  state.allocated[device] += size;
  state.allocations.emplace(start, Allocation{device, start, size}).first->second.Protect(PROT_NONE);
  return start;
}

void Free(int device, void* memory) {
  const Allocation& allocation = Find(device, {memory, 0, true});
  Require(allocation.start == memory, "what is freed was not allocated");
  Require(IsBefore(allocation.uses, {}), "a buffer is freed before its stream has passed");
  state.allocated[device] -= allocation.size;
  munmap(memory, allocation.size + 1);
  state.allocations.erase(allocation.start);
}

Stream* NewStream(int device) { return static_cast<Stream*>(*state.streams.insert(new Stream{device}).first); }

int DeviceOfStream(void* handle) {
  Require(state.streams.count(handle), "a stream was never created");
  return static_cast<Stream*>(handle)->device;
}

Stream& FindStream(int device, void* handle) {
  if (state.defaults[device] == nullptr) state.defaults[device] = NewStream(device);
  if (handle == nullptr) return *state.defaults[device];
  Require(DeviceOfStream(handle) == device, "a stream is of another context");
  return *static_cast<Stream*>(handle);
}

void Enqueue(Stream& stream, const std::vector<Access>& accesses, std::function<void()> work) {
  std::vector<Allocation*> used;
  for (const Access& access : accesses) {
    used.push_back(&Find(stream.device, access));
    CheckOrder(*used.back(), access.write, stream.clock);
  }
  Push(stream, [used, work = std::move(work)] {
    for (const Allocation* allocation : used) allocation->Protect(PROT_READ | PROT_WRITE);
    work();
    for (const Allocation* allocation : used) allocation->Protect(PROT_NONE);
  });
  for (std::size_t i = 0; i < used.size(); ++i) {
    used[i]->uses[&stream] = stream.clock[&stream];
    if (accesses[i].write) used[i]->writes[&stream] = stream.clock[&stream];
  }
}

void Synchronize(Stream& stream) { RunUntil({{&stream, stream.clock[&stream]}}); }

void SynchronizeDevice(int device) {
  for (void* handle : state.streams) {
    if (auto* stream = static_cast<Stream*>(handle); stream->device == device) Synchronize(*stream);
  }
}

void RunOnHost(int device, const Access& access, const std::function<void()>& work) {
  const Allocation& allocation = Find(device, access);
  CheckOrder(allocation, access.write, {});
  allocation.Protect(PROT_READ | PROT_WRITE);
  work();
  allocation.Protect(PROT_NONE);
}

Event* NewEvent() { return static_cast<Event*>(*state.events.insert(new Event).first); }

Event& FindEvent(void* handle) {
  Require(state.events.count(handle), "an event was never created, or is destroyed");
  return *static_cast<Event*>(handle);
}

void Record(Event& event, Stream& stream) { event.after = stream.clock; }

void Wait(Stream& stream, const Event& event) {
  for (const auto& [other, position] : event.after) stream.clock[other] = std::max(stream.clock[other], position);
  Push(stream, [after = event.after] { RunUntil(after); });
}

bool HasPassed(const Event& event) { return IsBefore(event.after, {}); }
void Synchronize(const Event& event) { RunUntil(event.after); }

void Destroy(Event& event) {
  state.events.erase(&event);
  delete &event;
}

// For tests.

STANDIN_API std::size_t standin_pending(int device, void* stream) {
  const auto lock = Lock();
  return FindStream(device, stream).queue.size();
}

STANDIN_API std::size_t standin_allocated(int device) {
  const auto lock = Lock();
  return state.allocated[device];
}

STANDIN_API std::size_t standin_events() {
  const auto lock = Lock();
  return state.events.size();
}

}  // namespace standin
