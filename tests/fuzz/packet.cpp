// A queue's packets. The input is the memory at address 0: a ring, the queue's descriptor with its indices, and then
// whatever the packets point to, such as signals, kernel descriptors and code. Its last byte selects the GPU and the
// type of the queue.
#include <cstring>

#include <wave64/models/control/gpu_trace.h>
#include <wave64/models/memory/page_table.h>
#include <wave64/platform/machine.h>
#include <wave64/tests/fuzz/harness.h>

namespace wave64::test {
namespace {

constexpr u32 ring_bytes = 512;
constexpr u64 mapped_bytes = 4 * WAVE64_PAGE_BYTES;

gpu_config make_small_config(isa::target target, timing_style style) {
  gpu_config config = gpu_for(target);
  config.compute_units = 2;
  config.memory_bytes = 64 << 20;
  config.timing.style = style;
  config.timing.l2_bytes = 1 << 16;
  config.timing.l2_channels = 2;
  return config;
}

class fuzzed_gpu {
public:
  fuzzed_gpu(isa::target target, timing_style style)
      : host_(sc_core::sc_gen_unique_name("machine"), make_small_config(target, style)), trace_(null_stream_, target) {
    host_.gpu.add_observer(trace_);
  }

  void run(u32 queue_type, std::string_view input) {
    load(input);
    wave64_device* const device = &host_.device();
    const wave64_ring ring{queue_type, ring_bytes, 0, ring_bytes + offsetof(wave64_queue_descriptor, read_index),
                           ring_bytes + offsetof(wave64_queue_descriptor, write_index)};
    wave64_space_attach(&host_.space());
    wave64_queue_enable(&host_.space(), 0, &ring);
    wave64_queue_ring_doorbell(device, 0);
    for (u64 iteration = 1; iteration <= 12; ++iteration) {
      wave64_write64(device, WAVE64_QUEUE_REG(0, INSTRUCTION_LIMIT), 50 * iteration);
      if (host_.run(sc_core::sc_time(2, sc_core::SC_US)) == run_end::idle) break;
      wave64_acknowledge(device);
      if (wave64_stop stop; !wave64_queue_stopped(device, 0, &stop)) continue;
      wave64_wave_pc(device, 0, 0);
      (iteration % 2 != 0 ? wave64_queue_resume : wave64_queue_kill)(device, 0);
    }
    wave64_reset(device);
    host_.run(sc_core::sc_time(100, sc_core::SC_US));
  }

private:
  void load(std::string_view input) {
    if (memory_.bytes.empty()) {
      memory_ = host_.allocate(mapped_bytes);
      wave64_map(&host_.space(), 0, memory_.bus_address, mapped_bytes,
                 WAVE64_MAP_READ | WAVE64_MAP_WRITE | WAVE64_MAP_EXECUTE);
    }
    std::memset(memory_.bytes.data(), 0, mapped_bytes);
    input.copy(reinterpret_cast<char*>(memory_.bytes.data()), mapped_bytes);
  }

  machine host_;
  std::ostream null_stream_{nullptr};
  gpu_trace trace_;
  device_buffer memory_;
};

}  // namespace

void fuzz(std::string_view input) {
  static const std::array gpus{new fuzzed_gpu(isa::target::gfx900, timing_style::loose),
                               new fuzzed_gpu(isa::target::gfx803, timing_style::loose),
                               new fuzzed_gpu(isa::target::gfx906, timing_style::approximate)};
  if (input.empty()) return;
  sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_DO_NOTHING);
  const auto selector = static_cast<u8>(input.back());
  gpus.at((selector >> 4) % gpus.size())->run(selector & 3, input);
}

}  // namespace wave64::test

/// After SystemC's coroutines have run, LeakSanitizer no longer finds the main stack, and reports everything reachable
/// from it.
extern "C" int __lsan_is_turned_off() { return 1; }
