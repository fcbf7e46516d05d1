// What both stand-ins share: devices whose work waits in streams, and checks of its order.

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#define STANDIN_API extern "C" [[gnu::visibility("default")]]

namespace standin {

inline constexpr int kDevices = 2;

[[noreturn]] void Fault(const std::string& rule);

inline void Require(bool holds, const std::string& rule) {
  if (!holds) Fault(rule);
}

// Every function below needs it.
[[nodiscard]] std::unique_lock<std::recursive_mutex> Lock();

// Returns null if the device is full.
void* Allocate(int device, std::size_t size);
void Free(int device, void* memory);

struct Access {
  const void* address;
  std::size_t size;  // 0 if it is unknown
  bool write;
};

struct Stream;
struct Event;

Stream* NewStream(int device);
int DeviceOfStream(void* handle);
// Null is the device's default stream.
Stream& FindStream(int device, void* handle);
void Enqueue(Stream& stream, const std::vector<Access>& accesses, std::function<void()> work);
void Synchronize(Stream& stream);
void SynchronizeDevice(int device);
// Runs at once, without waiting for queued work.
void RunOnHost(int device, const Access& access, const std::function<void()>& work);

Event* NewEvent();
Event& FindEvent(void* handle);
void Record(Event& event, Stream& stream);
void Wait(Stream& stream, const Event& event);
bool HasPassed(const Event& event);
void Synchronize(const Event& event);
void Destroy(Event& event);

}  // namespace standin
