// A bytewise reference for one lane's load, store or atomic. Written from AMD's manuals, independently of the model.
#pragma once

#include <functional>

#include <wave64/tests/models/isa/values/float_formats.h>

namespace wave64::test {

struct memory_action {
  lane_command command = lane_command::load;
  unsigned byte_count = 4;
  bool sign_extends = false;
  int half_offset = -1;  ///< The bit offset of a D16 form's 16 bits in the register
  atomic_op atomic = atomic_op::swap;

  unsigned get_dword_count() const { return (byte_count + 3) / 4; }
  bool is_atomic() const { return command == lane_command::atomic; }
  bool is_compare_swap() const { return atomic == atomic_op::compare_swap || atomic == atomic_op::fcompare_swap; }
  bool is_float() const { return atomic >= atomic_op::fadd; }
  const float_format& get_float_format() const;
};

/// From the mnemonic of a flat, buffer, scalar or DS instruction. Empty if it is not a plain load, store or atomic.
std::optional<memory_action> parse_memory_action(const std::string& mnemonic);

/// The memory's value after an atomic. `denormals` is a field of MODE.
i128 compute_atomic_reference(const memory_action& action, i128 memory, i128 data, i128 second, unsigned denormals);
/// That field, for an atomic in the LDS and for one in the L2.
unsigned get_lds_denormal_mode(const memory_action& action, u32 mode);
unsigned get_l2_denormal_mode(const memory_action& action, u32 mode, target machine);

/// Returns a pointer to byte n of a lane's access. With a null pointer, a read gives 0 and a write is dropped.
using byte_locator = std::function<u8*(unsigned)>;
byte_locator make_byte_locator(std::vector<u8>& memory, u64 first, u64 limit = ~u64{0});

/// Updates the memory. For a load or an atomic, returns the new value of the registers that held `old`.
i128 perform_access(const memory_action& action, const byte_locator& locate_byte, i128 data, i128 second = 0,
                    i128 old = 0, unsigned denormals = 3);

/// A value of the action's type.
i128 sample_data(const memory_action& action);
/// Returns `data` and `second`. For an atomic, also stores an old value, which they often equal or almost equal.
std::array<i128, 2> prepare_operands(const memory_action& action, const byte_locator& locate_byte);

/// A slot below `count` for each lane: in order, reversed, all the same, a few, shuffled or random.
std::array<unsigned, wave_size> sample_slots(unsigned count);

}  // namespace wave64::test
