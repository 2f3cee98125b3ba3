// `set_bus_lock_hook`, against a memory with a lock of its own.
#include <wave64/platform/bus_access.h>
#include <wave64/tests/system/platform/strict_platform.h>
#include <wave64/tlm/payload_pool.h>

namespace wave64::test {
namespace {

constexpr u64 counter_address = 0x100000;
constexpr const char* increment_kernel = "v_mov_b32 v1, 0\nv_mov_b32 v2, 1\nglobal_atomic_add v1, v2, s[4:5]\ns_endpgm";

bus_lock_hook make_lock_hook(unsigned owner) {
  return [owner](::tlm::tlm_generic_payload& payload, bus_lock_action action, const std::function<void()>& send) {
    platform_lock_extension lock;
    lock.owner = owner;
    lock.keeps_lock = action == bus_lock_action::acquire;
    payload.set_extension(&lock);
    send();
    payload.clear_extension(&lock);
  };
}

/// A CPU model that knows only the memory's lock.
struct locking_cpu : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<locking_cpu> socket{"socket"};

  explicit locking_cpu(const sc_core::sc_module_name& name) : sc_module(name) {}

  void increment_counter() {
    u32 word = 0;
    for (const bus_lock_action action : {bus_lock_action::acquire, bus_lock_action::release}) {
      const auto payload = payloads.acquire();
      const bool is_read = action == bus_lock_action::acquire;
      word += is_read ? 0 : 1;
      initialize_payload(*payload, is_read ? ::tlm::TLM_READ_COMMAND : ::tlm::TLM_WRITE_COMMAND, 0, &word, sizeof word);
      sc_core::sc_time delay(3, sc_core::SC_NS);
      make_lock_hook(9)(*payload, action, [&] { socket->b_transport(*payload, delay); });
    }
  }

  payload_pool<::tlm::tlm_generic_payload> payloads;
};

class BusLock : public testing::TestWithParam<timing_style> {
protected:
  BusLock() {
    shared_bus.map(0, 4096, memory.socket);
    cpu.socket.bind(shared_bus.initiators);
    for (unsigned owner = 0; machine* const host : {&first, &second}) {
      host->bus.map(0, 4096, shared_bus.initiators);
      host->gpu.set_bus_lock_hook(make_lock_hook(owner++));
    }
    for (machine* const host : {&first, &second})
      wave64_map(&host->space(), counter_address, 0, 4096, WAVE64_MAP_READ | WAVE64_MAP_WRITE | WAVE64_MAP_UNCACHED);
  }
  u32 get_counter() const { return memory.bytes[0] + 256U * memory.bytes[1]; }

  machine first{"first", make_platform_config(GetParam())};
  machine second{"second", make_platform_config(GetParam())};
  bus shared_bus{"shared_bus"};
  strict_memory memory{"memory", 4096};
  locking_cpu cpu{"cpu"};
};

INSTANTIATE_TEST_SUITE_P(StrictMemory, BusLock, get_timing_styles());

TEST_P(BusLock, NoIncrementIsLostAmongTwoGpusAndACpu) {
  host_queue first_queue(first), second_queue(second);
  first_queue.dispatch(load_kernel(first, increment_kernel, counter_address));
  second_queue.dispatch(load_kernel(second, increment_kernel, counter_address));
  u32 cpu_count = 0;
  sc_core::sc_spawn([&] {
    for (; get_counter() < cpu_count + 2 * wave_size && cpu_count < 10'000; ++cpu_count) cpu.increment_counter();
  });
  ASSERT_TRUE(run_until_idle(first));
  EXPECT_GT(cpu_count, wave_size);
  EXPECT_EQ(get_counter(), cpu_count + 2 * wave_size);
}

TEST_P(BusLock, AResetBetweenTheReadAndTheWriteReleasesThePlatformsLock) {
  host_queue queue(first);
  queue.dispatch(load_kernel(first, increment_kernel, counter_address));
  unsigned request_count = 0;
  memory.on_request = [&](const ::tlm::tlm_generic_payload& /*payload*/) {
    if (++request_count == 5) first.gpu.reset();
  };
  ASSERT_TRUE(run_until_idle(first));
  EXPECT_EQ(first.gpu.queue_state(0), WAVE64_QUEUE_DISABLED);
  EXPECT_EQ(get_counter(), 2U);
  EXPECT_EQ(request_count, 6U);
  EXPECT_EQ(memory.lock_owner, std::nullopt);
}

}  // namespace
}  // namespace wave64::test
