// hsa_client CASE...: uses ROCr without HIP.
#include <array>
#include <cstdint>
#include <cstring>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <sched.h>
#include <unistd.h>
#include <vector>

#include "check.h"

#define HSA(call) CHECK((call) == HSA_STATUS_SUCCESS)

namespace {

hsa_agent_t find_agent(hsa_device_type_t type) {
  std::map<hsa_device_type_t, hsa_agent_t> agents;
  const auto add_agent = [](hsa_agent_t agent, void* context) {
    hsa_device_type_t agent_type{};
    HSA(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &agent_type));
    static_cast<decltype(agents)*>(context)->emplace(agent_type, agent);
    return HSA_STATUS_SUCCESS;
  };
  HSA(hsa_iterate_agents(add_agent, &agents));
  return agents.at(type);
}

hsa_agent_t find_gpu() { return find_agent(HSA_DEVICE_TYPE_GPU); }

template <class T>
T get_gpu_info(int attribute) {
  T value{};
  HSA(hsa_agent_get_info(find_gpu(), static_cast<hsa_agent_info_t>(attribute), &value));
  return value;
}

std::uint64_t read_system_clock() {
  std::uint64_t time = 0;
  HSA(hsa_system_get_info(HSA_SYSTEM_INFO_TIMESTAMP, &time));
  return time;
}

/// Returns the GPU address.
void* register_memory(void* pointer, std::size_t bytes) {
  HSA(hsa_amd_memory_lock(pointer, bytes, nullptr, 0, &pointer));
  return pointer;
}

void* allocate_device_memory(std::size_t bytes) {
  hsa_amd_memory_pool_t pool{};
  const auto select_first = [](hsa_amd_memory_pool_t candidate, void* first) {
    *static_cast<hsa_amd_memory_pool_t*>(first) = candidate;
    return HSA_STATUS_INFO_BREAK;
  };
  hsa_amd_agent_iterate_memory_pools(find_gpu(), select_first, &pool);
  void* address = nullptr;
  HSA(hsa_amd_memory_pool_allocate(pool, bytes, 0, &address));
  return address;
}

/// The descriptor of a kernel that counts down from 3,000 in an SGPR.
std::uint64_t load_kernel() {
  alignas(4096) static std::array<std::uint32_t, 1024> image{};
  image[4] = 256;  // kernel_code_entry_byte_offset
  // s_movk_i32, s_sub_u32, s_cmp_lg_u32, s_cbranch_scc1, s_endpgm
  const std::array code{0xb0000000U | 3000, 0x80808100U, 0xbf078000U, 0xbf85fffdU, 0xbf810000U};
  std::memcpy(&image[64], code.data(), sizeof code);
  return reinterpret_cast<std::uint64_t>(register_memory(image.data(), sizeof image));
}

hsa_queue_t* create_queue() {
  hsa_queue_t* queue = nullptr;
  HSA(hsa_queue_create(find_gpu(), 64, HSA_QUEUE_TYPE_MULTI, nullptr, nullptr, 0, 0, &queue));
  HSA(hsa_amd_profiling_set_profiler_enabled(queue, 1));
  return queue;
}

/// One packet or copy, which is submitted immediately after its construction.
struct operation {
  operation() {
    HSA(hsa_signal_create(1, 0, nullptr, &signal));
    submission_time = read_system_clock();
  }

  void wait_for_completion() const {
    while (hsa_signal_load_scacquire(signal) != 0) sched_yield();
  }

  /// Waits for completion, and checks the order of the host's and the GPU's times.
  hsa_amd_profiling_dispatch_time_t wait_for_times() const {
    wait_for_completion();
    const std::uint64_t completion_time = read_system_clock();
    hsa_amd_profiling_dispatch_time_t times{};
    hsa_amd_profiling_async_copy_time_t copy_times{};
    HSA(is_copy ? hsa_amd_profiling_get_async_copy_time(signal, &copy_times)
                : hsa_amd_profiling_get_dispatch_time(find_gpu(), signal, &times));
    if (is_copy) times = {copy_times.start, copy_times.end};
    CHECK(submission_time <= times.start);
    CHECK(times.start < times.end);
    CHECK(times.end <= completion_time);
    return times;
  }

  std::uint64_t wait_for_duration() const {
    const auto [start, end] = wait_for_times();
    return end - start;
  }

  hsa_signal_t signal{};
  std::uint64_t submission_time = 0;
  bool is_copy = false;
};

template <class Packet>
operation submit_packet(hsa_queue_t* queue, hsa_packet_type_t type, Packet packet) {
  const operation submitted;
  packet.header = HSA_PACKET_TYPE_INVALID;
  packet.completion_signal = submitted.signal;
  const std::uint64_t index = hsa_queue_add_write_index_relaxed(queue, 1);
  Packet& slot = static_cast<Packet*>(queue->base_address)[index % queue->size] = packet;
  __atomic_store_n(&slot.header, type, __ATOMIC_RELEASE);
  hsa_signal_store_screlease(queue->doorbell_signal, static_cast<hsa_signal_value_t>(index));
  return submitted;
}

operation submit_kernel(hsa_queue_t* queue, std::uint32_t wave_count) {
  static const std::uint64_t kernel = load_kernel();
  hsa_kernel_dispatch_packet_t packet{};
  packet.setup = 1;
  packet.workgroup_size_x = 64;
  packet.grid_size_x = 64 * wave_count;
  packet.grid_size_y = packet.grid_size_z = packet.workgroup_size_y = packet.workgroup_size_z = 1;
  packet.kernel_object = kernel;
  return submit_packet(queue, HSA_PACKET_TYPE_KERNEL_DISPATCH, packet);
}

operation submit_barrier(hsa_queue_t* queue, hsa_signal_t dependency) {
  hsa_barrier_and_packet_t packet{};
  packet.dep_signal[0] = dependency;
  return submit_packet(queue, HSA_PACKET_TYPE_BARRIER_AND, packet);
}

operation submit_copy(const std::vector<hsa_signal_t>& dependencies = {}) {
  static std::array<char, 1 << 16> host_memory{};
  static void* const source = register_memory(host_memory.data(), host_memory.size());
  static void* const destination = allocate_device_memory(host_memory.size());
  HSA(hsa_amd_profiling_async_copy_enable(true));
  operation submitted;
  submitted.is_copy = true;
  HSA(hsa_amd_memory_async_copy(destination, find_gpu(), source, find_agent(HSA_DEVICE_TYPE_CPU), host_memory.size(),
                                static_cast<std::uint32_t>(dependencies.size()),
                                dependencies.empty() ? nullptr : dependencies.data(), submitted.signal));
  return submitted;
}

void timestamps_after_idling() {
  hsa_queue_t* const queue = create_queue();
  for (int round = 0; round < 3; ++round) {
    usleep(10'000);
    submit_copy().wait_for_times();
    usleep(10'000);
    submit_kernel(queue, 1).wait_for_times();
  }
}

/// Work is submitted to three queues while a long kernel runs.
void timestamps_while_busy() {
  constexpr std::uint32_t long_wave_count = 512;
  const std::array queues{create_queue(), create_queue()};
  const std::uint64_t short_duration = submit_kernel(queues[0], 1).wait_for_duration();
  const std::uint64_t long_duration = submit_kernel(queues[0], long_wave_count).wait_for_duration();
  const std::uint64_t copy_duration = submit_copy().wait_for_duration();

  const operation long_kernel = submit_kernel(queues[0], long_wave_count);
  usleep(2000);
  const operation concurrent_kernel = submit_kernel(queues[1], 1);
  const operation copy = submit_copy();
  usleep(2000);
  const operation queued_kernel = submit_kernel(queues[0], 1);
  const operation barrier = submit_barrier(queues[1], queued_kernel.signal);
  const operation dependent_copy = submit_copy({barrier.signal});

  concurrent_kernel.wait_for_times();
  copy.wait_for_times();
  CHECK(long_kernel.wait_for_duration() <= long_duration + 2 * (short_duration + copy_duration));
  CHECK(long_kernel.wait_for_times().end <= queued_kernel.wait_for_times().start);
  CHECK(queued_kernel.wait_for_times().end <= barrier.wait_for_times().end);
  CHECK(barrier.wait_for_times().end <= dependent_copy.wait_for_times().start);
}

void advertised_queues() {
  // Make ROCr create its internal queues first.
  submit_copy().wait_for_completion();
  for (auto remaining = get_gpu_info<std::uint32_t>(HSA_AGENT_INFO_QUEUES_MAX); remaining > 0; --remaining)
    create_queue();
}

void advertised_extensions() {
  CHECK((get_gpu_info<std::array<std::uint8_t, 128>>(HSA_AGENT_INFO_EXTENSIONS)[0] >> HSA_EXTENSION_IMAGES & 1) == 0);
  CHECK(get_gpu_info<std::uint32_t>(HSA_EXT_AGENT_INFO_MAX_IMAGE_RD_HANDLES) == 0);
  std::uint16_t minor_version = 0;
  bool supported = true;
  HSA(hsa_agent_major_extension_supported(HSA_EXTENSION_IMAGES, find_gpu(), 1, &minor_version, &supported));
  CHECK(!supported);
  HSA(hsa_system_major_extension_supported(HSA_EXTENSION_IMAGES, 1, &minor_version, &supported));
  CHECK(!supported);
}

}  // namespace

int main(int /*argc*/, char** argv) {
  HSA(hsa_init());
  run_cases({CASE(timestamps_after_idling), CASE(timestamps_while_busy), CASE(advertised_queues),
             CASE(advertised_extensions)},
            argv);
}
