// A GPU whose page tables, queues and buffers are all in one memory with a selectable `memory_behavior`.
#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <wave64/tests/support/bare_kernel.h>
#include <wave64/tests/support/test_memory.h>

namespace wave64::test {

enum class memory_behavior : u8 { grants_dmi, denies_dmi, waits };
inline auto get_memory_behaviors() {
  return testing::Values(memory_behavior::grants_dmi, memory_behavior::denies_dmi, memory_behavior::waits);
}
inline std::string format_behavior_name(const testing::TestParamInfo<memory_behavior>& test) {
  return std::array{"dmi", "no_dmi", "waits"}.at(static_cast<std::size_t>(test.param));
}

/// Adds 1 to each work-item's dword at the kernarg address.
inline constexpr const char* count_kernel = R"(
  v_lshlrev_b32 v0, 2, v0
  v_mov_b32 v1, 1
  global_atomic_add v0, v1, s[4:5]
  s_endpgm)";

/// `count_kernel` in an infinite loop.
inline constexpr const char* infinite_loop_kernel = R"(
  v_lshlrev_b32 v0, 2, v0
  v_mov_b32 v1, 1
loop:
  global_atomic_add v0, v1, s[4:5]
  s_sleep 1
  s_branch loop)";

inline sc_core::sc_time microseconds(double count) { return {count, sc_core::SC_US}; }

class gpu_fixture {
public:
  static constexpr u32 read_write = WAVE64_MAP_READ | WAVE64_MAP_WRITE;

  wave64::machine machine;
  test_memory memory;
  std::vector<wave64_event> events;
  /// Captured SystemC warnings. The destructor fails the test unless this is empty.
  static inline std::vector<std::string> warnings;

  explicit gpu_fixture(memory_behavior behavior = memory_behavior::grants_dmi, isa::target target = isa::target::gfx900,
                       std::size_t memory_bytes = 8 << 20);
  ~gpu_fixture();
  static void capture_warnings();

  /// The first call to any of these ends elaboration.
  wave64_device* get_device();
  wave64_space* get_space();

  device_buffer allocate(u64 bytes, u32 permissions = read_write);
  wave64_queue create_queue(u32 id, u32 type = WAVE64_QUEUE_TYPE_AQL, u32 ring_bytes = 1024);
  wave64_memory create_signal(i64 value, u32 event_id = 0);
  wave64_dispatch_packet create_kernel_packet(const std::string& assembly, u64 kernarg_address = 0,
                                              u32 scratch_bytes = 0) {
    return load_bare_kernel(allocate(4096, code_permissions), assembly, kernarg_address, scratch_bytes);
  }

  /// Returns a reference to the memory at a GPU virtual address from `allocate`.
  template <class T>
  T& at(u64 address) {
    return *reinterpret_cast<T*>(&memory.bytes.at(to_bus_address(address)));
  }

  /// Runs and collects events until the GPU is idle or `timeout` expires.
  run_end run(const sc_core::sc_time& timeout = microseconds(1000));
  /// All zeros if the queue is not stopped.
  wave64_stop get_stop(u32 queue_id);
  u32 get_state(u32 queue_id) { return wave64_queue_state(get_device(), queue_id); }

private:
  u64 allocate_pages(u64 bytes);
  u64 to_bus_address(u64 address) const;

  wave64_device device_{};
  wave64_space space_{};
  std::vector<device_buffer> buffers_;
  u64 used_bytes_ = 4096;
};

/// For tests that run once per `memory_behavior`.
class OnAnyMemory : public testing::TestWithParam<memory_behavior> {
protected:
  gpu_fixture fixture{GetParam()};
};

template <class T = u32>
T& get_element(const device_buffer& buffer, std::size_t index = 0) {
  return reinterpret_cast<T*>(buffer.bytes.data())[index];
}

inline wave64_queue_descriptor& get_descriptor(const wave64_queue& target_queue) {
  return *static_cast<wave64_queue_descriptor*>(target_queue.memory.pointer);
}
inline wave64_signal& get_signal_fields(const wave64_memory& signal) {
  return *static_cast<wave64_signal*>(signal.pointer);
}

template <class Packet>
void submit(wave64_queue& target_queue, const Packet& packet) {
  static_assert(sizeof packet == WAVE64_PACKET_BYTES);
  EXPECT_EQ(wave64_submit(&target_queue, &packet), WAVE64_OK);
}

wave64_barrier_packet make_barrier_packet(wave64_packet_type type, const std::vector<wave64_memory>& signals,
                                          wave64_memory completion);

}  // namespace wave64::test
