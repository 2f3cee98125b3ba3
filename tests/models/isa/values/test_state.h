// The state that an instruction can read or write, as a value that tests copy, edit and compare.
#pragma once

#include <string>
#include <vector>

#include <wave64/models/execution/wave.h>

namespace wave64::test {

using isa::target;
__extension__ using i128 = __int128;

constexpr i128 make_mask(unsigned bits) { return bits >= 128 ? i128{-1} : ~(i128{-1} << bits); }
constexpr i128 extract_field(i128 value, i128 first, unsigned bits) { return value >> first & make_mask(bits); }
constexpr i128 sign_extend(i128 value, unsigned bits) { return bits == 0 ? 0 : value << (128 - bits) >> (128 - bits); }
constexpr i128 insert_field(i128 value, i128 first, unsigned bits, i128 inserted) {
  return (value & ~(make_mask(bits) << first)) | (inserted & make_mask(bits)) << first;
}

/// Scalar operand numbers.
inline constexpr unsigned vcc = 106, m0 = 124, exec = 126;

/// Global memory straddles a 4 GiB boundary, and its pages are not in order in the platform's memory.
inline constexpr u64 global_base = 0x12'ffff'e000, global_bytes = 0x4000, page_bytes = 0x1000;
inline constexpr u64 code_base = 0x34'0000'0800;
inline constexpr u64 group_aperture = u64{1} << 48, scratch_aperture = u64{2} << 48;

struct test_state {
  std::array<u32, 128> s{};
  std::vector<lane_dwords> v = std::vector<lane_dwords>(24);
  std::vector<lane_dwords> a;
  bool scc = false;
  u32 mode = 0x3f0;  ///< As compilers set it: to nearest, denormals kept, DX10 clamp and IEEE on
  /// Where the wave stopped, in bytes from the end of the code. `s_endpgm` surrounds the code.
  i64 pc = 0;
  isa::wave_event event = isa::wave_event::ended;
  std::vector<u8> global;  ///< From `global_base`
  std::vector<u8> lds;
  std::vector<u32> interrupts;
  bool invalidated_code = false;

  // Inputs only
  bool sram_ecc = false;
  u64 trap_handler = 0;
  u64 scratch_base = 0;

  test_state() { set_scalars(exec, 2, all_lanes); }
  bool operator==(const test_state& other) const;

  i128 get_scalars(unsigned first, unsigned count) const;
  void set_scalars(unsigned first, unsigned count, i128 value);
  lane_mask get_mask(unsigned first) const { return static_cast<lane_mask>(get_scalars(first, 2)); }
  i128 get_vectors(unsigned first, unsigned count, unsigned lane) const;
  void set_vectors(unsigned first, unsigned count, unsigned lane, i128 value);

  /// Applies assignments such as `s3=1 s4:5=-1 vcc=3 v0=7 v1.63=8 v2=lane*4+16 g0x10=1 l0x10=2 pc=8 event=barrier`.
  /// `g` and `l` set a dword of global memory and of the LDS.
  test_state& set(const std::string& assignments);
};

/// The first few differences, one on each line.
std::string format_differences(const test_state& before, const test_state& actual, const test_state& expected);

/// Little-endian.
i128 load(const std::vector<u8>& memory, u64 address, unsigned byte_count);
void store(std::vector<u8>& memory, u64 address, unsigned byte_count, i128 value);

}  // namespace wave64::test
