// How AXI5 encodes an atomic operation.
#pragma once

#include <optional>

#include <wave64/rtl_cosim/operation_set.h>

namespace wave64::cosim {

inline constexpr u8 axi_atomic_store = 0x10, axi_atomic_load = 0x20, axi_atomic_swap = 0x30, axi_atomic_compare = 0x31;
inline constexpr u8 axi_burst_incr = 1, axi_burst_wrap = 2;
inline constexpr u8 axi_okay = 0, axi_exclusive_okay = 1;

struct axi_atomic {
  u8 awatop = 0;
  u64 operand = 0;
};

/// AXI has no subtraction and no AND, but ADD of the negated operand and CLR of the inverted one are equivalent.
constexpr std::optional<axi_atomic> encode_axi_atomic(atomic_op op, bool returns, u64 data) {
  const auto encode = [&](u8 opcode, u64 operand) {
    return axi_atomic{static_cast<u8>((returns ? axi_atomic_load : axi_atomic_store) | opcode), operand};
  };
  switch (op) {
  case atomic_op::swap: return axi_atomic{axi_atomic_swap, data};
  case atomic_op::compare_swap: return axi_atomic{axi_atomic_compare, data};
  case atomic_op::add: return encode(0, data);
  case atomic_op::sub: return encode(0, -data);
  case atomic_op::bit_and: return encode(1, ~data);
  case atomic_op::bit_xor: return encode(2, data);
  case atomic_op::bit_or: return encode(3, data);
  case atomic_op::smax: return encode(4, data);
  case atomic_op::smin: return encode(5, data);
  case atomic_op::umax: return encode(6, data);
  case atomic_op::umin: return encode(7, data);
  default: return std::nullopt;
  }
}

inline constexpr operation_set axi_operations = [] {
  operation_set operations = 0;
  for (unsigned index = 0; index < atomic_op_count; ++index) {
    if (encode_axi_atomic(static_cast<atomic_op>(index), false, 0)) operations |= 1U << index;
  }
  return operations;
}();

}  // namespace wave64::cosim
