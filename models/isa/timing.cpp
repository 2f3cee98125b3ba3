#include <wave64/models/isa/device_lookup.h>
#include <wave64/models/isa/timing.h>

namespace wave64::isa {
namespace {

/// A SIMD unit has 16 lanes, so a wave passes through it in four cycles.
constexpr u32 cycles_per_pass = 4;

/// Multiply-adds per cycle of a matrix unit.
u32 get_matrix_rate(const instruction_definition& definition, target t) {
  const u32 bits = definition.sources[0].bits;
  const u32 bytes_per_lane = 4 * definition.sources[0].dwords();
  if (bits == 64) return definition.matrix.size == 16 ? 32 : 16;
  const u32 depth_per_lane = 8 * bytes_per_lane / bits;
  const bool is_double_rate =
      has_feature(t, feature::double_rate_matrix) && definition.matrix.block_count == 1 && bytes_per_lane == 8;
  return 32 * depth_per_lane * (is_double_rate ? 2 : 1);
}

}  // namespace

u32 get_issue_cycles(const instruction& decoded) {
  const instruction_definition& definition = *decoded.definition;
  const matrix_shape& shape = definition.matrix;
  switch (definition.cost) {
  case cost_class::half_rate: return 2 * cycles_per_pass;
  case cost_class::quarter_rate: return 4 * cycles_per_pass;
  case cost_class::double_precision: return get_device(decoded.machine).rates.f64_slowdown * cycles_per_pass;
  case cost_class::matrix:
    return u32{shape.size} * shape.size * shape.depth * shape.block_count /
           get_matrix_rate(definition, decoded.machine);
  default: return cycles_per_pass;
  }
}

}  // namespace wave64::isa
