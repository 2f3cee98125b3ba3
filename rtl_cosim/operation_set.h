// The operations that a unit implements.
#pragma once

#include <string>

#include <wave64/tlm/lane_types.h>

namespace wave64::cosim {

/// Bit n stands for the `atomic_op` with the value n.
using operation_set = u32;

constexpr operation_set to_operation_set(atomic_op op) { return 1U << static_cast<unsigned>(op); }
constexpr bool has_operation(operation_set operations, atomic_op op) {
  return (operations & to_operation_set(op)) != 0;
}

inline constexpr operation_set all_operations = (1U << atomic_op_count) - 1;
inline constexpr operation_set integer_operations = to_operation_set(atomic_op::fadd) - 1;
inline constexpr operation_set float_operations = all_operations & ~integer_operations;

/// `list` has names and the groups `integer` and `float`, separated by commas. A group stands for its members in
/// `available`. Throws an input_error for any other name, and if nothing remains.
operation_set parse_operations(std::string_view list, operation_set available = all_operations);
std::string format_operations(operation_set operations);

}  // namespace wave64::cosim
