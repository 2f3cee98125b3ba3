// Operands for the corner cases of adders and comparators.
#pragma once

#include <wave64/rtl_cosim/testbench/traffic.h>

namespace wave64::cosim {

/// A value of the type that `op` works on.
u64 generate_edge_value(random_generator& random, atomic_op op, unsigned size);

/// Biased towards values that equal `reference`, are adjacent to it, or nearly cancel it.
u64 generate_edge_value_near(random_generator& random, atomic_op op, unsigned size, u64 reference);

}  // namespace wave64::cosim
