#include <wave64/tests/support/pci_platform.h>

namespace wave64::test {
namespace {

class input_reader {
public:
  explicit input_reader(std::string_view input) : input_(input) {}

  bool is_empty() const { return input_.empty(); }
  template <class T>
  T read() {
    T value{};
    input_.remove_prefix(input_.copy(reinterpret_cast<char*>(&value), sizeof value));
    return value;
  }
  template <class Range>
  auto& choose(Range& choices) {
    return choices[read<u8>() % std::size(choices)];
  }

  /// Random dwords would almost never be valid addresses or small counts.
  u32 read_operand() {
    switch (read<u8>() % 8) {
    case 0: return 0;
    case 1: return get_high(amd_driver::gart_base);
    case 2: return read<u8>() % 64 * 4096U;
    case 3: return 1U << read<u8>() % 32;
    case 4: return read<u8>() % 16;
    case 5: return read_register_index();
    default: return read<u32>();
    }
  }
  u32 read_register_index() {
    // Each is near registers that have behaviour.
    static constexpr std::array<u32, 16> bases{0,      0xde0,  0x1120, 0x12e0, 0x13a0, 0x2020, 0x2080,  0x21b0,
                                               0x2310, 0x2880, 0x28e0, 0x2960, 0x3040, 0x3240, 0x1a6c0, 0x1a720};
    return choose(bases) + read<u8>() % 64;
  }
  dword_list read_operands(u32 count) {
    dword_list operands(count);
    for (u32& operand : operands) operand = read_operand();
    return operands;
  }

private:
  std::string_view input_;
};

dword_list read_pm4_packet(input_reader& input) {
  static constexpr std::array<std::pair<u32, u32>, 17> body_sizes{{{0x10, 2},
                                                                   {0x15, 4},
                                                                   {0x76, 4},
                                                                   {0x22, 4},
                                                                   {0x37, 4},
                                                                   {0x3c, 6},
                                                                   {0x3f, 3},
                                                                   {0x40, 5},
                                                                   {0x49, 7},
                                                                   {0x58, 6},
                                                                   {0x79, 2},
                                                                   {0x98, 1},
                                                                   {0xa0, 7},
                                                                   {0xa1, 15},
                                                                   {0xa2, 6},
                                                                   {0xa3, 5},
                                                                   {0xa5, 3}}};
  const auto [opcode, size] = input.choose(body_sizes);
  dword_list body = input.read_operands(size);
  if (opcode == 0x76) body[0] = 0x200 + input.read<u8>() % 32;
  return make_pm4(opcode, body);
}

dword_list read_sdma_packet(input_reader& input) {
  const u32 header = input.read<u8>() % 16 | (input.read_operand() & 0xffff0000);
  return dword_list{header} + input.read_operands(input.read<u8>() % 12);
}

/// Gives each of two processes an AQL queue whose kernel never ends, and a PM4 and an SDMA queue.
std::vector<amd_ring*> start_processes(amd_driver& driver) {
  std::vector<amd_ring*> rings{&driver.kiq, &driver.hiq, &driver.gfx, &driver.sdma};
  dword_list kernel(66);
  kernel[4] = 256;          // The entry point's offset
  kernel[64] = 0xbf8a0000;  // s_barrier
  kernel[65] = 0xbf82fffe;  // s_branch to it
  const u64 kernel_object = amd_driver::process_base + driver.copy_to_ram(kernel);
  for (int n = 0; n < 2; ++n) {
    amd_process& process = driver.create_process();
    driver.submit(driver.create_queue(process),
                  {.dispatch = {WAVE64_PACKET_DISPATCH, 1, {128}, 0, {256}, 0, 512, kernel_object, 0, 0, 0}});
    rings.push_back(&driver.create_queue(process, amd_driver::queue_format::pm4).ring);
    driver.submit(*rings.back(), make_pm4(0x76, {0x207, 64, 1, 1, 0, 0, get_low((kernel_object >> 8) + 1)}));
    rings.push_back(&driver.create_queue(process, amd_driver::queue_format::sdma).ring);
  }
  driver.send_run_list();
  return rings;
}

}  // namespace

void run_hostile_driver(pci_platform& platform, std::string_view bytes) {
  platform.run(1);
  platform.gpu.reset();
  platform.run(10);
  platform.msis.clear();
  amd_driver driver(platform.get_access());
  std::vector<amd_ring*> rings = start_processes(driver);
  input_reader input(bytes);
  for (int operation = 0; operation < 64 && !input.is_empty(); ++operation) {
    amd_ring& ring = *input.choose(rings);
    switch (input.read<u8>() % 12) {
    case 0:
    case 1: {
      const u32 index = input.read_register_index();
      driver.write_register(index, input.read_operand());
      break;
    }
    case 2: driver.read_register(input.read_register_index()); break;
    case 3: driver.ring_doorbell(ring.doorbell, input.read_operand()); break;
    case 4: {
      // The driver's rings, descriptors and run list are in the first pages.
      const u64 address = input.read<u16>() * u64{4};
      driver.get_ram(address) = input.read_operand();
      break;
    }
    case 5: {
      const u64 address = input.read<u16>() % 8192 * u64{8};
      driver.get_vram(address) ^= u64{1} << input.read<u8>() % 64;
      break;
    }
    case 6: {
      const u64 offset = input.read<u8>();
      driver.write(pci_access::config_region, offset, input.read<u8>());
      break;
    }
    case 7: driver.submit(driver.hiq, make_pm4(0xa3, {input.read<u8>() & 0x31U, 0x8001, 0, 0, 0})); break;
    default: driver.submit(ring, ring.counts_bytes ? read_sdma_packet(input) : read_pm4_packet(input));
    }
    platform.run(input.read<u8>() % 4 * 0.5);
  }
  platform.run(5);
}

}  // namespace wave64::test
