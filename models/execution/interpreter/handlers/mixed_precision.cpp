// Lane loops for multiply-adds whose sources may each be an f16.
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/isa/arithmetic/float_math.h>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/handlers/mixed_precision.cpp"
#include <hwy/foreach_target.h>
#include <wave64/models/execution/interpreter/lane_loop-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

template <bool FlushesF16Denormals, unsigned N>
struct lane_reader<isa::mixed_float<FlushesF16Denormals>, N> {
  lane_dwords bits;

  HWY_INLINE explicit lane_reader(const micro_op_context& context) {
    host_vector vectors[host_vectors_per_wave];  // Vectors stay in registers where the two branches merge, and an array
                                                 // of dwords would not
    if ((context.op.origin->decoded.vector.op_sel_hi >> N & 1) != 0) {
      load_vectors<FlushesF16Denormals>(vectors, lane_reader<isa::half, N>(context));
    } else {
      load_vectors<false>(vectors, lane_reader<isa::f32, N>(context));
    }
    HWY_UNROLL(8)
    for (unsigned n = 0; n < host_vectors_per_wave; ++n) hn::Store(vectors[n], dword_tag, &bits[n * host_vector_lanes]);
  }
  HWY_INLINE isa::mixed_float<FlushesF16Denormals> operator[](unsigned lane) const {
    return {isa::from_bits<isa::f32>(bits[lane])};
  }

private:
  template <bool Flushes>
  static HWY_INLINE void load_vectors(host_vector* vectors, const auto& source) {
    lane_dwords lanes;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
      const isa::f32 value = isa::to_compute_type(source[lane]);
      lanes[lane] = isa::to_bits(Flushes ? isa::flush_as_f16(value) : value);
    }
    HWY_UNROLL(8)
    for (unsigned n = 0; n < host_vectors_per_wave; ++n) vectors[n] = load_host_vector(lanes, n * host_vector_lanes);
  }
};

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include <wave64/models/execution/interpreter/handlers/vector_handler_builder.h>
#include <wave64/models/isa/instructions/mixed_precision.h>

namespace wave64::isa {

void add_mixed_precision_handlers(handler_table& table) {
  add_mixed_precision_instructions(vector_handler_builder{table});
}

}  // namespace wave64::isa
#endif
