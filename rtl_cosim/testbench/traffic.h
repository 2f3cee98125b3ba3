// The transactions that a bench sends to a unit.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <wave64/rtl_cosim/testbench/bench_timing.h>

namespace wave64::cosim {

struct lane_op {
  u64 address = 0;
  u64 data = 0;
  u64 second_operand = 0;
  u32 word_index = 0;  ///< The index of the 64-bit word that holds `address`
  u8 lane = 0;
};

/// One instruction of one wave.
struct transaction {
  atomic_op op = atomic_op::swap;
  u8 size = 4;
  bool returns = false;
  denormal_mode denormals = denormal_mode::keep_both;
  u16 idle_cycles = 0;         ///< Idle cycles before each beat
  std::vector<lane_op> lanes;  ///< Ascending, and at least one
};

constexpr u64 align_to_word(u64 address) { return address & ~u64{7}; }
constexpr unsigned get_dword_index(u64 address) { return address >> 2 & 1; }
/// One bit for each dword of its word that an access covers.
constexpr unsigned get_strobe(u64 address, unsigned size) { return size == 8 ? 3 : 1U << get_dword_index(address); }
inline constexpr std::array<u64, 4> bits_by_strobe{0, 0xffffffff, 0xffffffff00000000, ~u64{0}};

constexpr u64 extract_subword(u64 word, u64 address, unsigned size) {
  return size == 8 ? word : static_cast<u32>(word >> 32 * get_dword_index(address));
}
constexpr u64 insert_subword(u64 word, u64 address, unsigned size, u64 value) {
  const unsigned shift = 32 * get_dword_index(address);
  return size == 8 ? value : word ^ u64 { static_cast<u32>(word >> shift ^ value) } << shift;
}

constexpr bool is_packed(atomic_op op) { return op >= atomic_op::packed_add_f16; }
constexpr bool is_scalar_float(atomic_op op) { return op >= atomic_op::fadd && !is_packed(op); }

/// SplitMix64. Replay files depend on its sequence.
class random_generator {
public:
  explicit random_generator(u64 seed = 0) : state_(seed) {}

  u64 operator()() {
    u64 x = state_ += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }
  unsigned next_below(std::size_t limit) { return static_cast<unsigned>(((*this)() >> 32) * limit >> 32); }
  bool next_bool(unsigned probability_percent) {
    return probability_percent != 0 && next_below(100) < probability_percent;
  }
  /// From 1 to `max`, with each power of two about as likely as the next, so the tail is heavy.
  unsigned next_log_uniform(unsigned max) {
    if (max == 1) return 1;
    const unsigned lower_bound = 1U << next_below(static_cast<std::size_t>(std::bit_width(max - 1)));
    return lower_bound + next_below(std::min(2 * lower_bound, max) - lower_bound + 1);
  }

private:
  u64 state_;
};

}  // namespace wave64::cosim
