// Sums over the elements of an instruction's first two sources. A function takes one as its last parameter, and Highway
// computes it: compilers do not select the host's dedicated instructions.
#pragma once

#include <wave64/models/isa/arithmetic/lane_values.h>

namespace wave64::isa {

/// The sum of the products of the `Bits`-wide elements, which are signed if `T` is.
template <class T, unsigned Bits>
struct sum_of_products {
  T value;
};

/// Value n adds the absolute differences between source 1's bytes and source 0's from byte n on. If `Masked`, bytes
/// that are 0 in source 1 are skipped.
template <bool Masked, unsigned Count = 1>
struct byte_distances {
  std::array<u32, Count> values;
};

}  // namespace wave64::isa
