// The C++ examples of the manual, as a user would copy them.
#include <cstring>
#include <iostream>
#include <span>

#include <wave64/models/debug/checker.h>
#include <wave64/models/debug/instruction_observer.h>
#include <wave64/platform/host_queue.h>

namespace {

struct store_counter : wave64::instruction_observer {
  std::size_t stores = 0;
  void executed(const wave64::observed_wave& /*wave*/, const wave64::executed_instruction& done) override {
    stores += done.memory.size();
  }
};

bool observes_kernel() {
  store_counter counter;
  wave64::checker checker([](const wave64::finding& /*finding*/) {});
  wave64::gpu_config config = *wave64::gpu_named("vega64");
  config.cu.observers = {&counter, &checker};
  wave64::machine host("host", config);

  // v_lshlrev_b32 v1, 2, v0; global_store_dword v1, v0, s[0:1]; s_endpgm
  const std::array<wave64::u32, 4> code{0x24020082, 0xdc708000, 0x00000001, 0xbf810000};
  const wave64::kernel_descriptor descriptor{.entry_offset = 256, .rsrc2 = 2 << 1, .code_properties = 1 << 3};
  const wave64::device_buffer kernel = host.allocate(4096, WAVE64_MAP_READ | WAVE64_MAP_EXECUTE);
  std::memcpy(kernel.bytes.data(), &descriptor, sizeof descriptor);
  std::memcpy(&kernel.bytes[256], code.data(), sizeof code);
  const wave64::device_buffer buffer = host.allocate(4096);

  wave64::host_queue queue(host);
  wave64_dispatch_packet packet{};
  packet.dimensions = 1;
  packet.workgroup[0] = 64;
  packet.grid[0] = 64;
  packet.kernel_object = kernel.address;
  packet.kernarg_address = buffer.address;
  queue.dispatch(packet);
  if (queue.wait() == wave64::wait_end::stopped) std::cerr << describe(queue.stop(), host.gpu.config().cu.target);
  const std::span<const std::byte> bytes = buffer.bytes;
  return counter.stores == 64 && checker.findings() == 0 && bytes[4 * 63] == std::byte{63};
}

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) { return observes_kernel() ? 0 : 1; }
