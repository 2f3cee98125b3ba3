// Fuzzes the GPU with random register accesses, packets, page-table entries and code.
#include <random>
#include <set>

#include <wave64/models/control/registers/register_map.h>
#include <wave64/platform/bus_access.h>
#include <wave64/platform/bus_alias.h>
#include <wave64/tests/models/control/gpu_fixture.h>

namespace wave64::test {
namespace {

/// A bus alias of the registers that the page tables can map, so that the GPU can even reset itself.
constexpr u64 alias_base = u64{1} << 40;

class fuzz_driver : gpu_observer {
public:
  std::set<u32> causes;
  int dispatch_count = 0;

  fuzz_driver(gpu_fixture& fixture, u64 seed)
      : fixture_(fixture),
        register_alias_("register_alias", fixture.machine.bus, alias_base, WAVE64_REGISTER_BYTES,
                        machine::register_base),
        random_(seed) {
    fixture.machine.gpu.add_observer(*this);
    counts_ = fixture.allocate(4096);
    for (u32 id = 0; id < queues_.size(); ++id) queues_[id] = fixture.create_queue(id, get_queue_type(id));
    kernel_ = fixture.create_kernel_packet(count_kernel, counts_.address);
    const u64 alias_address = 0x1000'0000;
    wave64_map(fixture.get_space(), alias_address, alias_base, WAVE64_REGISTER_BYTES, gpu_fixture::read_write);
    addresses_ = {counts_.address,
                  fixture.create_signal(0).address,
                  fixture.create_signal(1, 1).address,
                  kernel_.kernel_object,
                  queues_[0].memory.address,
                  alias_address + WAVE64_REG_COMMAND,
                  alias_address + WAVE64_QUEUE_BLOCKS};
    initial_memory_ = fixture.memory.bytes;
    for (u64 word_address = 0; word_address < initial_memory_.size(); word_address += 8) {
      if (fixture.memory.get<u64>(word_address) != 0) used_words_.push_back(word_address);
    }
  }

  void run_random_action() {
    switch (draw_below(4)) {
    case 0: access_register(); break;
    case 1: send_aql_packet(); break;
    case 2: send_dma_packet(); break;
    default: corrupt_memory();
    }
    // A stopped queue would ignore the remaining actions of the iteration.
    if (const u32 id = draw_below(queues_.size()); fixture_.machine.gpu.queue_state(id) == WAVE64_QUEUE_STOPPED) {
      (draw_below(4) == 0 ? wave64_queue_resume : wave64_queue_kill)(fixture_.get_device(), id);
    }
    if (fixture_.machine.run(sc_core::sc_time(draw_below(1500), sc_core::SC_NS)) == run_end::interrupt) {
      wave64_acknowledge(fixture_.get_device());
    }
  }

  bool reset_and_verify() {
    wave64_reset(fixture_.get_device());
    if (fixture_.run(microseconds(1e6)) != run_end::idle) return false;
    // A write that the memory had already accepted may have modified a register.
    wave64_reset(fixture_.get_device());
    std::ranges::copy(initial_memory_, fixture_.memory.bytes.begin());
    fixture_.memory.log.clear();
    gpu_fixture::warnings.clear();
    wave64_space_attach(fixture_.get_space());
    for (wave64_queue& queue : queues_)
      wave64_queue_create(&queue, fixture_.get_space(), queue.id, get_queue_type(queue.id), queue.memory,
                          queue.ring_bytes);
    // Bound the run time of kernels that do not terminate.
    for (u32 id = 0; id < 2; ++id) wave64_write64(fixture_.get_device(), WAVE64_QUEUE_REG(id, INSTRUCTION_LIMIT), 500);
    submit(queues_[0], kernel_);
    return fixture_.run() == run_end::idle && get_element(counts_, 63) == 1 && wave64_queue_drained(queues_.data());
  }

private:
  static u32 get_queue_type(u32 id) { return id < 2 ? WAVE64_QUEUE_TYPE_AQL : WAVE64_QUEUE_TYPE_DMA; }
  u32 draw_below(u64 limit) { return static_cast<u32>(random_() % limit); }
  u64 draw_address() { return addresses_[draw_below(addresses_.size())] + (draw_below(4) == 0 ? draw_below(64) : 0); }
  u64 draw_value() { return draw_below(3) == 0 ? draw_address() : random_() >> draw_below(64); }
  void queue_stopped(const sc_core::sc_time& /*time*/, unsigned /*queue*/, const queue_stop& stop) override {
    causes.insert(stop.cause);
  }

  void dispatch_ended(const dispatch_record& /*record*/) override { ++dispatch_count; }

  void access_register() {
    const register_info& info = get_registers()[draw_below(get_registers().size())];
    u64 offset = info.offset + (info.per_queue ? WAVE64_QUEUE_REG(draw_below(4), CONTROL) : 0);
    unsigned length = info.bits / 8;
    if (draw_below(8) == 0) {
      offset = draw_below(WAVE64_REGISTER_BYTES - 16);
      length = 1 + draw_below(16);
    }
    std::array<u64, 2> data{draw_value(), draw_value()};
    ::tlm::tlm_generic_payload payload;
    initialize_payload(payload,
                       draw_below(2) == 0 ? ::tlm::TLM_WRITE_COMMAND : static_cast<::tlm::tlm_command>(draw_below(3)),
                       offset, data.data(), length);
    sc_core::sc_time delay;
    register_alias_.b_transport(payload, delay);
  }

  void send_aql_packet() {
    wave64_packet packet{.dispatch = kernel_};
    if (draw_below(2) == 0) {
      packet = {{draw_below(6) | draw_below(3) << 16}};
      for (u64& signal : packet.barrier.signals) signal = draw_below(3) == 0 ? draw_address() : 0;
    }
    packet.dispatch.completion_signal = draw_below(2) == 0 ? draw_address() : 0;
    for (u32 n = draw_below(3); n != 0; --n) packet.dwords[draw_below(16)] = static_cast<u32>(draw_value());
    wave64_submit(&queues_[draw_below(2)], &packet);
  }

  void send_dma_packet() {
    wave64_queue& queue = queues_[2];
    const u64 first = get_descriptor(queue).write_index;
    (void)(draw_below(2) == 0
               ? wave64_dma_copy(&queue, draw_address(), draw_address(), 1 + draw_below(5000))
               : wave64_dma_fill(&queue, draw_address(), static_cast<u32>(draw_value()), 4 * draw_below(8)));
    if (draw_below(50) == 0) get_descriptor(queue).write_index += draw_value();
    if (draw_below(2) == 0) return;
    const std::array<u32, 8> headers{0, 5, 6, 0xb0000008, 0x5e00000a, 0x20d, 0x401, static_cast<u32>(draw_value())};
    auto* ring = static_cast<u32*>(queue.memory.pointer) + WAVE64_QUEUE_HEADER_BYTES / 4;
    ring[(first / 4 + (draw_below(2) == 0 ? 0 : draw_below(7))) % (queue.ring_bytes / 4)] =
        headers.at(draw_below(headers.size()));
  }

  /// `used_words_` covers page-table entries, queue descriptors, signals and code.
  void corrupt_memory() {
    const u64 word_address = used_words_[draw_below(used_words_.size())];
    const u64 old = fixture_.memory.get<u64>(word_address);
    fixture_.memory.set(word_address, draw_below(4) == 0 ? draw_value() : old ^ u64{1} << draw_below(64));
    wave64_write(fixture_.get_device(), WAVE64_REG_TLB_INVALIDATE, ~0U);
    wave64_invalidate_code(fixture_.get_device());
  }

  gpu_fixture& fixture_;
  bus_alias register_alias_;
  std::mt19937_64 random_;
  device_buffer counts_;
  std::array<wave64_queue, 3> queues_{};
  wave64_dispatch_packet kernel_{};
  std::vector<u64> addresses_;
  std::vector<u8> initial_memory_;
  std::vector<u64> used_words_;
};

}  // namespace

class Fuzz : public testing::TestWithParam<memory_behavior> {};
INSTANTIATE_TEST_SUITE_P(Gpu, Fuzz, get_memory_behaviors(), format_behavior_name);

// 120,000 actions over the three memory behaviours. Pass --gtest_random_seed for different sequences.
TEST_P(Fuzz, NothingCrashesOrHangsAndAResetAlwaysRecovers) {
  gpu_fixture fixture(GetParam(), isa::target::gfx900, 128 << 10);
  fuzz_driver driver(fixture, static_cast<u64>(GTEST_FLAG_GET(random_seed)) * 3 + static_cast<u64>(GetParam()));
  ASSERT_TRUE(driver.reset_and_verify());
  for (int iteration = 0; iteration < 1000; ++iteration) {
    for (int action = 0; action < 40; ++action) driver.run_random_action();
    ASSERT_TRUE(driver.reset_and_verify()) << "iteration " << iteration;
  }
  // Check that the actions exercised dispatch and the stop paths.
  EXPECT_GT(driver.dispatch_count, 1500);
  EXPECT_THAT(driver.causes,
              testing::IsSupersetOf({WAVE64_STOP_HALTED, WAVE64_STOP_WAVE_MEMORY, WAVE64_STOP_QUEUE_MEMORY,
                                     WAVE64_STOP_BAD_RING, WAVE64_STOP_BAD_PACKET, WAVE64_STOP_BAD_GRID}));
}

}  // namespace wave64::test
