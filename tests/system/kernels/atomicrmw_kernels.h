// Kernels in LLVM IR in which many work-items apply one atomic operation to a few cells.
#pragma once

#include <string>

#include <wave64/tlm/lane_types.h>

namespace wave64::test {

/// Each kernel has three atomic instructions with four cells each. LLVM lowers each differently.
enum atomic_instruction : u8 {
  returning,      ///< The cell depends on the lane. System scope, sequentially consistent
  not_returning,  ///< The same at agent scope, monotonic
  uniform_cell,   ///< The cell depends on the work-group, so LLVM may combine the lanes. Returns
};

/// Each value has a 64-bit slot. A kernel's input is each instruction's operand for each work-item, then cmpxchg's
/// comparison values. Its output is the global cells, each work-group's LDS cells, then the returned values.
namespace atomic_layout {
inline constexpr unsigned workgroup_count = 4, workgroup_size = 96, item_count = workgroup_count * workgroup_size;
inline constexpr unsigned instruction_count = 3, cells_per_instruction = 4,
                          cell_count = instruction_count * cells_per_instruction;
inline constexpr unsigned compared_offset = instruction_count * item_count, input_slot_count = 2 * compared_offset;
inline constexpr unsigned returned_offset = (1 + workgroup_count) * cell_count,
                          output_slot_count = returned_offset + instruction_count * item_count;

constexpr bool is_active(unsigned item) { return item % 5 != 0; }
constexpr unsigned get_cell_index(unsigned instruction, unsigned item) {
  return instruction * cells_per_instruction +
         (instruction == uniform_cell ? item / workgroup_size / 2 : item % cells_per_instruction);
}
}  // namespace atomic_layout

/// A flat pointer points to the LDS for odd cells, and to global memory for even ones.
enum class pointer_kind : u8 { flat = 0, global = 1, lds = 3 };

struct atomic_kernel {
  std::string operation;  ///< As atomicrmw names it, or cmpxchg
  unsigned bit_width;
  pointer_kind pointer;

  bool is_float() const { return operation.starts_with('f'); }
  bool is_in_lds(unsigned cell) const {
    return pointer == pointer_kind::lds || (pointer == pointer_kind::flat && cell % 2 != 0);
  }
  std::string get_name() const;
  /// The kernel's definition. It uses the `index`th partition of each buffer.
  std::string generate_ir(std::size_t index) const;
};

}  // namespace wave64::test
