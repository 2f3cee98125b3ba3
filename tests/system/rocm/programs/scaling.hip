// scaling KIND COUNT: prints the microseconds per creation, launch and destruction, with COUNT live objects.
// The creation of a buffer includes a kernel that uses it.
#include <functional>

#include "clocks.h"
#include "device_array.h"

constexpr size_t buffer_bytes = 4096;
constexpr unsigned launch_count = 200;

__global__ void increment(unsigned* x) { ++*x; }

void launch_kernel(void* buffer) {
  increment<<<1, 1>>>(static_cast<unsigned*>(buffer));
  HIP(hipStreamSynchronize(nullptr));
}

struct object_kind {
  void (*create)(void** object);
  hipError_t (*destroy)(void* object);
};

void create_device_buffer(void** object) {
  HIP(hipMalloc(object, buffer_bytes));
  launch_kernel(*object);
}

void create_pinned_buffer(void** object) {
  HIP(hipHostMalloc(object, buffer_bytes));
  launch_kernel(*object);
}

void create_managed_buffer(void** object) {
  HIP(hipMallocManaged(object, buffer_bytes));
  launch_kernel(*object);
}

void create_registered_buffer(void** object) {
  *object = std::aligned_alloc(buffer_bytes, buffer_bytes);
  void* gpu_address = nullptr;
  HIP(hipHostRegister(*object, buffer_bytes, hipHostRegisterMapped));
  HIP(hipHostGetDevicePointer(&gpu_address, *object, 0));
  launch_kernel(gpu_address);
}

void create_recorded_event(void** object) {
  HIP(hipEventCreate(reinterpret_cast<hipEvent_t*>(object)));
  HIP(hipEventRecord(static_cast<hipEvent_t>(*object)));
}

void create_stream(void** object) {
  HIP(hipStreamCreateWithFlags(reinterpret_cast<hipStream_t*>(object), hipStreamNonBlocking));
}

const std::map<std::string, object_kind> kinds{
    {"device", {create_device_buffer, hipFree}},
    {"pinned", {create_pinned_buffer, hipHostFree}},
    {"managed", {create_managed_buffer, hipFree}},
    {"registered", {create_registered_buffer, hipHostUnregister}},
    {"event", {create_recorded_event, [](void* object) { return hipEventDestroy(static_cast<hipEvent_t>(object)); }}},
    {"stream", {create_stream, [](void* object) { return hipStreamDestroy(static_cast<hipStream_t>(object)); }}},
};

/// Prints wall time and CPU time. The latter excludes the calling thread, which runs ROCm and spins while it waits.
void print_microseconds(size_t count, const std::function<void(size_t)>& operation) {
  const double wall = read_clock_seconds(CLOCK_MONOTONIC);
  const double cpu = read_simulator_cpu_seconds();
  for (size_t index = 0; index < count; ++index) operation(index);
  HIP(hipStreamSynchronize(nullptr));
  std::printf("%10.1f%8.1f", 1e6 * (read_clock_seconds(CLOCK_MONOTONIC) - wall) / count,
              1e6 * (read_simulator_cpu_seconds() - cpu) / count);
}

int main(int argc, char** argv) {
  CHECK(argc == 3);
  const object_kind& kind = kinds.at(argv[1]);
  std::vector<void*> objects(std::atoi(argv[2]));
  const device_array<unsigned> x(1);
  launch_kernel(x.data());
  print_microseconds(objects.size(), [&](size_t index) { kind.create(&objects[index]); });
  print_microseconds(launch_count, [&](size_t) { launch_kernel(x.data()); });
  print_microseconds(objects.size(), [&](size_t index) { HIP(kind.destroy(objects[index])); });
  std::puts("");
  CHECK(x.copy_to_host()[0] == launch_count + 1);
}
